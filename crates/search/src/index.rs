//! The words and vectors of some texts, held in memory.

use std::{collections::HashMap, ops::Range};

use foldhash::fast::RandomState;
use jiff::{Timestamp, tz::TimeZone};
use memvouch_text::{stem, terms, words};
use simsimd::f16;

use crate::vector::{Vector, halves, signs};

const DAY_SECONDS: i64 = 86_400;

/// One searchable text.
#[derive(Clone)]
pub(crate) struct Doc {
    /// Where its sentences' vectors stand, end to end.
    pub values: Range<usize>,
    pub second: i64,
    pub terms: u32,
    /// A person said it, so it lends its neighbours context.
    pub spoken: bool,
}

/// How often one doc has one stem.
#[derive(Clone, Copy)]
pub(crate) struct Posting {
    pub doc: u32,
    pub times: u16,
    /// The text itself has it, and not only the doc's date.
    pub in_text: bool,
}

/// Docs, numbered in the order of their coming, which settles every tie and every sum.
#[derive(Clone, Default)]
pub struct Index {
    pub(crate) docs: Vec<Doc>,
    values: Vec<f16>,
    signs: Vec<u8>,
    /// Each stem's list of postings, and each word's as written, which saves stemming it again.
    stems: HashMap<Box<str>, u32, RandomState>,
    words: HashMap<Box<str>, u32, RandomState>,
    postings: Vec<Vec<Posting>>,
    posted: usize,
    /// The last doc's day, with the lists of its words: most docs share it with the one before.
    day: Option<(i64, Vec<u32>)>,
}

/// An index, with the docs of it that may be found, in ascending order.
pub struct Pool<'a> {
    /// The index.
    pub index: &'a Index,
    /// The docs.
    pub docs: Vec<u32>,
}

impl Index {
    /// Adds a doc and gives its number. `vectors` holds the stored vector of each of its sentences.
    pub fn push(&mut self, texts: &[&str], vectors: &[u8], at: Timestamp, spoken: bool) -> u32 {
        let (doc, mut terms) = (self.docs.len() as u32, 0);
        for text in texts {
            words(text, |word| {
                let list = self.list_of(word);
                self.post(list, doc, true);
                terms += 1;
            });
        }
        // People ask by date, and a text seldom names its own.
        let day = at.as_second().div_euclid(DAY_SECONDS);
        let known = self.day.take().filter(|known| known.0 == day);
        let (_, lists) = known.unwrap_or_else(|| (day, self.lists_of_date(at)));
        lists.iter().for_each(|list| self.post(*list, doc, false));
        terms += lists.len() as u32;
        self.day = Some((day, lists));

        let start = self.values.len();
        self.values.extend(halves(vectors));
        self.signs.extend(signs(&self.values[start..]));
        let values = start..self.values.len();
        self.docs.push(Doc { values, second: at.as_second(), terms, spoken });
        self.posted += terms as usize;
        doc
    }

    /// Makes room for vectors of about this many bytes, so that they are not moved as they come.
    pub fn reserve(&mut self, vector_bytes: usize) {
        self.values.reserve(vector_bytes / 2);
        self.signs.reserve(vector_bytes / 16);
    }

    /// Takes a doc's words and vectors out of memory. It keeps its number, and belongs in no pool.
    pub fn erase(&mut self, doc: u32, texts: &[&str]) {
        for text in texts {
            words(text, |word| {
                self.words.remove(word);
                let stem = stem(word);
                let Some(list) = self.stems.get(&*stem) else { return };
                let list = &mut self.postings[*list as usize];
                if let Ok(place) = list.binary_search_by_key(&doc, |posting| posting.doc) {
                    list.remove(place);
                }
                if list.is_empty() {
                    self.stems.remove(&*stem);
                    // It may have been a word of the last date.
                    self.day = None;
                }
            });
        }
        let values = self.docs[doc as usize].values.clone();
        if self.has_signs() {
            self.signs[values.start / 8..values.end / 8].fill(0);
        }
        self.values[values].fill(f16::ZERO);
    }

    /// About how many bytes it takes.
    pub fn weight(&self) -> usize {
        self.values.len() * 2
            + self.signs.len()
            + self.docs.len() * size_of::<Doc>()
            + self.posted * 12
            + self.words.len() * 160
    }

    /// The vectors of a doc's sentences, end to end.
    pub fn vector(&self, doc: u32) -> Vector {
        Vector(self.values_of(doc).to_vec())
    }

    /// The best cosine between a vector and the sentences of a doc.
    pub fn similarity(&self, doc: u32, vector: &Vector) -> f32 {
        vector.nearest_of(self.values_of(doc))
    }

    pub(crate) fn values_of(&self, doc: u32) -> &[f16] {
        &self.values[self.docs[doc as usize].values.clone()]
    }

    /// Whether every doc's signs fill whole bytes.
    pub(crate) fn has_signs(&self) -> bool {
        self.signs.len() * 8 == self.values.len()
    }

    pub(crate) fn signs_of(&self, doc: u32) -> &[u8] {
        let values = &self.docs[doc as usize].values;
        &self.signs[values.start / 8..values.end / 8]
    }

    pub(crate) fn postings(&self, stem: &str) -> &[Posting] {
        self.stems.get(stem).map_or(&[], |list| &self.postings[*list as usize])
    }

    /// Whether a doc's own text has a stem.
    pub(crate) fn says(&self, doc: u32, stem: &str) -> bool {
        let postings = self.postings(stem);
        let place = postings.binary_search_by_key(&doc, |posting| posting.doc);
        place.is_ok_and(|place| postings[place].in_text)
    }

    fn list_of(&mut self, word: &str) -> u32 {
        if let Some(list) = self.words.get(word) {
            return *list;
        }
        let list = self.list_of_stem(&stem(word));
        self.words.insert(word.into(), list);
        list
    }

    fn list_of_stem(&mut self, stem: &str) -> u32 {
        let next = self.postings.len() as u32;
        let list = *self.stems.entry(stem.into()).or_insert(next);
        if list == next {
            self.postings.push(Vec::new());
        }
        list
    }

    fn lists_of_date(&mut self, at: Timestamp) -> Vec<u32> {
        let date = at.to_zoned_datetime(TimeZone::UTC).strftime("%-d %B %Y").to_string();
        let mut lists = Vec::new();
        terms(&date, |stem| lists.push(self.list_of_stem(stem)));
        lists
    }

    fn post(&mut self, list: u32, doc: u32, in_text: bool) {
        let list = &mut self.postings[list as usize];
        match list.last_mut().filter(|last| last.doc == doc) {
            Some(last) => last.times = last.times.saturating_add(1),
            None => list.push(Posting { doc, times: 1, in_text }),
        }
    }
}

/// The docs of some pools, as one list.
pub(crate) struct Field<'a> {
    pub pools: &'a [Pool<'a>],
    pub len: usize,
}

impl<'a> Field<'a> {
    pub fn new(pools: &'a [Pool<'a>]) -> Self {
        Self { pools, len: pools.iter().map(|pool| pool.docs.len()).sum() }
    }

    /// The pool and the doc at a place in the list.
    pub fn locate(&self, mut place: usize) -> (usize, u32) {
        let mut pool = 0;
        while place >= self.pools[pool].docs.len() {
            place -= self.pools[pool].docs.len();
            pool += 1;
        }
        (pool, self.pools[pool].docs[place])
    }

    pub fn values_at(&self, place: usize) -> &'a [f16] {
        let (pool, doc) = self.locate(place);
        self.pools[pool].index.values_of(doc)
    }

    /// One value for each doc, in order.
    pub fn map<T>(&self, mut each: impl FnMut(&'a Index, u32) -> T) -> Vec<T> {
        let mut values = Vec::with_capacity(self.len);
        for pool in self.pools {
            values.extend(pool.docs.iter().map(|doc| each(pool.index, *doc)));
        }
        values
    }

    /// At most `count` places, evenly spread.
    pub fn sample(&self, count: usize) -> impl Iterator<Item = usize> + use<> {
        (0..self.len).step_by(self.len.div_ceil(count).max(1))
    }
}
