//! A real database that counts its operations and fails at the Nth.

use std::sync::Arc;

use memvouch::Options;
use memvouch_store::{
    Batch, BodyKey, BodyQuery, BodyRow, EventRow, Fence, LogId, Reader, Result, Store, StoreError,
    TagRow,
};
use parking_lot::Mutex;

#[derive(Clone, Default)]
pub struct Faults(Arc<Mutex<Tally>>);

/// What the database has done since it was armed.
#[derive(Default)]
pub struct Tally {
    /// Whether the failure came.
    pub failed: bool,
    /// Whether a commit to a tenant landed.
    pub landed: bool,
    /// How many events, bodies and tags were read.
    pub rows_read: usize,
    /// How many bytes those bodies hold.
    pub body_bytes_read: usize,
    failure: Option<Failure>,
    calls: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Failure {
    /// The operation after this many fails, and does nothing.
    After(usize),
    /// A commit to a tenant lands, and the connection drops before the answer.
    Unanswered,
}

impl Faults {
    pub fn wrap(&self, options: &mut Options) {
        let faults = self.clone();
        options.wrap_store =
            Some(Arc::new(move |inner| Arc::new(Faulty { inner, faults: faults.clone() })));
    }

    pub fn arm(&self, failure: Option<Failure>) {
        *self.0.lock() = Tally { failure, ..Tally::default() };
    }

    pub fn disarm(&self) -> Tally {
        std::mem::take(&mut self.0.lock())
    }

    fn fail_at(&self, point: Failure) -> Result<()> {
        let mut tally = self.0.lock();
        let fails = tally.failure.take_if(|failure| *failure == point).is_some();
        tally.failed |= fails;
        if fails { Err(StoreError::Failed("injected".into())) } else { Ok(()) }
    }

    fn step(&self) -> Result<()> {
        let before = self.0.lock().calls;
        self.0.lock().calls += 1;
        self.fail_at(Failure::After(before))
    }

    fn read<T>(&self, rows: impl FnOnce() -> Result<Vec<T>>) -> Result<Vec<T>> {
        self.step().and_then(|()| rows()).inspect(|rows| self.0.lock().rows_read += rows.len())
    }

    fn commit<T>(&self, batches: &[Batch], commit: impl FnOnce() -> Result<T>) -> Result<T> {
        let value = self.step().and_then(|()| commit())?;
        if batches.iter().any(|batch| !batch.log.tenant.is_empty()) {
            self.0.lock().landed = true;
            self.fail_at(Failure::Unanswered)?;
        }
        Ok(value)
    }
}

struct Faulty<T> {
    inner: T,
    faults: Faults,
}

impl Reader for Faulty<Arc<dyn Store>> {
    fn tenants(&self) -> Result<Vec<String>> {
        self.faults.step().and_then(|()| self.inner.tenants())
    }

    fn users(&self, tenant: &str) -> Result<Vec<String>> {
        self.faults.step().and_then(|()| self.inner.users(tenant))
    }

    fn events(&self, log: &LogId, from: u64, limit: usize) -> Result<Vec<EventRow>> {
        self.faults.read(|| self.inner.events(log, from, limit))
    }

    fn last_event(&self, log: &LogId) -> Result<Option<EventRow>> {
        self.faults.step().and_then(|()| self.inner.last_event(log))
    }

    fn bodies(&self, log: &LogId, query: &BodyQuery<'_>) -> Result<Vec<BodyRow>> {
        let rows = self.faults.read(|| self.inner.bodies(log, query))?;
        self.faults.0.lock().body_bytes_read +=
            rows.iter().map(|it| it.sealed.len()).sum::<usize>();
        Ok(rows)
    }

    fn tags(&self, log: &LogId) -> Result<Vec<TagRow>> {
        self.faults.read(|| self.inner.tags(log))
    }

    fn tagged(&self, tenant: &str, tag: u64) -> Result<Vec<String>> {
        self.faults.step().and_then(|()| self.inner.tagged(tenant, tag))
    }

    fn keys_tagged(&self, log: &LogId, tag: u64) -> Result<Vec<BodyKey>> {
        self.faults.read(|| self.inner.keys_tagged(log, tag))
    }
}

impl Store for Faulty<Arc<dyn Store>> {
    fn commit(&self, batches: &[Batch]) -> Result<Vec<Result<()>>> {
        self.faults.commit(batches, || self.inner.commit(batches))
    }

    fn fence(&self, tenant: &str) -> Result<Box<dyn Fence + '_>> {
        self.faults.step()?;
        Ok(Box::new(Faulty { inner: self.inner.fence(tenant)?, faults: self.faults.clone() }))
    }

    fn snapshot(&self) -> Result<Box<dyn Reader + '_>> {
        self.faults.step().and_then(|()| self.inner.snapshot())
    }

    fn scrub(&self) -> Result<Option<String>> {
        self.faults.step().and_then(|()| self.inner.scrub())
    }
}

impl Fence for Faulty<Box<dyn Fence + '_>> {
    fn commit(self: Box<Self>, batches: &[Batch]) -> Result<()> {
        let Self { inner, faults } = *self;
        faults.commit(batches, || inner.commit(batches))
    }
}
