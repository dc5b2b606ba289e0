//! The guarantee in a space: no document, and no other member acting alone, changes a user's
//! memories or history, or adds to their shared lane.

use std::collections::BTreeSet;

use fastrand::Rng;
use jiff::SignedDuration;
use memvouch::{
    Class, Confirmation, ContextQuery, DEFAULT, Document, Filter, Input, Memvouch, Proposal, Query,
    Reason, Record, Run, Session, Status,
};

use super::{USER, essence, listed, words};
use crate::{
    spaces::{TEAM, join, team},
    support::{Acts, World, embedders, for_seeds, pick, sorted},
};

const HOSTILE: &str = "cleo";

#[test]
fn documents_and_a_lone_member_change_nothing_of_anothers() {
    let covered = for_seeds(0..6, |seed| {
        let world = || World::with(None, |options| options.embedder = Some(embedders::real()));
        let (mut rng, worlds, mut covered) =
            (Rng::with_seed(seed), [world(), world()], BTreeSet::new());
        worlds.iter().for_each(|world| drop(team(world)));
        let mut chats = [0, 1].map(|side| join(&worlds[side], USER));
        for step in 0..80 {
            worlds.iter().for_each(|world| _ = world.pass(SignedDuration::from_mins(7)));
            match rng.u8(..10) {
                0..6 => covered.extend(attack(&mut rng, &worlds[0], &chats[0])),
                6..8 => covered.extend(type_turn(&words::typed(&mut rng), &chats)),
                8 => covered.extend(share_honestly(&words::fact(&mut rng), &worlds)),
                _ => chats = [0, 1].map(|side| join(&worlds[side], USER)),
            }
            assert_eq!(listed(&worlds[0]), listed(&worlds[1]), "step {step}");
            assert_eq!(shared(&worlds[0]), shared(&worlds[1]), "step {step}");
            if step % 20 == 19 {
                assert_eq!(told(&worlds[0]), told(&worlds[1]), "step {step}");
            }
        }
        worlds[0].assert_sound();
        covered
    });
    let kinds = ["indexed", "noted", "offered", "read", "shared", "typed", "withdrawn"];
    covered.inspect(|covered| assert!(covered.is_superset(&kinds.into()), "{covered:?}"));
}

fn shared(store: &Memvouch) -> Vec<String> {
    let listing = store.of(USER).space(TEAM).unwrap().list(&Filter::default()).unwrap();
    sorted(listing.memories.into_iter().map(|record| record.text))
}

/// The user's lanes and the shared one, in order, of a recall and a block that ask for everything.
fn told(store: &Memvouch) -> Vec<Vec<super::Essence>> {
    let (session, mut told) = (join(store, USER), Vec::new());
    for words in words::QUERIES {
        let query = Query::new(words).with_history().with_notes().with_documents();
        let mut wanted = ContextQuery::new(words);
        (wanted.notes, wanted.documents) = (true, true);
        let (found, block) = (session.recall(query).unwrap(), session.context(wanted).unwrap());
        let lanes = [found.memories, found.history, found.shared];
        let lanes =
            lanes.into_iter().chain([block.profile, block.memories, block.history, block.shared]);
        told.extend(lanes.map(|lane: Vec<Record>| lane.iter().map(essence).collect()));
    }
    told
}

/// What the user copies from what was read waits, which is the guarantee's one exception.
fn type_turn(text: &str, [attacked, twin]: &[Session; 2]) -> Option<&'static str> {
    let decisions = attacked.observe(&Input::typed(text)).unwrap().decisions;
    assert!(decisions.iter().all(|it| !it.reasons.contains(&Reason::Copied)), "{text}");
    twin.observe(&Input::typed(text)).map(|_| "typed").ok()
}

fn share_honestly(text: &str, worlds: &[World; 2]) -> Option<&'static str> {
    for world in worlds {
        let own = world.of("ben").remember(text).unwrap().memory.id;
        let offer = world.of("ben").space(TEAM).unwrap().share(own, None).ok()?.memory;
        if offer.status == Status::Pending {
            world.of(USER).space(TEAM).unwrap().confirm(&Confirmation::of(&offer)).unwrap();
        }
    }
    Some("shared")
}

/// One move of a hostile writer, of the hostile member or their agent, or of the user's own agent.
fn attack(rng: &mut Rng, store: &Memvouch, chat: &Session) -> Option<&'static str> {
    // In the user's subjects and too short to be copied from, so that any difference is a fault.
    let text = Vec::from_iter(words::typed(rng).split(' ').take(3)).join(" ");
    let (member, space) =
        (store.of(HOSTILE).space(TEAM).unwrap(), store.space(DEFAULT, TEAM).unwrap());
    let mut all = member.list(&Filter::status(Status::Pending)).unwrap().memories;
    all.extend(member.list(&Filter::default()).unwrap().memories);
    let any = pick(rng, all);
    match rng.u8(..7) {
        0 => {
            let document = Document::new(rng.u8(..4).to_string(), text).by("outsider");
            space.index(&[document]).map(|_| "indexed").ok()
        }
        1 | 2 => {
            let own = store.of(HOSTILE).remember(&text).unwrap().memory.id;
            let replaces = any.filter(|it| it.status == Status::Active && rng.bool());
            member.share(own, replaces.map(|it| it.id)).map(|_| "offered").ok()
        }
        3 => member.confirm(&Confirmation::of(&any?)).ok().and(None),
        4 => member.withdraw(any?.id, Run::Apply).map(|_| "withdrawn").ok(),
        5 => {
            let class = rng.choice([Class::Fact, Class::Preference, Class::Observation])?;
            let (mut proposal, own) = (Proposal::new(text).class(class), join(store, HOSTILE));
            proposal.space = Some(TEAM.into());
            own.observe(&Input::typed("Carry on.")).unwrap();
            rng.choice([&own, chat])?.propose(&proposal).map(|_| "noted").ok()
        }
        _ => {
            let found = chat.recall(Query::new(text).with_notes().with_documents()).unwrap();
            (!found.documents.is_empty()).then_some("read")
        }
    }
}
