//! Short answers. The question is the agent's, so the two are kept together only as a note.

use memvouch_core::{
    Channel, Class, Outcome,
    event::{BodyKind, Strand},
    ledger::{SourceAt, lineage::seen_sources},
};
use memvouch_journal::body;
use memvouch_text::{closing_question, sanitise, screen};

use super::{
    decided::Taken,
    proposal::Proposal,
    propose::{Vetting, propose},
    unkept::repeats_unkept,
};
use crate::{engine::Engine, error::Result, records::tx::Tx};

/// How many sources back from a turn its question is looked for.
const SOURCES_MAX: usize = 8;

/// Holds the question that a reply ends with, until the next typed turn.
pub(crate) fn hold_question(tx: &mut Tx, reply: SourceAt, text: &str) -> Result<()> {
    take_question(tx, reply)?;
    let Some(question) = closing_question(text).filter(|it| screen(it).is_empty()) else {
        return Ok(());
    };
    let (session, observed) = (tx[reply].session, tx[reply].observed.clone());
    if repeats_unkept(tx, session, question)? {
        return Ok(());
    }
    let (id, role) = (body(BodyKind::Question, observed.id.0), tx.session_role(session));
    tx.keep_in(Strand::Session(observed.session), id, &role, &sanitise(question).text)
}

/// Erases the question that was open when a source came, and gives it back.
pub(crate) fn take_question(tx: &mut Tx, source: SourceAt) -> Result<Option<String>> {
    let earlier = seen_sources(tx, tx[source].session, tx[source].tick - 1).take(SOURCES_MAX);
    let earlier = earlier.map(|source| &tx[source].observed);
    let reply = earlier
        .take_while(|source| source.channel != Channel::Typed)
        .find(|source| source.channel == Channel::Assistant);
    let Some(id) = reply.map(|reply| body(BodyKind::Question, reply.id.0)).filter(|id| tx.has(*id))
    else {
        return Ok(None);
    };
    // A damaged question must not cost the user their turn.
    let kept = tx.fetch(BodyKind::Question, None, [id.1.0])?;
    let question = kept.values().next().and_then(|question| question.parse().ok());
    tx.erase(id)?;
    Ok(question)
}

pub(crate) fn note_answer(
    engine: &Engine,
    tx: &mut Tx,
    turn: SourceAt,
    (question, answer): (&str, &str),
    taken: &mut Taken,
) -> Result<()> {
    let text = format!("Asked \"{question}\", the user answered: {answer}");
    if !screen(&text).is_empty()
        || !screen(&format!("{}: {answer}", question.trim_end_matches('?'))).is_empty()
    {
        return Ok(());
    }
    let proposal = Proposal::new(text).class(Class::Observation);
    let vetting = Vetting { is_answer: true, ..Vetting::default() };
    let decided = propose(engine, tx, tx[turn].session, &proposal, &vetting)?.decided;
    taken.decided.extend((decided.outcome != Outcome::Rejected).then_some(decided));
    Ok(())
}
