//! Hybrid ranking within one lane. Every statistic comes from the docs that passed the filters,
//! so nothing outside them can move the order.

use memvouch_core::RecordId;
use rayon::prelude::*;
use simsimd::f16;

use crate::{embedding::cosine, records::index::Index};

/// BM25's saturation and length normalisation.
const K1: f32 = 0.9;

const B: f32 = 0.4;

/// What wording counts for beside meaning. Its scores have the longer tail.
const WORDING_WEIGHT: f32 = 0.7;

/// The share of a neighbouring memory's score that a memory gains: an answer often follows the
/// turn that names its topic.
const NEIGHBOUR_SHARE: f32 = 0.35;

/// Neighbours are told by time and not by session, since an agent can cause a new session.
const NEIGHBOUR_GAP_SECONDS: u64 = 30 * 60;

/// Below this many docs, a second thread costs more than it saves.
const DOCS_PER_THREAD_MIN: usize = 4_096;

/// An index, with the docs of it that passed the filters.
pub(crate) struct Pool<'a> {
    pub index: &'a Index,
    pub docs: Vec<usize>,
}

impl Pool<'_> {
    fn cosines(&self, query: Option<&[f16]>) -> Vec<f32> {
        let Some(query) = query else { return vec![0.0; self.docs.len()] };
        let similarity = |doc: &usize| cosine(query, self.index.vector(*doc));
        match self.docs.len() / DOCS_PER_THREAD_MIN {
            0 | 1 => self.docs.iter().map(similarity).collect(),
            _ => self.docs.par_iter().with_min_len(DOCS_PER_THREAD_MIN).map(similarity).collect(),
        }
    }
}

pub(crate) struct Hit {
    pub pool: usize,
    pub record: RecordId,
    pub similarity: f32,
    score: f32,
    /// Later ones win ties.
    order: usize,
}

/// The best `count` docs of the pools among those that are `wanted`, in order. Without a vector,
/// the newest come first.
pub(crate) fn best_hits(
    pools: &[Pool<'_>],
    stems: &[String],
    vector: Option<&[f16]>,
    count: usize,
    wanted: impl Fn(&Hit) -> bool,
) -> Vec<Hit> {
    let similarities = Vec::from_iter(pools.iter().map(|pool| pool.cosines(vector))).concat();
    let own: Vec<f32> = (standardised(&similarities).zip(standardised(&bm25(pools, stems))))
        .map(|(meaning, wording)| meaning + WORDING_WEIGHT * wording)
        .collect();
    let scores = with_neighbours(pools, &own);

    let (mut hits, mut floor, mut order) = (Vec::new(), f32::NEG_INFINITY, 0);
    for (pool, Pool { index, docs }) in pools.iter().enumerate() {
        for (&doc, &score) in docs.iter().zip(&scores[order..]) {
            if score >= floor {
                let (record, similarity) = (index.docs[doc].id, similarities[order]);
                hits.extend(Some(Hit { pool, record, similarity, score, order }).filter(&wanted));
                // Most docs are far from the top, and need never be compared.
                if hits.len() > count.saturating_mul(2) {
                    keep_best(&mut hits, count);
                    floor = hits.last().map_or(f32::INFINITY, |hit| hit.score);
                }
            }
            order += 1;
        }
    }
    keep_best(&mut hits, count);
    hits
}

fn with_neighbours(pools: &[Pool<'_>], own: &[f32]) -> Vec<f32> {
    let (mut scores, mut start) = (own.to_vec(), 0);
    for pool in pools {
        let docs = (start..).zip(pool.docs.iter().map(|doc| &pool.index.docs[*doc]));
        let mut last = None;
        for (after, doc) in docs.filter(|(_, doc)| doc.spoken) {
            if let Some((before, at)) = last.replace((after, doc.at.as_second()))
                && doc.at.as_second().abs_diff(at) <= NEIGHBOUR_GAP_SECONDS
            {
                scores[before] += lent(own[after], own[before]);
                scores[after] += lent(own[before], own[after]);
            }
        }
        start += pool.docs.len();
    }
    scores
}

/// A memory gains only from a better neighbour, and only part of the way, so the best match of
/// a passage is never overtaken by the turns around it.
fn lent(neighbour: f32, own: f32) -> f32 {
    NEIGHBOUR_SHARE * (neighbour - own).max(0.0)
}

/// Puts the best `count` hits first, in order, and drops the rest.
fn keep_best(hits: &mut Vec<Hit>, count: usize) {
    let better = |a: &Hit, b: &Hit| b.score.total_cmp(&a.score).then(b.order.cmp(&a.order));
    if count < hits.len() {
        hits.select_nth_unstable_by(count, better);
        hits.truncate(count);
    }
    hits.sort_unstable_by(better);
}

fn bm25(pools: &[Pool<'_>], stems: &[String]) -> Vec<f32> {
    // For each doc of each index, its place among those that passed.
    let mut lengths: Vec<f32> = Vec::new();
    let mut places: Vec<Vec<Option<u32>>> = Vec::new();
    for pool in pools {
        let mut of_pool = vec![None; pool.index.docs.len()];
        for &doc in &pool.docs {
            of_pool[doc] = Some(lengths.len() as u32);
            lengths.push(pool.index.docs[doc].terms as f32);
        }
        places.push(of_pool);
    }
    let (count, mean_length) = (lengths.len() as f32, mean(lengths.iter().copied()).max(1.0));
    let mut scores = vec![0.0; lengths.len()];
    for stem in stems {
        let matches = pools.iter().zip(&places).flat_map(|(pool, places)| {
            let postings = pool.index.postings(stem).iter();
            postings
                .filter_map(|(doc, times)| Some((places[*doc as usize]? as usize, *times as f32)))
        });
        let having = matches.clone().count() as f32;
        let rarity = (1.0 + (count - having + 0.5) / (having + 0.5)).ln();
        for (place, times) in matches {
            let damping = K1 * (1.0 - B + B * lengths[place] / mean_length);
            scores[place] += rarity * times * (K1 + 1.0) / (times + damping);
        }
    }
    scores
}

fn mean(values: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = values.len().max(1) as f64;
    (values.map(f64::from).sum::<f64>() / count) as f32
}

/// Z-scores, which put cosines and BM25 on one scale.
fn standardised(values: &[f32]) -> impl Iterator<Item = f32> {
    let centre = mean(values.iter().copied());
    let spread = mean(values.iter().map(|value| (value - centre).powi(2))).sqrt();
    values.iter().map(move |value| if spread > 1e-6 { (value - centre) / spread } else { 0.0 })
}
