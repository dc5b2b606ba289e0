//! What every store does.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use memvouch_store::testing::Database;
use memvouch_store::{BodyQuery, Postgres, Queued, Sqlite};

use crate::model::agrees_with_the_model;
use crate::pooler::Pooler;
use crate::*;

macro_rules! on_every_store {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            use super::*;

            #[test]
            fn sqlite() {
                let dir = tempfile::tempdir().unwrap();
                $test(&Sqlite::open(&dir.path().join("db")).unwrap());
            }

            #[test]
            fn queued_in_memory() {
                $test(&Queued::new(Arc::new(Sqlite::in_memory().unwrap()), 64));
            }

            #[test]
            fn postgres() {
                let Some(database) = Database::create() else { return };
                $test(&Postgres::connect(&database.owner_url()).unwrap());
            }

            #[test]
            fn behind_pgbouncer() {
                let Some(pooler) = Pooler::start() else { return };
                $test(&Postgres::connect(&pooler.before(&pooler.database.owner_url())).unwrap());
            }
        }
    )*};
}

on_every_store!(
    agrees_with_the_model,
    starts_empty,
    refuses_a_bad_batch_alone,
    drops_the_start_of_a_log,
    takes_large_bodies_in_place_of_many,
    racing_writers_lose_nothing,
    a_fence_holds_commits_but_not_reads,
    a_fence_writes_all_or_nothing,
    a_snapshot_keeps_its_instant,
    takes_thousands_of_logs_at_once,
    takes_a_hundred_thousand_rows,
);

fn starts_empty(store: &dyn Store) {
    assert!(store.commit(&[]).unwrap().is_empty());
    store.fence("acme").unwrap().commit(&[]).unwrap();
    store.scrub().unwrap();
    assert!(store.tenants().unwrap().is_empty());
    assert!(store.snapshot().unwrap().users("").unwrap().is_empty());
    assert_eq!(store.events(&ana(), u64::MAX, usize::MAX).unwrap(), []);
    assert_eq!(store.last_event(&ana()).unwrap(), None);
}

fn refuses_a_bad_batch_alone(store: &dyn Store) {
    let with_events = |events| Batch { events, ..filled(&LogId::new("bad", "bo")) };
    let bad = [
        with_events(vec![event(1), event(1)]),
        with_events(vec![event(0)]),
        with_events(vec![event(u64::MAX)]),
        Batch { keep_from: 1, ..with_events(vec![event(1), event(2)]) },
        Batch { keep_from: 1, after: None, ..with_events(vec![event(1), event(2)]) },
        filled(&LogId::new("bad", "nul\0")),
        filled(&LogId::new("bad", &"long".repeat(1000))),
    ];
    let mut results = store.commit(&[&bad[..], &[filled(&ana())]].concat()).unwrap();
    results.pop().unwrap().unwrap();
    assert_eq!(results.into_iter().map(unusable).count(), bad.len());
    assert_eq!(store.tenants().unwrap(), ["acme"]);
}

fn drops_the_start_of_a_log(store: &dyn Store) {
    let bo = LogId::new("acme", "bo");
    let places = |log| Vec::from_iter(store.events(log, 1, 99).unwrap().iter().map(|e| e.seq));
    store.commit(&[append(&ana(), 0, 5), append(&bo, 0, 3)]).unwrap();

    let stale = Batch { keep_from: 4, ..append(&ana(), 4, 1) };
    assert!(matches!(commit(store, stale), Err(StoreError::Conflict)));
    let spoilt = [Batch { keep_from: 4, ..append(&ana(), 5, 1) }, append(&bo, 9, 1)];
    assert!(matches!(store.fence("acme").unwrap().commit(&spoilt), Err(StoreError::Conflict)));
    unusable(commit(store, Batch { keep_from: 6, ..append(&ana(), 5, 1) }));
    assert_eq!(places(&bo), [1, 2, 3]);
    assert_eq!(store.events(&ana(), 1, 99).unwrap().len(), 5);

    let log = ana();
    commit(store, Batch { keep_from: 3, ..append(&log, 5, 1) }).unwrap();
    assert_eq!(places(&log), [3, 4, 5, 6]);
    commit(store, Batch { keep_from: 6, ..append(&log, 6, 0) }).unwrap();
    assert_eq!((places(&log), places(&bo)), (vec![6], vec![1, 2, 3]));

    // A restore may start anywhere, and is out of reach of a drop that came before it.
    let restore = Batch { after: None, ..append(&log, 1, 6) };
    let results = store.commit(&[Batch { keep_from: 6, ..append(&log, 6, 1) }, restore]).unwrap();
    assert!(results.iter().all(Result::is_ok));
    assert_eq!(places(&log), [2, 3, 4, 5, 6, 7]);
}

fn takes_large_bodies_in_place_of_many(store: &dyn Store) {
    let put = (0..500).map(|id| body("text", id, "")).collect();
    let tags = (0..500).map(|id| tag(id, id)).collect();
    commit(store, Batch { put, tags, ..append(&ana(), 0, 500) }).unwrap();
    let put = vec![BodyRow { sealed: vec![7; 2 << 20], ..body("fold", 1, "") }];
    let delete = (0..500).map(|id| key("text", id)).collect();
    let fold = Batch { keep_from: 500, delete, put: put.clone(), ..append(&ana(), 500, 1) };
    commit(store, fold).unwrap();
    assert!(store.bodies(&ana(), &BodyQuery::default()).unwrap() == put);
    assert_eq!(store.tags(&ana()).unwrap(), []);
    assert_eq!(store.events(&ana(), 1, 999).unwrap(), [event(500), event(501)]);
}

pub fn racing_writers_lose_nothing(store: &dyn Store) {
    let logs = [ana(), LogId::new("other", "bo")];
    thread::scope(|scope| {
        for log in logs.iter().cycle().take(8) {
            scope.spawn(move || (0..10).for_each(|_| append_racing(store, log)));
        }
        // Taking the same logs in opposite orders must not deadlock.
        for order in [[0, 1], [1, 0]] {
            let batches = order.map(|i| append(&logs[i], 0, 0));
            scope.spawn(move || (0..50).for_each(|_| drop(store.commit(&batches).unwrap())));
        }
    });
    for log in &logs {
        assert_eq!(store.events(log, 1, 100).unwrap(), append(log, 0, 40).events);
    }
}

fn a_fence_holds_commits_but_not_reads(store: &dyn Store) {
    commit(store, filled(&ana())).unwrap();
    thread::scope(|scope| {
        let fence = store.fence("acme").unwrap();
        // More than any pool has connections.
        let writers: Vec<_> =
            (0..24).map(|_| scope.spawn(|| commit(store, append(&ana(), 1, 1)))).collect();
        thread::sleep(Duration::from_millis(200));
        let read = || store.last_event(&ana()).unwrap();
        assert_eq!(read(), Some(event(1)));
        assert_eq!(scope.spawn(read).join().unwrap(), Some(event(1)));
        assert_eq!(store.snapshot().unwrap().users("acme").unwrap(), ["ana"]);
        fence.commit(&[append(&ana(), 1, 2)]).unwrap();
        for writer in writers {
            assert!(matches!(writer.join().unwrap(), Err(StoreError::Conflict)));
        }
    });
    assert_eq!(store.last_event(&ana()).unwrap(), Some(event(3)));
}

fn a_fence_writes_all_or_nothing(store: &dyn Store) {
    let stale = append(&LogId::new("acme", "bo"), 5, 1);
    let result = store.fence("acme").unwrap().commit(&[filled(&ana()), stale]);
    assert!(matches!(result, Err(StoreError::Conflict)));
    drop(store.fence("acme").unwrap());
    assert!(store.tenants().unwrap().is_empty());
    commit(store, filled(&ana())).unwrap();
}

fn a_snapshot_keeps_its_instant(store: &dyn Store) {
    commit(store, filled(&ana())).unwrap();
    let snapshot = store.snapshot().unwrap();
    commit(store, Batch { delete: vec![key("text", 1)], ..append(&ana(), 1, 1) }).unwrap();
    commit(store, filled(&LogId::new("later", ""))).unwrap();
    assert_eq!(snapshot.tenants().unwrap(), ["acme"]);
    assert_eq!(snapshot.events(&ana(), 0, 10).unwrap(), [event(1)]);
    assert_eq!(snapshot.bodies(&ana(), &BodyQuery::default()).unwrap(), filled(&ana()).put);
    assert_eq!(snapshot.tagged("acme", 7).unwrap(), ["ana"]);
    assert!(store.tagged("acme", 7).unwrap().is_empty());
}

fn takes_thousands_of_logs_at_once(store: &dyn Store) {
    let many = |log: fn(&str) -> LogId| -> Vec<Batch> {
        (0..2500).map(|n| filled(&log(&n.to_string()))).collect()
    };
    store.fence("fenced").unwrap().commit(&many(|n| LogId::new("fenced", n))).unwrap();
    for batches in [many(|n| LogId::new("acme", n)), many(|n| LogId::new(n, "ana"))] {
        assert!(store.commit(&batches).unwrap().iter().all(Result::is_ok));
    }
    assert_eq!(store.tagged("fenced", 7).unwrap().len(), 2500);
    assert_eq!(store.users("acme").unwrap().len(), 2500);
    assert_eq!(store.tenants().unwrap().len(), 2502);
}

fn takes_a_hundred_thousand_rows(store: &dyn Store) {
    let ids: Vec<u64> = (0..50_000).collect();
    let put = ids.iter().map(|&id| body("text", id, "default")).collect();
    commit(store, Batch { put, ..append(&ana(), 0, 50_000) }).unwrap();
    let delete = (0..5_000).map(|id| key("text", id)).collect();
    commit(store, Batch { delete, ..append(&ana(), 50_000, 0) }).unwrap();
    let query = BodyQuery { ids: Some(&ids), ..BodyQuery::default() };
    assert_eq!(store.bodies(&ana(), &query).unwrap().len(), 45_000);
    assert_eq!(store.events(&ana(), 1, usize::MAX).unwrap().len(), 50_000);
}
