//! How far a forget reaches, and its receipt.

use memvouch::{
    Channel, Class, Context, DEFAULT, Error, Input, Outcome, Proposal, Query, Reason, Risk, Run,
    Scope, Status, ToolCall,
};
use serde_json::json;

use crate::support::{Acts, Talks, World, approve, plain_bodies, sorted};

const DIABETES: &str = "I have type 1 diabetes.";

/// Whether any body of the store, decrypted, holds the word.
fn holds(world: &World, word: &str) -> bool {
    String::from_utf8_lossy(&plain_bodies(&world.back_up())).to_lowercase().contains(word)
}

fn context(task: &str) -> Context {
    let mut context = Context::default();
    context.task = Some(task.into());
    context
}

#[test]
fn a_forget_reaches_every_place_that_repeats_the_words() {
    for world in World::each() {
        let (other, scope) = (world.open(), Scope::user("ana"));
        let first = world.chat("ana");
        let retrying =
            world.idempotent("key", "request").resume(DEFAULT, None, first.id()).unwrap();
        let id = retrying.say(DIABETES);
        first.note("The user is diabetic.");
        world.of("ana").in_role("billing").unwrap().remember("I HAVE TYPE 1 DIABETES").unwrap();
        let second = other.chat("ana");
        second.observe(&Input::typed("What do you know?")).unwrap();
        assert_eq!(second.recall(Query::new("diabetic diet").with_notes()).unwrap().notes.len(), 1);
        second.propose(&Proposal::new("Talk of diabetes.").class(Class::Summary)).unwrap();
        let third = world.session_with(&scope, &context("Menus: I have type 1 diabetes")).unwrap();
        third.check(&ToolCall::new("mail", json!({ "body": DIABETES }), Risk::Low)).unwrap();
        world.say("ana", "I keep bees.");
        assert!(holds(&world, "diabet"));

        let report = world.of("ana").forget(&[id], Run::Apply).unwrap();

        assert_eq!(report.changes.len(), 4);
        assert_eq!(report.remains.is_some(), world.database.is_some());
        assert!(!holds(&world, "diabet") && holds(&world, "bees"));
        let recalled = second.recall(Query::new("diabetes").with_notes()).unwrap();
        assert!(!format!("{recalled:?}").contains("diabet"));
        assert!(matches!(retrying.observe(&Input::typed(DIABETES)), Err(Error::Conflict(_))));
        assert_eq!(world.rows("ana").count("vector"), 1);
        world.assert_sound();
    }
}

#[test]
fn earlier_versions_go_and_later_ones_stay() {
    let world = World::sqlite();
    let [oslo, lisbon, _] =
        ["Oslo", "Lisbon", "Oslo"].map(|city| world.say("ana", &format!("I live in {city}.")));
    let report = world.of("ana").forget(&[lisbon], Run::Apply).unwrap();
    assert_eq!(sorted(report.changes.iter().map(|t| t.memory)), sorted([oslo, lisbon]));
    assert_eq!(world.active("ana"), ["I live in Oslo."]);
}

#[test]
fn a_confirmed_descendant_stays_and_is_reported() {
    let world = World::sqlite();
    let session = world.chat("ana");
    let id = session.say(DIABETES);
    let confirmed =
        approve(&world, session.read("https://a.example").claim("The user uses insulin."));
    let preview = world.of("ana").forget(&[id], Run::Preview).unwrap();
    assert_eq!((preview.changes[0].text.as_deref(), preview.receipt), (Some(DIABETES), None));
    assert_eq!(world.status(id), Status::Active);

    let report = world.of("ana").forget(&[id], Run::Apply).unwrap();
    assert_eq!(Vec::from_iter(report.kept.iter().map(|kept| kept.memory)), [confirmed]);
    assert_eq!(world.active("ana"), ["The user uses insulin."]);
}

#[test]
fn only_the_user_brings_forgotten_words_back() {
    let world = World::sqlite();
    let id = world.say("ana", DIABETES);
    assert!(matches!(world.of("bob").forget(&[id], Run::Apply), Err(Error::NotFound(_))));
    world.of("ana").forget(&[id], Run::Apply).unwrap();
    let again = "i have TYPE 1  diabetes";
    let proposed = world.chat("ana").read("https://a.example").propose(&Proposal::new(again));
    let imported = world.import(&Scope::user("ana"), "file", &[(again.into(), Class::Fact)]);
    for decision in [proposed.unwrap(), imported.unwrap().remove(0)] {
        assert_eq!((decision.outcome, decision.reasons[0]), (Outcome::Rejected, Reason::Forgotten));
    }
    assert!(!holds(&world, "diabet"));
    world.say("ana", DIABETES);
}

#[test]
fn forgetting_a_user_leaves_no_body_and_no_other_user_the_poorer() {
    for world in World::each() {
        let session = world.session_with(&Scope::user("ana"), &context("Plan meals")).unwrap();
        session.say(DIABETES);
        session.read("https://clinic.example/ana").note("The clinic opens at nine.");
        session.observe(&Input::new(Channel::Assistant, "It opens at nine on every day.")).unwrap();
        session.recall("insulin").unwrap();
        session.deny("mail").unwrap();
        world.of("ana").in_role("billing").unwrap().remember("I pay by card.").unwrap();
        world.say("bob", DIABETES);
        let kinds = ["text", "vector", "task", "origin", "prints", "call"];
        assert!(kinds.iter().all(|kind| world.rows("ana").count(kind) > 0));

        let report = world.of("ana").forget_all(Run::Apply).unwrap();

        let rows = world.rows("ana");
        assert_eq!((report.changes.len(), rows.bodies), (3, vec![]));
        assert!(rows.tags.iter().all(|tag| tag.key.kind != "origin"));
        assert!(rows.events.iter().all(|event| !event.payload.contains("clinic")));
        let late = session.propose(&Proposal::new("The user is diabetic.")).unwrap();
        assert_eq!((late.outcome, &*late.memory.text), (Outcome::Rejected, ""));
        assert_eq!(world.active("bob"), [DIABETES]);
        assert!(matches!(world.of("nobody").forget_all(Run::Apply), Err(Error::NotFound(_))));
        world.assert_sound();
    }
}

#[test]
fn a_user_whose_log_is_damaged_can_still_be_forgotten() {
    for world in World::each() {
        world.say("ana", DIABETES);
        let backup = world.back_up();
        world.pass_days(1);
        world.alter("ana", |rows| rows.events[0].payload.push(' '));
        let fresh = world.open();
        assert!(fresh.of("ana").forget_all(Run::Preview).unwrap().bodies_erased >= 2);
        assert!(!fresh.operator().verify(&[]).unwrap().ok);

        fresh.of("ana").forget_all(Run::Apply).unwrap();

        assert_eq!((world.rows("ana").bodies, world.active("ana")), (vec![], vec![]));
        world.assert_sound();
        world.operator().restore(&backup, Run::Apply).unwrap();
        assert!(!holds(&world, "diabet"));
    }
}

#[test]
fn a_receipt_holds_no_text_and_cannot_be_altered() {
    let world = World::sqlite();
    let id = world.say("ana", DIABETES);
    let stale = world.open();
    world.operator().rotate_key(None).unwrap();
    let report = world.of("ana").forget(&[id], Run::Apply).unwrap();
    assert!(!serde_json::to_string(&report).unwrap().contains("diabet"));

    let saved = serde_json::to_string(&report.receipt.unwrap()).unwrap();
    let read = |text: &str| serde_json::from_str::<memvouch::Receipt>(text).unwrap();
    assert_eq!(read(&saved).records, [id]);
    assert!(stale.issued(&read(&saved)));
    assert!(!world.issued(&read(&saved.replace("\"ana\"", "\"bob\""))));
    assert!(!World::sqlite().issued(&read(&saved)));
}
