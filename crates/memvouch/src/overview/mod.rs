//! Counts, pages and groupings for the console. They may change in any release.

mod activity;
mod held;

use std::{cmp::Reverse, ops::Range};

use jiff::Timestamp;
use memvouch_core::{Lane, Status, days_after, ledger::Entry};

use crate::{Error, Record, Result, Reviewer, Transition, User, book::Book};
pub use activity::{Overview, Writes};
pub use held::{Group, Held, Origin};

/// A memory with no more than this left to live is about to expire.
pub const EXPIRING_DAYS: u32 = 30;

/// Part of a longer list.
#[derive(Debug, Clone)]
pub struct Page<T> {
    /// The part that was asked for.
    pub items: Vec<T>,
    /// The length of the whole list.
    pub total: usize,
}

/// How many records a user has, by what can be done with them.
#[derive(Debug, Clone, Copy, Default)]
pub struct Tally {
    /// Active memories.
    pub memories: usize,
    /// Those of them that are about to expire.
    pub expiring: usize,
    /// Active notes.
    pub notes: usize,
    /// Records that wait for the user.
    pub pending: usize,
    /// Records that wait for a reviewer.
    pub quarantined: usize,
}

/// The part of a list that a window shows.
fn within<'a, T>(list: &'a [T], window: &Range<usize>) -> &'a [T] {
    &list[window.start.min(list.len())..window.end.min(list.len())]
}

/// Like [`within`], of the list as it would be if it were sorted.
fn within_sorted<'a, T: Ord>(list: &'a mut [T], window: &Range<usize>) -> &'a [T] {
    let end = window.end.min(list.len());
    if end < list.len() {
        list.select_nth_unstable(end);
    }
    list[..end].sort_unstable();
    within(list, window)
}

/// None for a log that fails verification, which must not hide the others from a reviewer.
fn if_sound<T>(read: Result<T>) -> Result<Option<T>> {
    match read {
        Err(Error::Integrity(_)) => Ok(None),
        read => read.map(Some),
    }
}

impl Book {
    /// When a memory expires, if that is soon.
    fn expires_soon(&self) -> impl Fn(&Entry) -> Option<Timestamp> + use<> {
        let (now, soon) = (self.now, days_after(self.now, EXPIRING_DAYS));
        move |entry| entry.state().expires_at.filter(|end| *end <= soon && entry.is_memory(now))
    }

    fn tally<'a>(&self, entries: impl Iterator<Item = &'a Entry>, tally: &mut Tally) {
        let expires_soon = self.expires_soon();
        for entry in entries {
            match (entry.status(self.now), entry.state().trust.lane()) {
                (Status::Active, Lane::Memories) => tally.memories += 1,
                (Status::Active, Lane::Notes) => tally.notes += 1,
                (Status::Pending, _) => tally.pending += 1,
                (Status::Quarantined, _) => tally.quarantined += 1,
                _ => {}
            }
            tally.expiring += usize::from(expires_soon(entry).is_some());
        }
    }
}

impl User {
    fn entries<'a>(&'a self, book: &'a Book) -> impl Iterator<Item = (usize, &'a Entry)> {
        book.ledger.records.iter().enumerate().filter(|(record, _)| self.sees(book, *record))
    }

    /// Counts the user's records.
    #[doc(hidden)]
    pub fn tally(&self) -> Result<Tally> {
        self.engine.read(&self.log, |book| {
            let mut tally = Tally::default();
            book.tally(self.entries(book).map(|(_, entry)| entry), &mut tally);
            Ok(tally)
        })
    }

    /// The memories that are about to expire, soonest first.
    #[doc(hidden)]
    pub fn expiring(&self, window: &Range<usize>) -> Result<Page<Record>> {
        self.engine.read(&self.log, |book| {
            let expires_soon = book.expires_soon();
            let ends = self.entries(book).filter_map(|(r, entry)| Some((expires_soon(entry)?, r)));
            let mut ends: Vec<(Timestamp, usize)> = ends.collect();
            let shown: Vec<usize> = within_sorted(&mut ends, window).iter().map(|e| e.1).collect();
            Ok(Page { items: book.views(&shown, None)?, total: ends.len() })
        })
    }

    /// Part of [`User::history`], newest first.
    #[doc(hidden)]
    pub fn changes(&self, window: &Range<usize>) -> Result<Page<Transition>> {
        self.engine.read(&self.log, |book| {
            let steps = self.entries(book).flat_map(|(record, entry)| {
                entry.steps.iter().map(move |step| (Reverse(step.tick), record))
            });
            let mut steps: Vec<(Reverse<u64>, usize)> = steps.collect();
            let mut items = Vec::new();
            for &(Reverse(tick), record) in within_sorted(&mut steps, window) {
                let at_tick = book.transitions(record)?.into_iter().find(|(at, _)| *at == tick);
                items.extend(at_tick.map(|(_, transition)| transition));
            }
            Ok(Page { items, total: steps.len() })
        })
    }

    /// Part of each list of [`User::diff`] up to now, newest first: added, removed and changed.
    #[doc(hidden)]
    pub fn diff_since(&self, from: Timestamp, window: &Range<usize>) -> Result<[Page<Record>; 3]> {
        self.engine.read(&self.log, |book| {
            let [added, removed, changed] = book.differences(from, book.now, self.role.as_deref());
            let mut page = |mut records: Vec<usize>| -> Result<Page<Record>> {
                records.reverse();
                let items = book.views(within(&records, window), None)?;
                Ok(Page { items, total: records.len() })
            };
            Ok([page(added)?, page(removed)?, page(changed)?])
        })
    }
}

impl Reviewer {
    /// The users whose ids contain `sought`, in any case. A damaged log has no tally.
    #[doc(hidden)]
    pub fn tallies(
        &self,
        sought: &str,
        window: &Range<usize>,
    ) -> Result<Page<(String, Option<Tally>)>> {
        let (mut users, sought) = (self.users()?, sought.to_lowercase());
        users.retain(|user| user.to_lowercase().contains(&sought));
        let items = within(&users, window).iter().map(|user| {
            Ok((user.clone(), if_sound(self.engine.user(&self.tenant, user)?.tally())?))
        });
        Ok(Page { items: items.collect::<Result<_>>()?, total: users.len() })
    }
}
