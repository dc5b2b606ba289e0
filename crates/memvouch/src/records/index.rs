//! The words and vectors of one lane of one role, built from verified bodies and held in memory.
//!
//! Nothing searchable is stored, so there is no index on disk to tamper with or to outlive a forget.

use std::collections::HashMap;

use jiff::{Timestamp, tz::TimeZone};
use memvouch_core::{Class, Digest, IdMap, RecordId, event::State, ledger::RecordAt};
use memvouch_text::{stem, words};
use simsimd::f16;

use super::content::Text;
use crate::embedding::from_bytes;

/// One searchable record, with a copy of what the filters read, so that they scan one list.
#[derive(Clone)]
pub(crate) struct Doc {
    pub record: RecordAt,
    pub id: RecordId,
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
#[derive(Default, Clone)]
pub(crate) struct Index {
    /// How much of the ledger's `touched` list is reflected here.
    pub cursor: usize,
    pub docs: Vec<Doc>,
    /// The doc of each record.
    held: IdMap<RecordAt, usize>,
    pub model: String,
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
    pub fn holds(&self, record: RecordAt) -> bool {
        self.held.contains_key(&record)
    }

    pub fn weight(&self) -> usize {
        self.vectors.capacity() * 2
            + self.docs.len() * 128
            + self.posted * 12
            + self.words.len() * 160
    }

    pub fn vector(&self, doc: usize) -> &[f16] {
        &self.vectors[doc * self.width..][..self.width]
    }

    /// Each record that it holds, whatever its status now, with its vector.
    pub fn entries(&self) -> impl Iterator<Item = (RecordAt, &[f16])> {
        self.docs.iter().enumerate().map(|(place, doc)| (doc.record, self.vector(place)))
    }

    pub fn postings(&self, stem: &str) -> &[(u32, u32)] {
        self.stems.get(stem).map_or(&[], |list| &self.postings[*list as usize])
    }

    pub fn new(model: &str) -> Self {
        Self { model: model.to_owned(), ..Self::default() }
    }

    /// Notes a record's new state, if it holds the record.
    pub fn restate(&mut self, record: RecordAt, state: State) {
        self.held.get(&record).into_iter().for_each(|doc| self.docs[*doc].state = state);
    }

    pub fn reserve(&mut self, docs: usize) {
        self.vectors.reserve_exact(docs * self.width);
    }

    pub fn push(&mut self, mut doc: Doc, text: &Text, vector: &[u8]) {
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
