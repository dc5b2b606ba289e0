//! The searchable records of one lane of one role, built from verified bodies and held in memory.
//!
//! Nothing searchable is stored, so there is no index on disk to tamper with or to outlive a forget.

use std::sync::{Arc, OnceLock};

use jiff::Timestamp;
use memvouch_core::{Class, Digest, IdMap, RecordId, Status, event::State, ledger::RecordAt};
use memvouch_search::{Index, Pool, Vector, nearest};
use memvouch_text::{Embedded, Kind, judge};

use super::content::Text;

/// One searchable record, with a copy of what the filters read, so that they scan one list.
#[derive(Clone)]
pub(crate) struct Doc {
    pub record: RecordAt,
    pub id: RecordId,
    /// The tick at which it became active, and when it had been said.
    pub tick: u64,
    pub at: Timestamp,
    /// When it was last said.
    pub said_at: Timestamp,
    pub state: State,
    pub class: Class,
    /// A person wrote it, so it lends its neighbours context.
    pub spoken: bool,
    /// It is the word of the user, and not of a tool, the host or the operator.
    pub is_users_word: bool,
    /// It is of another role, and reaches every one.
    pub visits: bool,
    /// The project that it stays with.
    pub project: Option<Digest>,
}

/// Docs are in the order that they became active, which settles every tie and every sum.
#[derive(Default, Clone)]
pub(crate) struct LaneIndex {
    /// How much of the ledger's `touched` list is reflected here.
    pub cursor: usize,
    pub model: String,
    pub docs: Vec<Doc>,
    /// The words and vectors of the docs, under the same numbers.
    pub search: Index,
    texts: Vec<Arc<Text>>,
    /// Each doc's kind. One that was stored without is judged when it is first asked for.
    kinds: Vec<OnceLock<Kind>>,
    /// The doc of each record.
    held: IdMap<RecordAt, u32>,
}

impl LaneIndex {
    pub fn new(model: &str) -> Self {
        Self { model: model.to_owned(), ..Self::default() }
    }

    pub fn doc_of(&self, record: RecordAt) -> Option<u32> {
        self.held.get(&record).copied()
    }

    pub fn text(&self, doc: u32) -> &Arc<Text> {
        &self.texts[doc as usize]
    }

    pub fn kind(&self, doc: u32) -> Kind {
        *self.kinds[doc as usize].get_or_init(|| {
            let vector = self.search.vector(doc).to_floats();
            let embedded = Embedded { model: &self.model, vector: &vector };
            judge(&self.text(doc).text, Some(embedded)).kind_if_kept
        })
    }

    pub fn weight(&self) -> usize {
        self.search.weight() + self.docs.len() * (size_of::<Doc>() + 48)
    }

    /// Whether more of it is erased than not, so that it is better built again.
    pub fn is_hollow(&self) -> bool {
        self.held.len() * 2 < self.docs.len()
    }

    /// The `count` records nearest to a vector, among those that are active `now` and `wanted`,
    /// with their cosines: nearest, and then newest, first.
    pub fn nearest(
        &self,
        vector: &Vector,
        count: usize,
        now: Timestamp,
        wanted: impl Fn(&Doc) -> bool,
    ) -> Vec<(RecordAt, f32)> {
        let docs = (0..).zip(&self.docs);
        let docs =
            docs.filter(|(_, doc)| doc.state.status_at(now) == Status::Active && wanted(doc));
        let pool = Pool { index: &self.search, docs: docs.map(|(doc, _)| doc).collect() };
        let found = nearest(pool, vector, count).into_iter();
        found.map(|(doc, cosine)| (self.docs[doc as usize].record, cosine)).collect()
    }

    /// Adds a doc, with the stored vector of each of its sentences.
    pub fn push(&mut self, doc: Doc, text: Arc<Text>, vectors: &[u8]) {
        let extracted = text.extracted.as_ref().map(|it| it.words()).unwrap_or_default();
        let number = self.search.push(&[&text.text, &extracted], vectors, doc.at, doc.spoken);
        self.held.insert(doc.record, number);
        self.kinds.push(text.kind.map_or_else(OnceLock::new, OnceLock::from));
        self.texts.push(text);
        self.docs.push(doc);
    }

    /// Takes a record's words and vector out of memory.
    pub fn erase(&mut self, record: RecordAt) {
        let Some(doc) = self.held.remove(&record) else { return };
        let text = std::mem::take(&mut self.texts[doc as usize]);
        let extracted = text.extracted.as_ref().map(|it| it.words()).unwrap_or_default();
        self.search.erase(doc, &[&text.text, &extracted]);
        self.docs[doc as usize].state.status = Status::Erased;
    }
}
