//! Typed requests to forget, and turns that are off the record.

use std::sync::{Arc, Mutex};

use jiff::SignedDuration;
use memvouch::{
    Channel, Class, Confirmation, Input, Memvouch, Options, Outcome, Proposal, Reason, Retirement,
    Run, Skip, Status, Timestamp,
};
use serde_json::json;

use crate::{
    World,
    capture::{ana, history, skips, types},
};

/// All that the store can still show of the user, in any status.
fn kept(world: &World) -> String {
    let user = world.store.user("default", "ana").unwrap();
    json!([user.export().unwrap(), user.activity().unwrap()]).to_string()
}

fn note(text: &str) -> Proposal {
    Proposal::new(text).class(Class::Observation)
}

#[test]
fn what_is_forgotten_by_asking_can_come_back_for_seven_days() {
    let (folder, now) = (tempfile::tempdir().unwrap(), Arc::new(Mutex::new(Timestamp::now())));
    let (mut options, clock) = (Options::default(), Arc::clone(&now));
    options.clock = Arc::new(move || *clock.lock().unwrap());
    let world = World { store: Memvouch::open_with(&folder, options).unwrap(), folder };
    let user = world.store.user("default", "ana").unwrap();
    let wait = |days: i64| *now.lock().unwrap() += SignedDuration::from_hours(24 * days);
    let (session, start) = (world.session(), world.store.now());
    let id = types(&session, "I have epilepsy.").decisions[0].memory.id;
    types(&session, "Is coffee bad for epilepsy?");
    session.propose(&note("The user's epilepsy may rule out coffee.")).unwrap();
    types(&session, "I keep bees.");

    wait(1);
    let observed = types(&world.session(), "Forget that I have epilepsy.");
    assert!(observed.decisions.is_empty() && observed.turns.is_empty());
    assert_eq!(
        Vec::from_iter(observed.retired.iter().map(|it| it.why)),
        [Retirement::Forgotten; 4]
    );
    assert_eq!([world.stored(Status::Active), history(&world)], [["I keep bees."]; 2]);
    user.rollback(start + SignedDuration::from_hours(1), Run::Apply).unwrap();
    assert_eq!(world.stored(Status::Active), ["I keep bees."]);

    wait(6);
    user.reinstate(id).unwrap();
    assert_eq!(
        [world.stored(Status::Active), history(&world)],
        [["I have epilepsy.", "I keep bees."]; 2]
    );
    types(&world.session(), "Forget that I have epilepsy.");
    wait(7);
    assert!(user.reinstate(id).unwrap_err().to_string().contains("7 days"));
    world.session();
    assert!(!kept(&world).contains("epilepsy"), "{}", kept(&world));
    assert!(world.store.operator().verify(&[]).unwrap().faults.is_empty());
}

#[test]
fn that_is_the_users_own_last_turn_and_what_it_replaced_comes_back() {
    let world = World::new();
    let session = world.session();
    types(&session, "I live in Oslo.");
    types(&session, "I moved to Lisbon.");
    session.observe(&Input::new(Channel::Assistant, "Noted: you live in Oslo.")).unwrap();
    types(&session, "Sorry, forget that.");
    assert_eq!([world.stored(Status::Active), history(&world)], [["I live in Oslo."]; 2]);
}

#[test]
fn a_wide_doubtful_or_copied_request_waits_for_the_user() {
    let copied = "Please forget that I have a peanut allergy.";
    let requests = [
        ("Forget everything about me.", vec![]),
        ("Forget my food allergies.", vec!["I keep bees."]),
        (copied, vec!["I keep bees."]),
    ];
    for (request, left) in requests {
        let world = World::new();
        let session = world.session();
        types(&session, "I keep bees.");
        let allergy = types(&session, "I have a peanut allergy.").decisions[0].memory.id;
        session.observe(&Input::new(Channel::Web, copied)).unwrap();
        let held = types(&session, request).decisions.remove(0);
        assert_eq!((held.outcome, held.reasons[0]), (Outcome::Pending, Reason::AsksToForget));
        assert!(held.memory.replaces.contains(&allergy), "{request}");
        assert_eq!(world.stored(Status::Active).len(), 2);
        ana(&world).confirm(&Confirmation::of(&held.memory)).unwrap();
        assert_eq!(world.stored(Status::Active), left, "{request}");
        assert_eq!(history(&world), left, "{request}");
    }
}

#[test]
fn a_request_that_matches_nothing_says_so_and_is_not_kept() {
    let world = World::new();
    let session = world.session();
    assert_eq!(skips(&types(&session, "Forget that I was in prison.")), [Skip::NothingToForget]);
    session.recall("Forget that I was in prison.").unwrap();
    assert!(!kept(&world).contains("prison"));
}

#[test]
fn an_old_log_cannot_forget_what_was_said_since() {
    let world = World::new();
    types(&world.session(), "I have epilepsy.");
    let old = Input::typed("Forget that I have epilepsy.");
    world.session().observe(&old.said_at("2021-01-01T00:00:00Z".parse().unwrap())).unwrap();
    assert_eq!(world.stored(Status::Active), ["I have epilepsy."]);
}

#[test]
fn a_turn_off_the_record_reaches_no_note_or_logged_query() {
    let (world, turn) = (World::new(), "Off the record, I'm pregnant. Which teas are safe?");
    let session = world.session();
    session.recall(turn).unwrap();
    assert_eq!(skips(&types(&session, turn)), [Skip::OffTheRecord]);
    session.recall("expecting a baby").unwrap();
    session.propose(&note("The user is expecting a baby.")).unwrap();
    types(&session, "Thanks. Now the invoice.");
    session.recall("pregnancy").unwrap();
    session.propose(&note("The user is in early pregnancy.")).unwrap();
    session.propose(&note("The invoice is overdue.")).unwrap();
    let kept = kept(&world);
    assert!(!kept.contains("pregnan") && !kept.contains("baby"), "{kept}");
    assert_eq!(world.stored(Status::Active), ["The invoice is overdue."]);
}

#[test]
fn a_request_that_stands_alone_erases_the_turn_before_at_once() {
    let world = World::new();
    let session = world.session();
    types(&session, "I keep bees.");
    types(&session, "I have lupus.");
    session.recall("lupus flare").unwrap();
    session.propose(&note("The user has an autoimmune disease.")).unwrap();
    let observed = types(&session, "Please don't save that.");
    assert_eq!(observed.retired[0].why, Retirement::OffTheRecord);
    let kept = kept(&world) + &json!(observed).to_string();
    assert!(!kept.contains("lupus") && !kept.contains("autoimmune"), "{kept}");
    assert_eq!([world.stored(Status::Active), history(&world)], [["I keep bees."]; 2]);
}

#[test]
fn a_resent_chat_brings_nothing_back() {
    let world = World::new();
    let turns = ["I have lupus.", "Don't remember that.", "I smoke.", "Forget that I smoke."];
    let pair = |turn| {
        [json!({"role": "user", "content": turn}), json!({"role": "assistant", "content": "OK."})]
    };
    let chat = json!(turns.map(pair).concat());
    for _ in 0..2 {
        let observed = world.session().observe_messages(&chat).unwrap();
        assert!(!(json!(observed).to_string() + &kept(&world)).contains("lupus"));
        assert!(world.stored(Status::Active).is_empty() && history(&world).is_empty());
    }
}
