//! Decisions, and dressing them for the caller.

use memvouch_core::{
    Outcome, Reason,
    ledger::{RecordAt, SourceAt},
};

use crate::{
    engine::Engine,
    error::{Error, Result},
    record::{Decision, Observation, Record},
    records::{provenance::source_refs, tx::Tx, views::view},
    vectors::embed,
};

/// A decision, before its record is dressed for the caller.
pub(crate) struct Decided {
    pub outcome: Outcome,
    pub reasons: Vec<Reason>,
    pub record: RecordAt,
}

/// Embeds what was decided, and dresses it for the caller.
pub(crate) fn conclude(
    engine: &Engine,
    tx: &mut Tx,
    decided: Vec<Decided>,
) -> Result<Vec<Decision>> {
    let kept = decided.iter().filter(|d| d.outcome != Outcome::Rejected).map(|d| d.record);
    // A failing model never costs the user their words: the next recall embeds them.
    match embed(engine, tx, &kept.collect::<Vec<_>>()) {
        Ok(_) | Err(Error::Model(_)) => {}
        Err(error) => return Err(error),
    }
    decided.into_iter().map(|decided| dressed(tx, decided)).collect()
}

pub(crate) fn conclude_one(engine: &Engine, tx: &mut Tx, decided: Decided) -> Result<Decision> {
    Ok(conclude(engine, tx, vec![decided])?.remove(0))
}

pub(crate) fn dressed(
    tx: &mut Tx,
    Decided { outcome, reasons, record }: Decided,
) -> Result<Decision> {
    Ok(Decision {
        outcome,
        reasons,
        memory: Record { extracted: None, ..view(tx, record)? },
        seems: None,
    })
}

/// What a session's inputs came to.
#[derive(Default)]
pub(crate) struct Taken {
    pub decided: Vec<Decided>,
    pub sources: Vec<SourceAt>,
}

pub(crate) fn observation(engine: &Engine, tx: &mut Tx, taken: Taken) -> Result<Observation> {
    Ok(Observation {
        decisions: conclude(engine, tx, taken.decided)?,
        sources: source_refs(tx, &taken.sources)?,
    })
}
