//! Stores of schema version 1 are brought up to date by opening them.

use std::path::Path;
use std::thread;

use memvouch_store::testing::Database;
use memvouch_store::{Postgres, Reader, Sqlite};

use crate::postgres::{DROP, assert_denied, raw};
use crate::*;

const SQLITE_ROWS: &str = "PRAGMA application_id = 0x4d564348; PRAGMA user_version = 1;
    INSERT INTO tags VALUES
        ('acme', 'ana', 'text', 1, 7), ('acme', 'ana', 'text', 1, -1), ('acme', 'ana', 'task', 1, 7),
        ('acme', '', 'text', 2, 7), ('other', 'ana', 'text', 3, 7)";

fn sqlite_version_1(file: &Path) -> rusqlite::Connection {
    let conn = rusqlite::Connection::open(file).unwrap();
    conn.execute_batch(include_str!("../../src/sqlite/v1.sql")).unwrap();
    conn.execute_batch(SQLITE_ROWS).unwrap();
    conn
}

fn assert_keeps_its_tags(store: &Sqlite) {
    let mut tags = store.tags(&ana()).unwrap();
    tags.sort();
    assert_eq!(tags, [TagRow { key: key("task", 1), tag: 7 }, tag(1, 7), tag(1, u64::MAX)]);
    assert_eq!(store.tenants().unwrap(), ["acme", "other"]);
    assert_eq!(store.tagged("acme", 7).unwrap(), ["", "ana"]);
    assert_eq!(store.keys_tagged(&LogId::new("other", "ana"), 7).unwrap(), [key("text", 3)]);
}

#[test]
fn sqlite_keeps_every_tag_however_many_open_it() {
    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("db");
    drop(sqlite_version_1(&file));
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| assert_keeps_its_tags(&Sqlite::open(&file).unwrap()));
        }
    });
}

#[test]
fn a_sqlite_migration_that_fails_midway_changes_nothing() {
    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("db");
    let conn = sqlite_version_1(&file);
    conn.execute_batch("CREATE TABLE named_tags (in_the_way)").unwrap();
    assert!(Sqlite::open(&file).is_err());
    conn.execute_batch("DROP TABLE named_tags").unwrap();
    assert_keeps_its_tags(&Sqlite::open(&file).unwrap());
}

#[test]
fn a_postgres_writer_works_on_until_the_owner_migrates() {
    let Some(database) = Database::create() else { return };
    database.execute("DROP FUNCTION drop_events; DELETE FROM migrations WHERE version > 1");
    let writer = Postgres::connect(&database.writer_url()).unwrap();
    commit(&writer, append(&ana(), 0, 3)).unwrap();
    commit(&writer, Batch { keep_from: 3, ..append(&ana(), 3, 1) }).unwrap();
    let reader = Postgres::connect(&database.reader_url()).unwrap();
    assert_eq!(reader.events(&ana(), 1, 9).unwrap(), append(&ana(), 0, 4).events);

    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| Postgres::connect(&database.owner_url()).unwrap());
        }
    });
    commit(&writer, Batch { keep_from: 4, ..append(&ana(), 4, 1) }).unwrap();
    assert_eq!(reader.events(&ana(), 1, 9).unwrap(), [event(4), event(5)]);
    assert_denied(&mut raw(&database.reader_url()), DROP, "permission denied");
}
