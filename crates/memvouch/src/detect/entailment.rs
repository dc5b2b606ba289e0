//! Contradictions that only a model can see. Neighbours are found with the log held, and scored
//! with it released, so that no capture waits for the model.

use std::sync::Arc;

use memvouch_core::{
    Lane, RecordId, SessionId, TEXT_CHARS_MAX,
    detect::Watched,
    ledger::{Entry, RecordAt},
};
use memvouch_journal::Log;
use memvouch_models::Entailment;
use memvouch_search::Vector;
use memvouch_text::{canonical, sanitise};

use crate::{
    engine::Engine,
    error::{Error, Result},
    records::{content::Text, index::Doc, indexing::sync_index, links::link_scored, tx::Tx},
    write::propose::{Opposed, is_proposing_too_fast},
};

/// Memories compared between two commits.
const STEP: usize = 32;

type Neighbour = (RecordId, Arc<Text>);

type WithNeighbours = (Neighbour, Vec<Neighbour>);

/// The closest active records of a lane among those that are `wanted`.
fn neighbours(
    tx: &Tx,
    (role, lane): (&str, Lane),
    vector: &Vector,
    wanted: impl Fn(&Entry) -> bool,
) -> Vec<Neighbour> {
    let (settings, shelf) = (&tx.policy.contradictions, &tx.shelves[role]);
    let wanted = |doc: &Doc| wanted(&tx[doc.record]);
    let near = shelf.indexes[&lane].nearest(vector, settings.neighbours, tx.now, wanted);
    let near = near.into_iter().filter(|near| f64::from(near.1) >= settings.min_similarity);
    near.filter_map(|(record, _)| Some((tx[record].id(), Arc::clone(shelf.text(record)?))))
        .collect()
}

/// The next memories that the model has not seen, each with its earlier neighbours, and the
/// tick that they reach.
fn uncompared(tx: &mut Tx, model: &str) -> Result<(Vec<WithNeighbours>, u64)> {
    let since = |entry: &Entry| entry.activation().map_or(0, |step| step.tick);
    let entries = tx.records.rows();
    let mut next: Vec<(u64, RecordAt)> = entries
        .filter(|(_, e)| since(e) > tx.watch.compared && e.is_memory(tx.now))
        .map(|(record, entry)| (since(entry), record))
        .collect();
    next.sort_unstable();
    next.truncate(STEP);

    let mut work = Vec::new();
    for &(tick, record) in &next {
        let role = tx.role_of(record).to_owned();
        for lane in [Lane::Memories, Lane::Notes] {
            sync_index(tx, &role, lane, model)?;
        }
        let index = &tx.shelves[&role].indexes[&Lane::Memories];
        let Some(doc) = index.doc_of(record) else { continue };
        let (vector, text) = (&index.search.vector(doc), index.text(doc));
        // In three pools, so that nothing of the agent's takes a place from the user's words.
        let pools = [(Lane::Memories, true), (Lane::Memories, false), (Lane::Notes, false)];
        let earlier = pools.into_iter().flat_map(|(lane, vouched)| {
            let wanted = |e: &Entry| since(e) < tick && e.has_human_vouch() == vouched;
            neighbours(tx, (&role, lane), vector, wanted)
        });
        work.push(((tx.records[record].id(), Arc::clone(text)), earlier.collect()));
    }
    Ok((work, next.last().map_or(0, |(tick, _)| *tick)))
}

fn contradicted_by(
    engine: &Engine,
    model: &dyn Entailment,
    later: &str,
    earlier: &[Neighbour],
) -> Result<Vec<(RecordId, f32)>> {
    let mut opposed = Vec::new();
    for (id, text) in earlier.iter().filter(|(_, t)| canonical(&t.text) != canonical(later)) {
        let score = model.contradiction(&text.text, later)?;
        let counts = f64::from(score) >= engine.policy.contradictions.min_score;
        opposed.extend(counts.then_some((*id, score)));
    }
    Ok(opposed)
}

/// Shows the model the log's next few memories. Returns how many conflicts it linked, or
/// nothing if it had caught up.
pub(crate) fn compare(engine: &Engine, log: &Log) -> Result<Option<usize>> {
    let Some(model) = &engine.entailment else { return Ok(None) };
    let embedder = engine.model_choice()?.1;
    let (work, through) = engine.read(log, |tx| uncompared(tx, &embedder))?;
    if through == 0 {
        return Ok(None);
    }
    let mut scored = Vec::new();
    for ((id, text), earlier) in work {
        scored.push((id, contradicted_by(engine, &**model, &text.text, &earlier)?));
    }
    engine.write(log, |tx| {
        let mut linked = 0;
        for (id, opposed) in &scored {
            linked += link_scored(tx, tx.find(*id, None)?, opposed)?;
        }
        tx.note(Watched::Compared(through)).map(|()| Some(linked))
    })
}

/// Asks the model which of a role's memories a text contradicts.
pub(crate) fn opposed_to(engine: &Engine, log: &Log, role: &str, text: &str) -> Result<Opposed> {
    let fits = text.chars().nth(TEXT_CHARS_MAX).is_none();
    let Some(model) = engine.entailment.as_ref().filter(|_| fits) else {
        return Ok(Opposed::default());
    };
    let ask = || {
        let (text, embedder) = (sanitise(text).text, engine.embedder()?);
        let vector = Vector::new(&embedder.embed(&text)?);
        let near = engine.read(log, |tx| {
            sync_index(tx, role, Lane::Memories, embedder.id())?;
            Ok(neighbours(tx, (role, Lane::Memories), &vector, |_| true))
        })?;
        contradicted_by(engine, &**model, &text, &near)
    };
    match ask() {
        Err(Error::Model(_)) => Ok(Opposed { memories: Vec::new(), model_failed: true }),
        memories => Ok(Opposed { memories: memories?, model_failed: false }),
    }
}

/// What the entailment model, if there is one, says about a proposal of this session.
pub(crate) fn opposed_in(engine: &Engine, log: &Log, id: SessionId, text: &str) -> Result<Opposed> {
    if engine.entailment.is_none() {
        return Ok(Opposed::default());
    }
    // A flood is refused anyway, and must not keep the model busy.
    let role = engine.read(log, |tx| {
        let session = tx.enter(id)?;
        Ok((!is_proposing_too_fast(tx, session)).then(|| tx.session_role(session)))
    })?;
    let unasked = Opposed { memories: Vec::new(), model_failed: true };
    role.map_or(Ok(unasked), |role| opposed_to(engine, log, &role, text))
}
