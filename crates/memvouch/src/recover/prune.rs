//! Taking out of the log what nothing on record needs: swept records, and spent tokens.

use std::collections::{BTreeMap, HashSet};

use memvouch_core::{
    RecordId, SessionId, SourceId,
    detect::Watched,
    event::{BodyKind, Change, Pin, Strand},
    ledger::{Ledger, RecordAt},
    spaces::Spaced,
};
use memvouch_journal::body;

use super::erase::erase_all;
use crate::{error::Result, records::tx::Tx};

/// What is to leave the log.
#[derive(Default)]
struct Spent {
    records: HashSet<RecordId>,
    /// Those that were on record only for such records, and have no activity left.
    sessions: HashSet<SessionId>,
    turns: HashSet<SourceId>,
}

/// Drops the `swept` records, and the sessions that only they kept, unless among `strands`.
pub(super) fn prune(tx: &mut Tx, swept: &[RecordAt], strands: &[Strand]) -> Result<()> {
    let minted = tx.tokens.iter().filter(|token| token.grant.issuer.is_some());
    let expired = minted.filter(|token| token.grant.expires_at.is_some_and(|end| end <= tx.now));
    let mut ticks = HashSet::from_iter(expired.map(|token| token.tick));
    let mut spent = Spent::default();
    if !swept.is_empty() || !Spent::among(tx, &[], strands, |_| true).sessions.is_empty() {
        // Format 1 gives a record's change and its pins one tick, so those stay together.
        let mut by_tick: BTreeMap<u64, Vec<Change>> = BTreeMap::new();
        for logged in tx.changes(Strand::Records)? {
            by_tick.entry(logged.stamp.tick).or_default().push(logged.change);
        }
        spent = Spent::among(tx, swept, strands, |tick| {
            by_tick.get(&tick).is_some_and(|c| c.len() == 1)
        });
        by_tick.retain(|_, changes| changes.iter().all(|change| spent.covers(tx, change)));
        ticks.extend(by_tick.into_keys());
    }
    let tasks = spent.sessions.iter().map(|id| body(BodyKind::Task, id.0));
    erase_all(
        tx,
        tasks.chain(spent.turns.iter().map(|id| body(BodyKind::Origin, id.0))).collect(),
    )?;
    tx.prune(ticks, &Vec::from_iter(spent.records), &Vec::from_iter(spent.sessions));
    Ok(())
}

impl Spent {
    fn among(
        tx: &Tx,
        swept: &[RecordAt],
        strands: &[Strand],
        is_alone: impl Fn(u64) -> bool,
    ) -> Self {
        let mut spent = Self::default();
        for entry in swept.iter().map(|record| &tx[*record]) {
            // A later version reaches the earlier ones through it.
            let links = entry.replaced.iter().any(|r| !spent.records.contains(&tx[*r].id()));
            if !links && entry.steps.iter().all(|step| is_alone(step.tick)) {
                spent.records.insert(entry.id());
            }
        }
        let staying = tx.records.iter().filter(|entry| !spent.records.contains(&entry.id()));
        let writers =
            staying.flat_map(|e| e.turns.iter().map(|t| tx[*t].session).chain([e.session]));
        let writers = HashSet::<_>::from_iter(writers);
        for (place, session) in tx.sessions.rows().filter(|(_, session)| session.pinned) {
            let is_active = strands.binary_search(&Strand::Session(session.opened.id)).is_ok();
            if !is_active && !writers.contains(&place) {
                spent.sessions.insert(session.opened.id);
                spent.turns.extend(session.turns.iter().map(|turn| tx[*turn].observed.id));
            }
        }
        spent
    }

    fn covers(&self, ledger: &Ledger, change: &Change) -> bool {
        let has = |id: &RecordId| self.records.contains(id);
        match change {
            Change::Written(written) => has(&written.id),
            Change::Moved(moved) => has(&moved.id),
            Change::Widened(id) => has(id),
            Change::Kept((BodyKind::Text, id), _) => has(&RecordId(id.0)),
            Change::Embedded(_, ids) => {
                ids.iter().all(|id| has(id) || ledger.records.find(*id).is_none())
            }
            Change::Watched(Watched::Extracted(id)) => has(id),
            Change::Watched(Watched::Linked(link)) => link.pair.iter().any(has),
            Change::Spaced(
                Spaced::Approved(id, _)
                | Spaced::Outdated(id, _)
                | Spaced::Copied(id, ..)
                | Spaced::Uncopied(id, _),
            ) => has(id),
            Change::Spaced(Spaced::Indexed(version)) => self.turns.contains(&version.source),
            Change::Pinned(pin) => match &**pin {
                Pin::Session(.., opened) => self.sessions.contains(&opened.id),
                Pin::Turn(.., observed) => self.turns.contains(&observed.id),
            },
            _ => false,
        }
    }
}
