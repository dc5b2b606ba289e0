//! One log's records, counted and paged.

use std::{cmp::Reverse, ops::Range};

use jiff::Timestamp;
use memvouch_core::{
    Class, Lane, Status, days_after,
    event::Cause,
    ledger::{Entry, RecordAt},
};
use memvouch_journal::Log;

use super::page::{Page, within, within_sorted};
use crate::{
    engine::Engine,
    error::Result,
    record::{Record, Transition},
    records::{explain::transitions, tx::Tx, views::views},
};

/// A memory with no more than this left to live is about to expire.
pub const EXPIRING_DAYS: u32 = 30;
/// A memory that has not been said for this long is offered for review.
pub const UNSAID_DAYS: u32 = 365;

/// How many records a user has, by what can be done with them.
#[derive(Debug, Clone, Copy, Default)]
pub struct Tally {
    /// Active memories.
    pub memories: usize,
    /// Those of them that are about to expire, or have gone a year unsaid.
    pub expiring: usize,
    /// Active notes.
    pub notes: usize,
    /// Records that wait for the user.
    pub pending: usize,
    /// Records that wait for a reviewer.
    pub quarantined: usize,
}

/// When a memory expires, if that is soon; or else when it had gone a year unsaid, if it has.
fn review_due(tx: &Tx) -> impl Fn(&Entry) -> Option<Timestamp> + use<> {
    let (now, soon) = (tx.now, days_after(tx.now, EXPIRING_DAYS));
    move |entry| {
        let entry = Some(entry).filter(|entry| entry.is_memory(now))?;
        let is_own = entry.has_human_vouch() && entry.written.class != Class::Policy;
        let aged = Some(days_after(entry.said().0, UNSAID_DAYS)).filter(|at| is_own && *at <= now);
        entry.state().expires_at.filter(|end| *end <= soon).or(aged)
    }
}

/// A log's memories and notes. History has pages of its own, and would bury them.
pub(crate) fn entries_of<'a>(
    tx: &'a Tx,
    role: Option<&'a str>,
) -> impl Iterator<Item = (RecordAt, &'a Entry)> {
    let rows = tx.records.rows().filter(|(_, entry)| entry.lane() != Lane::History);
    rows.filter(move |(record, _)| tx.is_in_role(*record, role))
}

impl Tally {
    pub(crate) fn add(&mut self, tx: &Tx, role: Option<&str>) {
        let review_due = review_due(tx);
        for (_, entry) in entries_of(tx, role) {
            match (entry.status(tx.now), entry.lane()) {
                (Status::Active, Lane::Memories) => self.memories += 1,
                (Status::Active, Lane::Notes) => self.notes += 1,
                (Status::Pending, _) => self.pending += 1,
                (Status::Quarantined, _) => self.quarantined += 1,
                _ => {}
            }
            self.expiring += usize::from(review_due(entry).is_some());
        }
    }
}

pub(crate) fn tally_of(engine: &Engine, log: &Log, role: Option<&str>) -> Result<Tally> {
    engine.read(log, |tx| {
        let mut tally = Tally::default();
        tally.add(tx, role);
        Ok(tally)
    })
}

pub(crate) fn expiring(
    tx: &mut Tx,
    role: Option<&str>,
    window: &Range<usize>,
) -> Result<Page<Record>> {
    let review_due = review_due(tx);
    let ends = entries_of(tx, role).filter_map(|(r, entry)| Some((review_due(entry)?, r)));
    let mut ends = Vec::from_iter(ends);
    let shown = Vec::from_iter(within_sorted(&mut ends, window).iter().map(|end| end.1));
    Ok(Page { items: views(tx, &shown, None)?, total: ends.len() })
}

pub(crate) fn latest_changes(
    tx: &mut Tx,
    role: Option<&str>,
    window: &Range<usize>,
) -> Result<Page<Transition>> {
    let mut steps = Vec::from_iter(entries_of(tx, role).flat_map(|(record, entry)| {
        entry.steps.iter().map(move |step| (Reverse(step.tick), record))
    }));
    let mut items = Vec::new();
    for &(Reverse(tick), record) in within_sorted(&mut steps, window) {
        let at_tick = transitions(tx, record)?.into_iter().find(|(at, _)| *at == tick);
        items.extend(at_tick.map(|(_, transition)| transition));
    }
    Ok(Page { items, total: steps.len() })
}

/// A page of records that are given oldest first, newest first.
pub(crate) fn newest_page(
    tx: &mut Tx,
    mut records: Vec<RecordAt>,
    window: &Range<usize>,
) -> Result<Page<Record>> {
    records.reverse();
    Ok(Page { items: views(tx, within(&records, window), None)?, total: records.len() })
}

/// What the user asked in a chat to have forgotten and can still have back, newest first. A turn
/// comes back with its memories, so it is listed only if it has none here.
pub(crate) fn restorable(
    tx: &mut Tx,
    role: Option<&str>,
    window: &Range<usize>,
) -> Result<Page<Record>> {
    let is_spared = |entry: &Entry| {
        entry.last().cause == Cause::AskedToForget
            && entry.activation().is_some()
            && entry.goes_at().is_some_and(|end| end > tx.now)
    };
    let goes_with_another = |entry: &Entry| {
        let mut said = entry.turns.iter().flat_map(|turn| &tx[*turn].captures).map(|it| &tx[*it]);
        entry.lane() == Lane::History && said.any(|it| it.lane() != Lane::History && is_spared(it))
    };
    let spared = tx.records.rows().rev().filter(|(record, entry)| {
        is_spared(entry) && !goes_with_another(entry) && tx.is_in_role(*record, role)
    });
    let spared = Vec::from_iter(spared.map(|(record, _)| record));
    Ok(Page { items: views(tx, within(&spared, window), None)?, total: spared.len() })
}
