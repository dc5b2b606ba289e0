//! Erased bodies leave no bytes in SQLite's files.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use memvouch_store::{BodyQuery, Reader, Sqlite};

use crate::*;

const MARK: &[u8; 4] = b"\xf1\xe2\xd3\xc4";

/// The mark and a serial number over and over, so that even a fragment gives a body away.
fn marked(serial: u32, repeats: usize) -> Vec<u8> {
    [*MARK, serial.to_be_bytes().map(|byte| !byte), serial.to_be_bytes()].concat().repeat(repeats)
}

fn serials_on_disk(dir: &Path) -> HashSet<u32> {
    // Through another process: closing a descriptor here would drop the store's locks.
    let files = fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path());
    let bytes = Command::new("cat").args(files).output().unwrap().stdout;
    let found = bytes.windows(12).filter(|window| window[0] == MARK[0]).filter_map(|window| {
        let serial = u32::from_be_bytes(window[8..].try_into().unwrap());
        (marked(serial, 1) == window).then_some(serial)
    });
    found.collect()
}

#[test]
fn scrub_leaves_exactly_the_live_bodies() {
    let dir = tempfile::tempdir().unwrap();
    let store = Sqlite::open(&dir.path().join("db")).unwrap();
    let mut rng = Rng::with_seed(1);
    let mut live = BTreeMap::new();
    let mut serial = 0;
    // It grows, churns and shrinks, so pages split and merge, and the table is compacted.
    for (puts, deletes) in
        [(4000, 0), (1500, 1500), (500, 3000), (2000, 2000), (0, 6000), (900, 900)]
    {
        for _ in 0..10 {
            let mut batch = append(&ana(), 0, 0);
            for _ in 0..deletes / 10 {
                let id = rng.u64(..6000);
                batch.delete.push(key("text", id));
                live.remove(&id);
            }
            for _ in 0..puts / 10 {
                let id = rng.u64(..6000);
                let repeats = if rng.u8(..50) == 0 { 800 } else { rng.usize(3..40) };
                serial += 1;
                batch.put.push(BodyRow { sealed: marked(serial, repeats), ..body("text", id, "") });
                live.insert(id, serial);
            }
            commit(&store, batch).unwrap();
        }
        assert_eq!(store.scrub().unwrap(), None);
        let (found, expected) = (serials_on_disk(dir.path()), live.values().copied().collect());
        assert_eq!(found.difference(&expected).count(), 0, "erased bodies remain");
        assert_eq!(found.len(), expected.len(), "the search misses live bodies");
        assert_eq!(store.bodies(&ana(), &BodyQuery::default()).unwrap().len(), live.len());
    }
    commit(&store, Batch { after: None, ..append(&ana(), 0, 0) }).unwrap();
    assert_eq!(store.scrub().unwrap(), None);
    assert_eq!(serials_on_disk(dir.path()), HashSet::new());
}

#[test]
fn scrub_says_when_a_reader_keeps_it_from_finishing() {
    let dir = tempfile::tempdir().unwrap();
    let store = Sqlite::open(&dir.path().join("db")).unwrap();
    let put = vec![BodyRow { sealed: marked(1, 5), ..body("text", 1, "") }];
    commit(&store, Batch { put, ..append(&ana(), 0, 0) }).unwrap();
    let snapshot = store.snapshot().unwrap();
    commit(&store, Batch { delete: vec![key("text", 1)], ..append(&ana(), 0, 0) }).unwrap();
    assert_says(store.scrub().unwrap(), "write-ahead log");
    assert_eq!(serials_on_disk(dir.path()), HashSet::from([1]));
    drop(snapshot);
    assert_eq!(store.scrub().unwrap(), None);
    assert_eq!(serials_on_disk(dir.path()), HashSet::new());
}

#[test]
fn the_space_of_erased_bodies_is_used_again() {
    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("db");
    let store = Sqlite::open(&file).unwrap();
    let put = (0..1000).map(|id| BodyRow { sealed: vec![1; 500], ..body("text", id, "") });
    let batch = Batch { put: put.collect(), ..append(&ana(), 0, 0) };
    let size_after_rewrites = || {
        for _ in 0..6 {
            commit(&store, batch.clone()).unwrap();
            store.scrub().unwrap();
        }
        fs::metadata(&file).unwrap().len()
    };
    let first = size_after_rewrites();
    assert!(size_after_rewrites() < first + first / 10);
}
