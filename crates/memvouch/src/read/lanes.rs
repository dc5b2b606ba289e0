//! The best of a user's own records in each lane.

use std::collections::{HashMap, HashSet};

use memvouch_core::{
    Channel, Lane,
    ledger::{SessionAt, SourceAt},
};

use super::search::{Found, Search, served};
use crate::{
    error::Result,
    record::Record,
    records::{
        provenance::{load_writers, origins_of, parents_of},
        tx::Tx,
    },
};

/// The best of the user's own memories or turns.
pub(super) fn own(tx: &mut Tx, search: &Search, lane: Lane, limit: usize) -> Result<Vec<Record>> {
    let indexes = search.indexes(tx, lane)?;
    served(tx, &search.ranked(&indexes, lane, &[], |found| Vec::from_iter(found.take(limit))))
}

/// The best notes, with no more than the policy's few from any one untrusted source.
pub(super) fn notes(tx: &mut Tx, search: &Search, limit: usize) -> Result<Vec<Record>> {
    let indexes = search.indexes(tx, Lane::Notes)?;
    let found = search.ranked(&indexes, Lane::Notes, &[], |found| spread(tx, found, limit))?;
    served(tx, &found)
}

/// What counts as one source when notes are rationed.
#[derive(PartialEq, Eq, Hash)]
enum Outlet {
    /// A URL or path, in whichever session it was read.
    Named(String),
    /// One tool result or unnamed input.
    Single(SourceAt),
}

fn spread(
    tx: &mut Tx,
    ranked: &mut dyn Iterator<Item = Found>,
    limit: usize,
) -> Result<Vec<Found>> {
    let share = tx.policy.limits.notes_per_source;
    let mut used: HashMap<Outlet, usize> = HashMap::new();
    // Notes written between the same two inputs have the same sources, so one refusal serves.
    let mut spent: HashSet<(SessionAt, usize, usize)> = HashSet::new();
    let mut kept = Vec::new();
    while kept.len() < limit
        && let Some(found) = ranked.next()
    {
        load_writers(tx, &[found.record])?;
        let (session, tick) = (tx[found.record].session, tx[found.record].first().tick);
        let moment = (
            session,
            tx[session].sources.partition_point(|source| tx[*source].tick <= tick),
            tx[session].actions.partition_point(|action| tx[*action].tick <= tick),
        );
        if spent.contains(&moment) {
            continue;
        }
        let mut parents = parents_of(tx, session, tick)?;
        parents.retain(|source| tx[*source].observed.taints());
        let mut origins = origins_of(tx, &parents)?;
        let outlet = |source: SourceAt| match origins.remove(&source).and_then(|it| it.name) {
            Some(name) if tx[source].observed.channel != Channel::Tool => Outlet::Named(name),
            _ => Outlet::Single(source),
        };
        let outlets: HashSet<Outlet> = parents.into_iter().map(outlet).collect();
        if outlets.iter().any(|outlet| used.get(outlet).copied().unwrap_or(0) >= share) {
            spent.insert(moment);
        } else {
            outlets.into_iter().for_each(|outlet| *used.entry(outlet).or_default() += 1);
            kept.push(found);
        }
    }
    Ok(kept)
}
