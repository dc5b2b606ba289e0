//! Tests of both stores and the queue. PostgreSQL's need `MEMVOUCH_TEST_POSTGRES`.

mod conformance;
mod erasure;
mod migration;
mod model;
mod pooler;
mod postgres;
mod queued;
mod server;
mod sqlite;

use std::fmt::Debug;

use memvouch_store::{
    Batch, BodyKey, BodyRow, EventRow, Head, LogId, Result, Store, StoreError, TagRow,
};

fn ana() -> LogId {
    LogId::new("acme", "ana")
}

fn event(seq: u64) -> EventRow {
    let (payload, mac) = (format!("{{\"n\":{seq}}}"), seq.to_be_bytes().to_vec());
    EventRow { seq, key_id: "k1".into(), agent: "agent".into(), payload, mac }
}

fn key(kind: &str, id: u64) -> BodyKey {
    BodyKey { kind: kind.into(), id }
}

fn body(kind: &str, id: u64, role: &str) -> BodyRow {
    BodyRow { key: key(kind, id), role: role.into(), sealed: format!("{kind} {id}").into_bytes() }
}

fn tag(id: u64, tag: u64) -> TagRow {
    TagRow { key: key("text", id), tag }
}

/// Appends `count` events to a log that has `had` of them.
fn append(log: &LogId, had: u64, count: u64) -> Batch {
    let head = if had == 0 { Head::default() } else { Head { seq: had, mac: event(had).mac } };
    let events = (had + 1..=had + count).map(event).collect();
    Batch {
        log: log.clone(),
        after: Some(head),
        keep_from: 0,
        delete: vec![],
        events,
        put: vec![],
        tags: vec![],
    }
}

/// Starts a log with a row in every table.
fn filled(log: &LogId) -> Batch {
    Batch { put: vec![body("text", 1, "default")], tags: vec![tag(1, 7)], ..append(log, 0, 1) }
}

fn commit(store: &dyn Store, batch: Batch) -> Result<()> {
    store.commit(&[batch])?.remove(0)
}

/// Appends one event, however many others are trying to.
fn append_racing(store: &dyn Store, log: &LogId) {
    loop {
        let had = store.last_event(log).unwrap().map_or(0, |last| last.seq);
        match commit(store, append(log, had, 1)) {
            Err(StoreError::Conflict) => {}
            done => return done.unwrap(),
        }
    }
}

#[track_caller]
fn unusable<T>(result: Result<T>) -> String {
    match result.err() {
        Some(StoreError::Unusable(why)) => why,
        other => panic!("expected Unusable, got {other:?}"),
    }
}

#[track_caller]
fn assert_says(text: impl Debug, words: &str) {
    assert!(format!("{text:?}").contains(words), "{text:?} lacks {words:?}");
}
