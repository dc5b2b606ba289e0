//! Looking back: a user's changes, the difference between two moments, and export.

use std::collections::BTreeSet;

use jiff::Timestamp;
use memvouch_core::{
    RecordId, Status,
    event::BodyKind,
    ledger::{Cut, Ledger, RecordAt},
};
use memvouch_journal::{Log, body};

use super::snapshot::cut;
use crate::{
    engine::Engine,
    error::Result,
    record::{Explanation, Record, Transition},
    records::{
        explain::{explain, transitions},
        views::views,
    },
    reply::reply,
};

reply! {
    /// How the active records differ between two moments. Erased records never appear.
    #[derive(Default)]
    pub struct Diff {
        /// Active at the second moment and not at the first, as they were at the second.
        pub added: Vec<Record>,
        /// Active at the first moment and not at the second, as they were at the second.
        pub removed: Vec<Record>,
        /// Active at both with another trust or expiry, as they were at the second.
        pub changed: Vec<Record>,
    }
}

pub(crate) fn history(
    engine: &Engine,
    log: &Log,
    role: Option<&str>,
    memory: Option<RecordId>,
) -> Result<Vec<Transition>> {
    engine.read(log, |tx| {
        let records = match memory {
            Some(id) => family(tx, tx.find(id, role)?),
            None => tx.records.places().filter(|record| is_listed(tx, *record, role)).collect(),
        };
        let mut all = Vec::new();
        for record in records {
            all.extend(transitions(tx, record)?);
        }
        all.sort_by_key(|(tick, _)| *tick);
        Ok(all.into_iter().map(|(_, transition)| transition).collect())
    })
}

/// Each turn would repeat the memories that it said, so turns are left out of lists of changes.
fn is_listed(ledger: &Ledger, record: RecordAt, role: Option<&str>) -> bool {
    ledger.is_in_role(record, role) && ledger[record].lane() != memvouch_core::Lane::History
}

/// A record with its earlier and later versions.
fn family(ledger: &Ledger, record: RecordAt) -> BTreeSet<RecordAt> {
    let links = ledger.records.rows().flat_map(|(at, e)| e.replaced.iter().map(move |r| [*r, at]));
    let (links, mut family) = (Vec::from_iter(links), BTreeSet::from([record]));
    // Links run in log order, so one pass each way follows a chain to both its ends.
    for link in links.iter().chain(links.iter().rev()) {
        if link.iter().any(|end| family.contains(end)) {
            family.extend(link);
        }
    }
    family
}

pub(crate) fn diff(
    engine: &Engine,
    log: &Log,
    role: Option<&str>,
    from: Timestamp,
    to: Timestamp,
) -> Result<Diff> {
    let (from, to) = (cut(engine, log, from)?, cut(engine, log, to)?);
    engine.read(log, |tx| {
        let [added, removed, changed] =
            differences(tx, from, to, role).map(|records| views(tx, &records, Some(to)));
        Ok(Diff { added: added?, removed: removed?, changed: changed? })
    })
}

/// The records that were added, removed and changed between two moments.
pub(crate) fn differences(
    ledger: &Ledger,
    from: Cut,
    to: Cut,
    role: Option<&str>,
) -> [Vec<RecordAt>; 3] {
    let [mut added, mut removed, mut changed] = Default::default();
    for (record, entry) in ledger.records.rows().filter(|(at, _)| is_listed(ledger, *at, role)) {
        let active = |cut: Cut| {
            entry.step_at(cut).map(|s| s.state).filter(|s| s.status_at(cut.at) == Status::Active)
        };
        let list: &mut Vec<RecordAt> = match (active(from), active(to)) {
            _ if entry.state().status == Status::Erased => continue,
            (None, Some(_)) => &mut added,
            (Some(_), None) => &mut removed,
            (before, after) if before != after => &mut changed,
            _ => continue,
        };
        list.push(record);
    }
    [added, removed, changed]
}

pub(crate) fn export(engine: &Engine, log: &Log, role: Option<&str>) -> Result<Vec<Explanation>> {
    engine.read(log, |tx| {
        let mut records = Vec::from_iter(tx.records.places());
        records
            .retain(|at| tx.is_in_role(*at, role) && tx.has(body(BodyKind::Text, tx[*at].id().0)));
        records.into_iter().map(|record| explain(tx, record)).collect()
    })
}
