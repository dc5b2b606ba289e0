//! The SQLite file: who may read it, who may share it, and what tampering does.

use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use memvouch_store::{BodyQuery, Reader, Sqlite};

use crate::*;

fn edit(file: &Path, sql: &str) {
    rusqlite::Connection::open(file).unwrap().execute_batch(sql).unwrap();
}

#[test]
#[cfg(unix)]
fn files_are_private() {
    use std::os::unix::fs::PermissionsExt;
    let dir = tempfile::tempdir().unwrap();
    let store = Sqlite::open(&dir.path().join("db")).unwrap();
    commit(&store, filled(&ana())).unwrap();
    for name in ["db", "db-wal", "db-shm"] {
        let mode = fs::metadata(dir.path().join(name)).unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o600, "{name}");
    }
}

#[test]
fn other_files_are_refused_and_left_alone() {
    let dir = tempfile::tempdir().unwrap();
    let [text, foreign, newer] = ["text", "foreign", "newer"].map(|name| dir.path().join(name));
    fs::write(&text, "a shopping list\n".repeat(50)).unwrap();
    edit(&foreign, "CREATE TABLE events (x)");
    drop(Sqlite::open(&newer).unwrap());
    edit(&newer, "PRAGMA user_version = 99");
    for (file, why) in [(text, "not a database"), (foreign, "not a Memvouch"), (newer, "upgrade")] {
        let before = fs::read(&file).unwrap();
        assert_says(unusable(Sqlite::open(&file)), why);
        assert_eq!(fs::read(&file).unwrap(), before);
    }
    assert_says(unusable(Sqlite::open(&dir.path().join("missing/db"))), "missing/db");
    unusable(Sqlite::open(dir.path()));
}

#[test]
fn twenty_processes_share_a_new_file() {
    const CHILD: &str = "MEMVOUCH_TEST_SHARED_FILE";
    if let Some(file) = env::var_os(CHILD) {
        // The parent closes every child's input at once.
        std::io::stdin().read_to_end(&mut Vec::new()).unwrap();
        let store = Sqlite::open(Path::new(&file)).unwrap();
        return (0..3).for_each(|_| append_racing(&store, &ana()));
    }
    for _ in 0..3 {
        let dir = tempfile::tempdir().unwrap();
        let file = dir.path().join("db");
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["--exact", "sqlite::twenty_processes_share_a_new_file"]).env(CHILD, &file);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut children: Vec<_> = (0..20).map(|_| command.spawn().unwrap()).collect();
        children.iter_mut().for_each(|child| drop(child.stdin.take()));
        for child in children {
            let output = child.wait_with_output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
        }
        let events = Sqlite::open(&file).unwrap().events(&ana(), 1, 100).unwrap();
        assert_eq!(events, append(&ana(), 0, 60).events);
    }
}

#[test]
fn short_lived_processes_keep_the_wal_short() {
    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("db");
    for had in 0..60 {
        let put = vec![BodyRow { sealed: vec![1; 50_000], ..body("text", had, "") }];
        commit(&Sqlite::open(&file).unwrap(), Batch { put, ..append(&ana(), had, 1) }).unwrap();
        assert!(fs::metadata(dir.path().join("db-wal")).unwrap().len() < 1 << 20);
    }
}

#[test]
fn a_tag_takes_under_sixty_bytes() {
    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("db");
    let store = Sqlite::open(&file).unwrap();
    let log = LogId::new("a tenant with a long name", "someone@example.com");
    let mut rng = fastrand::Rng::with_seed(1);
    let tags = (0..20_000).map(|_| tag(rng.u64(..), rng.u64(..))).collect();
    commit(&store, Batch { tags, ..append(&log, 0, 0) }).unwrap();
    store.scrub().unwrap();
    let each = fs::metadata(file).unwrap().len() / 20_000;
    assert!((16..60).contains(&each), "{each}");
}

#[test]
fn tampered_values_come_back_altered_or_as_damage() {
    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("db");
    let store = Sqlite::open(&file).unwrap();
    let bo = LogId::new("acme", "bo");
    store.commit(&[filled(&ana()), filled(&bo)]).unwrap();
    edit(
        &file,
        "UPDATE events SET payload = CAST(x'ff' AS TEXT) WHERE user_id = 'ana';
         UPDATE bodies SET role = CAST(x'fe' AS TEXT) WHERE user_id = 'ana';
         UPDATE tag_groups SET user_id = CAST(x'fd' AS TEXT) WHERE user_id = 'ana';
         UPDATE events SET seq = -1 WHERE user_id = 'bo';
         CREATE TRIGGER lose BEFORE INSERT ON events BEGIN SELECT raise(IGNORE); END",
    );
    assert_eq!(store.events(&ana(), 1, 9).unwrap()[0].payload, "\u{fffd}");
    assert_eq!(store.bodies(&ana(), &BodyQuery::default()).unwrap()[0].role, "\u{fffd}");
    assert_eq!(store.users("acme").unwrap(), ["ana", "bo", "\u{fffd}"]);
    assert!(matches!(store.events(&bo, 1, 9), Err(StoreError::Corrupt(_))));

    let results = store.commit(&[append(&bo, 0, 1), append(&ana(), 1, 1)]).unwrap();
    assert!(matches!(results[..], [Err(StoreError::Corrupt(_)), Ok(())]));
    assert_eq!(store.last_event(&ana()).unwrap(), Some(event(2)));

    edit(&file, "DROP TABLE tags");
    assert_says(unusable(store.tags(&ana())), "no such table");
    edit(&file, "ALTER TABLE events ADD extra ANY");
    assert_says(unusable(commit(&store, append(&ana(), 2, 1))), "8 columns");
}

#[test]
#[cfg(unix)]
fn a_disk_without_room_fails_the_check_and_a_fence_does_not() {
    if let Some(file) = std::env::var_os("MEMVOUCH_TEST_CHILD") {
        let store = Sqlite::open(file.as_ref()).unwrap();
        return assert_says(store.check_writable(), "cannot be written");
    }
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("store.db");
    let store = Sqlite::open(&file).unwrap();
    let _fence = store.fence("acme").unwrap();
    store.check_writable().unwrap();
    // A limit on the size of files stands in for a full disk.
    let child = std::process::Command::new("sh")
        .args(["-c", "trap '' XFSZ; ulimit -f 512; exec \"$0\" a_disk_without_room"])
        .arg(std::env::current_exe().unwrap())
        .env("MEMVOUCH_TEST_CHILD", &file)
        .output();
    assert!(child.as_ref().unwrap().status.success(), "{child:?}");
}
