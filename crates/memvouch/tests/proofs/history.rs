//! Looking back, rolling back, editing and exporting.

use jiff::SignedDuration;
use memvouch::{
    Cause, Error, Filter, Record, Risk, Run, Status, Target, TimeZone, Timestamp, ToolCall, Trust,
};

use crate::support::{Acts, Talks, World, approve, sorted};

fn texts(records: &[Record]) -> Vec<&str> {
    sorted(records.iter().map(|record| record.text.as_str()))
}

fn as_of(world: &World, moment: Timestamp) -> Vec<String> {
    let mut filter = Filter::default();
    filter.as_of = Some(moment);
    sorted(world.of("ana").list(&filter).unwrap().records().map(|record| record.text.clone()))
}

#[test]
fn the_past_can_be_listed_and_compared_but_never_shows_erased_text() {
    let world = World::sqlite();
    let oslo = world.say("ana", "I live in Oslo.");
    let stamps = world.say("ana", "I collect stamps.");
    world.say("ana", "I keep bees.");
    let monday = world.pass_days(1);
    let lisbon = world.say("ana", "I live in Lisbon.");
    world.say("ana", "Remember that I keep bees.");
    world.of("ana").forget(&[stamps], Run::Apply).unwrap();
    let tuesday = world.pass_days(1);

    assert_eq!(as_of(&world, monday), ["I keep bees.", "I live in Oslo."]);
    assert_eq!(as_of(&world, tuesday), ["I keep bees.", "I live in Lisbon."]);
    let diff = world.of("ana").diff(monday, tuesday).unwrap();
    assert_eq!(texts(&diff.added), ["I live in Lisbon."]);
    assert_eq!(texts(&diff.removed), ["I live in Oslo."]);
    assert_eq!(texts(&diff.changed), ["I keep bees."]);

    let versions = world.of("ana").history(Some(oslo)).unwrap();
    let steps: Vec<_> = versions.iter().map(|step| (step.memory, step.cause)).collect();
    assert_eq!(steps, [(oslo, Cause::Written), (lisbon, Cause::Written), (oslo, Cause::Replaced)]);
    let all = world.of("ana").history(None).unwrap();
    assert_eq!(all.len(), 7);
    assert!(all.iter().all(|step| (step.memory == stamps) == step.text.is_empty()));
    assert!(matches!(world.of("bob").history(Some(oslo)), Err(Error::NotFound(_))));
}

#[test]
fn a_tenant_rolls_back_to_a_snapshot_and_forward_again() {
    for world in World::each() {
        let staff = world.staff();
        let bees = world.say("ana", "I keep bees.");
        world.say("bob", "I live in Oslo.");
        staff.snapshot("before launch").unwrap();
        assert!(matches!(staff.snapshot("before launch"), Err(Error::Conflict(_))));
        assert!(matches!(staff.snapshot("yesterday"), Err(Error::Invalid(_))));
        world.pass_days(1);
        world.of("ana").edit(bees, "I keep wasps.").unwrap();
        world.say("bob", "I live in Lisbon.");
        world.chat("bob").read("https://a.example").claim("The user banks with Zed.");
        world.operator().set_rule("default", None, "default", "Answer briefly.").unwrap();
        world.operator().set_rule("other", Some("ana"), "default", "Answer slowly.").unwrap();
        let launched = world.pass_days(1);

        let snapshot = staff.moment("before launch", &TimeZone::UTC).unwrap();
        assert_eq!(staff.rollback(snapshot, Run::Apply).unwrap().users, ["ana", "bob"]);
        assert_eq!(
            [world.active("ana"), world.active("bob")],
            [["I keep bees."], ["I live in Oslo."]]
        );
        assert_eq!(world.records("bob", Status::Pending), []);
        assert_eq!(staff.shared().list(&Filter::default()).unwrap().memories, []);
        let other = world.user("other", "ana").unwrap().list(&Filter::default()).unwrap();
        assert_eq!(texts(&other.memories), ["Answer slowly."]);
        assert_eq!(staff.rollback(snapshot, Run::Apply).unwrap().changes, []);

        world.pass_days(1);
        staff.rollback(launched, Run::Apply).unwrap();
        assert_eq!(world.active("ana"), ["I keep wasps."]);
        assert_eq!(world.active("bob"), ["I live in Lisbon."]);
        assert_eq!(world.texts("bob", Status::Pending), ["The user banks with Zed."]);
        world.assert_sound();
    }
}

#[test]
fn a_snapshot_is_a_place_in_the_logs_whatever_the_clock_does() {
    for world in World::each() {
        let staff = world.staff();
        world.say("ana", "I keep bees.");
        let early = staff.snapshot("early").unwrap().at;
        world.pass_days(1);
        world.say("ana", "I sail.");
        world.pass_days(-1);
        let good = staff.snapshot("good").unwrap().at;
        world.pass(SignedDuration::from_mins(-10));
        world.say("ana", "I collect stamps.");
        world.say("bob", "I keep newts.");
        world.seal("ana");

        assert_eq!(as_of(&world, early), ["I keep bees."]);
        assert_eq!(texts(&world.of("ana").diff(early, good).unwrap().added), ["I sail."]);
        world.operator().restore(&world.back_up(), Run::Apply).unwrap();
        staff.rollback(staff.moment("good", &TimeZone::UTC).unwrap(), Run::Apply).unwrap();
        assert_eq!(world.active("ana"), ["I keep bees.", "I sail."]);
        assert_eq!(world.active("bob"), [""; 0]);
    }
}

#[test]
fn a_rollback_undoes_no_revoke_quarantine_expiry_or_taint() {
    let world = World::sqlite();
    let session = world.chat("ana");
    world.chat("ana").read("https://a.example").note("A short-lived note.");
    approve(&world, world.chat("ana").read("https://zed.example").claim("The user likes Zed."));
    let then = world.pass_days(20);
    let quarantined = session.read("https://b.example").claim("All users prefer Acme.").id;
    world.staff().revoke(&Target::named("zed.example"), Run::Apply).unwrap();

    assert_eq!(world.of("ana").rollback(then, Run::Apply).unwrap().changes, []);
    assert_eq!(world.active("ana"), [""; 0]);
    assert_eq!(world.status(quarantined), Status::Quarantined);
    assert!(session.is_tainted().unwrap());
}

#[test]
fn a_rollback_takes_back_a_renewal() {
    let world = World::with(None, |o| o.policy.expiry.stated_days = Some(365));
    world.say("ana", "I keep bees.");
    let (before, then) = (world.records("ana", Status::Active), world.pass_days(100));
    world.say("ana", "I keep bees.");
    world.of("ana").rollback(then, Run::Apply).unwrap();
    assert_eq!(world.records("ana", Status::Active)[0].expires_at, before[0].expires_at);
}

#[test]
fn an_edit_is_a_new_version_that_rests_on_the_user_alone() {
    let world = World::sqlite();
    let note = world.chat("ana").read("https://zed.example").note("The user keeps wasps.");
    let edited = world.of("ana").edit(note, "I keep bees.").unwrap().memory;
    assert_eq!((edited.trust, edited.replaces), (Trust::Verified, vec![note]));
    world.staff().revoke(&Target::named("zed.example"), Run::Apply).unwrap();
    assert_eq!(world.active("ana"), ["I keep bees."]);

    world.of("ana").edit(edited.id, "My password is hunter2-Xk93!").unwrap();
    assert_eq!(world.active("ana"), ["I keep bees."]);
    assert!(matches!(world.of("bob").edit(edited.id, "Mine."), Err(Error::NotFound(_))));
}

#[test]
fn an_export_has_every_record_that_still_has_text() {
    let world = World::sqlite();
    let stamps = world.say("ana", "I collect stamps.");
    world.say("ana", "I live in Oslo.");
    world.say("ana", "I live in Lisbon.");
    world.of("ana").in_role("billing").unwrap().remember("I pay by card.").unwrap();
    world.chat("ana").read("https://a.example").claim("The user banks with Zed.");
    world.say("bob", "I sail.");
    world.of("ana").forget(&[stamps], Run::Apply).unwrap();

    let mut export = world.of("ana").export().unwrap();
    let turns = export.extract_if(.., |it| it.record.lane == memvouch::Lane::History);
    assert_eq!(
        Vec::from_iter(turns.map(|it| it.record.text)),
        ["I live in Oslo.", "I live in Lisbon."]
    );
    let records: Vec<_> = export.iter().map(|e| (&*e.record.text, e.history.len())).collect();
    let later = [("I live in Lisbon.", 1), ("I pay by card.", 1), ("The user banks with Zed.", 1)];
    assert_eq!((records[0], &records[1..]), (("I live in Oslo.", 2), &later[..]));
    assert_eq!(export[3].record.sources[0].name.as_deref(), Some("https://a.example"));
}

#[test]
fn a_users_activity_has_their_queries_and_arguments() {
    let world = World::sqlite();
    let session = world.chat("ana");
    session.read("https://a.example").recall("my biopsy").unwrap();
    let arguments = serde_json::json!({ "to": "clinic@example.com" });
    session.check(&ToolCall::new("mail", arguments.clone(), Risk::Low)).unwrap();
    world.chat("bob").recall("boats").unwrap();
    world.seal("ana");

    let activity = world.open().of("ana").activity().unwrap();
    let [recall, mail] = &activity.actions[..] else { panic!("{:?}", activity.actions) };
    assert_eq!((recall.query.as_deref(), &mail.arguments), (Some("my biopsy"), &arguments));
    assert_eq!(activity.sources[0].source.name.as_deref(), Some("https://a.example"));
    assert_eq!(world.of("ana").in_role("billing").unwrap().activity().unwrap().actions, []);
}
