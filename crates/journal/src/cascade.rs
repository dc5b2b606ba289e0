//! Running one operation on many logs of a tenant, all or nothing.

use std::collections::{BTreeMap, BTreeSet, btree_map::Entry};

use jiff::Timestamp;
use memvouch_core::event::{Change, Strand};

use crate::{
    batch::batch,
    cache::{Borrowed, Follower, drop_outdated},
    error::{Error, Result},
    journal::Journal,
    log::Log,
    logs::Logs,
    refresh::{refresh, start_over},
    rows::Rows,
};

/// How often a preview starts again when another process has sealed a log under it.
const PREVIEWS_MAX: usize = 5;

/// Whether a destructive operation is carried out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Run {
    /// Report what would be touched, and change nothing.
    Preview,
    /// Do it.
    Apply,
}

/// The logs that a cascade has opened.
pub struct Cascade<'a, T: Follower> {
    /// The store's logs.
    pub logs: &'a Logs<T>,
    /// The tenant's own log.
    pub home: Log,
    /// Whether it is carried out.
    pub run: Run,
    /// The logs that were passed over because they fail verification.
    pub damaged: BTreeSet<Log>,
    now: Timestamp,
    open: BTreeMap<Log, Borrowed<'a, T>>,
}

impl<'a, T: Follower> Cascade<'a, T> {
    /// Runs `operation` with the tenant's other writers held back, and commits all that it did in
    /// one transaction. It must not use [`Logs::read`] or [`Logs::write`].
    pub fn run<V>(
        logs: &'a Logs<T>,
        tenant: &str,
        run: Run,
        mut operation: impl FnMut(&mut Self) -> std::result::Result<V, T::Error>,
    ) -> std::result::Result<V, T::Error> {
        let _turn = logs.cache.gate(tenant).write();
        let fence = (run == Run::Apply).then(|| logs.vault.store.fence(tenant));
        let begin = || {
            let (home, damaged, open) =
                (Log::within(tenant, None), BTreeSet::new(), BTreeMap::new());
            Self { logs, home, run, damaged, now: logs.vault.now(), open }
        };
        let Some(fence) = fence.transpose().map_err(Error::from)? else {
            for _ in 1..PREVIEWS_MAX {
                let mut preview = begin();
                let result = operation(&mut preview);
                if !preview.was_outrun()? {
                    return result;
                }
            }
            return operation(&mut begin());
        };

        let mut cascade = begin();
        let value = operation(&mut cascade)?;
        let mut dirty = Vec::from_iter(cascade.opened().filter(|tx| tx.staged.is_dirty()));
        let batches = dirty.iter_mut().map(|tx| batch(tx)).collect::<Result<Vec<_>>>()?;
        fence.commit(&batches).map_err(Error::from)?;
        for (tx, batch) in dirty.into_iter().zip(&batches) {
            let mut held = logs.vault.checkpoints.hold(&tx.log);
            logs.settle(held.as_mut().map_err(|error| error.clone()), tx, batch);
        }
        Ok(value)
    }

    fn was_outrun(&mut self) -> Result<bool> {
        let vault = &self.logs.vault;
        for tx in self.open.values_mut().filter(|tx| tx.torn || !tx.damaged.is_empty()) {
            if tx.place.copy.is_none() && vault.head_of(&tx.log)? != tx.seq() {
                tx.torn = true;
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn enter(
        &mut self,
        log: &Log,
        load: impl FnOnce(&mut Journal) -> Result<()>,
    ) -> Result<&mut T> {
        match self.open.entry(log.clone()) {
            Entry::Occupied(open) => Ok(open.into_mut()),
            Entry::Vacant(slot) => {
                let mut tx = self.logs.borrow(log);
                load(&mut tx)?;
                tx.load([Strand::Records])?;
                drop_outdated(&mut *tx);
                tx.now = self.now;
                Ok(slot.insert(tx))
            }
        }
    }

    /// Opens what a log has on record.
    pub fn tx(&mut self, log: &Log) -> Result<&mut T> {
        self.enter(log, |journal| refresh(journal).and_then(|()| journal.check_key()))
    }

    /// Opens the tenant's own log.
    pub fn home_tx(&mut self) -> Result<&mut T> {
        self.tx(&self.home.clone())
    }

    /// Opens a log even if a compromised key signed its end.
    pub fn suspect_tx(&mut self, log: &Log) -> Result<&mut T> {
        self.enter(log, refresh)
    }

    /// Opens a log with all its activity, unless it is damaged: one such log must not keep the
    /// rest from being cleaned.
    pub fn sound_tx(&mut self, log: &Log) -> Result<Option<&mut T>> {
        match self.tx(log).and_then(|tx| tx.load_all()) {
            Err(Error::Integrity(_)) => {
                self.open.remove(log);
                self.damaged.insert(log.clone());
                Ok(None)
            }
            opened => opened.and_then(|()| self.tx(log)).map(Some),
        }
    }

    /// Opens a log that replaces all of its rows: these, and then what is added. Its epoch is
    /// above `epoch` and, by the clock, above any that another machine has seen.
    pub fn rewrite(&mut self, log: &Log, rows: Rows, epoch: u64) -> Result<&mut T> {
        self.open.remove(log);
        self.damaged.remove(log);
        let tx = self.enter(log, |journal| start_over(journal, rows))?;
        let by_clock = u64::try_from(tx.now.as_microsecond()).unwrap_or(0);
        let epoch = by_clock.max(epoch.max(tx.epoch()).saturating_add(1));
        tx.append(Change::Restored(epoch)).map(|()| tx)
    }

    /// The logs opened so far.
    pub fn opened(&mut self) -> impl Iterator<Item = &mut T> {
        self.open.values_mut().map(|tx| &mut **tx)
    }

    /// Every log of the tenant, its own first.
    pub fn all(&self) -> Result<Vec<Log>> {
        self.logs.vault.logs_of(self.home.tenant())
    }
}
