//! Working out all of a log's tags anew.

use std::collections::BTreeSet;

use memvouch_core::event::Strand;
use memvouch_store::TagRow;

use crate::{error::Result, journal::Journal};

/// Every tag that the log should have.
pub(crate) fn expected_tags(journal: &mut Journal) -> Result<BTreeSet<TagRow>> {
    journal.load_all()?;
    let tagger = journal.tagger();
    let mut rows = BTreeSet::from_iter(journal.records.iter().flat_map(|e| tagger.record_rows(e)));
    for session in journal.sessions.places() {
        let (entry, dropped) = (&journal[session], &journal.staged.removals.strands);
        let stays = !dropped.contains_key(&Strand::Session(entry.opened.id));
        let sources = entry.sources.iter().filter(|_| stays).chain(&entry.turns).copied();
        let sources = Vec::from_iter(sources);
        if stays || entry.pinned {
            rows.extend(journal.session_tags(session, &sources)?);
        }
    }
    Ok(rows)
}

/// Replaces every tag with those that the log should have.
pub fn retag(journal: &mut Journal) -> Result<()> {
    let stored = match journal.place.copy {
        Some(_) => Vec::new(),
        None => journal.vault().store.tags(&journal.place.id)?,
    };
    let keys = BTreeSet::from_iter(stored.into_iter().map(|row| row.key));
    // Format 1 files an origin's tags under its body's key. They go when that is packed.
    journal.staged.delete.extend(keys.into_iter().filter(|key| key.kind != "origin"));
    journal.staged.tags = expected_tags(journal)?;
    Ok(())
}
