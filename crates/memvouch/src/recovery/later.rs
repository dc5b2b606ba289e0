//! What a log has removed since a backup: reading it, even from a damaged log, and doing it again.

use std::collections::{BTreeSet, HashMap, HashSet};

use memvouch_core::{
    RecordId, Status,
    event::{Cause, Change, Moved},
    ledger::{Entry, Node, Step},
};
use memvouch_store::{EventRow, Head, LogId};

use crate::{
    Error, Memvouch, Result,
    book::{Book, Chain, read_events},
};

/// What can still be learnt from a log that is about to be replaced.
#[derive(Default)]
pub(super) struct Later {
    /// What it removed in events that the backup lacks.
    pub removals: Vec<Change>,
    /// Whether those are known to be all.
    pub complete: bool,
    /// Every record that it has.
    pub records: HashSet<RecordId>,
    /// The highest epoch that it or its checkpoint has had.
    pub epoch: u64,
}

impl Memvouch {
    /// Reads every event of the present log that is still signed, even past a break in the chain.
    pub(super) fn later_than(&self, log: &LogId, saved: &[EventRow]) -> Result<Later> {
        let saved_at = |seq: u64| saved.get(usize::try_from(seq.checked_sub(1)?).ok()?);
        let head_of = |row: &EventRow| Head { seq: row.seq, mac: row.mac.clone() };
        let checkpoint = self.parts.checkpoints.read(&self.parts.keys, log);
        let mut chain = Chain::new(&self.parts.keys, log);
        let (mut later, mut head) = (Later::default(), Head::default());
        let (mut unbroken, mut shared, mut restored_since) = (true, 0, false);
        let read = read_events(&*self.parts.store, log, 0, |row| {
            // Within the backup's stretch, its own copies are the sound ones.
            let copy = saved_at(row.seq).filter(|copy| copy.mac == row.mac);
            let mut event = chain.open(&head, copy.unwrap_or(&row))?.ok();
            if let (None, Some(before)) = (&event, saved_at(row.seq.saturating_sub(1))) {
                event = chain.open(&head_of(before), copy.unwrap_or(&row))?.ok();
                shared = event.as_ref().map_or(shared, |_| before.seq);
            }
            unbroken &= event.is_some() || copy.is_some();
            shared = copy.map_or(shared, |copy| copy.seq);
            for change in event.into_iter().flat_map(|event| event.changes) {
                match change {
                    Change::Written(written) => _ = later.records.insert(written.id),
                    Change::Restored(epoch) => {
                        later.epoch = epoch;
                        restored_since |= copy.is_none();
                    }
                    change if copy.is_none() && is_removal(&change) => later.removals.push(change),
                    _ => {}
                }
            }
            head = head_of(&row);
            Ok(())
        });
        match read {
            Err(Error::Integrity(_)) => unbroken = false,
            read => read?,
        }

        // A restore carries removals over, so a log restored since need only be of the same descent.
        let goes_on = shared == saved.len() as u64 || shared > 0 && restored_since;
        let end = (later.epoch, head.seq);
        let uncut = checkpoint.as_ref().is_ok_and(|c| c.iter().all(|c| (c.epoch, c.seq) <= end));
        later.complete = unbroken && goes_on && uncut;
        later.epoch = later.epoch.max(checkpoint.ok().flatten().map_or(0, |known| known.epoch));
        Ok(later)
    }
}

/// How final a state is, if it is one that a restore must not undo.
fn finality(status: Status, cause: Cause) -> Option<u8> {
    match (status, cause) {
        (Status::Erased, _) => Some(3),
        (_, Cause::Revoked) => Some(2),
        (_, Cause::KeyCompromised | Cause::Declined) => Some(1),
        _ => None,
    }
}

fn finality_of(step: &Step) -> Option<u8> {
    finality(step.state.status, step.cause)
}

fn is_removal(change: &Change) -> bool {
    match change {
        Change::Moved(moved) => finality(moved.state.status, moved.cause).is_some(),
        Change::Erased(_) | Change::Tombstone(..) | Change::Cleared(_) => true,
        Change::SourceRevoked(_) | Change::SessionRevoked(_) | Change::TokenRevoked(_) => true,
        Change::Blocked(..) => true,
        _ => false,
    }
}

impl Book {
    /// Makes later removals again, and counts the records that they reach. Each cascade is run
    /// anew, since the backup may hold descendants that the later log never had; and each change
    /// is carried over, for the next restore.
    pub(super) fn reapply(&mut self, later: &Later) -> Result<usize> {
        let before = self.ledger.tick;
        let revoked = self.revoked_by(&later.removals);
        self.revoke(&revoked, &self.ledger.reach(revoked.iter().copied()))?;
        self.forget_again(later)?;

        let mut were_active = Vec::new();
        for change in later.removals.iter().cloned() {
            match change {
                Change::Erased(id) if self.erase(id)? => {}
                Change::Moved(moved) => {
                    let record = self.ledger.records.find(moved.id);
                    let last = record.map(|record| self.ledger.records[record].last());
                    if last.and_then(finality_of) < finality(moved.state.status, moved.cause) {
                        let was_active = last.is_some_and(|l| l.state.status == Status::Active);
                        let makes_way = was_active && moved.cause == Cause::KeyCompromised;
                        were_active.extend(record.filter(|_| makes_way));
                        self.append(Change::Moved(moved))?;
                    }
                }
                change => self.append(change)?,
            }
        }
        self.reinstate_before(&were_active)?;
        let lasts = self.ledger.records.iter().map(Entry::last);
        Ok(lasts.filter(|last| last.tick > before && finality_of(last).is_some()).count())
    }

    fn revoked_by(&self, removals: &[Change]) -> Vec<Node> {
        let node = |change: &Change| match change {
            Change::SourceRevoked(id) => self.ledger.sources.find(*id).map(Node::Source),
            Change::Moved(Moved { id, cause: Cause::Revoked, .. }) => {
                self.ledger.records.find(*id).map(Node::Record)
            }
            _ => None,
        };
        removals.iter().filter_map(node).collect()
    }

    fn forget_again(&mut self, later: &Later) -> Result<()> {
        let (mut forgotten, mut tombstones, mut cleared) = (BTreeSet::new(), HashMap::new(), None);
        for change in &later.removals {
            match change {
                Change::Moved(Moved { id, cause: Cause::Forgotten, .. }) => {
                    forgotten.extend(self.ledger.records.find(*id));
                }
                Change::Tombstone(digest, at) => _ = tombstones.insert(*digest, *at),
                Change::Cleared(at) if self.ledger.cleared_at < Some(*at) => cleared = Some(*at),
                _ => {}
            }
        }
        tombstones.retain(|digest, at| self.ledger.tombstones.get(digest) < Some(at));
        // The later log could not name records that it lacked, so those go by wording and time.
        for record in 0..self.ledger.records.len() {
            if !later.records.contains(&self.ledger.records[record].id()) {
                let text = if tombstones.is_empty() { None } else { self.text(record)? };
                let buried = text.and_then(|text| tombstones.get(&self.tombstone(&text.text)));
                let written = Some(self.ledger.records[record].first().at);
                forgotten.extend((written <= buried.copied().max(cleared)).then_some(record));
            }
        }
        forgotten.retain(|record| self.ledger.records[*record].state().status != Status::Erased);
        if !forgotten.is_empty() {
            self.forget(&forgotten, &self.ledger.reach(self.forget_starts(&forgotten)))?;
        }
        cleared.map_or(Ok(()), |at| self.clear(at))
    }
}
