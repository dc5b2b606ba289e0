//! What every database accepts and returns, so that the stores agree on odd input.

use crate::{Batch, Result, StoreError};

/// Three names this long still fit an entry of a PostgreSQL index.
const KEY_NAME_BYTES_MAX: usize = 800;

/// A store with less room than this counts as full.
pub(crate) const ROOM_BYTES_MIN: usize = 1 << 20;

/// Refuses a batch that would break a constraint, before it can spoil a shared transaction.
pub(crate) fn batch(batch: &Batch) -> Result<()> {
    let mut last = batch.after.as_ref().map_or(0, |head| head.seq);
    if batch.keep_from > last {
        return Err(StoreError::Unusable(format!(
            "a log that ends at event {last} cannot be kept from event {}",
            batch.keep_from
        )));
    }
    for event in &batch.events {
        if event.seq <= last || i64::try_from(event.seq).is_err() {
            return Err(StoreError::Unusable(format!(
                "event {} cannot follow event {last} in a log",
                event.seq
            )));
        }
        last = event.seq;
    }
    let mut key_names = [&batch.log.tenant, &batch.log.user]
        .into_iter()
        .chain(batch.put.iter().map(|body| &body.key.kind))
        .chain(batch.tags.iter().map(|tag| &tag.key.kind));
    if key_names.any(|name| name.len() > KEY_NAME_BYTES_MAX) {
        return Err(StoreError::Unusable(format!("a name is over {KEY_NAME_BYTES_MAX} bytes")));
    }
    let mut texts = [&batch.log.tenant, &batch.log.user]
        .into_iter()
        .chain(batch.events.iter().flat_map(|event| [&event.key_id, &event.agent, &event.payload]))
        .chain(batch.delete.iter().map(|key| &key.kind))
        .chain(batch.put.iter().flat_map(|body| [&body.key.kind, &body.role]))
        .chain(batch.tags.iter().map(|tag| &tag.key.kind));
    if texts.any(|text| text.contains('\0')) {
        return Err(StoreError::Unusable("a name or event holds a NUL character".into()));
    }
    Ok(())
}

/// A stored place in a log.
pub(crate) fn seq(stored: i64) -> Result<u64> {
    u64::try_from(stored)
        .ok()
        .filter(|&seq| seq > 0)
        .ok_or_else(|| StoreError::Corrupt(format!("a log has an event numbered {stored}")))
}

/// The lowest stored place to read. From the start it has no floor, so that an event
/// renumbered below 1 is noticed. `None` is past the end of any log.
pub(crate) fn floor(from: u64) -> Option<i64> {
    if from <= 1 { Some(i64::MIN) } else { i64::try_from(from).ok() }
}

/// Sorts names by their bytes and drops repeats.
pub(crate) fn sorted(mut names: Vec<String>) -> Vec<String> {
    names.sort_unstable();
    names.dedup();
    names
}

/// The error for a schema that a later release wrote.
pub(crate) fn newer(found: usize, known: usize) -> StoreError {
    StoreError::Unusable(format!(
        "the store has schema version {found}, but this release knows only up to {known}: \
         upgrade Memvouch"
    ))
}
