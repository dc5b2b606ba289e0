//! Decisions, and dressing them for the caller.

use memvouch_core::{
    Outcome, Reason, Skip, Status,
    ledger::{RecordAt, SourceAt},
};

use crate::{
    engine::Engine,
    error::{Error, Result},
    record::{Decision, Observation, Record, Retired, Retirement, Skipped},
    records::{
        provenance::source_refs,
        tx::Tx,
        views::{view, views},
    },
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
    let kept = kept.filter(|record| tx[*record].extra().forgets.is_none());
    // A failing model never costs the user their words: the next recall embeds them.
    let kept = Vec::from_iter(kept);
    match embed(engine, tx, &kept) {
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
    pub turns: Vec<RecordAt>,
    pub retired: Vec<(RecordAt, Retirement)>,
    pub skipped: Vec<Skipped>,
    /// Nothing of this is kept, so every skipped sentence can be quoted.
    pub quotes_all: bool,
}

impl Taken {
    /// A reply may be kept for retries, so it quotes only what history keeps too.
    pub fn skip(&mut self, reason: Skip, text: &str, in_history: bool) {
        let text = (in_history || self.quotes_all).then(|| text.to_owned());
        self.skipped.push(Skipped { reason, why: reason.explain().into(), in_history, text });
    }

    /// History has not kept the sentences skipped from this one on.
    pub fn unquote(&mut self, first: usize) {
        for skipped in &mut self.skipped[first..] {
            skipped.in_history = false;
            skipped.text.take_if(|_| !self.quotes_all);
        }
    }

    pub fn retire(&mut self, records: Vec<RecordAt>, why: Retirement) {
        self.retired.extend(records.into_iter().map(|record| (record, why)));
    }
}

pub(crate) fn observation(engine: &Engine, tx: &mut Tx, taken: Taken) -> Result<Observation> {
    let mut decisions = conclude(engine, tx, taken.decided)?;
    let is_unread = decisions.iter().any(|it| it.reasons.contains(&Reason::OtherLanguage));
    // A later turn of a list may have asked to have an earlier one kept nowhere.
    let goes_now = |tx: &Tx, record: &Record| {
        let end = tx.records.by_id(record.id).and_then(|entry| entry.goes_at());
        end.is_some_and(|end| end <= tx.now)
    };
    decisions.retain(|decision| !goes_now(tx, &decision.memory));
    let mut retired = Vec::new();
    for (record, why) in taken.retired {
        for record in views(tx, &[record], None)? {
            let record = match goes_now(tx, &record) {
                true => record.erased(),
                false => Record { extracted: None, ..record },
            };
            retired.push(Retired { record, why });
        }
    }
    let (mut turns, mut skipped) = (taken.turns, taken.skipped);
    let count = turns.len();
    turns.retain(|turn| tx[*turn].state().status == Status::Active);
    skipped.iter_mut().filter(|_| turns.len() < count).for_each(|skipped| skipped.text = None);
    Ok(Observation {
        decisions,
        sources: source_refs(tx, &taken.sources)?,
        turns: tx.ids(&turns),
        retired,
        skipped,
        notice: is_unread.then(|| Reason::OtherLanguage.explain().into()),
    })
}
