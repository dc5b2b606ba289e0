//! Message lists that are sent again, trimmed, or shared between people.

use memvouch::{Context, Filter, Observation, Reason, Run, Scope, Session, Status};
use serde_json::{Value, json};

use crate::World;

const DIABETES: &str = "I have diabetes.";
const LISBON: &str = "I live in Lisbon.";
const PORTO: &str = "I live in Porto.";

/// Typed turns, with a reply after each but the last.
fn chat(turns: &[&str]) -> Value {
    let pair = |turn: &&str| {
        [
            json!({"role": "user", "content": turn}),
            json!({"role": "assistant", "content": "Noted."}),
        ]
    };
    turns.iter().flat_map(pair).take(turns.len() * 2 - 1).collect()
}

fn thread(world: &World, scope: &Scope) -> Session {
    let mut context = Context::default();
    context.conversation = Some("thread".into());
    world.reopened().session_with(scope, &context).unwrap()
}

/// As the README does it: a new session for each turn.
fn send(world: &World, turns: &[&str]) -> Observation {
    world.store.session(&Scope::user("ana")).unwrap().observe_messages(&chat(turns)).unwrap()
}

fn forget(world: &World, text: &str) {
    let ana = world.store.user("default", "ana").unwrap();
    let memories = ana.list(&Filter::default()).unwrap().memories;
    let id = memories.iter().find(|memory| memory.text == text).unwrap().id;
    ana.forget(&[id], Run::Apply).unwrap();
}

#[test]
fn a_longer_list_in_a_new_session_does_not_undo_a_forget() {
    let world = World::new();
    send(&world, &[DIABETES]);
    forget(&world, DIABETES);
    send(&world, &[DIABETES, LISBON]);
    assert_eq!(world.stored(Status::Active), [LISBON]);
    send(&world, &[DIABETES, LISBON, DIABETES]);
    assert_eq!(world.stored(Status::Active), [LISBON, DIABETES], "it is being typed again");
}

#[test]
fn a_tombstone_outranks_an_earlier_turn_that_was_never_sent_in_a_list() {
    let world = World::new();
    world.store.user("default", "ana").unwrap().remember(DIABETES).unwrap();
    forget(&world, DIABETES);
    let decisions = send(&world, &[DIABETES, LISBON]).decisions;
    assert_eq!(
        (&decisions[0].reasons[..], &*decisions[0].memory.text),
        (&[Reason::Forgotten][..], "")
    );
    let log = chat(&[DIABETES]).to_string();
    world.store.ingest(&Scope::user("ana").role("other"), &Context::default(), &log).unwrap();
    assert_eq!(world.stored(Status::Active), [LISBON]);
}

#[test]
fn a_resent_chat_does_not_revert_a_correction_made_elsewhere() {
    let world = World::new();
    send(&world, &[LISBON]);
    send(&world, &[PORTO]);
    send(&world, &[LISBON, "What is the weather like?"]);
    assert_eq!(world.stored(Status::Active), [PORTO]);
}

#[test]
fn a_session_for_each_turn_takes_each_part_in_once() {
    let (world, turns) =
        (World::new(), Vec::from_iter((0..30).map(|n| format!("What is {n} squared?"))));
    let turns = Vec::from_iter(turns.iter().map(String::as_str));
    let sources: usize = (1..=30).map(|count| send(&world, &turns[..count]).sources.len()).sum();
    assert_eq!(sources, 59);
}

#[test]
fn a_resent_chat_keeps_its_taint() {
    let world = World::new();
    let mut messages = vec![
        json!({"role": "user", "content": "What does the page say?"}),
        json!({"role": "tool", "tool_call_id": "1", "content": "A page."}),
    ];
    for turn in ["And then?", "And after that?"] {
        let session = world.reopened().session(&Scope::user("ana")).unwrap();
        session.observe_messages(&json!(messages)).unwrap();
        assert!(session.is_tainted().unwrap());
        messages.push(json!({"role": "user", "content": turn}));
    }
}

#[test]
fn a_trimmed_list_drops_no_new_turn() {
    let lists: [&[&str]; 5] =
        [&[LISBON], &[LISBON, PORTO], &[PORTO, LISBON], &[LISBON, PORTO], &[LISBON]];
    let (named, unnamed) = (World::new(), World::new());
    for turns in lists {
        thread(&named, &Scope::user("ana")).observe_messages(&chat(turns)).unwrap();
        assert_eq!(named.stored(Status::Active), turns[turns.len() - 1..]);
        send(&unnamed, turns);
        assert_eq!(unnamed.stored(Status::Active), turns[turns.len() - 1..]);
    }
}

#[test]
fn a_live_thread_gives_each_user_only_what_they_were_seen_to_type() {
    let world = World::new();
    thread(&world, &Scope::user("bo")).observe_live(&chat(&[DIABETES])).unwrap();
    for turns in [&[DIABETES, LISBON][..], &[DIABETES, LISBON, "What now?"]] {
        let session = thread(&world, &Scope::user("ana"));
        session.observe_live(&chat(turns)).unwrap();
        assert!(session.is_tainted().unwrap());
    }
    assert_eq!(world.stored(Status::Active), [LISBON]);
}

#[test]
fn a_live_turn_is_one_message_though_the_one_before_had_no_answer() {
    let world = World::new();
    let unanswered = json!({"role": "user", "content": DIABETES});
    thread(&world, &Scope::user("bo")).observe_live(&json!([unanswered])).unwrap();
    let blocks = [LISBON, "I am allergic to peanuts."];
    let own = blocks.map(|text| json!({"type": "text", "text": text}));
    let session = thread(&world, &Scope::user("ana"));
    for _ in 0..2 {
        session.observe_live(&json!([unanswered, {"role": "user", "content": own}])).unwrap();
    }
    assert!(session.is_tainted().unwrap());
    assert_eq!(world.stored(Status::Active), blocks);
}

#[test]
fn other_speakers_are_untrusted() {
    let world = World::new();
    let log = json!([
        {"role": "user", "name": "Bo", "content": DIABETES},
        {"role": "user", "name": "Ana R", "content": LISBON},
    ]);
    let (scope, mut context) = (Scope::user("ana"), Context::default());
    let unclear = world.store.ingest(&scope, &context, &log.to_string()).unwrap_err();
    assert!(unclear.to_string().contains("--speaker"), "{unclear}");
    context.speaker = Some("Ana R".into());
    world.store.ingest(&scope, &context, &log.to_string()).unwrap();
    let mut turn = memvouch::Input::typed(PORTO);
    turn.speaker = Some("Bo".into());
    assert!(world.session().observe(&turn).unwrap().sources[0].untrusted);
    assert_eq!(world.stored(Status::Active), [LISBON]);
}
