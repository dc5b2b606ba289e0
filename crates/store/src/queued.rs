//! Group commit. There is no writer thread: a caller that finds the store free writes for
//! everyone who is waiting, so a lone writer goes straight through.

use std::collections::{HashMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use parking_lot::{Condvar, Mutex, MutexGuard};

use crate::{
    Batch, BodyKey, BodyQuery, BodyRow, EventRow, Fence, LogId, Reader, Result, Store, StoreError,
    TagRow,
};

/// Bounds how long one transaction holds its locks. A single larger call is never split.
const GROUP_BATCHES_MAX: usize = 128;

type Answer = Result<Vec<Result<()>>>;

/// A store behind a bounded write queue, which merges waiting commits into one transaction.
pub struct Queued {
    inner: Arc<dyn Store>,
    capacity: usize,

    state: Mutex<State>,
    changed: Condvar,
}

/// A queue's figures, for metrics.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct QueueStats {
    /// Calls now waiting for their turn, not counting those being written.
    pub depth: usize,
    /// Groups sent to the store so far.
    pub commits: u64,
    /// Batches in those groups.
    pub batches: u64,
}

#[derive(Default)]
struct State {
    waiting: VecDeque<(u64, Vec<Batch>)>,
    answers: HashMap<u64, Answer>,
    next_ticket: u64,
    /// Commits and fences that have been let in and have not ended.
    admitted: usize,
    writing: bool,
    closed: bool,
    commits: u64,
    batches: u64,
}

/// Keeps [`Queued::close`] waiting for one commit or fence.
struct Admission<'a>(&'a Queued);

impl Drop for Admission<'_> {
    fn drop(&mut self) {
        let mut state = self.0.state.lock();
        state.admitted -= 1;
        if state.closed {
            self.0.changed.notify_all();
        }
    }
}

struct AdmittedFence<'a> {
    inner: Box<dyn Fence + 'a>,
    _admission: Admission<'a>,
}

impl Fence for AdmittedFence<'_> {
    fn commit(self: Box<Self>, batches: &[Batch]) -> Result<()> {
        self.inner.commit(batches)
    }
}

impl Queued {
    /// Lets up to `capacity` calls wait. Any more get [`StoreError::Busy`] at once.
    pub fn new(inner: Arc<dyn Store>, capacity: usize) -> Self {
        Self { inner, capacity, state: Mutex::default(), changed: Condvar::new() }
    }

    /// Refuses new commits and fences, and returns once every accepted commit is done.
    pub fn close(&self) {
        let mut state = self.state.lock();
        state.closed = true;
        self.changed.wait_while(&mut state, |state| state.admitted > 0);
    }

    /// The queue's figures now.
    pub fn stats(&self) -> QueueStats {
        let state = self.state.lock();
        QueueStats { depth: state.waiting.len(), commits: state.commits, batches: state.batches }
    }

    /// Takes the turn to write, and leaves the queue open meanwhile.
    fn lead<T>(
        &self,
        state: &mut MutexGuard<'_, State>,
        batches: usize,
        write: impl FnOnce() -> T,
    ) -> T {
        state.writing = true;
        state.commits += 1;
        state.batches += batches as u64;
        let done = MutexGuard::unlocked(state, write);
        state.writing = false;
        self.changed.notify_all();
        done
    }

    /// Writes the calls at the front of the queue, and leaves their answers.
    fn write_group(&self, state: &mut MutexGuard<'_, State>) {
        let (mut calls, mut merged) = (Vec::new(), Vec::new());
        while let Some((ticket, batches)) = state.waiting.pop_front_if(|(_, batches)| {
            calls.is_empty() || merged.len() + batches.len() <= GROUP_BATCHES_MAX
        }) {
            calls.push((ticket, merged.len()..merged.len() + batches.len()));
            merged.extend(batches);
        }
        let answers: Vec<(u64, Answer)> = self.lead(state, merged.len(), || {
            let together = self.write(&merged);
            let alone = calls.len() == 1;
            let answer = |range: std::ops::Range<usize>| match &together {
                Ok(results) => Ok(results[range].to_vec()),
                // Nothing was written, and one call may be to blame. After `Failed` the group
                // may have landed, so it must not be sent again.
                Err(StoreError::Unusable(_) | StoreError::Corrupt(_)) if !alone => {
                    self.write(&merged[range])
                }
                Err(error) => Err(error.clone()),
            };
            calls.into_iter().map(|(ticket, range)| (ticket, answer(range))).collect()
        });
        state.answers.extend(answers);
    }

    /// Never panics, which would leave every other caller waiting for ever.
    fn write(&self, batches: &[Batch]) -> Answer {
        match catch_unwind(AssertUnwindSafe(|| self.inner.commit_unfenced(batches))) {
            Ok(Ok(results)) if results.len() == batches.len() => Ok(results),
            Ok(Err(error)) => Err(error),
            _ => Err(StoreError::Failed("the store broke off a commit".into())),
        }
    }

    fn admit(&self) -> Result<Admission<'_>> {
        let mut state = self.state.lock();
        if state.closed {
            return Err(StoreError::Busy);
        }
        state.admitted += 1;
        Ok(Admission(self))
    }

    fn take_turn(&self, batches: &[Batch]) -> Answer {
        let mut state = self.state.lock();
        if !state.writing && state.waiting.is_empty() {
            return self.lead(&mut state, batches.len(), || self.write(batches));
        }
        if state.waiting.len() >= self.capacity {
            return Err(StoreError::Busy);
        }
        let ticket = state.next_ticket;
        state.next_ticket += 1;
        state.waiting.push_back((ticket, batches.to_vec()));
        loop {
            if let Some(answer) = state.answers.remove(&ticket) {
                return answer;
            }
            if state.writing {
                self.changed.wait(&mut state);
            } else {
                self.write_group(&mut state);
            }
        }
    }
}

impl Store for Queued {
    fn commit(&self, batches: &[Batch]) -> Answer {
        let _admission = self.admit()?;
        let mut results = self.take_turn(batches)?;
        for (batch, result) in batches.iter().zip(&mut results) {
            // Its tenant is fenced. It waits outside the queue, where it holds up nobody else.
            if matches!(result, Err(StoreError::Busy)) {
                let alone = self.inner.commit(std::slice::from_ref(batch));
                *result = alone.and_then(|mut results| results.remove(0));
            }
        }
        Ok(results)
    }

    fn fence(&self, tenant: &str) -> Result<Box<dyn Fence + '_>> {
        let admission = self.admit()?;
        Ok(Box::new(AdmittedFence { inner: self.inner.fence(tenant)?, _admission: admission }))
    }

    fn snapshot(&self) -> Result<Box<dyn Reader + '_>> {
        self.inner.snapshot()
    }

    fn check_writable(&self) -> Result<()> {
        self.inner.check_writable()
    }

    fn scrub(&self) -> Result<Option<String>> {
        self.inner.scrub()
    }
}

impl Reader for Queued {
    fn tenants(&self) -> Result<Vec<String>> {
        self.inner.tenants()
    }

    fn users(&self, tenant: &str) -> Result<Vec<String>> {
        self.inner.users(tenant)
    }

    fn events(&self, log: &LogId, from: u64, limit: usize) -> Result<Vec<EventRow>> {
        self.inner.events(log, from, limit)
    }

    fn last_event(&self, log: &LogId) -> Result<Option<EventRow>> {
        self.inner.last_event(log)
    }

    fn bodies(&self, log: &LogId, query: &BodyQuery<'_>) -> Result<Vec<BodyRow>> {
        self.inner.bodies(log, query)
    }

    fn tags(&self, log: &LogId) -> Result<Vec<TagRow>> {
        self.inner.tags(log)
    }

    fn tagged(&self, tenant: &str, tag: u64) -> Result<Vec<String>> {
        self.inner.tagged(tenant, tag)
    }

    fn keys_tagged(&self, log: &LogId, tag: u64) -> Result<Vec<BodyKey>> {
        self.inner.keys_tagged(log, tag)
    }
}
