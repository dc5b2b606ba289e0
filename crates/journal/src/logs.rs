//! Running one operation on one log: catch up, stage, and commit if the head has not moved.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use memvouch_core::event::{Change, Strand};
use memvouch_store::{Batch, StoreError};
use parking_lot::Mutex;

use crate::{
    batch::{batch, settle},
    cache::{Borrowed, Cache, Follower, drop_outdated},
    checkpoint::Held,
    error::{Error, Result},
    journal::Journal,
    log::Log,
    private,
    refresh::refresh,
    rows::Place,
    vault::Vault,
};

/// How long a write keeps trying while other servers get to its log first.
const CONTENTION_MAX: Duration = Duration::from_secs(20);
/// How long a failed write counts against the store's health, unless another succeeds.
const FAILURE_LASTS: Duration = Duration::from_secs(30);

/// What is told of each log and each commit.
pub trait Listener<T: Follower>: Send + Sync {
    /// Makes the follower of a log that is not in memory.
    fn follow(&self, journal: Journal) -> T;

    /// May add to an operation on one log before it is signed.
    fn before_commit(&self, tx: &mut T) -> std::result::Result<(), T::Error>;

    /// Hears of changes that have become durable, on the thread that made them.
    fn committed(&self, log: &Log, changes: &[Change]);
}

/// How much of a log an operation starts with. It can read more as it goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// Only its end, for an operation that concerns one session's activity and no record.
    End,
    /// What is on record.
    Records,
}

/// The logs of one store.
pub struct Logs<T: Follower> {
    /// The database, keyring and checkpoints.
    pub vault: Arc<Vault>,
    pub(crate) cache: Cache<T>,
    pub(crate) listener: Box<dyn Listener<T>>,
    failure: Mutex<Option<(Instant, Error)>>,
}

type Outcome<V, T> = std::result::Result<V, <T as Follower>::Error>;

impl<T: Follower> Logs<T> {
    /// Keeps about `cache_bytes` of them in memory.
    pub fn new(vault: Vault, cache_bytes: usize, listener: impl Listener<T> + 'static) -> Self {
        let (cache, listener) = (Cache::new(cache_bytes), Box::new(listener));
        Self { vault: Arc::new(vault), cache, listener, failure: Mutex::default() }
    }

    pub(crate) fn borrow(&self, log: &Log) -> Borrowed<'_, T> {
        let place = || Place::new(Arc::clone(&self.vault), log.clone(), None);
        self.cache.borrow(log, || self.listener.follow(Journal::new(place())))
    }

    /// Gives a journal that is not in the cache its follower.
    pub fn follow(&self, journal: Journal) -> T {
        self.listener.follow(journal)
    }

    /// Runs `operation` on an up-to-date log, and changes nothing.
    pub fn read<V>(
        &self,
        log: &Log,
        depth: Depth,
        mut operation: impl FnMut(&mut T) -> Outcome<V, T>,
    ) -> Outcome<V, T> {
        let _turn = self.cache.gate(log.tenant()).read_recursive();
        self.attempt(&mut self.borrow(log), depth, &mut operation)
    }

    /// Runs an operation, and again if the damage that it met was only another process's work.
    fn attempt<V>(
        &self,
        tx: &mut T,
        depth: Depth,
        operation: &mut dyn FnMut(&mut T) -> Outcome<V, T>,
    ) -> Outcome<V, T> {
        loop {
            refresh(tx)?;
            tx.check_key()?;
            drop_outdated(tx);
            let (seq, damaged) = (tx.seq(), tx.damaged.len());
            let loaded = tx.load((depth == Depth::Records).then_some(Strand::Records));
            let result = loaded.map_err(Into::into).and_then(|()| operation(tx));
            let is_doubtful = tx.torn || tx.damaged.len() > damaged;
            if !is_doubtful || self.vault.head_of(&tx.log)? == seq {
                return result;
            }
            tx.torn = true;
        }
    }

    /// Runs `operation` on an up-to-date log and commits what it did, or nothing.
    pub fn write<V>(
        &self,
        log: &Log,
        depth: Depth,
        mut operation: impl FnMut(&mut T) -> Outcome<V, T>,
    ) -> Outcome<V, T> {
        let _turn = self.cache.gate(log.tenant()).read_recursive();
        let mut tx = self.borrow(log);
        let mut held = self.vault.checkpoints.hold(log)?;
        let started = Instant::now();
        loop {
            let (value, batch) = self.attempt(&mut tx, depth, &mut |tx| {
                let (before, value) = (tx.checkpoint(), operation(tx)?);
                if !tx.staged.is_dirty() {
                    return Ok((value, None));
                }
                self.listener.before_commit(tx)?;
                // A write whose checkpoint could not follow it would be open to a cut.
                self.noting(held.advance(&self.vault.keys, &before))?;
                Ok((value, Some(batch(tx)?)))
            })?;
            let Some(batch) = batch else { return Ok(value) };
            let results = self.vault.store.commit(std::slice::from_ref(&batch));
            let unanswered = || Err(StoreError::Failed("it gave no result for a write".into()));
            match results.and_then(|mut results| results.pop().unwrap_or_else(unanswered)) {
                Err(StoreError::Conflict) if started.elapsed() < CONTENTION_MAX => {
                    std::thread::sleep(Duration::from_micros(fastrand::u64(..5_000)));
                }
                result => {
                    self.noting(result.map_err(Error::from))?;
                    *self.failure.lock() = None;
                    self.settle(Ok(&mut held), &mut tx, &batch);
                    return Ok(value);
                }
            }
        }
    }

    /// Moves a checkpoint after its commit, which is durable whatever becomes of this.
    pub(crate) fn settle(&self, held: Result<&mut Held>, journal: &mut Journal, batch: &Batch) {
        let (checkpoint, changes) = settle(journal, batch);
        let advanced = held.and_then(|held| held.advance(&self.vault.keys, &checkpoint));
        if let Err(error) = self.noting(advanced) {
            tracing::warn!(%error, "a checkpoint lags its log");
        }
        self.listener.committed(&journal.log, &changes);
    }

    fn noting(&self, result: Result<()>) -> Result<()> {
        if let Err(error @ Error::Storage(_)) = &result {
            *self.failure.lock() = Some((Instant::now(), error.clone()));
        }
        result
    }

    /// Fails if a write has just failed, or the checkpoints' folder has no room.
    pub fn check_writable(&self) -> Result<()> {
        match self.failure.lock().clone() {
            Some((at, error)) if at.elapsed() < FAILURE_LASTS => Err(error),
            _ => self.vault.checkpoints.0.iter().try_for_each(|folder| private::probe(folder)),
        }
    }
}
