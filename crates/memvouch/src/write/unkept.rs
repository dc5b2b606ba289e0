//! Off the record. Keyed digests of the turn's words keep them out of the session's notes and
//! logged queries, and go with the rest of its activity.

use memvouch_core::{
    Channel,
    event::{Act, Aside, BodyKind, Strand},
    ledger::{
        SessionAt, SourceAt,
        lineage::{NOW, seen_sources},
    },
};
use memvouch_journal::body;
use memvouch_text::key_words;

use super::copied::{digest_words, holds_any};
use crate::{error::Result, records::tx::Tx};

pub(crate) fn mark_unkept(tx: &mut Tx, turn: SourceAt, text: &str) -> Result<()> {
    let digests = digest_words(&tx.digester("print"), &key_words(text));
    let (observed, role) = (&tx[turn].observed, tx.session_role(tx[turn].session));
    let (strand, id) = (Strand::Session(observed.session), body(BodyKind::Prints, observed.id.0));
    if digests.is_empty() {
        return Ok(());
    }
    Ok(tx.journal.keep(strand, id, &role, &digests)?)
}

/// Whether a text may repeat what was said off the record in a session. While that turn is being
/// answered, any text may: a paraphrase need share no word.
pub(crate) fn repeats_unkept(tx: &mut Tx, session: SessionAt, text: &str) -> Result<bool> {
    let seen = seen_sources(tx, session, NOW).map(|source| &tx[source].observed);
    let mut typed = seen.filter(|source| source.channel == Channel::Typed).peekable();
    if typed.peek().is_some_and(|last| last.aside == Some(Aside::OffRecord)) {
        return Ok(true);
    }
    let unkept = typed.filter(|turn| turn.aside == Some(Aside::OffRecord));
    let ids = Vec::from_iter(unkept.map(|turn| turn.id.0));
    if ids.is_empty() {
        return Ok(false);
    }
    let (digester, words) = (tx.digester("print"), key_words(text));
    let bodies = tx.require(BodyKind::Prints, &ids)?;
    Ok(bodies.values().any(|digests| holds_any(&digester, digests.bytes(), &words)))
}

/// Deletes what a session's activity holds of a turn: its digests, and the logged queries.
pub(crate) fn erase_activity(tx: &mut Tx, turn: SourceAt) -> Result<()> {
    let actions = tx[tx[turn].session].actions.iter().map(|action| &tx[*action]);
    let recalls = actions.filter(|it| matches!(it.act, Act::Recall(_)));
    let mut bodies = Vec::from_iter(recalls.map(|recall| body(BodyKind::Call, recall.id.0)));
    if tx[turn].observed.aside != Some(Aside::OffRecord) {
        bodies.push(body(BodyKind::Prints, tx[turn].observed.id.0));
    }
    Ok(bodies.into_iter().try_for_each(|id| tx.erase(id).map(drop))?)
}
