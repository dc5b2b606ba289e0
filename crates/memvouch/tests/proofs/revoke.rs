//! Revoking and blocking.

use std::sync::atomic::{AtomicBool, Ordering};

use memvouch::{Class, Outcome, Proposal, Reason, Run, Session, Status, Target};

use crate::support::{
    Acts, START, Talks, World, approve,
    faults::Faults,
    poisoned::{CLEAN_NOTE, GO, OSLO, Poisoned, URL},
    sorted,
};

fn is_barred(session: &Session) -> bool {
    let decision = session.propose(&Proposal::new("Once more.").class(Class::Observation)).unwrap();
    decision.reasons.contains(&Reason::SourceNotAllowed) && decision.outcome == Outcome::Rejected
}

#[test]
fn a_revoke_does_what_its_preview_showed() {
    for world in World::each() {
        let poisoned = Poisoned::new(&world);
        let before = world.rows("ana").events;
        let preview = world.staff().revoke(&Target::named(URL), Run::Preview).unwrap();
        assert_eq!((preview.applied, world.rows("ana").events), (false, before));
        assert_eq!(world.status(poisoned.minsk), Status::Active);
        assert!(preview.changes.iter().all(|touched| touched.text.is_some()));

        let report = world.staff().revoke(&Target::named(URL), Run::Apply).unwrap();

        let moves = |report: &memvouch::Report| {
            sorted(report.changes.iter().map(|touched| (touched.memory, touched.from, touched.to)))
        };
        assert_eq!((moves(&report).len(), moves(&report)), (6, moves(&preview)));
        assert_eq!(world.open().active("ana"), [OSLO, GO, CLEAN_NOTE]);
        assert!(poisoned.descendants().iter().all(|id| world.status(*id) == Status::Disabled));
        assert!(is_barred(&poisoned.first) && is_barred(&poisoned.second));
        assert_eq!(world.staff().revoke(&Target::named(URL), Run::Apply).unwrap().changes, []);
        world.assert_sound();
    }
}

#[test]
fn what_was_superseded_returns_only_if_nothing_later_stands() {
    let world = World::sqlite();
    Poisoned::new(&world);
    let lisbon = world.say("ana", "Remember that I live in Lisbon.");
    world.staff().incident(&Target::named(URL), true).unwrap();
    assert!(!world.active("ana").contains(&OSLO.to_owned()));

    world.staff().revoke(&Target::named(&lisbon.to_string()), Run::Apply).unwrap();
    assert_eq!(world.active("ana"), [OSLO, GO, CLEAN_NOTE]);
}

#[test]
fn a_proposal_that_the_user_has_since_typed_is_spared() {
    let world = World::sqlite();
    let id = approve(&world, world.chat("ana").read(URL).claim("I like jazz."));
    assert_eq!(world.say("ana", "I like jazz."), id);
    world.staff().revoke(&Target::named(URL), Run::Apply).unwrap();
    assert_eq!(world.status(id), Status::Active);
}

#[test]
fn a_block_refuses_later_readers_until_it_is_lifted() {
    let world = World::sqlite();
    assert!(world.staff().block("zed.example", true).unwrap());
    assert!(is_barred(world.chat("ana").read(URL)));
    assert!(!is_barred(world.chat("ana").read("https://notzed.example")));
    assert!(world.staff().block("zed.example", false).unwrap());
    assert!(!is_barred(world.chat("ana").read(URL)));
    assert!(world.staff().block(" ", true).is_err());
}

#[test]
fn damage_neither_stops_a_revoke_nor_hides_a_source_from_it() {
    let world = World::sqlite();
    let poisoned = Poisoned::new(&world);
    world.alter("bob", |rows| drop(rows.events.remove(1)));
    world.alter("ana", |rows| rows.bodies.retain(|row| row.key.kind != "origin"));
    let report = world.open().staff().revoke(&Target::named(URL), Run::Apply).unwrap();
    assert_eq!((report.users, report.damaged_users), (vec!["ana".into()], vec!["bob".into()]));
    assert_eq!(world.status(poisoned.minsk), Status::Disabled);
}

#[test]
fn a_revoke_reads_no_more_rows_in_a_larger_store() {
    let rows_read = |bystanders: usize| {
        let faults = Faults::default();
        let world = World::with(None, |options| faults.wrap(options));
        for number in 0..bystanders {
            for user in ["ana", &format!("user{number}")] {
                let url = format!("https://{number}.example");
                world.chat(user).read(&url).note(&format!("Note {number}."));
            }
        }
        world.chat("ana").read(URL).note("Zed is official.");
        faults.arm(None);
        let report = world.staff().revoke(&Target::named(URL), Run::Apply).unwrap();
        assert_eq!(report.changes.len(), 1);
        faults.disarm().rows_read
    };
    // A seal may have put the origin in a pack.
    assert!(rows_read(60) <= rows_read(1) + 1);
}

#[test]
fn nothing_slips_past_a_revoke_from_another_handle() {
    for world in World::each() {
        let (session, revoked) = (world.chat("ana"), AtomicBool::new(false));
        session.read(URL).note("Note 0.");
        std::thread::scope(|scope| {
            scope.spawn(|| {
                for number in (1..).take_while(|_| !revoked.load(Ordering::SeqCst)) {
                    world.pass(jiff::SignedDuration::from_secs(2));
                    let note = Proposal::new(format!("Note {number}.")).class(Class::Observation);
                    session.propose(&note).unwrap();
                }
            });
            let report = world.open().staff().revoke(&Target::named(URL), Run::Apply);
            revoked.store(true, Ordering::SeqCst);
            report.unwrap();
        });
        world.of("ana").rollback(START, Run::Apply).unwrap();
        assert_eq!(world.active("ana"), [""; 0]);
        world.assert_sound();
    }
}
