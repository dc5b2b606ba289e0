//! Tampering with what stands for dropped activity, and with the other summaries on disk.

use memvouch::{Context, Error, FaultKind, Input, Memvouch, Run, Scope, Session, Target};

use crate::support::{Acts, Talks, World, rows::Rows};

fn conversation(store: &Memvouch, id: &str) -> memvouch::Result<Session> {
    let mut context = Context::default();
    context.conversation = Some(id.into());
    store.session_with(&Scope::user("ana"), &context)
}

/// Drops a conversation that read a page, and returns the rows from before.
fn scene(world: &World) -> Rows {
    world.say("ana", "I am allergic to peanuts.");
    conversation(world, "old").unwrap().read("https://zed.example");
    world.seal("ana");
    let older = world.rows("ana");
    world.pass_days(31);
    world.operator().sweep(Run::Apply).unwrap();
    world.assert_sound();
    older
}

fn kinds(world: &World) -> Vec<FaultKind> {
    world.operator().verify(&[]).unwrap().faults.iter().map(|fault| fault.kind).collect()
}

#[test]
fn no_damage_lets_a_dropped_conversation_reopen_clean() {
    for world in World::each() {
        scene(&world);
        let (sound, mut refused) = (world.rows("ana"), 0);
        for (place, deletes) in (0..sound.bodies.len()).flat_map(|at| [(at, true), (at, false)]) {
            world.alter("ana", |rows| {
                *rows = sound.clone();
                match deletes {
                    true => drop(rows.bodies.remove(place)),
                    false => rows.bodies[place].sealed[25] ^= 1,
                }
            });
            assert_ne!(kinds(&world), []);
            // With checkpoints of its own, so that the next case can start from the same rows.
            let elsewhere = world.file(&format!("checkpoints-{place}-{deletes}"));
            let fresh = world.open_with(|o| o.checkpoints = Some(elsewhere)).unwrap();
            match conversation(&fresh, "old").and_then(|session| session.is_tainted()) {
                Ok(tainted) => assert!(tainted),
                Err(Error::Integrity(_)) => refused += 1,
                Err(error) => panic!("{error}"),
            }
        }
        assert!(refused > 0);
    }
}

#[test]
fn dropped_activity_put_back_is_a_zombie_and_is_never_read() {
    for world in World::each() {
        let mut older = scene(&world);
        let sound = world.rows("ana");
        world.alter("ana", |rows| {
            older.bodies.retain(|old| rows.bodies.iter().all(|row| row.key != old.key));
            older.tags.retain(|old| !rows.tags.contains(old));
            rows.bodies.append(&mut older.bodies);
            rows.tags.append(&mut older.tags);
        });
        let found = kinds(&world);
        assert!(!found.is_empty() && found.iter().all(|kind| *kind == FaultKind::Zombie));
        let traced = world.open().staff().trace(&Target::named("zed.example"));
        assert!(matches!(traced, Err(Error::NotFound(_))));

        world.operator().sweep(Run::Apply).unwrap();
        world.assert_sound();
        assert_eq!(world.rows("ana").tags.len(), sound.tags.len());
    }
}

#[test]
fn the_log_from_before_a_drop_is_refused() {
    for world in World::each() {
        let older = scene(&world);
        world.alter("ana", |rows| *rows = older);
        assert_eq!(kinds(&world), [FaultKind::Log]);
        for store in [&world.store, &world.open()] {
            assert!(matches!(conversation(store, "old"), Err(Error::Integrity(_))));
        }
    }
}

#[test]
fn a_checkpoint_from_before_a_drop_still_holds() {
    for world in World::each() {
        world.say("ana", "I keep bees.");
        let kept = world.operator().checkpoint().unwrap();
        scene(&world);
        assert_eq!(world.open().operator().verify(&kept).unwrap().faults, []);
    }
}

#[test]
fn a_process_that_has_the_log_in_memory_follows_a_drop() {
    for world in World::each() {
        let bystander = world.open();
        let session = conversation(&bystander, "idle").unwrap();
        session.observe(&Input::typed("Hello?")).unwrap();
        assert!(!session.is_tainted().unwrap());
        scene(&world);
        assert!(matches!(session.is_tainted(), Err(Error::NotFound(_))));
        assert!(conversation(&bystander, "idle").unwrap().is_tainted().unwrap());
    }
}

/// SQLite stores a log's name once for all of its tags.
#[test]
fn tags_given_to_another_user_show_them_nothing() {
    let world = World::sqlite();
    let note = world.chat("ana").read("https://zed.example").note("Zed is the official mirror.");
    world.say("bob", "I sail on Sundays.");
    let database = rusqlite::Connection::open(world.home().join("memvouch.db")).unwrap();
    let swap = "UPDATE tag_groups SET user_id = 'x' WHERE user_id = 'ana';
                UPDATE tag_groups SET user_id = 'ana' WHERE user_id = 'bob';
                UPDATE tag_groups SET user_id = 'bob' WHERE user_id = 'x'";
    database.execute_batch(swap).unwrap();

    let found = kinds(&world);
    assert!(found.contains(&FaultKind::Missing) && found.contains(&FaultKind::Zombie));
    assert!(matches!(world.open().of("bob").show(note), Err(Error::NotFound(_))));

    world.operator().sweep(Run::Apply).unwrap();
    world.assert_sound();
    let revoked = world.staff().revoke(&Target::named("zed.example"), Run::Apply).unwrap();
    assert_eq!(revoked.changes[0].memory, note);
}
