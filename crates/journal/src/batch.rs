//! Turning what an operation staged into one signed batch of rows.

use std::collections::BTreeSet;

use memvouch_core::event::Change;
use memvouch_store::{Batch, BodyRow, EventRow};

use crate::{
    chain::{Event, Seal, head_of},
    checkpoint::Checkpoint,
    error::Result,
    journal::Journal,
    retag::retag,
    seal::Sealing,
    staged::Staged,
};

/// The tail is sealed when it has this many changes, which bounds what opening a log must read.
const TAIL_CHANGES_MAX: usize = 256;

/// Signs the staged changes. The journal stays dirty until [`settle`].
pub(crate) fn batch(journal: &mut Journal) -> Result<Batch> {
    if journal.is_unmigrated() {
        retag(journal)?;
    }
    let strands = &journal.followed.strands;
    let seals = journal.is_unmigrated()
        || strands.tail_len() >= TAIL_CHANGES_MAX
        || !strands.outdated.is_empty()
        || !journal.staged.removals.is_empty();
    let head = journal.followed.head.clone();
    let mut event = Event::new(journal.now, journal.followed.base, journal.committed_tick());
    let (mut put, mut delete) = (Vec::new(), std::mem::take(&mut journal.staged.delete));
    let displaced = delete.len();
    if seals {
        for (strand, trail) in journal.followed.trail() {
            let logged = journal.stamped(journal.tick(), trail);
            journal.followed.strands.tail.entry(strand).or_default().push(logged);
        }
        let (place, Staged { put: staged, removals, .. }) = (&journal.place, &mut journal.staged);
        let strands = &mut journal.followed.strands;
        let mut sealing = Sealing { place, strands, staged, removals, put, delete };
        let root = sealing.run().inspect_err(|_| journal.torn = true)?;
        Sealing { put, delete, .. } = sealing;
        let generation = strands.generation + u64::from(!removals.is_empty());
        let (epoch, restores) = (strands.epoch, strands.ledger.restores.clone());
        journal.staged.seal = Some(Seal { root, epoch, restores, generation });
        (event.base, event.tick, event.seal) =
            (head.seq + 1, journal.tick(), journal.staged.seal.clone());
    } else {
        let runs = journal.staged.changes.chunk_by(|a, b| a.0 == b.0);
        event.runs =
            runs.map(|run| (run[0].0, run.iter().map(|c| c.1.clone()).collect())).collect();
    }
    let retired = BTreeSet::from_iter(&delete[displaced..]);
    let stays = |row: &BodyRow| !retired.contains(&row.key);
    put.extend(std::mem::take(&mut journal.staged.rows).into_iter().filter(stays));
    put.extend(journal.staged.put.iter().map(|(id, plain)| plain.row(&journal.place, *id)));
    let mut batch = Batch {
        log: journal.place.id.clone(),
        events: vec![event.sign(&journal.place, &head, journal.agent.as_deref())],
        // The event before a seal stays, since the seal's signature covers that one's.
        keep_from: if seals { head.seq } else { 0 },
        after: Some(head),
        delete,
        put,
        tags: std::mem::take(&mut journal.staged.tags).into_iter().collect(),
    };
    if let Some(copy) = &journal.place.copy {
        let gone = BTreeSet::from_iter(std::mem::take(&mut batch.delete));
        let events = copy.events.iter().filter(|row| row.seq >= batch.keep_from);
        batch.events.splice(..0, events.cloned().collect::<Vec<EventRow>>());
        batch.put.extend(copy.bodies.values().filter(|row| !gone.contains(&row.key)).cloned());
        (batch.after, batch.keep_from) = (None, 0);
    }
    Ok(batch)
}

/// Notes that the batch is durable, and returns the log's new checkpoint and the changes.
pub(crate) fn settle(journal: &mut Journal, batch: &Batch) -> (Checkpoint, Vec<Change>) {
    let Staged { seal, removals, changes, .. } = std::mem::take(&mut journal.staged);
    let last = batch.events.last().expect("a batch has an event");
    if let Some(seal) = seal {
        let tick = journal.tick();
        journal.followed.strands.adopt(seal, tick);
        journal.followed.passed_seal(last);
    }
    journal.followed.passed(last);
    let checkpoint =
        Checkpoint::new(&journal.vault().keys, &journal.log, journal.epoch(), &head_of(last));
    if !removals.is_empty() || journal.place.copy.is_some() {
        journal.reset();
    }
    (checkpoint, changes.into_iter().map(|(_, change)| change).collect())
}
