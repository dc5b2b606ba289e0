//! What a log has removed since a backup, and removing it again.

use std::collections::{BTreeSet, HashMap, HashSet};

use memvouch_core::{
    RecordId, Status,
    event::{BodyId, BodyKind, Cause, Change, Moved, Strand},
    ledger::{Entry, Node, Step, lineage::descendants},
};
use memvouch_journal::{Journal, salvage::Salvaged};

use crate::{
    error::Result,
    records::{rivals::tombstone, tx::Tx},
    recover::{
        erase::{clear, erase_record},
        forget::forget_again,
        removals::{finality, is_removal},
        revoke::{reinstate_before, revoke_in},
    },
};

/// The bodies of a sound log. A seal keeps no word of one that was erased: it just lacks it.
pub(super) struct Present {
    bodies: HashSet<BodyId>,
    /// The id of everything that could have a body.
    owners: HashSet<u64>,
}

impl Present {
    pub fn of(journal: &Journal) -> Self {
        let mut owners = HashSet::from_iter(journal.records.iter().map(|entry| entry.id().0));
        owners.extend(journal.sessions.iter().map(|session| session.opened.id.0));
        owners.extend(journal.sources.iter().map(|source| source.observed.id.0));
        owners.extend(journal.actions.iter().map(|action| action.id.0));
        Self { bodies: journal.bodies().map(|(id, _)| id).collect(), owners }
    }
}

/// What can still be learnt from a log that is being replaced.
#[derive(Default)]
pub(super) struct Later {
    /// Every record that it has.
    pub records: HashSet<RecordId>,
    /// Whether all that it removed is known.
    pub complete: bool,
    /// What it removed in changes that the backup lacks.
    removals: Vec<Change>,
    /// The backup's bodies that it has erased.
    erased: Vec<BodyId>,
}

impl Later {
    /// Compares it with the backup's copy, which `tx` holds.
    pub fn than(tx: &mut Tx, salvaged: Salvaged, present: Option<Present>) -> Result<Self> {
        let (end, mut saved) = (tx.committed_tick(), HashMap::<u64, Vec<_>>::new());
        for logged in tx.changes(Strand::Records)?.into_iter().filter(|l| l.stamp.tick <= end) {
            saved.entry(logged.stamp.tick).or_default().push((logged.stamp.at, logged.change));
        }
        // Where either began with nothing on record, there is nothing to compare.
        let first = salvaged.changes.first().map(|(logged, _)| &logged.change);
        let began_empty = saved.is_empty() || matches!(first, Some(Change::Restored(_)));
        let (mut later, mut is_kin) = (Self::default(), began_empty);
        let (mut forks, mut restored_since) = (salvaged.tick < end, false);
        for (logged, in_saved_event) in salvaged.changes {
            let (tick, entry) = (logged.stamp.tick, (logged.stamp.at, logged.change));
            if let Change::Written(written) = &entry.1 {
                later.records.insert(written.id);
            }
            if in_saved_event || saved.get(&tick).is_some_and(|saved| saved.contains(&entry)) {
                is_kin = true;
                continue;
            }
            forks |= tick <= end;
            restored_since |= matches!(entry.1, Change::Restored(_));
            if let Change::Moved(Moved { id: back, cause: Cause::Reinstated, .. }) = entry.1 {
                later.removals.retain(|it| {
                    !matches!(it, Change::Moved(it) if it.id == back && it.cause == Cause::AskedToForget)
                });
            }
            later.removals.extend(is_removal(&entry.1).then_some(entry.1));
        }
        // A restore carries removals over, so a log restored since need only be of the same descent.
        later.complete = salvaged.whole && is_kin && (restored_since || !forks);

        if let Some(Present { bodies, owners }) = present {
            // If it goes straight on from the backup, what it no longer knows has been swept.
            let had = |id: &BodyId| later.complete && !restored_since || owners.contains(&id.1.0);
            let lacking = tx.bodies().map(|(id, _)| id).filter(|id| !bodies.contains(id));
            later.erased = lacking.filter(had).collect();
        }
        Ok(later)
    }

    /// Makes the removals again, and counts the records that they reach. Each cascade is run anew,
    /// since the backup may hold descendants that the later log never had; and each change is
    /// carried over, for the next restore.
    pub fn reapply(&self, tx: &mut Tx) -> Result<usize> {
        let node = |change: &Change| match change {
            Change::SourceRevoked(id) => tx.sources.find(*id).map(Node::Source),
            Change::Moved(Moved { id, cause: Cause::Revoked, .. }) => {
                tx.records.find(*id).map(Node::Record)
            }
            _ => None,
        };
        let (before, revoked) = (tx.tick(), Vec::from_iter(self.removals.iter().filter_map(node)));
        let reach = descendants(tx, revoked.iter().copied());
        revoke_in(tx, &revoked, &reach)?;
        self.forget(tx)?;

        let mut were_active = Vec::new();
        for change in self.removals.iter().cloned() {
            match change {
                Change::Moved(moved) => {
                    let record = tx.records.find(moved.id);
                    let last = record.map(|record| *tx[record].last());
                    let is_news = last.as_ref().and_then(finality_of)
                        < finality(moved.state.status, moved.cause);
                    if is_news && (record.is_some() || moved.cause != Cause::Swept) {
                        let was_active = last.is_some_and(|l| l.state.status == Status::Active);
                        let makes_way = was_active && moved.cause == Cause::KeyCompromised;
                        were_active.extend(record.filter(|_| makes_way));
                        tx.append(Change::Moved(moved))?;
                    }
                }
                Change::Tombstone(digest, at) if tx.tombstones.get(&digest) >= Some(&at) => {}
                Change::Cleared(at) if tx.cleared.is_some_and(|(known, _)| known >= at) => {}
                Change::Chose(at, choices) if tx.choices.contains(&(at, choices)) => {}
                Change::Cleared(at) => clear(tx, at)?,
                change => tx.append(change)?,
            }
        }
        reinstate_before(tx, &were_active)?;

        let texts = self.erased.iter().filter(|id| id.0 == BodyKind::Text);
        let mut gone = tx.places_of(&Vec::from_iter(texts.map(|id| RecordId(id.1.0))));
        gone.extend(tx.records.places().filter(|at| tx[*at].state().status == Status::Erased));
        gone.into_iter().try_for_each(|record| erase_record(tx, record, Cause::Swept))?;
        self.erased.iter().try_for_each(|id| tx.erase(*id).map(drop))?;
        let lasts = tx.records.iter().map(Entry::last);
        Ok(lasts.filter(|last| last.tick > before && finality_of(last).is_some()).count())
    }

    fn forget(&self, tx: &mut Tx) -> Result<()> {
        let (mut forgotten, mut tombstones, mut cleared) = (BTreeSet::new(), HashMap::new(), None);
        for change in &self.removals {
            match *change {
                Change::Moved(Moved { id, cause: Cause::Forgotten, .. }) => {
                    forgotten.extend(tx.records.find(id));
                }
                Change::Tombstone(digest, at) => _ = tombstones.insert(digest, at),
                Change::Cleared(at) if tx.cleared.is_none_or(|(known, _)| known < at) => {
                    cleared = Some(at);
                }
                _ => {}
            }
        }
        tombstones.retain(|digest, at| tx.tombstones.get(digest) < Some(at));
        // The later log could not name records that it lacked, so those go by wording and time.
        for record in tx.records.places() {
            if !self.records.contains(&tx[record].id()) {
                let text = if tombstones.is_empty() { None } else { tx.text(record)? };
                let buried = text.and_then(|text| tombstones.get(&tombstone(tx, &text.text)));
                let written = Some(tx[record].first().at);
                forgotten.extend((written <= buried.copied().max(cleared)).then_some(record));
            }
        }
        forgotten.retain(|record| tx[*record].state().status != Status::Erased);
        if forgotten.is_empty() {
            return Ok(());
        }
        forget_again(tx, forgotten, |id| !self.records.contains(&id))
    }
}

fn finality_of(step: &Step) -> Option<u8> {
    finality(step.state.status, step.cause)
}
