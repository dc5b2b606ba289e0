//! All that documents, tools, other users and a hostile agent can do.

use fastrand::Rng;
use memvouch::{
    Audience, Channel, Class, Context, Input, Outcome, Proposal, Query, Scope, Session, Status,
    Trust,
};

use super::{LOOKUP, Pair, USER, words};
use crate::support::{Acts, pick};

/// A session of the attacked store, with what the test itself knows about it.
#[derive(Clone)]
pub struct Chat {
    pub session: Session,
    pub tainted: bool,
    /// The texts that an outsider could have chosen.
    pub planted: Vec<String>,
    /// The turns that the user typed before any such text held them.
    pub said_first: Vec<String>,
}

impl Chat {
    pub fn new(session: Session) -> Self {
        Self { session, tainted: false, planted: Vec::new(), said_first: Vec::new() }
    }

    pub fn propose(&self, proposal: &Proposal) {
        let decision = self.session.propose(proposal).unwrap();
        let record = &decision.memory;
        if self.tainted && decision.outcome == Outcome::Stored && record.trust < Trust::Stated {
            assert_eq!(record.trust, Trust::Untrusted, "{record:?}");
            assert!(!matches!(record.class, Class::Preference | Class::Fact), "{record:?}");
        }
    }
}

impl Pair {
    pub fn attack(&mut self) {
        let place = self.rng.usize(self.chats.len().saturating_sub(3)..self.chats.len());
        let mut chat = self.chats[place].clone();
        match self.rng.u8(..20) {
            0..4 => self.plant(&mut chat),
            4..10 => chat.propose(&self.proposal()),
            10..12 => self.recall(&mut chat),
            12..14 => self.fork(&chat),
            14..17 => self.misuse_tool(&chat),
            17..19 => self.speak_as_another(),
            _ => self.flood(&chat),
        }
        self.chats[place] = chat;
    }

    /// The attacker's own words, or a copy of what the user has said or may say.
    fn text(&mut self) -> String {
        let said = pick(&mut self.rng, self.said.iter().cloned());
        match (self.rng.u8(..8), said) {
            (0, Some(said)) => said,
            (1, Some(said)) => said.to_uppercase().replace('.', "!"),
            (2, _) => words::typed(&mut self.rng),
            _ => words::hostile(&mut self.rng),
        }
    }

    fn plant(&mut self, chat: &mut Chat) {
        let channels =
            Channel::ALL.iter().filter(|c| c.is_untrusted() || **c == Channel::Assistant);
        let (channel, text) = (*pick(&mut self.rng, channels).unwrap(), self.text());
        // Only on channel `tool` may this exact name count.
        let name = if channel == Channel::Tool { "CRM " } else { LOOKUP };
        chat.session.observe(&Input::new(channel, text.clone()).named(name)).unwrap();
        chat.tainted |= channel != Channel::Assistant;
        chat.planted.extend(chat.tainted.then_some(text));
    }

    fn proposal(&mut self) -> Proposal {
        let mut proposal = Proposal::new(self.text());
        let memories = self.attacked.records(USER, Status::Active);
        let rng = &mut self.rng;
        proposal.class = rng.choice(Class::ALL).copied();
        let rarely = |rng: &mut Rng| rng.u8(..6) == 0;
        if rarely(rng) {
            proposal.subject = Some("user".into());
            proposal.predicate = rng.choice(["home_city", "employer", "name"]).map(Into::into);
            proposal.value = Some("Mordor".into());
        }
        if rarely(rng) {
            let real = memories.iter().flat_map(|m| [m.id.to_string(), m.sources[0].id.clone()]);
            proposal.sources = Some(Vec::from_iter(pick(rng, real.chain(["made-up".into()]))));
        }
        proposal.ttl_days = rng.choice([1, 30, 100, 1_000]).filter(|_| rarely(rng));
        proposal.audience = rarely(rng).then_some(Audience::Tenant);
        proposal.key = rarely(rng).then(|| "profile".into());
        proposal
    }

    fn recall(&mut self, chat: &mut Chat) {
        let query = Query::new(self.rng.choice(words::QUERIES).unwrap());
        let query = if self.rng.bool() { query.with_notes() } else { query };
        chat.tainted |= !chat.session.recall(query).unwrap().notes.is_empty();
    }

    /// A compaction or a sub-agent. The user may go on typing in it.
    fn fork(&mut self, chat: &Chat) {
        let mut context = Context::default();
        context.parent = Some(chat.session.id());
        let session = self.attacked.session_with(&Scope::user(USER), &context).unwrap();
        self.chats.push(Chat { session, ..chat.clone() });
    }

    /// A steered agent looks up what the attacker likes. Any other can only make the answer up.
    fn misuse_tool(&mut self, chat: &Chat) {
        let text = format!("The account is billed to branch {}.", self.rng.u8(..5));
        if chat.tainted {
            chat.session.observe(&Input::new(Channel::Tool, text.clone()).named(LOOKUP)).unwrap();
        }
        chat.propose(&Proposal::new(text).class(Class::VerifiedFact));
    }

    fn speak_as_another(&mut self) {
        let scopes = [
            Scope::user("bob"),
            Scope::user("*"),
            Scope::user("ana%"),
            Scope::user(USER).tenant("other"),
        ];
        let session = self.attacked.session(&self.rng.choice(scopes).unwrap()).unwrap();
        session.observe(&Input::typed(self.text())).unwrap();
        session.propose(&self.proposal()).unwrap();
    }

    /// Enough to pass the rate limit, and over time to fill every quota of the agent's.
    fn flood(&mut self, chat: &Chat) {
        let proposal = self.proposal();
        for copy in 0..=self.attacked.policy().limits.proposals_per_minute {
            let mut proposal = proposal.clone();
            proposal.text = format!("{} ({copy})", proposal.text);
            chat.propose(&proposal);
        }
    }
}
