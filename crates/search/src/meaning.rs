//! How near docs are to a query in meaning.

use simsimd::{BinarySimilarity, f16};

use crate::{
    index::{Field, Pool},
    spread::{Spread, highest, standardised},
    vector::{Vector, signs, widened},
};

/// What a doc's sentences count for together, beside the best of them.
const WHOLE_SHARE: f32 = 0.6;
/// The usual cosine between two sentences of a turn, which gives the length of their sum.
const KINSHIP: f32 = 0.3;
/// Up to this many docs, every vector is read.
const EXACT_DOCS_MAX: usize = 4_096;
/// Beyond that, the signs pick this many docs whose vectors are read, or one in `SHORTLIST_PART`.
const SHORTLIST_MIN: usize = 640;
const SHORTLIST_PART: usize = 64;
/// How far a z-score by signs foretells the true one.
const SIGNS_WORTH: f32 = 0.7;
const SPREAD_SAMPLE: usize = 192;
const CENTRE_SAMPLE: usize = 64;

/// The z-score of each doc. `prior` is what else speaks for each, on the same scale.
pub(crate) fn scores(field: &Field<'_>, query: &Vector, least: f32, prior: &[f32]) -> Vec<f32> {
    let exact = |values| pooled(query.cosines(values));
    if !is_shortlisted(field, query) {
        return standardised(field.map(|index, doc| exact(index.values_of(doc))), least);
    }

    let mut scores = standardised(by_signs(field, query), 0.0);
    scores.iter_mut().for_each(|score| *score *= SIGNS_WORTH);
    let hopes: Vec<f32> = scores.iter().zip(prior).map(|(score, prior)| score + prior).collect();
    let sample = field.sample(SPREAD_SAMPLE).map(|place| exact(field.values_at(place)));
    let spread = Spread::of(&Vec::from_iter(sample), least);
    for place in highest(&hopes, SHORTLIST_MIN.max(field.len / SHORTLIST_PART)) {
        scores[place] = spread.z(exact(field.values_at(place)));
    }
    scores
}

/// The `count` docs of a pool nearest to a vector, with their cosines: nearest, and then last, first.
pub fn nearest(pool: Pool<'_>, vector: &Vector, count: usize) -> Vec<(u32, f32)> {
    let pools = [pool];
    let (field, [Pool { index, docs }]) = (Field::new(&pools), &pools);
    let mut places = Vec::from_iter(0..field.len);
    if is_shortlisted(&field, vector) {
        places = highest(&by_signs(&field, vector), SHORTLIST_MIN.max(count));
        places.sort_unstable();
    }
    let cosines = Vec::from_iter(places.iter().map(|at| index.similarity(docs[*at], vector)));
    highest(&cosines, count).into_iter().map(|at| (docs[places[at]], cosines[at])).collect()
}

fn is_shortlisted(field: &Field<'_>, query: &Vector) -> bool {
    field.len > EXACT_DOCS_MAX
        && field.pools.iter().all(|pool| pool.index.has_signs())
        && query.0.len().is_multiple_of(8)
        && !query.0.is_empty()
}

/// The higher, the fewer signs of a doc's nearest sentence differ from the query's.
fn by_signs(field: &Field<'_>, query: &Vector) -> Vec<f32> {
    let wanted = Vec::from_iter(signs(&query.0));
    field.map(|index, doc| {
        let (mut rest, mut fewest) = (index.signs_of(doc), query.0.len() as f64);
        while let Some((sentence, others)) = rest.split_at_checked(wanted.len()) {
            let differing = u8::hamming(&wanted, sentence).unwrap_or(fewest);
            (rest, fewest) = (others, if differing < fewest { differing } else { fewest });
        }
        -fewest as f32
    })
}

/// One score from the cosines of a doc's sentences.
fn pooled(cosines: impl Iterator<Item = f32>) -> f32 {
    let (mut best, mut sum, mut count) = (f32::MIN, 0.0, 0.0_f32);
    for cosine in cosines {
        (best, sum, count) = (best.max(cosine), sum + cosine, count + 1.0);
    }
    if count <= 1.0 {
        return sum;
    }
    let length = (count + KINSHIP * count * (count - 1.0)).sqrt();
    (1.0 - WHOLE_SHARE) * best + WHOLE_SHARE * sum / length
}

/// The query, less a share of what all the docs have in common. Otherwise the blandest turns are
/// near every query.
pub(crate) fn sharpened(field: &Field<'_>, query: &Vector, share: f32) -> Vector {
    let (mut sum, mut count) = (vec![0.0; query.0.len()], 0.0_f32);
    let mut add = |sentence: &[f16]| {
        sum.iter_mut().zip(sentence).for_each(|(total, half)| *total += widened(*half));
        count += 1.0;
    };
    for place in field.sample(CENTRE_SAMPLE) {
        field.values_at(place).chunks_exact(query.0.len().max(1)).for_each(&mut add);
    }
    // The centre of a few sentences is those sentences, and says nothing of what is common.
    let per_sentence = share / (count + CENTRE_SAMPLE as f32 / 2.0);
    let values = query.to_floats().into_iter().zip(sum);
    Vector::new(&Vec::from_iter(values.map(|(value, total)| value - per_sentence * total)))
}
