//! How well docs, and the chats that they form, match a query's words: BM25.

use crate::{
    index::Field,
    spread::{mean, standardised},
};

/// BM25's saturation and length normalisation.
const K1: f32 = 0.9;
const B: f32 = 0.4;
const NOWHERE: u32 = u32::MAX;

/// For each stem, the places in a field that have it, in order, and how often.
pub(crate) struct Matches {
    by_stem: Vec<Vec<(u32, f32)>>,
    lengths: Vec<f32>,
}

impl Matches {
    pub fn new(field: &Field<'_>, stems: &[String]) -> Self {
        let (mut by_stem, mut start) = (vec![Vec::new(); stems.len()], 0);
        for pool in field.pools {
            let mut places = vec![NOWHERE; pool.index.docs.len()];
            (start..).zip(&pool.docs).for_each(|(place, doc)| places[*doc as usize] = place);
            start += pool.docs.len() as u32;
            for (stem, found) in stems.iter().zip(&mut by_stem) {
                let postings = pool.index.postings(stem).iter();
                found.reserve(postings.len());
                let placed = postings.map(|it| (places[it.doc as usize], f32::from(it.times)));
                found.extend(placed.filter(|(place, _)| *place != NOWHERE));
            }
        }
        Self { by_stem, lengths: field.map(|index, doc| index.docs[doc as usize].terms as f32) }
    }

    /// The same, with each run of places that have one group read as one text.
    pub fn grouped(&self, groups: &[u32]) -> Self {
        let mut lengths = vec![0.0; groups.last().map_or(0, |last| *last as usize + 1)];
        groups.iter().zip(&self.lengths).for_each(|(at, length)| lengths[*at as usize] += length);
        let group = |found: &(u32, f32)| groups[found.0 as usize];
        let merged = |found: &Vec<(u32, f32)>| {
            let runs = found.chunk_by(|a, b| group(a) == group(b));
            runs.map(|run| (group(&run[0]), run.iter().map(|found| found.1).sum())).collect()
        };
        Self { by_stem: self.by_stem.iter().map(merged).collect(), lengths }
    }

    /// The z-score of each text, with a deviation of at least `least`.
    pub fn scores(&self, least: f32) -> Vec<f32> {
        let count = self.lengths.len() as f32;
        let per_term = K1 * B / mean(&self.lengths, |length| length).max(1.0);
        let mut scores = vec![0.0; self.lengths.len()];
        for found in &self.by_stem {
            let having = found.len() as f32;
            let rarity = (1.0 + (count - having + 0.5) / (having + 0.5)).ln();
            for &(place, times) in found {
                let damping = K1 * (1.0 - B) + per_term * self.lengths[place as usize];
                scores[place as usize] += rarity * times * (K1 + 1.0) / (times + damping);
            }
        }
        standardised(scores, least)
    }
}
