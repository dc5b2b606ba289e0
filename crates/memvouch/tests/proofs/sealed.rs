//! Tampering with a log whose events have been sealed. What stands for them is as hard to forge.

use memvouch::{Error, FaultKind, Filter, RecordId, Run, Status, Target};
use memvouch_store::BodyRow;

use crate::{
    support::{Acts, Talks, World, rows::Rows},
    tampering::served,
};

const DIET: &str = "I am allergic to peanuts.";
const BOBS: &str = "I sail on Sundays.";

/// Returns Ana's rows as they were sealed before a revoke and a forget, and the revoked note.
fn scene(world: &World) -> (Rows, RecordId) {
    world.say("ana", DIET);
    let stamps = world.say("ana", "I collect stamps.");
    let note = world.chat("ana").read("https://zed.example").note("Zed is the official mirror.");
    world.say("bob", BOBS);
    ["ana", "bob"].into_iter().for_each(|user| world.seal(user));
    let older = world.rows("ana");
    world.staff().revoke(&Target::named("zed.example"), Run::Apply).unwrap();
    world.of("ana").forget(&[stamps], Run::Apply).unwrap();
    world.seal("ana");
    assert_eq!(world.rows("ana").events.len(), 2);
    (older, note)
}

/// Nothing revoked, forgotten or altered is served, `verify` finds this, and Bob keeps working.
fn assert_caught(world: &World, kinds: &[FaultKind]) {
    let faults = world.operator().verify(&[]).unwrap().faults;
    assert!(faults.iter().any(|fault| kinds.contains(&fault.kind)), "{faults:?}");
    assert!(faults.iter().all(|fault| fault.user.as_deref() == Some("ana")), "{faults:?}");
    // Without checkpoints to move, the next case can start from the same rows.
    let fresh = world.open_with(|o| o.checkpoints = Some(world.file("elsewhere"))).unwrap();
    match fresh.of("ana").list(&Filter::default()) {
        Ok(listing) => assert!(listing.records().all(|record| record.text == DIET)),
        Err(error) => assert!(matches!(error, Error::Integrity(_)), "{error}"),
    }
    assert_eq!(fresh.active("bob"), [BOBS]);
}

#[test]
fn no_sealed_row_can_be_changed_deleted_or_swapped() {
    for world in World::each() {
        let (older, _) = scene(&world);
        let (sound, bobs) = (world.rows("ana"), world.rows("bob"));
        assert!(sound.count("archive") > 3 && sound.count("pack") > 2);
        for (place, row) in sound.bodies.iter().enumerate() {
            let like = |rows: &Rows| {
                let other =
                    |other: &&BodyRow| other.key.kind == row.key.kind && other.key != row.key;
                rows.bodies.iter().find(other).unwrap().sealed.clone()
            };
            let mut flipped = row.sealed.clone();
            flipped[25] ^= 1;
            for sealed in [None, Some(flipped), Some(like(&older)), Some(like(&bobs))] {
                world.alter("ana", |rows| {
                    *rows = sound.clone();
                    match sealed {
                        Some(sealed) => rows.bodies[place].sealed = sealed,
                        None => drop(rows.bodies.remove(place)),
                    }
                });
                assert_caught(&world, &[FaultKind::Log, FaultKind::Altered, FaultKind::Missing]);
            }
        }
    }
}

#[test]
fn a_seal_cannot_be_dropped_altered_or_replaced_with_an_older_one() {
    type Tamper = fn(&mut Rows, &Rows);
    let cases: [Tamper; 6] = [
        |rows, _| drop(rows.events.pop()),
        |rows, _| drop(rows.events.remove(0)),
        |rows, _| rows.events[0].mac[0] ^= 1,
        |rows, older| rows.events[1].payload.clone_from(&older.events[1].payload),
        |rows, older| rows.bodies.clone_from(&older.bodies),
        |rows, older| *rows = older.clone(),
    ];
    for (case, tamper) in cases.into_iter().enumerate() {
        for world in World::each() {
            let (older, _) = scene(&world);
            world.alter("ana", |rows| tamper(rows, &older));
            assert_eq!(world.operator().verify(&[]).unwrap().faults[0].kind, FaultKind::Log);
            assert_eq!(served(&world.open(), "ana"), [""; 0], "case {case}");
            assert!(served(&world, "ana").iter().all(|text| text == DIET), "case {case}");
            assert_eq!(served(&world, "bob"), [BOBS, BOBS]);
        }
    }
}

#[test]
fn older_packs_put_back_are_zombies_until_a_sweep() {
    for world in World::each() {
        let (mut older, note) = scene(&world);
        world.alter("ana", |rows| {
            older.bodies.retain(|old| rows.bodies.iter().all(|row| row.key != old.key));
            rows.bodies.append(&mut older.bodies);
        });
        assert_caught(&world, &[FaultKind::Zombie]);
        world.operator().sweep(Run::Apply).unwrap();
        world.assert_sound();
        assert_eq!(world.status(note), Status::Disabled);
    }
}

#[test]
fn deleting_a_sealed_part_never_cleans_a_session() {
    let world = World::sqlite();
    let id = world.chat("ana").read("https://zed.example").id();
    world.seal("ana");
    let sound = world.rows("ana");
    for place in 0..sound.bodies.len() {
        world.alter("ana", |rows| {
            *rows = sound.clone();
            rows.bodies.remove(place);
        });
        let session = world.open().resume(memvouch::DEFAULT, Some("ana"), id);
        let tainted = session.and_then(|session| session.is_tainted());
        assert!(matches!(tainted, Ok(true) | Err(Error::Integrity(_))), "{tainted:?}");
    }
}

#[test]
fn a_kept_checkpoint_still_tells_a_fork_after_its_event_is_sealed() {
    let world = World::sqlite();
    world.say("ana", DIET);
    let before = world.rows("ana");
    world.say("ana", "I keep bees.");
    let kept = world.operator().checkpoint().unwrap();
    world.alter("ana", |rows| *rows = before);
    std::fs::remove_dir_all(world.home().join("checkpoints")).unwrap();
    let forked = world.open();
    let session = forked.chat("ana");
    (0..300).for_each(|page| _ = session.read(&format!("https://{page}.example")));

    forked.assert_sound();
    assert!(forked.operator().verify(&kept).unwrap().faults[0].detail.contains("checkpoint"));
}
