//! The logs in memory, within a budget, and the locks that order work on them.
//!
//! An operation takes its tenant's gate for reading, then a user's log, then one of a space's,
//! then the tenant's log, then the store's. A cascade takes the gate for writing, and then any logs
//! of that tenant.

use std::{
    collections::HashMap,
    ops::{Deref, DerefMut},
    sync::Arc,
};

use parking_lot::{ArcMutexGuard, Mutex, RawMutex, RwLock};

use crate::{error::Error, journal::Journal, log::Log};

const GATES: usize = 64;

/// A journal with what its user builds from it, such as indexes.
pub trait Follower: DerefMut<Target = Journal> + Send {
    /// What the user's operations fail with.
    type Error: From<Error>;

    /// Drops what was built, since places have moved or text has been erased.
    fn clear(&mut self);

    /// Roughly how many bytes were built.
    fn built_weight(&self) -> usize;
}

pub(crate) struct Cache<T> {
    budget: usize,
    slots: Mutex<Slots<T>>,
    /// Tenants share these by hash. The last is the store's own.
    gates: [RwLock<()>; GATES + 1],
}

struct Slots<T> {
    by_log: HashMap<Log, Slot<T>>,
    weight: usize,
    uses: u64,
}

struct Slot<T> {
    tx: Arc<Mutex<T>>,
    weight: usize,
    used: u64,
}

impl<T: Follower> Cache<T> {
    pub fn new(budget: usize) -> Self {
        let gates = std::array::from_fn(|_| RwLock::new(()));
        Self {
            budget,
            slots: Mutex::new(Slots { by_log: HashMap::new(), weight: 0, uses: 0 }),
            gates,
        }
    }

    pub fn gate(&self, tenant: &str) -> &RwLock<()> {
        let shared = usize::from(blake3::hash(tenant.as_bytes()).as_bytes()[0]) % GATES;
        &self.gates[if tenant.is_empty() { GATES } else { shared }]
    }

    /// Waits for sole use of a log.
    pub fn borrow(&self, log: &Log, new: impl FnOnce() -> T) -> Borrowed<'_, T> {
        let tx = {
            let mut slots = self.slots.lock();
            let slot = slots.by_log.entry(log.clone()).or_insert_with(|| Slot {
                tx: Arc::new(Mutex::new(new())),
                weight: 0,
                used: 0,
            });
            Arc::clone(&slot.tx)
        };
        Borrowed { cache: self, tx: tx.lock_arc() }
    }

    /// Notes a log's new size, and drops the longest unused once the budget is spent.
    fn weigh(&self, log: &Log, weight: usize) {
        let mut evicted = Vec::new();
        let mut guard = self.slots.lock();
        let slots = &mut *guard;
        slots.uses += 1;
        if let Some(slot) = slots.by_log.get_mut(log) {
            slots.weight = slots.weight + weight - slot.weight;
            (slot.weight, slot.used) = (weight, slots.uses);
        }
        if slots.weight > self.budget {
            let idle = slots.by_log.iter().filter(|(_, slot)| Arc::strong_count(&slot.tx) == 1);
            let mut idle: Vec<(u64, Log)> =
                idle.map(|(log, slot)| (slot.used, log.clone())).collect();
            idle.sort_unstable();
            for (_, log) in idle {
                if slots.weight <= self.budget / 8 * 7 {
                    break;
                }
                evicted
                    .extend(slots.by_log.remove(&log).inspect(|slot| slots.weight -= slot.weight));
            }
        }
        // Freeing a large log takes a while, so it happens outside the lock.
        drop(guard);
    }
}

/// Sole use of one log. What is uncommitted when it is dropped is undone.
pub(crate) struct Borrowed<'a, T: Follower> {
    cache: &'a Cache<T>,
    tx: ArcMutexGuard<RawMutex, T>,
}

impl<T: Follower> Deref for Borrowed<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.tx
    }
}

impl<T: Follower> DerefMut for Borrowed<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.tx
    }
}

impl<T: Follower> Drop for Borrowed<'_, T> {
    fn drop(&mut self) {
        self.tx.discard();
        drop_outdated(&mut *self.tx);
        self.cache.weigh(&self.tx.log, self.tx.weight() + self.tx.built_weight());
    }
}

/// Has a follower drop what it built, if its journal calls for that.
pub(crate) fn drop_outdated(tx: &mut impl Follower) {
    if std::mem::take(&mut tx.outdates_views) {
        tx.clear();
    }
}
