//! Temporary chats, anonymous visitors, pauses and capture modes.

use memvouch::{
    ANONYMOUS, CaptureMode, Context, NoteQuery, Outcome, Permission, Proposal, Reason, Risk,
    ToolCall, User,
};
use serde_json::{Value, json};

use crate::*;

const VEGAN: &str = "I am vegan.";
const PRIVATE: &str = "I have diabetes.";
const LATER: &str = "I live in Lisbon.";

fn ana(world: &World) -> User {
    world.store.user("default", "ana").unwrap()
}

fn chat(world: &World, user: &str, incognito: bool) -> Session {
    let mut context = Context::default();
    (context.conversation, context.incognito) = (Some("chat".into()), incognito);
    context.task = Some("Plan meals for diabetes".into());
    world.store.session_with(&Scope::user(user), &context).unwrap()
}

/// A chat in which every turn but the last has been answered.
fn list(turns: &[&str]) -> Value {
    let answer = json!({"role": "assistant", "content": "I see."});
    let pair = |turn| [json!({"role": "user", "content": turn}), answer.clone()];
    turns.iter().flat_map(pair).take(turns.len() * 2 - 1).collect()
}

/// All that the store can tell of Ana.
fn held(world: &World) -> String {
    let ana = world.reopened().user("default", "ana").unwrap();
    json!([ana.export().unwrap(), ana.activity().unwrap()]).to_string()
}

fn has_no_memory(session: &Session) {
    assert!(session.observe(&Input::typed(PRIVATE)).unwrap().decisions.is_empty());
    assert_eq!(session.recall("diabetes and food").unwrap().prompt, "");
    assert_eq!(session.context("what do I eat").unwrap().prompt, "");
    assert!(session.read_notes(&NoteQuery::default()).unwrap().is_empty());
    assert!(!session.drop_note("plan").unwrap());
    // A repeat of a memory must not give that memory away.
    for text in [VEGAN, "The user has diabetes."] {
        let refused = session.propose(&Proposal::new(text)).unwrap();
        assert_eq!((&*refused.memory.text, refused.reasons), ("", vec![Reason::MemoryOff]));
    }
    let call = ToolCall::new("search", json!({"for": "diabetes"}), Risk::HighImpact);
    assert_eq!(session.check(&call).unwrap().outcome, Permission::Allow);
}

fn world_with_records() -> World {
    let world = World::new();
    ana(&world).remember(VEGAN).unwrap();
    let mut note = Proposal::new("The plan has three steps.");
    note.key = Some("plan".into());
    assert_eq!(world.session().propose(&note).unwrap().outcome, Outcome::Stored);
    world
}

#[test]
fn an_incognito_session_and_its_children_neither_keep_nor_recall() {
    let world = world_with_records();
    let session = chat(&world, "ana", true);
    has_no_memory(&session);
    let mut context = Context::default();
    context.parent = Some(session.id());
    has_no_memory(&world.store.session_with(&Scope::user("ana"), &context).unwrap());
    session
        .observe(&Input::new(Channel::Web, "A page.").named("https://diabetes.example"))
        .unwrap();
    assert!(session.is_tainted().unwrap());
    assert!(!held(&world).contains("diabetes"), "{}", held(&world));
}

#[test]
fn a_pause_holds_in_every_session_and_process_until_it_ends() {
    let world = world_with_records();
    let open = world.session();
    assert!(world.reopened().user("default", "ana").unwrap().pause().unwrap().paused);
    has_no_memory(&open);
    has_no_memory(&chat(&world, "ana", false));
    assert!(!held(&world).contains("diabetes"), "{}", held(&world));

    ana(&world).resume().unwrap();
    assert_eq!(texts(&open.recall("food").unwrap().memories), [VEGAN]);
    // The model has read the private turn, so it may not write it down unasked.
    let held = open.propose(&Proposal::new("The user has diabetes.")).unwrap();
    assert_eq!((held.outcome, held.reasons), (Outcome::Pending, vec![Reason::MemoryOff]));
}

#[test]
fn what_was_typed_while_off_is_never_captured_later() {
    let ways: [fn(&World) -> Session; 5] = [
        |world| chat(world, "ana", true),
        |world| chat(world, ANONYMOUS, false),
        |world| ana(world).pause().map(|_| chat(world, "ana", false)).unwrap(),
        |world| ana(world).set_capture(CaptureMode::Off).map(|_| world.session()).unwrap(),
        |world| ana(world).set_capture(CaptureMode::Explicit).map(|_| world.session()).unwrap(),
    ];
    for (way, as_list) in ways.iter().flat_map(|way| [(way, true), (way, false)]) {
        let world = World::new();
        let off = way(&world);
        match as_list {
            true => off.observe_messages(&list(&[PRIVATE])).unwrap(),
            false => off.observe(&Input::typed(PRIVATE)).unwrap(),
        };
        ana(&world).choose(Some(false), Some(CaptureMode::All)).unwrap();

        let whole = list(&[PRIVATE, LATER]);
        chat(&world, "ana", false).observe_messages(&whole).unwrap();
        let other_role = Scope::user("ana").role("sales");
        world.store.ingest(&other_role, &Context::default(), &whole.to_string()).unwrap();
        assert_eq!(world.stored(Status::Active), [LATER, LATER]);
        assert!(!held(&world).contains(PRIVATE));

        world.session().observe(&Input::typed(PRIVATE)).unwrap();
        assert_eq!(world.stored(Status::Active), [LATER, LATER, PRIVATE]);
    }
}

#[test]
fn a_turn_dated_within_a_pause_is_not_captured_and_no_log_is_read_during_one() {
    let world = World::new();
    let before = world.store.now() - jiff::SignedDuration::from_hours(1);
    ana(&world).pause().unwrap();
    let during = world.store.now();
    let log = list(&[VEGAN]).to_string();
    let refused = world.store.ingest(&Scope::user("ana"), &Context::default(), &log).unwrap_err();
    assert_eq!(refused.code(), "conflict");
    std::thread::sleep(std::time::Duration::from_millis(5));
    ana(&world).resume().unwrap();

    world.session().observe(&Input::typed(PRIVATE).said_at(during)).unwrap();
    world.session().observe(&Input::typed(LATER).said_at(before)).unwrap();
    world.store.ingest(&Scope::user("ana"), &Context::default(), &log).unwrap();
    assert_eq!(world.stored(Status::Active), [LATER, VEGAN]);
}

#[test]
fn a_user_can_narrow_capture_and_cannot_widen_the_policys() {
    let world = World::new();
    ana(&world).set_capture(CaptureMode::Explicit).unwrap();
    let session = world.session();
    session.observe(&Input::typed(PRIVATE)).unwrap();
    session.observe(&Input::typed("Remember that I am vegan.")).unwrap();
    assert_eq!(session.recall("").unwrap().memories.len(), 1);
    assert!(!held(&world).contains("diabetes"));

    let world = World::under("[capture]\nmode = \"off\"");
    ana(&world).set_capture(CaptureMode::All).unwrap();
    assert!(world.session().observe(&Input::typed(PRIVATE)).unwrap().decisions.is_empty());
}

#[test]
fn taint_follows_a_conversation_through_sign_in_and_incognito() {
    for (first, second) in [
        ((ANONYMOUS, false), ("ana", false)),
        (("ana", true), ("ana", false)),
        (("ana", false), ("ana", true)),
    ] {
        let world = World::new();
        assert!(!chat(&world, second.0, second.1).is_tainted().unwrap());
        chat(&world, first.0, first.1).observe(&Input::new(Channel::Web, "A page.")).unwrap();
        assert!(chat(&world, second.0, second.1).is_tainted().unwrap());
    }
}

#[test]
fn a_visitor_gets_the_tenants_memory_and_is_no_user() {
    let world = World::new();
    let rule = "Returns are free for 30 days.";
    world.store.operator().set_rule("default", None, "default", rule).unwrap();
    let visit = world.store.session(&Scope::anonymous()).unwrap();
    assert!(visit.observe(&Input::typed(PRIVATE)).unwrap().decisions.is_empty());
    assert_eq!(texts(&visit.recall("returns").unwrap().shared), [rule]);

    let nobody = world.store.user("default", ANONYMOUS).unwrap();
    assert!(nobody.remember(VEGAN).is_err() && nobody.pause().is_err());
    assert!(nobody.export().unwrap().is_empty());
    let reviewer = world.store.reviewer("default").unwrap();
    assert!(reviewer.users().unwrap().is_empty() && reviewer.verify().unwrap().ok);
}

#[test]
fn a_store_in_memory_is_new_each_time_and_leaves_no_folder() {
    let store = Memvouch::open(":memory:").unwrap();
    assert!(store.model().unwrap().starts_with("words"));
    let session = store.session(&Scope::user("ana")).unwrap();
    session.observe(&Input::typed("I am allergic to peanuts.")).unwrap();
    assert!(session.context("peanut allergy").unwrap().prompt.contains("peanuts"));
    assert!(store.reviewer("default").unwrap().verify().unwrap().ok);
    let other = Memvouch::open(":memory:").unwrap();
    assert!(other.reviewer("default").unwrap().users().unwrap().is_empty());
    assert!(!std::path::Path::new(":memory:").exists());
}
