//! The best records of each lane for a search.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use memvouch_core::{
    Channel, Lane,
    ledger::{SessionAt, SourceAt},
};

use super::search::{Found, Search, served};
use crate::{
    engine::Engine,
    error::Result,
    record::Record,
    records::{
        index::LaneIndex,
        provenance::{load_writers, origins_of, parents_of},
        tx::Tx,
        views::withheld,
    },
};

/// Records, best first, and how many of their logs' are withheld as damaged.
#[derive(Default)]
pub(super) struct Served {
    pub records: Vec<Record>,
    pub withheld: usize,
}

/// The best of the user's own memories or turns.
pub(super) fn own(tx: &mut Tx, search: &Search, lane: Lane, limit: usize) -> Result<Vec<Record>> {
    let indexes = search.indexes(tx, lane)?;
    served(tx, &search.ranked(&indexes, lane, &[], |found| Vec::from_iter(found.take(limit))))
}

/// The best of what is tenant-wide, ranked together with any of the user's `memories`.
pub(super) fn tenant_wide(
    engine: &Engine,
    tx: &mut Tx,
    search: &Search,
    memories: Vec<Arc<LaneIndex>>,
    limit: usize,
) -> Result<Served> {
    let (tenant, own) = (tx.log.tenant().to_owned(), memories.len());
    // The tenant's log is held only to take its index, so that its users can rank at once.
    let (shared, withheld) = engine.read_tenant(&tenant, |shared| {
        Ok((search.indexes(shared, Lane::Memories)?, withheld(shared)))
    })?;
    let indexes = [memories, shared].concat();
    let found = search.ranked(&indexes, Lane::Memories, &[], |it| Vec::from_iter(it.take(limit)));
    let mut records = served(tx, &found)?;
    if found.iter().any(|found| found.pool >= own) {
        records.extend(engine.read_tenant(&tenant, |shared| served(shared, &found))?);
        records.sort_by_cached_key(|record| found.iter().position(|it| it.id == record.id));
    }
    Ok(Served { records, withheld })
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
