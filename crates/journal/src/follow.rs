//! Following a log only as far as its signatures hold, and refusing one that was cut or replaced.

use std::sync::Arc;

use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD};
use memvouch_core::{
    event::{Change, Strand},
    ledger::Stamp,
};
use memvouch_store::{EventRow, Head};

use crate::{
    chain::{Checker, Event, Logged, head_of},
    checkpoint::Checkpoint,
    error::{Error, Result},
    rows::Place,
    strands::Strands,
    v1::Router,
};

/// The events whose signatures one [`Strand::Trail`] holds.
const TRAIL_EVENTS: u64 = 4_096;
/// What is kept of a sealed event's signature. Nobody without the key can search for a match.
type Mark = [u8; 4];

fn mark(mac: &[u8]) -> Mark {
    mac.first_chunk().copied().unwrap_or_default()
}

/// How far a log has been verified.
#[derive(Default)]
pub(crate) struct Followed {
    pub strands: Strands,
    pub head: Head,
    /// The key behind the last event.
    pub head_key: String,
    /// The last seal's event.
    pub base: u64,
    /// Set while the log has events of format 1 that no seal stands for.
    pub router: Option<Box<Router>>,
    /// Of each event from the last seal on.
    marks: Vec<Mark>,
    /// The last checkpoint that was found to hold.
    confirmed: Option<(u64, Head)>,
}

/// What catching up came to.
pub(crate) enum Caught {
    /// It is up to date.
    Up,
    /// It is, and has passed a seal.
    PastSeal,
    /// What was read before has been dropped or replaced since, and must be read anew.
    Outrun,
}

impl Followed {
    /// Reads the events after the head, or after the last seal if those are gone.
    pub fn catch_up(&mut self, place: &Place, known: &[Checkpoint]) -> Result<Caught> {
        let (before, epoch) = (self.head.clone(), self.strands.epoch);
        let generation = self.strands.generation;
        let mut rows = if before.seq == 0 { Vec::new() } else { place.events(before.seq)? };
        let jumps = rows.first().is_none_or(|row| head_of(row) != before);
        if jumps {
            // The last event only hints at where to start. Its own signature is checked below.
            let last = place.last_event()?;
            let hint =
                last.as_ref().and_then(|row| serde_json::from_str::<Event>(&row.payload).ok());
            let base = hint.map_or(0, |event| event.base);
            if before.seq > 0 && base <= before.seq {
                let cause = if rows.is_empty() { "it was cut" } else { "its history was replaced" };
                return Err(place.log.broken(cause));
            }
            rows = if last.is_some() { place.events(base.saturating_sub(1))? } else { Vec::new() };
            if base <= 1 {
                rows.insert(0, blank_row());
            }
        }

        let (mut rows, mut checker) = (rows.into_iter(), Checker::default());
        let mut previous = rows.next().map(|row| head_of(&row)).unwrap_or_default();
        // Past a gap, only a seal can be believed: it stands for all that came before.
        let mut needs_seal = previous != before;
        for row in rows {
            let event = checker.open(place, &previous, &row)?;
            if std::mem::take(&mut needs_seal) && event.seal.is_none() {
                return Err(place.log.broken(&format!("event {} is missing", before.seq + 1)));
            }
            previous = head_of(&row);
            self.follow(place, event, &row)?;
        }
        if needs_seal {
            return Err(place.log.broken("its last seal is missing"));
        }
        if before.seq > 0 && (epoch, generation) != (self.strands.epoch, self.strands.generation) {
            return Ok(Caught::Outrun);
        }
        let passed = self.strands.catch_up(place)?;
        if jumps && before.seq > 0 {
            self.confirm(place, epoch, &before)?;
        }
        known.iter().try_for_each(|known| self.confirm(place, known.epoch, &known.head()))?;
        Ok(if passed { Caught::PastSeal } else { Caught::Up })
    }

    fn follow(&mut self, place: &Place, event: Event, row: &EventRow) -> Result<()> {
        let (writer, key): (Arc<str>, Arc<str>) = (event.writer.into(), row.key_id.as_str().into());
        let logged = |tick, change| {
            let stamp = Stamp { tick, at: event.at, writer: Arc::clone(&writer) };
            Logged { stamp, key: Arc::clone(&key), change }
        };
        for change in event.changes {
            let router =
                self.router.get_or_insert_with(|| Router::new(place.vault.statements_last));
            let routed = router.route(logged(self.strands.tick + 1, change));
            for (strand, logged) in routed.map_err(|cause| place.log.broken(&cause.to_string()))? {
                self.strands.push(place, strand, logged)?;
            }
        }
        for (strand, changes) in event.runs {
            for change in changes {
                self.strands.push(place, strand, logged(self.strands.tick + 1, change))?;
            }
        }
        if let Some(seal) = event.seal {
            self.strands.adopt(seal, event.tick);
            self.passed_seal(row);
        }
        self.passed(row);
        Ok(())
    }

    pub fn passed_seal(&mut self, row: &EventRow) {
        (self.base, self.router, self.marks) = (row.seq, None, Vec::new());
    }

    pub fn passed(&mut self, row: &EventRow) {
        self.marks.push(mark(&row.mac));
        self.head = head_of(row);
        self.head_key.clone_from(&row.key_id);
    }

    /// Refuses a log that does not go on from a head that it once had.
    fn confirm(&mut self, place: &Place, epoch: u64, then: &Head) -> Result<()> {
        if (epoch, then.seq) > (self.strands.epoch, self.head.seq) {
            return Err(place.log.broken(&format!(
                "it ends at event {}, and its checkpoint saw event {}: it was cut, or an older \
                 copy was put back",
                self.head.seq, then.seq
            )));
        }
        let known = Some((epoch, then.clone()));
        if epoch == self.strands.epoch && then.seq > 0 && self.confirmed != known {
            if self.mark_of(place, then.seq)?.is_some_and(|found| found != mark(&then.mac)) {
                let fork = format!("event {} is not the one in its checkpoint", then.seq);
                return Err(place.log.broken(&fork));
            }
            self.confirmed = known;
        }
        Ok(())
    }

    /// None for an event so old that its trail has been dropped.
    fn mark_of(&mut self, place: &Place, seq: u64) -> Result<Option<Mark>> {
        if let Some(offset) = seq.checked_sub(self.base.max(1)) {
            return Ok(self.marks.get(offset as usize).copied());
        }
        for logged in self.strands.changes(place, Strand::Trail(seq / TRAIL_EVENTS))? {
            let Change::Trail(first, marks) = logged.change else { continue };
            let marks = BASE64_STANDARD_NO_PAD.decode(marks).map_err(|_| Error::too_new())?;
            let found = seq.checked_sub(first).and_then(|at| marks.as_chunks().0.get(at as usize));
            if let Some(mark) = found {
                return Ok(Some(*mark));
            }
        }
        Ok(None)
    }

    /// What a seal keeps of the signatures of the events that it stands for.
    pub fn trail(&self) -> Vec<(Strand, Change)> {
        let marks = Vec::from_iter((self.base.max(1)..).zip(&self.marks));
        let stretches = marks.chunk_by(|a, b| a.0 / TRAIL_EVENTS == b.0 / TRAIL_EVENTS);
        let change = |stretch: &[(u64, &Mark)]| {
            let bytes = Vec::from_iter(stretch.iter().flat_map(|(_, mark)| **mark));
            let first = stretch[0].0;
            let trail = Change::Trail(first, BASE64_STANDARD_NO_PAD.encode(bytes));
            (Strand::Trail(first / TRAIL_EVENTS), trail)
        };
        stretches.map(change).collect()
    }

    /// Whether a trail is among the last few, which are kept however old they are.
    pub fn is_recent_trail(&self, trail: u64) -> bool {
        trail + 16 >= self.head.seq / TRAIL_EVENTS
    }
}

/// Stands before a log's first event.
fn blank_row() -> EventRow {
    let [key_id, agent, payload] = Default::default();
    EventRow { seq: 0, key_id, agent, payload, mac: Vec::new() }
}
