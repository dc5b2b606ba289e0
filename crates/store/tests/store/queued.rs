//! The write queue. A fence on the inner store holds its first commit while others line up.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

use memvouch_store::{Postgres, Queued, Reader, Sqlite, testing::Database};
use tempfile::TempDir;

use crate::*;

struct Rig {
    inner: Arc<Sqlite>,
    queue: Queued,
    file: PathBuf,
    _dir: TempDir,
}

impl Rig {
    fn new(capacity: usize) -> Self {
        let dir = tempfile::tempdir().unwrap();
        let file = dir.path().join("db");
        let inner = Arc::new(Sqlite::open(&file).unwrap());
        Self { queue: Queued::new(inner.clone(), capacity), inner, file, _dir: dir }
    }

    /// Lines the batches up in order behind one commit, runs `meanwhile`, then lets them go.
    fn line_up(&self, batches: Vec<Batch>, meanwhile: impl FnOnce()) -> Vec<Result<()>> {
        thread::scope(|scope| {
            let fence = self.inner.fence("acme").unwrap();
            scope.spawn(|| commit(&self.queue, append(&ana(), 0, 1)).unwrap());
            until(|| self.queue.stats().commits == 1);
            let mut callers = Vec::new();
            for batch in batches {
                callers.push(scope.spawn(|| commit(&self.queue, batch)));
                until(|| self.queue.stats().depth == callers.len());
            }
            meanwhile();
            drop(fence);
            callers.into_iter().map(|caller| caller.join().unwrap()).collect()
        })
    }
}

fn until(done: impl Fn() -> bool) {
    while !done() {
        thread::yield_now();
    }
}

fn first_of(user: &str) -> Batch {
    append(&LogId::new("acme", user), 0, 1)
}

#[test]
fn waiting_commits_share_one_transaction_and_a_full_queue_is_busy() {
    let rig = Rig::new(3);
    let results = rig.line_up(vec![first_of("bo"), first_of("ana"), first_of("cy")], || {
        assert!(matches!(commit(&rig.queue, first_of("di")), Err(StoreError::Busy)));
    });
    assert!(matches!(results[..], [Ok(()), Err(StoreError::Conflict), Ok(())]));
    let stats = rig.queue.stats();
    assert_eq!((stats.depth, stats.commits, stats.batches), (0, 2, 4));
    assert_eq!(rig.inner.users("acme").unwrap(), ["ana", "bo", "cy"]);
}

#[test]
fn a_batch_that_breaks_the_transaction_fails_alone() {
    let rig = Rig::new(3);
    rusqlite::Connection::open(&rig.file).unwrap().execute_batch("DROP TABLE tags").unwrap();
    let tagged = Batch { tags: vec![tag(1, 1)], ..first_of("cy") };
    let results = rig.line_up(vec![first_of("bo"), tagged, first_of("di")], || {});
    assert!(matches!(results[..], [Ok(()), Err(StoreError::Unusable(_)), Ok(())]));
    let count = |user| rig.inner.events(&LogId::new("acme", user), 1, 9).unwrap().len();
    assert_eq!(["bo", "cy", "di"].map(count), [1, 0, 1]);
}

#[test]
fn closing_drains_and_then_refuses() {
    let rig = Rig::new(3);
    thread::scope(|scope| {
        let results = rig.line_up(vec![first_of("bo"), first_of("cy")], || {
            scope.spawn(|| {
                rig.queue.close();
                assert_eq!(rig.inner.users("acme").unwrap(), ["ana", "bo", "cy"]);
            });
            thread::sleep(std::time::Duration::from_millis(50));
        });
        assert!(results.iter().all(Result::is_ok));
    });
    assert!(matches!(commit(&rig.queue, first_of("di")), Err(StoreError::Busy)));
    assert!(matches!(rig.queue.fence("acme").err(), Some(StoreError::Busy)));
}

#[test]
fn a_fenced_tenant_keeps_no_other_waiting() {
    let Some(database) = Database::create() else { return };
    let connect = || Postgres::connect(&database.writer_url()).unwrap();
    let (other_server, queue) = (connect(), Queued::new(Arc::new(connect()), 16));
    thread::scope(|scope| {
        let (fence, queue) = (other_server.fence("acme").unwrap(), &queue);
        // More than there are connections to wait on.
        let held: Vec<_> = (0..6)
            .map(|user| scope.spawn(move || commit(queue, first_of(&user.to_string()))))
            .collect();
        until(|| queue.stats().batches == 6);
        commit(queue, append(&LogId::new("globex", "ana"), 0, 1)).unwrap();
        assert!(queue.users("acme").unwrap().is_empty());
        drop(fence);
        held.into_iter().for_each(|caller| caller.join().unwrap().unwrap());
    });
    assert_eq!(queue.users("acme").unwrap().len(), 6);
}
