//! The logs in memory, within a budget, and the locks that order work on them.
//!
//! An operation takes its tenant's gate for reading, then a user's log, then the tenant's log,
//! then the store's. A cascade takes the gate for writing, and then any logs of that tenant.

use std::{
    collections::HashMap,
    mem::take,
    ops::{Deref, DerefMut},
    sync::Arc,
};

use memvouch_store::LogId;
use parking_lot::{ArcMutexGuard, Mutex, RawMutex, RwLock};

use crate::{book::Book, engine::Parts};

const GATES: usize = 64;
const LARGE_BYTES: usize = 1 << 20;

pub(crate) struct Cache {
    parts: Arc<Parts>,
    budget: usize,
    slots: Mutex<Slots>,
    /// Tenants share these by hash. The last is the store's own.
    gates: [RwLock<()>; GATES + 1],
}

#[derive(Default)]
struct Slots {
    by_log: HashMap<LogId, Slot>,
    weight: usize,
    uses: u64,
}

struct Slot {
    book: Arc<Mutex<Book>>,
    weight: usize,
    used: u64,
}

impl Cache {
    pub fn new(parts: Arc<Parts>, budget: usize) -> Self {
        let gates = std::array::from_fn(|_| RwLock::new(()));
        Self { parts, budget, slots: Mutex::default(), gates }
    }

    pub fn gate(&self, tenant: &str) -> &RwLock<()> {
        let shared = usize::from(blake3::hash(tenant.as_bytes()).as_bytes()[0]) % GATES;
        &self.gates[if tenant.is_empty() { GATES } else { shared }]
    }

    /// Waits for sole use of a log.
    pub fn borrow(&self, log: &LogId) -> Borrowed<'_> {
        let book = {
            let mut slots = self.slots.lock();
            let slot = slots.by_log.entry(log.clone()).or_insert_with(|| {
                let book = Arc::new(Mutex::new(Book::new(log.clone(), Arc::clone(&self.parts))));
                Slot { book, weight: 0, used: 0 }
            });
            Arc::clone(&slot.book)
        };
        Borrowed { cache: self, book: book.lock_arc() }
    }

    /// Notes a log's new size, and drops the longest unused once the budget is spent.
    fn weigh(&self, log: &LogId, weight: usize) {
        let mut evicted = Vec::new();
        let mut guard = self.slots.lock();
        let slots = &mut *guard;
        slots.uses += 1;
        if let Some(slot) = slots.by_log.get_mut(log) {
            slots.weight = slots.weight + weight - slot.weight;
            (slot.weight, slot.used) = (weight, slots.uses);
        }
        if slots.weight > self.budget {
            let idle = slots.by_log.iter().filter(|(_, slot)| Arc::strong_count(&slot.book) == 1);
            let mut idle: Vec<(u64, LogId)> =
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

impl Drop for Cache {
    /// Freeing a large log takes a while, which a command that is about to exit need not wait for.
    fn drop(&mut self) {
        let slots = self.slots.get_mut();
        if slots.weight > LARGE_BYTES {
            // The books themselves stay, so that the database is closed when this returns.
            let contents = Vec::from_iter(slots.by_log.values().map(|slot| {
                let mut book = slot.book.lock();
                (take(&mut book.ledger), take(&mut book.shelves))
            }));
            _ = std::thread::Builder::new().spawn(|| drop(contents));
        }
    }
}

/// Sole use of one log. What is uncommitted when it is dropped is undone.
pub(crate) struct Borrowed<'a> {
    cache: &'a Cache,
    book: ArcMutexGuard<RawMutex, Book>,
}

impl Deref for Borrowed<'_> {
    type Target = Book;

    fn deref(&self) -> &Book {
        &self.book
    }
}

impl DerefMut for Borrowed<'_> {
    fn deref_mut(&mut self) -> &mut Book {
        &mut self.book
    }
}

impl Drop for Borrowed<'_> {
    fn drop(&mut self) {
        self.book.discard();
        self.cache.weigh(&self.book.log, self.book.weight());
    }
}
