//! Erased bodies and tags leave no bytes in SQLite's files.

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

fn bytes_on_disk(dir: &Path) -> Vec<u8> {
    // Through another process: closing a descriptor here would drop the store's locks.
    let files = fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path());
    Command::new("cat").args(files).output().unwrap().stdout
}

fn serials_on_disk(dir: &Path) -> HashSet<u32> {
    let bytes = bytes_on_disk(dir);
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
    // It grows, churns and shrinks, so that pages split and then merge again and again.
    let rounds = [(20_000, 0), (3000, 3000), (0, 12_000), (0, 8000), (0, 8000), (2000, 8000)];
    for (puts, deletes) in rounds {
        for _ in 0..10 {
            let mut batch = append(&ana(), 0, 0);
            for _ in 0..deletes / 10 {
                let id = rng.u64(..20_000);
                batch.delete.push(key("text", id));
                live.remove(&id);
            }
            for _ in 0..puts / 10 {
                let id = rng.u64(..20_000);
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
fn scrub_leaves_no_deleted_tag() {
    let dir = tempfile::tempdir().unwrap();
    let store = Sqlite::open(&dir.path().join("db")).unwrap();
    let mut rng = Rng::with_seed(2);
    let mut ids: Vec<u32> = (0..10_000).collect();
    rng.shuffle(&mut ids);
    let digest = |id: u32| u64::from(u32::from_be_bytes(*MARK)) << 32 | u64::from(id);
    let tags = ids.iter().map(|&id| tag(id.into(), digest(id))).collect();
    commit(&store, Batch { tags, ..append(&ana(), 0, 0) }).unwrap();
    rng.shuffle(&mut ids);
    while !ids.is_empty() {
        let delete = ids.drain(..2000).map(|id| key("text", id.into())).collect();
        commit(&store, Batch { delete, ..append(&ana(), 0, 0) }).unwrap();
        assert_eq!(store.scrub().unwrap(), None);
        let bytes = bytes_on_disk(dir.path());
        let found = bytes.windows(8).filter_map(|window| window.strip_prefix(MARK));
        let found: HashSet<_> =
            found.map(|id| u32::from_be_bytes(id.try_into().unwrap())).collect();
        assert!(found == ids.iter().copied().collect(), "found {} of {}", found.len(), ids.len());
    }
}
