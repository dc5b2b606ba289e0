//! Backing up and restoring.

use std::{
    path::Path,
    sync::atomic::{AtomicBool, Ordering},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use memvouch::{
    Actor, Channel, DEFAULT, Error, Outcome, Proposal, Run, Status, Target, TokenRequest, Trust,
};
use memvouch_store::testing::Database;

use crate::support::{
    Acts, Talks, World,
    poisoned::{CLEAN_NOTE, GO, OSLO, Poisoned, URL},
    rows::Rows,
};

/// An empty store with the same keyring and clock.
fn sibling(world: &World, database: Option<Database>) -> World {
    World::with(database, |options| {
        options.keyring.clone_from(&world.options.keyring);
        options.clock = world.options.clock.clone();
    })
}

#[test]
fn a_restore_drops_later_writes_and_repeats_later_removals() {
    for world in World::each() {
        let poisoned = Poisoned::new(&world);
        let (stamps, clean) = (world.say("ana", "I collect stamps."), world.chat("cy"));
        let token =
            world.operator().create_token(&TokenRequest::new(Actor::Host, DEFAULT)).unwrap();
        let backup = world.back_up();
        world.pass_days(1);
        world.of("ana").forget(&[stamps], Run::Apply).unwrap();
        world.staff().incident(&Target::named(URL), false).unwrap();
        world.operator().revoke_token(DEFAULT, token.info.id).unwrap();
        world.say("ana", "I keep bees.");
        world.say("dee", "I am new here.");
        let stayed_open = world.open();
        assert_eq!(stayed_open.active("ana").len(), 4);

        let preview = world.operator().restore(&backup, Run::Preview).unwrap();
        assert_eq!(world.active("ana").len(), 4);
        // Twice, since the second must learn the removals from the first.
        let first = world.operator().restore(&backup, Run::Apply).unwrap();
        world.operator().restore(&backup, Run::Apply).unwrap();

        for restored in [preview, first] {
            assert_eq!((restored.dropped, restored.reapplied, restored.untouched), (2, 7, 1));
            assert_eq!((restored.unknown, restored.foreign), (vec![], false));
        }
        assert_eq!(stayed_open.active("ana"), [OSLO, GO, CLEAN_NOTE]);
        assert_eq!(world.active("dee"), ["I am new here."]);
        assert_eq!(
            [stamps, poisoned.bobs].map(|id| world.status(id)),
            [Status::Erased, Status::Disabled]
        );
        assert!(matches!(world.authenticate(&token.token), Err(Error::Unauthenticated)));
        for (url, text) in [(URL, "Zed."), ("https://a.example", "I collect stamps.")] {
            let decision = world.chat("ana").read(url).propose(&Proposal::new(text)).unwrap();
            assert_eq!(decision.outcome, Outcome::Rejected);
        }
        assert!(clean.is_tainted().unwrap());
        world.assert_sound();
    }
}

#[test]
fn a_forget_reaches_a_backup_that_the_present_log_does_not_descend_from() {
    let world = World::sqlite();
    let stamps = world.say("ana", "I collect stamps.");
    let early = world.back_up();
    world.of("ana").forget(&[stamps], Run::Apply).unwrap();
    world.pass_days(1);
    world.say("ana", "I collect stamps.");
    world.say("ana", "I keep bees.");
    let late = world.back_up();
    world.pass_days(1);
    world.operator().restore(&early, Run::Apply).unwrap();
    world.of("ana").forget(&[world.say("ana", "I keep bees.")], Run::Apply).unwrap();

    world.operator().restore(&late, Run::Apply).unwrap();
    assert_eq!(world.active("ana"), ["I collect stamps."]);
}

#[test]
fn a_restore_mends_a_damaged_log_and_says_what_it_cannot_know() {
    type Damage = fn(&mut Rows, usize);
    let cases: [(Damage, bool); 5] = [
        (|rows, _| rows.events[1].payload.push(' '), true),
        (|rows, saved| drop(rows.events.remove(saved - 1)), true),
        (|rows, saved| rows.events[saved].payload.push(' '), false),
        (|rows, saved| rows.events.truncate(saved), false),
        (|rows, _| *rows = Rows::default(), false),
    ];
    for (case, (damage, known)) in cases.into_iter().enumerate() {
        let world = World::sqlite();
        let stamps = world.say("ana", "I collect stamps.");
        world.say("ana", "I keep bees.");
        let (backup, saved) = (world.back_up(), world.rows("ana").events.len());
        world.of("ana").forget(&[stamps], Run::Apply).unwrap();
        world.alter("ana", |rows| damage(rows, saved));
        let store = world.open();
        assert!(matches!(store.operator().backup(&world.file("no")), Err(Error::Integrity(_))));
        assert!(!world.file("no").exists());

        let unknown = store.operator().restore(&backup, Run::Apply).unwrap().unknown;

        assert_eq!(unknown.is_empty(), known, "case {case}");
        assert!(unknown.iter().all(|log| log.user.as_deref() == Some("ana")));
        assert_eq!(world.status(stamps) == Status::Erased, known, "case {case}");
        world.assert_sound();
    }
}

#[test]
fn a_store_moves_from_sqlite_to_postgres_and_back() {
    let home = World::sqlite();
    let poisoned = Poisoned::new(&home);
    let export = |world: &World| ["ana", "bob", "cy"].map(|user| world.of(user).export().unwrap());
    let away = sibling(&home, Database::create());
    let restored = away.operator().restore(&home.back_up(), Run::Apply).unwrap();
    assert_eq!((restored.foreign, restored.logs, restored.unknown.len()), (false, 3, 3));
    assert_eq!(export(&away), export(&home));
    away.staff().revoke(&Target::named(URL), Run::Apply).unwrap();
    away.assert_sound();

    home.operator().restore(&away.back_up(), Run::Apply).unwrap();
    assert_eq!(export(&home), export(&away));
    assert_eq!(home.status(poisoned.bobs), Status::Disabled);
    home.assert_sound();
}

#[test]
fn a_backup_taken_while_others_write_is_whole() {
    for world in World::each() {
        world.say("ana", "I keep bees.");
        let done = AtomicBool::new(false);
        let backups = std::thread::scope(|scope| {
            scope.spawn(|| {
                let store = world.open();
                for number in (0..).take_while(|_| !done.load(Ordering::SeqCst)) {
                    let id = store.say("ana", &format!("I own boat number {number}."));
                    store.of("ana").forget(&[id], Run::Apply).unwrap();
                }
            });
            let paths = ["a", "b", "c", "d"].map(|name| world.file(name));
            let taken = paths.map(|path| world.operator().backup(&path).map(|_| path));
            done.store(true, Ordering::SeqCst);
            taken.map(Result::unwrap)
        });
        for backup in backups {
            let copy = sibling(&world, None);
            copy.operator().restore(&backup, Run::Apply).unwrap();
            assert_eq!(copy.active("ana")[0], "I keep bees.");
            copy.assert_sound();
        }
    }
}

#[test]
fn a_backup_is_encrypted_and_opens_only_with_its_keyring() {
    let (theirs, ours) = (World::sqlite(), World::sqlite());
    theirs.say("ana", "I collect stamps.");
    let backup = theirs.back_up();

    let (text, mut rows) = (std::fs::read_to_string(&backup).unwrap(), Vec::new());
    for line in text.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()) {
        rows.extend(line["row"]["sealed"].as_str().map(|row| BASE64_STANDARD.decode(row).unwrap()));
    }
    assert_eq!(rows.len(), theirs.rows("ana").bodies.len());
    assert!(!format!("{text}{}", String::from_utf8_lossy(&rows.concat())).contains("stamps"));
    let refused = ours.operator().restore(&backup, Run::Apply).unwrap_err();
    assert!(matches!(&refused, Error::Invalid(why) if why.contains("keyring")), "{refused}");
    assert_eq!(ours.operator().tenants().unwrap(), [""; 0]);
}

#[test]
fn another_keyrings_backup_of_version_1_enters_only_as_pending_imports() {
    let world = World::sqlite();
    world.say("ana", OSLO);
    world.of("ana").forget(&[world.say("ana", GO)], Run::Apply).unwrap();
    let formats = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/proofs/formats");

    for _ in 0..2 {
        let restored = world.operator().restore(&formats.join("0.1.0/backup.jsonl"), Run::Apply);
        let restored = restored.unwrap();
        assert_eq!((restored.foreign, restored.records, restored.logs), (true, 3, 0));
    }

    assert_eq!(world.active("ana"), [OSLO]);
    let pending = [world.records("ana", Status::Pending), world.records("cy", Status::Pending)];
    assert_eq!(
        Vec::from_iter(pending.concat().iter().map(|r| &r.text)),
        [CLEAN_NOTE, "I keep newts."]
    );
    assert!(
        pending
            .concat()
            .iter()
            .all(|r| (r.trust, r.channel) == (Trust::Untrusted, Channel::Import))
    );
    world.assert_sound();
}

#[test]
fn what_was_erased_stays_so_when_seals_have_left_no_word_of_it() {
    for world in World::each() {
        let session = world.chat("ana");
        let (stamps, bees) = (session.say("I collect stamps."), world.say("ana", "I keep bees."));
        world.chat("ana").read("https://a.example").note("A page mentions a biopsy.");
        world.chat("ana").recall("my biopsy").unwrap();
        world.seal("ana");
        let backup = world.back_up();
        world.of("ana").forget(&[stamps], Run::Apply).unwrap();
        for _ in 0..2 {
            world.pass_days(50);
            world.operator().sweep(Run::Apply).unwrap();
        }

        let restored = world.operator().restore(&backup, Run::Apply).unwrap();

        assert_eq!((restored.unknown, restored.reapplied), (vec![], 3));
        assert_eq!([stamps, bees].map(|id| world.status(id)), [Status::Erased, Status::Active]);
        let left = String::from_utf8_lossy(&world.plain("ana")).into_owned();
        assert!(!left.contains("stamps") && !left.contains("biopsy"));
        world.assert_sound();
    }
}

#[test]
fn a_cut_or_altered_backup_changes_nothing() {
    let world = World::sqlite();
    world.say("ana", "I collect stamps.");
    let (backup, path) = (world.back_up(), world.file("edited"));
    world.say("ana", "I keep bees.");
    let text = std::fs::read_to_string(&backup).unwrap();
    let restore = |edited: &str| {
        std::fs::write(&path, edited).unwrap();
        world.operator().restore(&path, Run::Apply)
    };
    let without_end = &text[..text.trim_end().rfind('\n').unwrap()];
    let moved = text.replace("\"ana\"", "\"bob\"");
    for edited in [&text[..text.len() / 2], without_end, &moved, &text.repeat(2)] {
        assert!(matches!(restore(edited), Err(Error::Integrity(_))));
    }
    for edited in ["", "{}", &text.replacen("\"version\":2", "\"version\":3", 1)] {
        assert!(matches!(restore(edited), Err(Error::Invalid(_))));
    }
    assert!(matches!(world.operator().backup(&backup), Err(Error::Invalid(_))));
    assert_eq!(world.active("ana").len(), 2);

    restore(&format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    assert_eq!(world.active("ana"), ["I collect stamps."]);
}
