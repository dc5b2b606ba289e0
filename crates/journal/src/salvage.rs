//! Reading what is still signed in a log that is about to be replaced, even past damage.

use std::sync::Arc;

use memvouch_core::{
    event::{Change, Strand},
    ledger::Stamp,
};
use memvouch_store::Head;

use crate::{
    archive::{Archive, Chunk, read_nodes},
    chain::{Checker, Logged, head_of},
    error::{Error, Result},
    log::Log,
    rows::{Place, Rows},
    vault::Vault,
};

/// What could be read.
#[derive(Default)]
pub struct Salvaged {
    /// The changes on record, each with whether it stands in an event that `saved` has too.
    pub changes: Vec<(Logged, bool)>,
    /// Nothing was damaged or cut.
    pub whole: bool,
    /// The tick that it reaches.
    pub tick: u64,
    /// The highest epoch that it or its checkpoint has had.
    pub epoch: u64,
}

/// None for what fails verification.
fn if_sound<T>(read: Result<T>) -> Result<Option<T>> {
    match read {
        Err(Error::Integrity(_)) => Ok(None),
        read => read.map(Some),
    }
}

/// Reads the store's log. Within the stretch of a `saved` copy, the copy's rows are the sound ones.
pub fn salvage(vault: &Arc<Vault>, log: &Log, saved: &Rows) -> Result<Salvaged> {
    let place = Place::new(Arc::clone(vault), log.clone(), None);
    let saved_at =
        |seq| Some(&saved.events[saved.events.binary_search_by_key(&seq, |e| e.seq).ok()?]);
    let checkpoint = if_sound(vault.checkpoints.read(&vault.keys, log))?;
    let rows = if_sound(place.events(0))?;
    let mut found = Salvaged { whole: rows.is_some(), ..Salvaged::default() };
    let (mut checker, mut head, mut seal) = (Checker::default(), Head::default(), None);
    for row in rows.iter().flatten() {
        let copy = saved_at(row.seq).filter(|copy| copy.mac == row.mac);
        let mut event = if_sound(checker.open(&place, &head, copy.unwrap_or(row)))?;
        if let (None, Some(before)) = (&event, saved_at(row.seq.saturating_sub(1))) {
            event = if_sound(checker.open(&place, &head_of(before), copy.unwrap_or(row)))?;
        }
        head = head_of(row);
        found.whole &= event.is_some() || copy.is_some();
        let Some(event) = event else { continue };
        found.tick = found.tick.max(event.tick);
        if let Some(sealed) = event.seal {
            (found.changes, found.whole, found.epoch) = (Vec::new(), true, sealed.epoch);
            seal = Some(sealed);
        }
        let runs = event.runs.into_iter().chain([(Strand::Records, event.changes)]);
        for (strand, change) in runs.flat_map(|(s, run)| run.into_iter().map(move |c| (s, c))) {
            found.tick += 1;
            if let Change::Restored(epoch) = change {
                found.epoch = epoch;
            }
            let is_body = matches!(change, Change::Kept(..) | Change::Erased(_));
            if (strand, change.strand(), is_body) == (Strand::Records, Strand::Records, false) {
                let stamp = Stamp { tick: found.tick, at: event.at, writer: "".into() };
                let logged = Logged { stamp, key: row.key_id.as_str().into(), change };
                found.changes.push((logged, copy.is_some()));
            }
        }
    }

    let mut archive = Archive::default();
    seal.into_iter().for_each(|seal| archive.move_to(seal.root));
    let listing = if_sound(archive.listing(&place, Strand::Records))?;
    found.whole &= listing.is_some();
    let mut sealed = Vec::new();
    for (at, _) in listing.flatten().unwrap_or_default().chunks {
        let chunk = if_sound(read_nodes::<Chunk>(&place, &[at]))?;
        found.whole &= chunk.is_some();
        sealed.extend(chunk.into_iter().flatten().flat_map(|mut chunk| chunk.take_changes()));
    }
    found.changes.splice(..0, sealed.into_iter().map(|logged| (logged, false)));

    let end = (found.epoch, head.seq);
    found.whole &= checkpoint.as_ref().is_some_and(|c| c.iter().all(|c| (c.epoch, c.seq) <= end));
    found.epoch = found.epoch.max(checkpoint.flatten().map_or(0, |known| known.epoch));
    Ok(found)
}
