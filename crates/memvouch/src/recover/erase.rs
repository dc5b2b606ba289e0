//! Deleting the bodies that hold, or could give back, a record's words.

use jiff::Timestamp;
use memvouch_core::{
    Channel, Status,
    event::{BodyId, BodyKind, Cause, Change},
    ledger::{Ledger, Reach, RecordAt},
};
use memvouch_journal::body;
use memvouch_text::canonical;
use serde_json::Value;

use crate::{
    error::Result,
    records::{content::Answer, tx::Tx},
};

/// With more texts than this to look for, every logged query and task goes instead.
pub(super) const TEXTS_SEARCHED_MAX: usize = 100;

pub(super) fn erase_all(tx: &mut Tx, bodies: Vec<BodyId>) -> Result<()> {
    Ok(bodies.into_iter().try_for_each(|id| tx.erase(id).map(drop))?)
}

/// Deletes a record's text and vector, and the digests of the turns that said it.
pub(crate) fn erase_record(tx: &mut Tx, record: RecordAt, cause: Cause) -> Result<()> {
    let own = [BodyKind::Text, BodyKind::Vector, BodyKind::Sketch]
        .map(|kind| body(kind, tx[record].id().0));
    let turns = tx[record].turns.iter().map(|turn| body(BodyKind::Prints, tx[*turn].observed.id.0));
    let bodies = turns.chain(own).collect();
    if tx[record].state().status != Status::Erased {
        tx.set_status(record, Status::Erased, cause)?;
    }
    erase_all(tx, bodies)
}

/// Deletes what may repeat forgotten words: the queries and reply digests of the sessions that saw
/// them, other queries and tasks that hold them, and replies kept for retries.
pub(super) fn erase_echoes(tx: &mut Tx, reach: &Reach, wordings: &[String]) -> Result<()> {
    let mut bodies = Vec::new();
    for (&session, (tick, _)) in &reach.sessions {
        bodies.extend(tx[session].actions.iter().map(|a| body(BodyKind::Call, tx[*a].id.0)));
        let later = tx[session].sources.iter().map(|s| &tx[*s]).filter(|s| s.tick > *tick);
        let replies = later.filter(|source| source.observed.channel == Channel::Assistant);
        let kept = |id| [BodyKind::Prints, BodyKind::Question].map(|kind| body(kind, id));
        bodies.extend(replies.flat_map(|source| kept(source.observed.id.0)));
    }
    for kind in [BodyKind::Call, BodyKind::Task] {
        let ids = Vec::from_iter(tx.bodies().filter(|(id, _)| id.0 == kind).map(|(id, _)| id.1.0));
        for (id, kept) in tx.fetch(kind, None, ids)? {
            let kept = canonical(&strings_of(&kept.parse()?));
            let repeats = wordings.len() > TEXTS_SEARCHED_MAX
                || wordings.iter().any(|wording| kept.contains(wording));
            bodies.extend(repeats.then_some(body(kind, id)));
        }
    }
    erase_all(tx, bodies)?;
    blank_answers(tx, |_, answer| answer.may_quote())
}

/// Drops some kept replies and keeps their keys, so that a late retry is not carried out again.
pub(super) fn blank_answers(tx: &mut Tx, goes: fn(&Ledger, &Answer) -> bool) -> Result<()> {
    let kept = Vec::from_iter(tx.bodies().filter(|(id, _)| id.0 == BodyKind::Answer));
    let answers = tx.fetch(BodyKind::Answer, None, kept.iter().map(|(id, _)| id.1.0))?;
    for (id, strand) in kept {
        let answer: Option<Answer> = answers.get(&id.1.0).map(|body| body.parse()).transpose()?;
        if let Some(answer) = answer.filter(|answer| goes(tx, answer)) {
            tx.keep_in(strand, id, "", &Answer { reply: None, ..answer })?;
        }
    }
    Ok(())
}

/// Whether a kept reply shows the text of a record that is erased.
pub(crate) fn quotes_erased(ledger: &Ledger, answer: &Answer) -> bool {
    fn quotes(ledger: &Ledger, value: &Value) -> bool {
        let entry = value["id"].as_str().and_then(|id| ledger.records.by_id(id.parse().ok()?));
        let is_erased = entry.is_some_and(|entry| entry.state().status == Status::Erased);
        is_erased && value["text"].as_str().is_some_and(|text| !text.is_empty())
            || parts(value).any(|part| quotes(ledger, part))
    }
    answer.reply.as_ref().is_some_and(|reply| quotes(ledger, reply))
}

/// Deletes all that is known of the sessions begun by `at`, and stops them proposing.
pub(crate) fn clear(tx: &mut Tx, at: Timestamp) -> Result<()> {
    tx.append(Change::Cleared(at))?;
    let sessions = tx.sessions.iter().filter(|session| session.at <= at);
    let mut bodies = Vec::from_iter(sessions.map(|s| body(BodyKind::Task, s.opened.id.0)));
    for id in tx.sources.iter().filter(|s| s.at <= at).map(|s| s.observed.id.0) {
        bodies.extend(
            [BodyKind::Origin, BodyKind::Prints, BodyKind::Question].map(|it| body(it, id)),
        );
    }
    bodies.extend(tx.actions.iter().filter(|a| a.at <= at).map(|a| body(BodyKind::Call, a.id.0)));
    erase_all(tx, bodies)?;
    Ok(memvouch_journal::retag(tx)?)
}

/// Every string in a JSON value, unescaped.
pub(super) fn strings_of(value: &Value) -> String {
    value.as_str().map_or_else(|| parts(value).map(strings_of).collect(), |text| format!("{text} "))
}

fn parts(value: &Value) -> impl Iterator<Item = &Value> {
    let members = value.as_object().into_iter().flat_map(|map| map.values());
    value.as_array().into_iter().flatten().chain(members)
}
