//! The words and vectors of one lane of one role, built from verified bodies and held in memory.
//!
//! Nothing searchable is stored, so there is no index on disk to tamper with or to outlive a forget.

use std::collections::HashMap;

use jiff::{Timestamp, tz::TimeZone};
use memvouch_core::{
    Class, Digest, IdMap, Lane, Status,
    event::{BodyKind, State},
};
use memvouch_text::{stem, words};
use simsimd::f16;

use crate::{
    Result,
    book::{Book, Text},
    embedding::from_bytes,
};

/// Vectors read from the store at a time, so that a large lane is never in memory twice.
const VECTORS_PER_READ: usize = 4_096;

/// One searchable record, with a copy of what the filters read, so that they scan one list.
pub(super) struct Doc {
    pub record: usize,
    /// The tick and time at which it became active.
    pub tick: u64,
    pub at: Timestamp,
    pub terms: u32,
    pub state: State,
    pub class: Class,
    /// A person wrote it, so it lends its neighbours context.
    pub spoken: bool,
    /// The project that a note stays with.
    pub project: Option<Digest>,
}

/// Docs are in the order that they became active, which settles every tie and every sum.
#[derive(Default)]
pub(crate) struct Index {
    cursor: usize,
    pub(super) docs: Vec<Doc>,
    /// The doc of each record.
    held: IdMap<usize, usize>,
    model: String,
    width: usize,
    vectors: Vec<f16>,
    /// Each word as written, and each stem, to its list of postings.
    words: HashMap<Box<str>, u32>,
    stems: HashMap<Box<str>, u32>,
    /// For each stem, the docs that have it and how often.
    postings: Vec<Vec<(u32, u32)>>,
    posted: usize,
    /// The day of the last doc, in words: most docs share theirs with the one before.
    day: (i64, String),
}

impl Index {
    pub fn holds(&self, record: usize) -> bool {
        self.held.contains_key(&record)
    }

    pub fn weight(&self) -> usize {
        self.vectors.capacity() * 2
            + self.docs.len() * 128
            + self.posted * 12
            + self.words.len() * 160
    }

    pub(super) fn vector(&self, doc: usize) -> &[f16] {
        &self.vectors[doc * self.width..][..self.width]
    }

    /// Each record that it holds, whatever its status now, with its vector.
    pub fn entries(&self) -> impl Iterator<Item = (usize, &[f16])> {
        self.docs.iter().enumerate().map(|(place, doc)| (doc.record, self.vector(place)))
    }

    pub(super) fn postings(&self, stem: &str) -> &[(u32, u32)] {
        self.stems.get(stem).map_or(&[], |list| &self.postings[*list as usize])
    }

    fn push(&mut self, mut doc: Doc, text: &Text, vector: &[u8]) {
        let (place, day) = (self.docs.len() as u32, doc.at.as_second().div_euclid(86_400));
        if self.docs.is_empty() || day != self.day.0 {
            let date = doc.at.to_zoned_datetime(TimeZone::UTC);
            self.day = (day, date.strftime("%-d %B %Y").to_string());
        }
        let mut post = |word: &str| {
            let list = self.words.get(word).copied().unwrap_or_else(|| {
                let next = self.postings.len() as u32;
                let list = *self.stems.entry(stem(word).into()).or_insert(next);
                self.postings.resize_with(self.stems.len(), Vec::new);
                self.words.insert(word.into(), list);
                list
            });
            match &mut self.postings[list as usize] {
                list if list.last().is_some_and(|last| last.0 == place) => {
                    let last = list.len() - 1;
                    list[last].1 += 1;
                }
                list => list.push((place, 1)),
            }
            doc.terms += 1;
        };
        words(&text.text, &mut post);
        text.extracted.iter().for_each(|extracted| words(&extracted.words(), &mut post));
        // People ask by date, and a memory seldom names its own.
        words(&self.day.1, &mut post);
        self.posted += doc.terms as usize;
        self.width = vector.len() / 2;
        self.vectors.extend(from_bytes(vector));
        self.held.insert(doc.record, self.docs.len());
        self.docs.push(doc);
    }
}

impl Book {
    /// The lane's active records from the ledger's `cursor`th change on that an index lacks.
    fn unindexed(&self, role: &str, lane: Lane, index: Option<&Index>) -> Vec<Doc> {
        let touched = self.ledger.touched[index.map_or(0, |index| index.cursor)..].iter();
        let mut docs: Vec<Doc> = touched
            .filter(|record| !index.is_some_and(|index| index.holds(**record)))
            .filter_map(|&record| {
                let entry = &self.ledger.records[record];
                let (state, step) = (entry.state(), entry.activation()?);
                let wanted = state.status == Status::Active && state.trust.lane() == lane;
                (wanted && self.role_of(record) == role).then(|| Doc {
                    record,
                    tick: step.tick,
                    at: step.at,
                    terms: 0,
                    state,
                    class: entry.written.class,
                    spoken: !entry.written.path.is_derived(),
                    project: self.project(entry.session).filter(|_| lane == Lane::Notes),
                })
            })
            .collect();
        docs.sort_by_key(|doc| doc.tick);
        docs.dedup_by_key(|doc| doc.record);
        docs
    }

    fn index_of(&self, role: &str, lane: Lane, model: &str) -> Option<&Index> {
        self.shelves.get(role)?.indexes.get(&lane).filter(|index| index.model == model)
    }

    /// The lane's active records that have no vector from this model.
    pub fn unembedded(&self, role: &str, lane: Lane, model: &str) -> Vec<usize> {
        let docs = self.unindexed(role, lane, self.index_of(role, lane, model));
        let records = docs.into_iter().map(|doc| doc.record);
        records
            .filter(|record| self.ledger.records[*record].model.as_deref() != Some(model))
            .collect()
    }

    /// Brings the lane's index up to date. A record whose text or vector is damaged stays out.
    pub fn sync_index(&mut self, role: &str, lane: Lane, model: &str) -> Result<()> {
        let kept = self.shelf(role)?.indexes.remove(&lane).filter(|index| index.model == model);
        let mut docs = self.unindexed(role, lane, kept.as_ref());
        let in_order = |index: &Index| {
            index.docs.last().zip(docs.first()).is_none_or(|(a, b)| a.tick < b.tick)
        };
        let mut index = match kept {
            Some(index) if in_order(&index) => index,
            kept => {
                if kept.is_some() {
                    docs = self.unindexed(role, lane, None);
                }
                Index { model: model.to_owned(), ..Index::default() }
            }
        };
        let waiting = docs.len();
        docs.retain(|doc| self.ledger.records[doc.record].model.as_deref() == Some(model));
        let complete = docs.len() == waiting;

        for record in &self.ledger.touched[index.cursor..] {
            if let Some(&doc) = index.held.get(record) {
                index.docs[doc].state = self.ledger.records[*record].state();
            }
        }
        if complete {
            index.cursor = self.ledger.touched.len();
        }

        let mut docs = docs.into_iter();
        while docs.len() > 0 {
            let page: Vec<Doc> = docs.by_ref().take(VECTORS_PER_READ).collect();
            let ids: Vec<u64> = page.iter().map(|d| self.ledger.records[d.record].id().0).collect();
            let vectors = self.fetch(BodyKind::Vector, Some(role), ids.iter().copied())?;
            let shelf = self.shelf(role)?;
            for (doc, id) in page.into_iter().zip(ids) {
                if let (Some(text), Some(vector)) = (shelf.text(doc.record), vectors.get(&id)) {
                    index.push(doc, text, vector.bytes());
                }
            }
            index.vectors.reserve_exact(docs.len() * index.width);
        }
        self.shelf(role)?.indexes.insert(lane, index);
        Ok(())
    }
}
