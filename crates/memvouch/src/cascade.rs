//! Running one operation on many logs of a tenant, all or nothing.

use std::collections::{BTreeMap, BTreeSet, btree_map::Entry};

use jiff::Timestamp;
use memvouch_store::{Batch, LogId};
use serde::{Serialize, de::DeserializeOwned};

use crate::{Error, Memvouch, Result, book::Book, cache::Borrowed};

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

impl Memvouch {
    /// Runs `operation` with the tenant's other writers held back, and commits all that it did
    /// in one transaction. It must not embed, nor use [`Memvouch::read`] or [`Memvouch::write`].
    pub(crate) fn cascade<T>(
        &self,
        tenant: &str,
        run: Run,
        operation: impl FnOnce(&mut Cascade<'_>) -> Result<T>,
    ) -> Result<T> {
        self.cascade_with(tenant, run, operation, |book| book.is_dirty().then(|| book.batch()))
    }

    /// A cascade whose batches the caller makes, for a restore.
    pub(crate) fn cascade_with<T>(
        &self,
        tenant: &str,
        run: Run,
        operation: impl FnOnce(&mut Cascade<'_>) -> Result<T>,
        mut batch: impl FnMut(&mut Book) -> Option<Batch>,
    ) -> Result<T> {
        let _turn = self.cache.gate(tenant).write();
        let fence = (run == Run::Apply).then(|| self.parts.store.fence(tenant)).transpose()?;
        let (now, damaged, books) = (self.now(), BTreeSet::new(), BTreeMap::new());
        let mut cascade = Cascade { engine: self, tenant, run, now, damaged, books };
        let value = operation(&mut cascade)?;
        let Some(fence) = fence else { return Ok(value) };

        let (books, batches): (Vec<&mut Book>, Vec<Batch>) = (cascade.books.values_mut())
            .filter_map(|book| batch(book).map(|batch| (&mut **book, batch)))
            .unzip();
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
