//! Running one operation on many logs of a tenant, all or nothing.

use std::{
    collections::{BTreeMap, BTreeSet, btree_map::Entry},
    sync::Arc,
};

use jiff::Timestamp;
use memvouch_core::event::Change;
use memvouch_store::{Batch, EventRow, LogId};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    Error, Memvouch, Result,
    book::{Book, Chain},
    cache::Borrowed,
};

/// Whether a destructive operation is carried out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Run {
    /// Report what would be touched, and change nothing.
    Preview,
    /// Do it.
    Apply,
}

/// The logs that a cascade has opened. The tenant's own goes by the empty name.
pub(crate) struct Cascade<'a> {
    pub engine: &'a Memvouch,
    pub tenant: &'a str,
    pub run: Run,
    pub now: Timestamp,
    /// Users who were passed over because their logs fail verification.
    pub damaged: BTreeSet<String>,
    books: BTreeMap<String, Borrowed<'a>>,
    /// The logs that are replaced whole, each with the events that it starts from.
    rewritten: BTreeMap<String, Vec<EventRow>>,
}

impl Cascade<'_> {
    pub fn book(&mut self, user: &str) -> Result<&mut Book> {
        self.open(user, Book::refresh)
    }

    /// Opens a log in a way of the caller's choosing.
    pub fn open(
        &mut self,
        user: &str,
        load: impl FnOnce(&mut Book) -> Result<()>,
    ) -> Result<&mut Book> {
        match self.books.entry(user.to_owned()) {
            Entry::Occupied(open) => Ok(open.into_mut()),
            Entry::Vacant(slot) => {
                let mut book = self.engine.cache.borrow(&LogId::new(self.tenant, user));
                load(&mut book)?;
                book.now = self.now;
                Ok(slot.insert(book))
            }
        }
    }

    /// Opens a log that replaces all of the user's rows: these events, and then what is added.
    /// Its epoch is above `epoch` and, by the clock, above any that another machine has seen.
    pub fn rewrite(&mut self, user: &str, events: Vec<EventRow>, epoch: u64) -> Result<&mut Book> {
        let book = self.open(user, |book| book.start_over(&events))?;
        let by_clock = u64::try_from(book.now.as_microsecond()).unwrap_or(0);
        let epoch = by_clock.max(epoch.max(book.ledger.epoch).saturating_add(1));
        book.append(Change::Restored(epoch))?;
        self.rewritten.insert(user.to_owned(), events);
        self.book(user)
    }

    /// The log, unless it is damaged: one such log must not keep the rest from being cleaned.
    pub fn sound_book(&mut self, user: &str) -> Result<Option<&mut Book>> {
        match self.book(user).map(drop) {
            Err(Error::Integrity(_)) => {
                self.damaged.insert(user.to_owned());
                Ok(None)
            }
            opened => opened.and_then(|()| self.book(user)).map(Some),
        }
    }

    /// The logs opened so far.
    pub fn opened(&mut self) -> impl Iterator<Item = &mut Book> {
        self.books.values_mut().map(|book| &mut **book)
    }

    /// Every log of the tenant, its own first.
    pub fn users(&self) -> Result<Vec<String>> {
        Ok(self.engine.parts.store.users(self.tenant)?)
    }
}

impl Book {
    /// Drops what the book holds, and reads these events in place of the store's.
    fn start_over(&mut self, events: &[EventRow]) -> Result<()> {
        self.reset();
        let (parts, log) = (Arc::clone(&self.parts), self.log.clone());
        let mut chain = Chain::new(&parts.keys, &log);
        let read = events.iter().try_for_each(|row| self.follow_row(&mut chain, row.clone()));
        read.inspect_err(|_| self.reset())
    }
}

impl Memvouch {
    /// Runs `operation` with the tenant's other writers held back, and commits all that it did
    /// in one transaction. It must not embed, nor use [`Memvouch::read`] or [`Memvouch::write`].
    pub(crate) fn cascade<T>(
        &self,
        tenant: &str,
        run: Run,
        operation: impl FnOnce(&mut Cascade<'_>) -> Result<T>,
    ) -> Result<T> {
        let _turn = self.cache.gate(tenant).write();
        let fence = (run == Run::Apply).then(|| self.parts.store.fence(tenant)).transpose()?;
        let (damaged, books, rewritten) = Default::default();
        let mut cascade =
            Cascade { engine: self, tenant, run, now: self.now(), damaged, books, rewritten };
        let value = operation(&mut cascade)?;
        let Some(fence) = fence else { return Ok(value) };

        let books: Vec<_> = cascade.books.values_mut().filter(|book| book.is_dirty()).collect();
        let mut batches: Vec<Batch> = books.iter().map(|book| book.batch()).collect();
        for batch in &mut batches {
            if let Some(events) = cascade.rewritten.remove(&batch.log.user) {
                batch.events.splice(..0, events);
                (batch.after, batch.delete) = (None, Vec::new());
            }
        }
        fence.commit(&batches)?;
        for (book, batch) in books.into_iter().zip(&batches) {
            let checkpoint = book.settle(batch);
            if book.drop_erased().is_err() {
                book.reset();
            }
            // The write is durable whatever becomes of its checkpoint, which may lag.
            _ = (self.parts.checkpoints.hold(&book.log))
                .and_then(|mut held| held.advance(&self.parts.keys, &checkpoint));
        }
        Ok(value)
    }

    /// Like [`Memvouch::cascade`], and honours an idempotency key. Replies are kept in the
    /// tenant's log, out of a forget's reach, so they must hold no memory text.
    pub(crate) fn cascade_once<T: Serialize + DeserializeOwned>(
        &self,
        tenant: &str,
        run: Run,
        operation: impl FnOnce(&mut Cascade<'_>) -> Result<T>,
    ) -> Result<T> {
        self.cascade(tenant, run, |cascade| {
            if run == Run::Preview || !self.is_idempotent() {
                return operation(cascade);
            }
            if let Some(reply) = self.earlier_reply(cascade.book("")?)? {
                return Ok(reply);
            }
            let reply = operation(cascade)?;
            self.keep_reply(cascade.book("")?, reply)
        })
    }
}
