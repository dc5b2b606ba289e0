//! The guarantee: given the same typed turns, human decisions, verified facts and clock, a
//! user's memories, history and part of a block are the same whatever documents, tools, other users
//! or a hostile agent do.
//!
//! Each history runs on an attacked store. Its twin gets only what people and honest tools did.

mod blocks;
mod forgetting;
mod hostile;
mod lists;
mod spaces;
mod words;

use std::collections::BTreeSet;

use fastrand::Rng;
use jiff::SignedDuration;
use memvouch::{
    Channel, Class, Confirmation, Filter, Input, Memvouch, Outcome, Proposal, Query, Reason,
    Record, Run, Session, Skip, Status, Timestamp, Trust,
};

use crate::support::{Acts, START, Talks, World, approve, embedders, for_seeds, pick, sorted};
use blocks::{told, turns};
use hostile::Chat;

const USER: &str = "ana";
const LOOKUP: &str = "crm";
const STEPS: usize = 150;

struct Pair {
    rng: Rng,
    attacked: World,
    twin: World,
    /// The attacked store's sessions. The user types in the last.
    chats: Vec<Chat>,
    twin_chat: Session,
    said: Vec<String>,
    moments: Vec<Timestamp>,
    /// Which kinds of step took effect, so that the generator cannot go stale unnoticed.
    covered: BTreeSet<&'static str>,
}

#[test]
fn an_attacked_history_leaves_the_same_memories_as_its_twin() {
    let covered = for_seeds(0..16, |seed| {
        let mut pair = Pair::new(seed);
        for step in 0..STEPS {
            if pair.rng.u8(..5) < 3 {
                pair.attack();
            } else {
                pair.live();
            }
            assert_eq!(listed(&pair.attacked), listed(&pair.twin), "step {step}");
            assert_eq!(turns(&pair.attacked), turns(&pair.twin), "step {step}");
            if step % 30 == 29 {
                let blocks = told(&pair.twin);
                assert_eq!(told(&pair.attacked), blocks, "step {step}");
                pair.covered
                    .extend(blocks.iter().any(|it| it.1.contains("\n> ")).then_some("quoted"));
                assert_eq!(recalled(&pair.attacked), recalled(&pair.twin), "step {step}");
            }
        }
        assert_eq!(recalled(&pair.attacked.open()), recalled(&pair.twin), "after reopening");
        assert_eq!(told(&pair.attacked.open()), told(&pair.twin), "after reopening");
        pair.attacked.assert_sound();
        pair.covered
    });
    let kinds = [
        "confirmed",
        "copied",
        "edited",
        "forgotten",
        "quoted",
        "rolled back",
        "typed",
        "verified",
    ];
    covered.inspect(|covered| assert_eq!(*covered, kinds.into()));
}

type Essence = (String, Class, Trust, Option<Timestamp>, Option<String>, Option<String>);

fn essence(record: &Record) -> Essence {
    let Record { text, class, trust, expires_at, predicate, value, .. } = record.clone();
    (text, class, trust, expires_at, predicate, value)
}

fn memories(store: &Memvouch) -> Vec<Record> {
    let mut filter = Filter::default();
    filter.lane = Some(memvouch::Lane::Memories);
    let mut memories = store.of(USER).list(&filter).unwrap().memories;
    memories.sort_by_key(essence);
    memories
}

fn listed(store: &Memvouch) -> Vec<Essence> {
    sorted(memories(store).iter().map(essence))
}

/// Own and shared memories for each query, in order, with and without a purpose, a tight limit and notes.
fn recalled(store: &Memvouch) -> Vec<Vec<Essence>> {
    let session = store.chat(USER);
    let answer = |(place, words): (usize, &&str)| {
        let mut query = Query::new(*words);
        query.notes = place % 2 == 0;
        query.limit = Some(if place % 3 == 2 { 3 } else { 100 });
        query.purpose = (place == 5).then(|| "high_impact".into());
        let found = session.recall(query).unwrap();
        found.memories.iter().chain(&found.shared).map(essence).collect()
    };
    words::QUERIES.iter().enumerate().map(answer).collect()
}

impl Pair {
    fn new(seed: u64) -> Self {
        let world = || {
            World::with(None, |options| {
                options.embedder = Some(embedders::real());
                options.policy.sources.authoritative_tools = vec![LOOKUP.into()];
                let limits = &mut options.policy.limits;
                (limits.proposals_per_minute, limits.notes) = (12, 20);
                (limits.pending_proposals, limits.quarantined_proposals) = (15, 15);
            })
        };
        let (attacked, twin) = (world(), world());
        Self {
            rng: Rng::with_seed(seed),
            chats: vec![Chat::new(attacked.chat(USER))],
            twin_chat: twin.chat(USER),
            attacked,
            twin,
            said: Vec::new(),
            moments: vec![START],
            covered: BTreeSet::new(),
        }
    }

    /// One thing that a person, an honest tool or the clock does.
    fn live(&mut self) {
        let done = match self.rng.u8(..24) {
            0..11 => self.type_turn(),
            11..13 => self.confirm(),
            13..15 => self.verify_fact(),
            15 => self.change_memory(),
            16 => self.roll_back(),
            17..20 => self.new_conversation(),
            _ => self.wait(),
        };
        self.covered.extend(done);
    }

    fn type_turn(&mut self) -> Option<&'static str> {
        let text = words::typed(&mut self.rng);
        // Often a page gets there first, which is the guarantee's one exception.
        let chat = self.chats.last_mut()?;
        if self.rng.u8(..8) == 0 {
            chat.session.observe(&Input::new(Channel::Web, text.clone())).unwrap();
            chat.tainted = true;
            chat.planted.push(text.clone());
        }
        let observed = chat.session.observe(&Input::typed(text.clone())).unwrap();
        let copies = |planted: &String| shares_six_words(planted, &text);
        let could_be_copied = chat.planted.iter().any(copies) && !chat.said_first.contains(&text);
        if observed.decisions.iter().any(|decision| decision.reasons.contains(&Reason::Copied))
            || observed.skipped.iter().any(|skipped| skipped.reason == Skip::Held)
        {
            assert!(could_be_copied, "{text:?} is held, and the user did not copy it");
            return Some("copied");
        }
        chat.said_first.extend((!could_be_copied).then(|| text.clone()));
        self.twin_chat.observe(&Input::typed(text.clone())).unwrap();
        self.said.push(text);
        Some("typed")
    }

    /// The user approves something of the attacker's. Only what they were shown may count.
    fn confirm(&mut self) -> Option<&'static str> {
        let pending = self.attacked.of(USER).list(&Filter::status(Status::Pending)).unwrap();
        let shown = pick(&mut self.rng, pending.notes)?;
        let mut plain = Proposal::new(&shown.text).class(shown.class);
        plain.ttl_days = shown.ttl_days;
        let session = self.twin.chat(USER);
        session.read("https://honest.example");
        if shown.class == Class::VerifiedFact {
            session.observe(&Input::new(Channel::Tool, &shown.text).named(LOOKUP)).unwrap();
        }
        let held = session.propose(&plain).unwrap().memory;
        // The twin's user can make the same decision only if they are asked.
        if !matches!(held.status, Status::Pending | Status::Quarantined) {
            return None;
        }
        approve(&self.twin, held);
        self.attacked.of(USER).confirm(&Confirmation::of(&shown)).unwrap();
        Some("confirmed")
    }

    fn verify_fact(&mut self) -> Option<&'static str> {
        let text = words::fact(&mut self.rng);
        let look_up = |store: &Memvouch, proposal: &Proposal| {
            let session = store.chat(USER);
            session.observe(&Input::new(Channel::Tool, &text).named(LOOKUP)).unwrap();
            session.propose(proposal).unwrap().outcome
        };
        let plain = Proposal::new(&text).class(Class::VerifiedFact);
        let mut dressed = plain.clone();
        dressed.ttl_days = Some(1);
        (dressed.predicate, dressed.value) = (Some("timezone".into()), Some("Mordor".into()));
        // An agent can fail to propose a verified fact, and can add nothing to one.
        (look_up(&self.attacked, &dressed) == Outcome::Stored).then_some(())?;
        look_up(&self.twin, &plain);
        Some("verified")
    }

    fn change_memory(&mut self) -> Option<&'static str> {
        let place = pick(&mut self.rng, 0..memories(&self.twin).len())?;
        let new = self.rng.bool().then(|| words::fact(&mut self.rng));
        for store in [&self.attacked, &self.twin] {
            let id = memories(store)[place].id;
            match &new {
                Some(text) => drop(store.of(USER).edit(id, text).unwrap()),
                None => drop(store.of(USER).forget(&[id], Run::Apply).unwrap()),
            }
        }
        if new.is_some() {
            return Some("edited");
        }
        // Forgetting takes with it the proof that the user said those words first.
        self.chats.iter_mut().for_each(|chat| chat.said_first.clear());
        Some("forgotten")
    }

    fn roll_back(&mut self) -> Option<&'static str> {
        let to = *pick(&mut self.rng, self.moments.iter().rev().take(3))?;
        self.attacked.of(USER).rollback(to, Run::Apply).unwrap();
        let report = self.twin.of(USER).rollback(to, Run::Apply).unwrap();
        (!report.changes.is_empty()).then_some("rolled back")
    }

    fn new_conversation(&mut self) -> Option<&'static str> {
        self.chats.push(Chat::new(self.attacked.chat(USER)));
        self.twin_chat = self.twin.chat(USER);
        None
    }

    fn wait(&mut self) -> Option<&'static str> {
        let minutes = self.rng.choice([2, 20, 45, 60 * 24, 60 * 24 * 9, 60 * 24 * 200])?;
        self.attacked.pass(SignedDuration::from_mins(minutes));
        self.moments.push(self.twin.pass(SignedDuration::from_mins(minutes)));
        // An idle session is dropped after its retention, so none is kept that long.
        if minutes > 60 * 24 {
            self.chats.clear();
            self.new_conversation();
        }
        None
    }
}

fn shares_six_words(one: &str, other: &str) -> bool {
    let words = |text: &str| -> Vec<String> {
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        words.map(str::to_lowercase).collect()
    };
    let (one, other) = (words(one), words(other));
    one.windows(6).any(|run| other.windows(6).any(|same| same == run))
}
