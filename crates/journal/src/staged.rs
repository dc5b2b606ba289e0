//! What the operation under way has done, until it is committed or undone.

use std::collections::{BTreeMap, BTreeSet};

use memvouch_core::{
    Status,
    event::{BodyId, Change, Pin, Strand},
    ledger::Ledger,
};
use memvouch_store::{BodyKey, BodyRow, TagRow};

use crate::{
    bodies::{Plain, body_key},
    chain::Seal,
    seal::Removals,
    strands::{Holding, Stored},
    tags::{Finder, Tagger, quarantine_key},
};

#[derive(Default)]
pub(crate) struct Staged {
    pub changes: Vec<(Strand, Change)>,
    pub put: BTreeMap<BodyId, Plain>,
    /// Rows to write again just as they were.
    pub rows: Vec<BodyRow>,
    pub delete: Vec<BodyKey>,
    pub tags: BTreeSet<TagRow>,
    pub removals: Removals,
    pub seal: Option<Seal>,
}

impl Staged {
    pub fn is_dirty(&self) -> bool {
        !self.changes.is_empty() || !self.removals.is_empty()
    }

    /// Deletes a body's row, and gives its strand. A packed one goes when its pack is sealed anew.
    pub fn displace(&mut self, id: BodyId, holding: &Holding) -> Strand {
        self.put.remove(&id);
        self.rows.retain(|row| row.key != body_key(id));
        self.delete.extend(matches!(holding.stored, Stored::Row(_)).then(|| body_key(id)));
        holding.strand
    }

    /// Deletes the rows under a key: its tags, and any body.
    pub fn untag(&mut self, key: BodyKey) {
        let [first, last] = [0, u64::MAX].map(|tag| TagRow { key: key.clone(), tag });
        self.tags.extract_if(first..=last, |_| true).for_each(drop);
        self.delete.push(key);
    }

    /// Adds the tags that the last change calls for. The ledger has had that change.
    pub fn tag_last(&mut self, ledger: &Ledger, tagger: impl Fn() -> Tagger) {
        let record = match self.changes.last().map(|(_, change)| change) {
            Some(Change::Opened(opened)) => {
                let tagger = tagger();
                let row = tagger.session_row(opened.id, tagger.tag(Finder::Session(opened.id)));
                return self.tags.extend([row]);
            }
            Some(Change::Observed(observed)) => {
                let row = ledger.sources.by_id(observed.id).and_then(|s| tagger().source_row(s));
                return self.tags.extend(row);
            }
            // A space's sources have no activity, and are pinned from the start.
            Some(Change::Pinned(pin)) => {
                let tagger = tagger();
                let row = match &**pin {
                    Pin::Session(.., opened) => {
                        Some(tagger.session_row(opened.id, tagger.tag(Finder::Session(opened.id))))
                    }
                    Pin::Turn(.., turn) => {
                        ledger.sources.by_id(turn.id).and_then(|s| tagger.source_row(s))
                    }
                };
                return self.tags.extend(row);
            }
            Some(Change::Written(written)) => written.id,
            Some(Change::Moved(moved)) => moved.id,
            _ => return,
        };
        let Some(entry) = ledger.records.by_id(record) else { return };
        let before = entry.steps.iter().nth_back(1).map(|step| step.state.status);
        if before == Some(Status::Quarantined) {
            self.untag(quarantine_key(record));
        }
        self.tags.extend(tagger().record_rows(entry).skip(usize::from(before.is_some())));
    }
}
