//! History: one record for each typed turn, with a line and a vector for each sentence.

use jiff::Timestamp;
use memvouch_core::{
    Class, Lane, Status, Trust, days_after,
    event::{Path, State, Written},
    ledger::{RecordAt, SourceAt},
};
use memvouch_text::{Finding, screen};

use super::{
    judged::Meaning,
    store::{draft_of, write_record},
};
use crate::{
    error::Result,
    records::{content::Text, tx::Tx},
    vectors::keep_vectors,
};

/// A sentence that has passed the gate.
pub(crate) struct Line {
    pub text: String,
    pub meaning: Option<Meaning>,
}

/// Keeps these sentences of a turn, unless history is off or would have dropped them by now.
pub(crate) fn write_history(
    tx: &mut Tx,
    turn: SourceAt,
    said_at: Option<Timestamp>,
    lines: &[Line],
    tags: &[String],
) -> Result<Option<RecordAt>> {
    let end = days_after(said_at.unwrap_or(tx.now), tx.policy.history_days());
    if lines.is_empty() || end <= tx.now {
        return Ok(None);
    }
    let state = State { status: Status::Active, trust: Trust::Stated, expires_at: Some(end) };
    let draft = draft_of(tx, tx[turn].session, Path::Statement, Class::Fact, state);
    let turn = Some(tx[turn].observed.id);
    let written = Written { lane: Some(Lane::History), said_at, turn, ..draft };
    let text = Text { text: text_of(lines), tags: tags.to_vec(), ..Text::default() };
    let record = write_record(tx, written, &text)?;
    let meanings: Option<Vec<&Meaning>> = lines.iter().map(|line| line.meaning.as_ref()).collect();
    if let Some(meanings) = meanings {
        let vectors = meanings.iter().flat_map(|meaning| &meaning.vector).copied().collect();
        keep_vectors(tx, &meanings[0].model, [(record, vectors)])?;
    }
    Ok(Some(record))
}

pub(crate) fn text_of(lines: &[Line]) -> String {
    Vec::from_iter(lines.iter().map(|line| line.text.replace('\n', " "))).join("\n")
}

/// Adds to history a typed sentence that was held, now that a person has accepted it.
pub(crate) fn add_accepted(tx: &mut Tx, record: RecordAt, text: &Text) -> Result<()> {
    let entry = &tx[record];
    let turn = entry.turns.first().copied().filter(|_| entry.extra().of_turn);
    let Some(turn) = turn.filter(|_| !screen(&text.text).contains(&Finding::Sensitive)) else {
        return Ok(());
    };
    let (said_at, line) = (entry.first().said_at, Line { text: text.text.clone(), meaning: None });
    write_history(tx, turn, Some(said_at), &[line], &text.tags).map(drop)
}
