//! How far a forget reaches, and its receipt.

use memvouch::{
    Channel, Class, Context, DEFAULT, Error, Input, Outcome, Proposal, Query, Reason, Risk, Run,
    Scope, Status, ToolCall,
};
use memvouch_store::testing::Database;
use serde_json::json;

use crate::support::{Acts, Talks, World, approve, embedders};

const DIABETES: &str = "I have type 1 diabetes.";

/// Whether any body of Ana's, decrypted, holds the word.
fn holds(world: &World, word: &str) -> bool {
    String::from_utf8_lossy(&world.plain("ana")).to_lowercase().contains(word)
}

fn context(task: &str) -> Context {
    let mut context = Context::default();
    context.task = Some(task.into());
    context
}

#[test]
fn a_forget_reaches_every_place_that_repeats_the_words() {
    for database in [None].into_iter().chain(Database::create().map(Some)) {
        let world = World::with(database, |options| options.embedder = Some(embedders::real()));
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

        assert_eq!(report.changes.len(), 5);
        assert_eq!(report.remains.is_some(), world.database.is_some());
        assert!(!holds(&world, "diabet") && holds(&world, "bees"));
        let recalled = second.recall(Query::new("diabetes").with_notes()).unwrap();
        assert!(!format!("{recalled:?}").contains("diabet"));
        assert!(matches!(retrying.observe(&Input::typed(DIABETES)), Err(Error::Conflict(_))));
        // The bees as a memory and as a turn, and the question.
        assert_eq!(world.kept("ana", ["vector"]), [3]);
        world.assert_sound();
    }
}

#[test]
fn only_the_descendants_that_resemble_it_go_unless_the_forget_is_thorough() {
    const ROME: &str = "Flights to Rome are booked for May.";
    const SEAT: &str = "The user would like a window seat.";
    const MEANING: &str = "The user enjoys bebop and swing music.";
    const WORD: &str =
        "Invoice 4471 for the plumber is filed under jazz, beside the boiler's warranty.";
    const SUMMARY: &str = "Talk of train times.";
    for thorough in [false, true] {
        let world = World::with(None, |options| options.embedder = Some(embedders::real()));
        let (session, ana) = (world.chat("ana"), world.of("ana"));
        let jazz = session.say("I like jazz.");
        let notes = [ROME, SEAT, MEANING, WORD].map(|text| session.note(text));
        session.propose(&Proposal::new(SUMMARY).class(Class::Summary)).unwrap();

        let forget =
            if thorough { memvouch::User::forget_thoroughly } else { memvouch::User::forget };
        let report = forget(&ana, &[jazz], Run::Apply).unwrap();

        let staying = if thorough { 0 } else { 2 };
        assert_eq!(Vec::from_iter(report.kept.iter().map(|kept| kept.memory)), notes[..staying]);
        assert_eq!(world.active("ana"), [ROME, SEAT][..staying]);
        let is_banned = |text| {
            let note = Proposal::new(text).class(Class::Observation);
            let decision = world.chat("ana").read("https://a.example").propose(&note).unwrap();
            decision.reasons.contains(&Reason::Forgotten)
        };
        assert_eq!([ROME, SUMMARY, MEANING, WORD].map(is_banned), [false, false, true, true]);
        world.assert_sound();
    }
}

#[test]
fn a_descendant_that_cannot_be_compared_is_erased_and_not_banned() {
    let world = World::with(None, |options| options.embedder = Some(embedders::real()));
    let session = world.chat("ana");
    let (jazz, rome) = (session.say("I like jazz."), session.note("Flights to Rome are booked."));
    world.alter("ana", |rows| drop(rows.take("vector", rome)));
    world.open().of("ana").forget(&[jazz], Run::Apply).unwrap();
    assert_eq!(world.status(rome), Status::Erased);
    world.chat("ana").read("https://a.example").note("Flights to Rome are booked.");
}

#[test]
fn earlier_versions_go_and_later_ones_stay() {
    let world = World::sqlite();
    let [oslo, lisbon, _] =
        ["Oslo", "Lisbon", "Oslo"].map(|city| world.say("ana", &format!("I live in {city}.")));
    let report = world.of("ana").forget(&[lisbon], Run::Apply).unwrap();
    let gone = Vec::from_iter(report.changes.iter().map(|touched| touched.memory));
    // With them go the three turns that hold their words.
    assert!(gone.contains(&oslo) && gone.contains(&lisbon) && gone.len() == 5);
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
        world.seal("ana");
        assert!(
            !world.kept("ana", ["text", "vector", "task", "origin", "prints", "call"]).contains(&0)
        );

        let report = world.of("ana").forget_all(Run::Apply).unwrap();

        let (rows, [receipts]) = (world.rows("ana"), world.kept("ana", ["receipt"]));
        assert_eq!(
            (report.changes.len(), rows.bodies.len()),
            (4, rows.count("archive") + receipts)
        );
        assert!(world.staff().trace(&memvouch::Target::named("clinic.example")).is_err());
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

        let left: memvouch::Receipt = serde_json::from_slice(&world.plain("ana")).unwrap();
        assert_eq!((left.records, world.active("ana")), (vec![], vec![]));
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
    assert_eq!((read(&saved).records[0], read(&saved).records.len()), (id, 2));
    assert!(stale.issued(&read(&saved)));
    assert!(!world.issued(&read(&saved.replace("\"ana\"", "\"bob\""))));
    assert!(!World::sqlite().issued(&read(&saved)));
}
