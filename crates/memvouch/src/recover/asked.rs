//! Erasing what the user asked in a chat to have forgotten, once its time has come.

use std::collections::BTreeSet;

use memvouch_core::ledger::RecordAt;
use memvouch_journal::Log;

use super::{forget::forget_exactly, report::scrub};
use crate::{engine::Engine, error::Result, records::tx::Tx};

pub(super) fn due(tx: &Tx) -> BTreeSet<RecordAt> {
    let due = tx.records.rows().filter(|(_, it)| it.goes_at().is_some_and(|end| end <= tx.now));
    due.map(|(record, _)| record).collect()
}

pub(super) fn erase_due(tx: &mut Tx) -> Result<()> {
    let due = due(tx);
    if due.is_empty() { Ok(()) } else { forget_exactly(tx, due) }
}

/// Does not wait for the sweep.
pub(crate) fn erase_asked(engine: &Engine, log: &Log) -> Result<()> {
    engine.write(log, erase_due).map(|()| drop(scrub(engine)))
}
