//! Contradictions that only a model can see. Neighbours are found with the log held, and scored
//! with it released, so that no capture waits for the model.

use std::sync::Arc;

use memvouch_core::{
    Lane, RecordId, Status, TEXT_CHARS_MAX,
    detect::{Basis, Watched},
    ledger::Entry,
};
use memvouch_models::Entailment;
use memvouch_store::LogId;
use memvouch_text::{canonical, sanitise};
use simsimd::{SpatialSimilarity, f16};

use crate::{
    Error, Memvouch, Result, Session,
    book::{Book, Text},
    embedding::halves,
};

/// Memories compared between two commits.
const STEP: usize = 32;

/// The memories that the model finds a proposal to contradict, each with its score.
#[derive(Default)]
pub(crate) struct Opposed {
    pub memories: Vec<(RecordId, f32)>,
    /// The policy has a model, and it gave no answer.
    pub model_failed: bool,
}

type Candidate = (RecordId, Arc<Text>);
type WithNeighbours = (Candidate, Vec<Candidate>);

pub(super) fn cosine(a: &[f16], b: &[f16]) -> f32 {
    f16::dot(a, b).unwrap_or(0.0) as f32
}

impl Book {
    /// The closest active records of a lane among those that are `wanted`.
    fn neighbours(
        &self,
        (role, lane): (&str, Lane),
        vector: &[f16],
        wanted: impl Fn(&Entry) -> bool,
    ) -> Vec<Candidate> {
        let (settings, shelf) = (&self.parts.policy.contradictions, &self.shelves[role]);
        let mut near: Vec<(f32, usize)> = (shelf.indexes[&lane].entries())
            .map(|(record, other)| (cosine(vector, other), record))
            .filter(|(similarity, record)| {
                let entry = &self.ledger.records[*record];
                f64::from(*similarity) >= settings.min_similarity
                    && entry.status(self.now) == Status::Active
                    && wanted(entry)
            })
            .collect();
        near.sort_by(|a, b| b.0.total_cmp(&a.0));
        let candidate = |(_, record): &(f32, usize)| {
            Some((self.ledger.records[*record].id(), Arc::clone(shelf.text(*record)?)))
        };
        near.iter().take(settings.neighbours).filter_map(candidate).collect()
    }

    /// The next memories that the model has not seen, each with its earlier neighbours, and the
    /// tick that they reach.
    fn uncompared(&mut self, model: &str) -> Result<(Vec<WithNeighbours>, u64)> {
        let since = |entry: &Entry| entry.activation().map_or(0, |step| step.tick);
        let entries = self.ledger.records.iter().enumerate();
        let mut next: Vec<(u64, usize)> = entries
            .filter(|(_, e)| since(e) > self.ledger.watch.compared && e.is_memory(self.now))
            .map(|(record, entry)| (since(entry), record))
            .collect();
        next.sort_unstable();
        next.truncate(STEP);

        let mut work = Vec::new();
        for &(tick, record) in &next {
            let role = self.role_of(record).to_owned();
            Lane::ALL.iter().try_for_each(|lane| self.sync_index(&role, *lane, model))?;
            let shelf = &self.shelves[&role];
            let vector = shelf.indexes[&Lane::Memories].entries().find(|(r, _)| *r == record);
            let Some(((_, vector), text)) = vector.zip(shelf.text(record)) else { continue };
            // In three pools, so that nothing of the agent's takes a place from the user's words.
            let pools = [(Lane::Memories, true), (Lane::Memories, false), (Lane::Notes, false)];
            let earlier = pools.into_iter().flat_map(|(lane, vouched)| {
                let wanted = |e: &Entry| since(e) < tick && e.has_human_vouch() == vouched;
                self.neighbours((&role, lane), vector, wanted)
            });
            work.push(((self.ledger.records[record].id(), Arc::clone(text)), earlier.collect()));
        }
        Ok((work, next.last().map_or(0, |(tick, _)| *tick)))
    }

    /// Links a record to those that the model finds it to contradict. Returns how many are new.
    pub fn link_scored(&mut self, record: usize, opposed: &[(RecordId, f32)]) -> Result<usize> {
        let mut linked = 0;
        for &(id, score) in opposed {
            if let Some(rival) = self.ledger.records.find(id)
                && self.share_ground(record, rival)?
            {
                linked += usize::from(self.link(record, rival, Basis::Model, Some(score))?);
            }
        }
        Ok(linked)
    }
}

impl Memvouch {
    fn contradicted_by(
        &self,
        model: &dyn Entailment,
        later: &str,
        earlier: &[Candidate],
    ) -> Result<Vec<(RecordId, f32)>> {
        let mut opposed = Vec::new();
        for (id, text) in earlier.iter().filter(|(_, t)| canonical(&t.text) != canonical(later)) {
            let score = model.contradiction(&text.text, later)?;
            let counts = f64::from(score) >= self.parts.policy.contradictions.min_score;
            opposed.extend(counts.then_some((*id, score)));
        }
        Ok(opposed)
    }

    /// Shows the model the log's next few memories. Returns how many conflicts it linked, or
    /// nothing if it had caught up.
    pub(super) fn compare(&self, log: &LogId) -> Result<Option<usize>> {
        let Some(model) = &self.parts.watcher.entailment else { return Ok(None) };
        let embedder = self.model()?;
        let (work, through) = self.read(log, |book| book.uncompared(&embedder))?;
        if through == 0 {
            return Ok(None);
        }
        let mut scored = Vec::new();
        for ((id, text), earlier) in work {
            scored.push((id, self.contradicted_by(&**model, &text.text, &earlier)?));
        }
        self.write(log, |book| {
            let mut linked = 0;
            for (id, opposed) in &scored {
                linked += book.link_scored(book.find(*id, None)?, opposed)?;
            }
            book.note(Watched::Compared(through)).map(|()| Some(linked))
        })
    }

    /// Asks the model which of a role's memories a text contradicts.
    pub(crate) fn opposed(&self, log: &LogId, role: &str, text: &str) -> Result<Opposed> {
        let fits = text.chars().nth(TEXT_CHARS_MAX).is_none();
        let Some(model) = self.parts.watcher.entailment.as_ref().filter(|_| fits) else {
            return Ok(Opposed::default());
        };
        let ask = || {
            let (text, embedder) = (sanitise(text).text, self.embedder()?);
            let vector = halves(&embedder.embed(&text)?);
            let near = self.read(log, |book| {
                book.sync_index(role, Lane::Memories, embedder.id())?;
                Ok(book.neighbours((role, Lane::Memories), &vector, |_| true))
            })?;
            self.contradicted_by(&**model, &text, &near)
        };
        match ask() {
            Err(Error::Model(_)) => Ok(Opposed { memories: Vec::new(), model_failed: true }),
            memories => Ok(Opposed { memories: memories?, model_failed: false }),
        }
    }
}

impl Session {
    /// What the entailment model, if there is one, says about a proposal of this session.
    pub(crate) fn opposed(&self, text: &str) -> Result<Opposed> {
        if self.engine.parts.watcher.entailment.is_none() {
            return Ok(Opposed::default());
        }
        // A flood is refused anyway, and must not keep the model busy.
        let role = self.engine.read(&self.log, |book| {
            let session = book.enter(self.id())?;
            Ok((!book.is_proposing_too_fast(session)).then(|| book.session_role(session)))
        })?;
        let unasked = Opposed { memories: Vec::new(), model_failed: true };
        role.map_or(Ok(unasked), |role| self.engine.opposed(&self.log, &role, text))
    }
}
