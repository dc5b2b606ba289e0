//! Comparing every row of a log with what the log says it should be.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    sync::Arc,
};

use memvouch_core::{
    Commitment, SourceId,
    event::{BodyId, BodyKind, Change},
};
use memvouch_store::{BodyKey, TagRow};

use crate::{
    archive::{Chunk, read_nodes},
    bodies::{Plain, Pointer, body_key},
    checkpoint::Checkpoint,
    error::{Error, Result},
    journal::Journal,
    log::Log,
    retag::expected_tags,
    rows::Rows,
    strands::Stored,
    tags::session_key,
    vault::{Vault, logs_in},
};

/// What is wrong with a row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    /// A body is not the one that the log commits to.
    Altered,
    /// A body that the log expects is gone.
    Missing,
    /// A body is there that the log does not account for.
    Stray,
    /// So is a tag.
    StrayTag,
    /// A tag that the log calls for is gone.
    MissingTag,
}

/// Hands over a copy of each log as of one instant, with its checkpoints, while writers carry on.
/// The checkpoints must have been read before, since one may lag its log but never leads it.
pub fn each_log<E: From<Error>>(
    vault: &Vault,
    tenant: Option<&str>,
    checkpoints: Vec<Checkpoint>,
    mut each: impl FnMut(&Log, Result<Arc<Rows>>, &[Checkpoint]) -> std::result::Result<(), E>,
) -> std::result::Result<(), E> {
    let reader = vault.store.snapshot().map_err(Error::from)?;
    let stored = logs_in(&*reader, tenant)?.into_iter();
    let mut logs = BTreeMap::from_iter(stored.map(|log| (log.id(), Vec::new())));
    checkpoints.into_iter().for_each(|known| logs.entry(known.log().id()).or_default().push(known));
    logs.retain(|id, _| tenant.is_none_or(|tenant| id.tenant == tenant));
    logs.into_iter().try_for_each(|(id, known)| {
        let log = Log::from(id);
        each(&log, Rows::read(&*reader, &log).map(Arc::new), &known)
    })
}

/// What is wrong with the rows that a journal was read from.
pub fn flaws(journal: &mut Journal, rows: &Rows) -> Result<Vec<(Flaw, BodyKey)>> {
    let (mut flaws, mut expected) = (Vec::new(), expected_rows(journal)?);
    for (key, row) in &rows.bodies {
        match expected.remove(key) {
            None => flaws.push((Flaw::Stray, key.clone())),
            Some((commitment, _))
                if Plain::open(&journal.place, row.clone(), commitment).is_some() => {}
            Some((_, held)) => {
                flaws.extend(held.into_iter().map(|id| (Flaw::Altered, body_key(id))))
            }
        }
    }
    let missing = expected.into_values().flat_map(|(_, held)| held);
    flaws.extend(missing.map(|id| (Flaw::Missing, body_key(id))));

    let expected = expected_tags(journal)?;
    // A damaged origin's tags cannot be known.
    let unsound = journal.damaged.iter().filter_map(|(_, id)| {
        journal.sources.by_id(SourceId(id.0)).map(|s| session_key(s.observed.session))
    });
    let unsound = HashSet::<BodyKey>::from_iter(unsound);
    // Format 1 has the same tags under other keys.
    let is_old = journal.is_unmigrated();
    let name = |row: &TagRow| (row.tag, (!is_old).then(|| row.key.clone()));
    let wanted = HashSet::<_>::from_iter(expected.iter().map(name));
    let stored = HashSet::<_>::from_iter(rows.tags.iter().map(name));
    let is_known = |row: &&TagRow| {
        wanted.contains(&name(row)) || unsound.contains(&row.key) || is_old && !unsound.is_empty()
    };
    flaws.extend(
        rows.tags.iter().filter(|row| !is_known(row)).map(|r| (Flaw::StrayTag, r.key.clone())),
    );
    let lost = expected.iter().filter(|row| !stored.contains(&name(row)));
    flaws.extend(lost.map(|row| (Flaw::MissingTag, row.key.clone())));
    Ok(flaws)
}

/// Each row that should be there, with its commitment and the bodies that it holds.
fn expected_rows(journal: &mut Journal) -> Result<BTreeMap<BodyKey, (Commitment, Vec<BodyId>)>> {
    journal.load_all()?;
    let (place, strands) = (&journal.place, &mut journal.followed.strands);
    let mut nodes = Vec::from_iter(strands.archive.pointer());
    nodes.extend(strands.archive.root(place)?.values().map(|(page, _)| *page));
    for page in strands.archive.pages(place, |_| true)? {
        for (strand, listing) in page.iter() {
            let chunks = Vec::from_iter(listing.chunks.iter().map(|(at, _)| *at));
            if !strands.has_read(*strand) {
                read_nodes::<Chunk>(place, &chunks)?;
            }
            nodes.extend(chunks);
        }
    }
    let node = |at: Pointer| {
        let id = (BodyKind::Archive, at.0);
        (body_key(id), (at.1, vec![id]))
    };
    let mut rows = BTreeMap::from_iter(nodes.into_iter().map(node));
    for (id, holding) in &strands.bodies {
        let (row, commitment) = match &holding.stored {
            Stored::Row(commitment) => (*id, *commitment),
            Stored::In(pack) => ((BodyKind::Pack, pack.at.0), pack.at.1),
        };
        rows.entry(body_key(row)).or_insert((commitment, Vec::new())).1.push(*id);
    }
    rows.values_mut().for_each(|(_, held)| held.sort_unstable());
    Ok(rows)
}

/// Deletes the rows that the log does not account for, and puts back lost tags. Returns how many
/// it deleted. The tenant's other writers must be held back.
pub fn mend(journal: &mut Journal) -> Result<usize> {
    let rows = Rows::read(&*journal.vault().store, &journal.log)?;
    let mut found = flaws(journal, &rows)?;
    found.retain(|(flaw, _)| !matches!(flaw, Flaw::Altered | Flaw::Missing));
    if found.is_empty() {
        return Ok(0);
    }
    journal.append(Change::Swept)?;
    let strays = found.into_iter().filter(|(flaw, _)| *flaw != Flaw::MissingTag);
    let strays = BTreeSet::from_iter(strays.map(|(_, key)| key));
    // Rows are deleted by key, so a sound body under a stray tag's is written again.
    let sound = expected_rows(journal)?;
    for key in &strays {
        journal.staged.untag(key.clone());
        journal
            .staged
            .rows
            .extend(rows.bodies.get(key).filter(|_| sound.contains_key(key)).cloned());
    }
    let tags = expected_tags(journal)?;
    journal.staged.tags.extend(tags);
    Ok(strays.len())
}
