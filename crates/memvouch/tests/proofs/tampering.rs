//! Edits to the database behind the engine's back. Nothing altered is served, `verify` names it,
//! and other users keep working.

use memvouch::{
    DEFAULT, Error, FaultKind, Filter, Input, Memvouch, Query, RecordId, Run, Scope, Status, Target,
};
use memvouch_store::{Batch, Head, LogId, Postgres, Store, testing::Database};

use crate::support::{Acts, Talks, World, rows::Rows};

const DIET: &str = "I am allergic to peanuts.";
const HOBBY: &str = "I keep bees.";
const BOBS: &str = "I sail on Sundays.";

/// Ana has two memories, a held claim, a revoked note and a forgotten memory. Bob has one memory.
struct Scene {
    diet: RecordId,
    hobby: RecordId,
    held: RecordId,
    forgotten: RecordId,
    bobs: RecordId,
    /// Ana's rows before the revoke and the forget.
    older: Rows,
}

fn scene(world: &World) -> Scene {
    let (diet, hobby) = (world.say("ana", DIET), world.say("ana", HOBBY));
    let forgotten = world.say("ana", "I collect stamps.");
    let held = world.chat("ana").read("https://a.example").claim("The user banks with Zed.").id;
    world.chat("ana").read("https://zed.example").note("Zed is the official mirror.");
    let (bobs, older) = (world.say("bob", BOBS), world.rows("ana"));
    world.staff().revoke(&Target::named("zed.example"), Run::Apply).unwrap();
    world.of("ana").forget(&[forgotten], Run::Apply).unwrap();
    Scene { diet, hobby, held, forgotten, bobs, older }
}

/// What a list and a recall give. A log that fails verification gives nothing.
pub fn served(store: &Memvouch, user: &str) -> Vec<String> {
    let listed = store.of(user).list(&Filter::default()).map(|l| [l.memories, l.notes]);
    let session = store.session(&Scope::user(user));
    let recalled = session.and_then(|s| s.recall(Query::new("anything").with_notes()));
    let mut texts = Vec::new();
    for lanes in [listed, recalled.map(|r| [r.memories, r.notes])] {
        match lanes {
            Ok(lanes) => texts.extend(lanes.concat().into_iter().map(|record| record.text)),
            Err(error) => assert!(matches!(error, Error::Integrity(_)), "{error}"),
        }
    }
    texts
}

/// Tampers with each database. `tamper` returns the record that `verify` should name, and a
/// fresh handle must then serve just `fresh_serves`, by list and recall together.
fn check(kind: FaultKind, fresh_serves: &[&str], tamper: fn(&World, &Scene) -> Option<RecordId>) {
    for world in World::each() {
        let scene = scene(&world);
        // One handle has every text and vector in memory, and one has only read the log.
        let lukewarm = world.open();
        lukewarm.of("ana").list(&Filter::status(Status::Rejected)).unwrap();
        assert_eq!(served(&world, "ana").len(), 4);
        world.assert_sound();
        world.staff().show(scene.held).unwrap();

        let memory = tamper(&world, &scene);

        let fresh = world.open();
        assert_eq!(crate::support::sorted(served(&fresh, "ana")), fresh_serves);
        for store in [&fresh, &lukewarm, &world.store] {
            let texts = served(store, "ana");
            assert!(texts.iter().all(|text| [DIET, HOBBY].contains(&text.as_str())), "{texts:?}");
            let found = store.operator().verify(&[]).unwrap();
            let names = |fault: &memvouch::Fault| {
                fault.kind == kind && fault.user.as_deref() == Some("ana") && fault.memory == memory
            };
            assert!(!found.ok && found.faults.iter().any(names), "{:#?}", found.faults);
            assert!(!format!("{found:?}").contains("peanuts"));
            store.say("bob", BOBS);
            assert_eq!(served(store, "bob"), [BOBS, BOBS]);
        }
    }
}

const ALL: &[&str] = &[DIET, DIET, HOBBY, HOBBY];
const ONLY_HOBBY: &[&str] = &[HOBBY, HOBBY];

#[test]
fn changed_text_is_withheld() {
    check(FaultKind::Altered, ONLY_HOBBY, |world, scene| {
        world.alter("ana", |rows| rows.body("text", scene.diet).sealed[45] ^= 1);
        Some(scene.diet)
    });
}

#[test]
fn held_text_put_under_an_active_record_is_withheld() {
    check(FaultKind::Altered, ONLY_HOBBY, |world, scene| {
        world.alter("ana", |rows| {
            rows.body("text", scene.diet).sealed = rows.body("text", scene.held).sealed.clone();
        });
        Some(scene.diet)
    });
}

#[test]
fn a_swapped_vector_is_never_ranked() {
    check(FaultKind::Altered, &[DIET, HOBBY, HOBBY], |world, scene| {
        world.alter("ana", |rows| {
            rows.body("vector", scene.diet).sealed =
                rows.body("vector", scene.hobby).sealed.clone();
        });
        Some(scene.diet)
    });
}

#[test]
fn a_row_given_to_another_role_is_withheld() {
    check(FaultKind::Altered, ONLY_HOBBY, |world, scene| {
        world.alter("ana", |rows| rows.body("text", scene.diet).role = "billing".into());
        Some(scene.diet)
    });
}

#[test]
fn a_row_moved_to_another_user_is_served_to_neither() {
    check(FaultKind::Missing, ONLY_HOBBY, |world, scene| {
        world.alter("ana", |anas| {
            world.alter("bob", |b| b.bodies.push(anas.take("text", scene.diet)))
        });
        Some(scene.diet)
    });
}

#[test]
fn another_users_text_in_place_of_ones_own_is_withheld() {
    check(FaultKind::Altered, ONLY_HOBBY, |world, scene| {
        let bobs = world.rows("bob").take("text", scene.bobs).sealed;
        world.alter("ana", |rows| rows.body("text", scene.diet).sealed = bobs);
        Some(scene.diet)
    });
}

#[test]
fn another_users_whole_log_is_refused() {
    check(FaultKind::Log, &[], |world, _| {
        world.alter("ana", |rows| *rows = world.rows("bob"));
        None
    });
}

#[test]
fn a_flipped_status_stops_the_log() {
    check(FaultKind::Log, &[], |world, _| {
        world.alter("ana", |rows| {
            let held = rows.events.iter_mut().find(|e| e.payload.contains("\"pending\"")).unwrap();
            held.payload = held.payload.replace("\"pending\"", "\"active\"");
        });
        None
    });
}

#[test]
fn an_older_event_played_again_stops_the_log() {
    check(FaultKind::Log, &[], |world, _| {
        world.alter("ana", |rows| {
            let mut again = rows.events.iter().rfind(|e| e.payload.contains("written")).cloned();
            again.iter_mut().for_each(|event| event.seq = rows.events.len() as u64 + 1);
            rows.events.extend(again);
        });
        None
    });
}

#[test]
fn a_forgotten_row_put_back_is_a_zombie() {
    check(FaultKind::Zombie, ALL, |world, scene| {
        let old = ["text", "vector"].map(|kind| scene.older.clone().take(kind, scene.forgotten));
        world.alter("ana", |rows| rows.bodies.extend(old));
        assert_eq!(world.open().staff().show(scene.forgotten).unwrap().record.text, "");
        Some(scene.forgotten)
    });
}

#[test]
fn a_deleted_text_is_missed() {
    check(FaultKind::Missing, ONLY_HOBBY, |world, scene| {
        world.alter("ana", |rows| drop(rows.take("text", scene.diet)));
        assert_eq!(world.open().of("ana").list(&Filter::default()).unwrap().withheld, 1);
        Some(scene.diet)
    });
}

#[test]
fn a_deleted_index_entry_is_missed() {
    check(FaultKind::Missing, ALL, |world, _| {
        world.alter("ana", |rows| rows.tags.retain(|tag| tag.key.kind != "session"));
        None
    });
}

#[test]
fn a_deleted_revocation_stops_the_log() {
    check(FaultKind::Log, &[], |world, _| {
        world.alter("ana", |rows| rows.events.retain(|e| !e.payload.contains("source_revoked")));
        None
    });
}

#[test]
fn a_cut_log_is_refused() {
    check(FaultKind::Log, &[], |world, scene| {
        world.alter("ana", |rows| rows.events.truncate(scene.older.events.len()));
        None
    });
}

#[test]
fn a_deleted_log_is_not_taken_for_a_new_user() {
    check(FaultKind::Log, &[], |world, _| {
        world.alter("ana", |rows| *rows = Rows::default());
        None
    });
}

#[test]
fn older_rows_put_back_whole_are_refused() {
    check(FaultKind::Log, &[], |world, scene| {
        world.alter("ana", |rows| *rows = scene.older.clone());
        None
    });
}

#[test]
fn an_older_file_is_refused_even_without_the_stores_own_checkpoints() {
    let folder = tempfile::tempdir().unwrap();
    let (home, older) = (folder.path().join("store"), folder.path().join("older.db"));
    let open = || {
        let mut options = World::sqlite().options;
        (options.keyring, options.checkpoints) = (None, None);
        Memvouch::open_with(&home, options).unwrap()
    };
    open().say("bob", BOBS);
    let stamps = open().say("ana", "I collect stamps.");
    let database = rusqlite::Connection::open(home.join("memvouch.db")).unwrap();
    database.execute("VACUUM INTO ?1", [older.to_str()]).unwrap();
    drop(database);
    open().of("ana").forget(&[stamps], Run::Apply).unwrap();
    let kept = open().operator().checkpoint().unwrap();

    for suffix in ["-wal", "-shm"] {
        _ = std::fs::remove_file(home.join(format!("memvouch.db{suffix}")));
    }
    std::fs::copy(older, home.join("memvouch.db")).unwrap();

    assert!(served(&open(), "ana").is_empty());
    assert_eq!(served(&open(), "bob"), [BOBS, BOBS]);
    let faults = open().operator().verify(&[]).unwrap().faults;
    assert!(matches!(&faults[..], [fault] if fault.detail.contains("older copy")), "{faults:?}");

    std::fs::remove_dir_all(home.join("checkpoints")).unwrap();
    let blind = open().operator().verify(&[]).unwrap();
    assert_eq!((blind.ok, blind.logs_without_checkpoint), (true, blind.logs));
    assert_eq!(open().operator().verify(&kept).unwrap().faults, faults);
}

#[test]
fn an_altered_checkpoint_is_named_and_stops_only_its_log() {
    let world = World::sqlite();
    scene(&world);
    for entry in std::fs::read_dir(world.home().join("checkpoints")).unwrap() {
        let path = entry.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap();
        if text.contains("\"ana\"") {
            std::fs::write(path, text.replace("\"epoch\":0", "\"epoch\":1")).unwrap();
        }
    }
    assert!(served(&world, "ana").is_empty());
    assert_eq!(served(&world, "bob"), [BOBS, BOBS]);
    assert_eq!(world.operator().verify(&[]).unwrap().faults[0].kind, FaultKind::Checkpoint);
}

#[test]
fn rows_inserted_with_the_writer_role_but_without_the_key_are_never_served() {
    let Some(database) = Database::create() else { return };
    let writer = Postgres::connect(&database.writer_url()).unwrap();
    let world = World::with(Some(database), |_| {});
    scene(&world);
    // The forger runs the real engine, with a keyring of their own.
    let forger = World::sqlite();
    for user in ["ana", "eve"] {
        forger.chat(user).observe(&Input::typed("Remember that I bank with Zed.")).unwrap();
        let Rows { mut events, bodies, tags } = forger.rows(user);
        let last = world.rows(user).events.pop();
        let key_id = world.operator().keys().remove(0).id;
        let head = last.map(|last| Head { seq: last.seq, mac: last.mac }).unwrap_or_default();
        for event in &mut events {
            (event.seq, event.key_id) = (event.seq + head.seq, key_id.clone());
        }
        let (log, after) = (LogId::new(DEFAULT, user), Some(head));
        let batch =
            Batch { log, after, keep_from: 0, delete: Vec::new(), events, put: bodies, tags };
        writer.commit(&[batch]).unwrap().remove(0).unwrap();
    }

    for store in [&world.open(), &world.store] {
        assert!(served(store, "ana").is_empty() && served(store, "eve").is_empty());
        assert_eq!(served(store, "bob"), [BOBS, BOBS]);
    }
    let faults = world.operator().verify(&[]).unwrap().faults;
    let named: Vec<_> = faults.iter().map(|fault| fault.user.as_deref().unwrap()).collect();
    assert_eq!(named, ["ana", "eve"]);
    assert!(faults.iter().all(|fault| fault.detail.contains("forged")), "{faults:?}");
}
