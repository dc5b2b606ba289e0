//! Searching many texts without reading them. A sketch is about a tenth the size of a text and its
//! vector, and is enough to choose the few whose vectors are worth reading.

use std::f32::consts::{FRAC_PI_2, PI};

use memvouch_text::terms;
use simsimd::BinarySimilarity;

use crate::{Sought, Vector, spread::highest};

/// What having every word of the query adds to a cosine.
const WORDING_WORTH: f32 = 0.2;

/// The stored sketch of a text: a count, that many bytes of signs, and 16 bits of each stem.
pub fn sketch(text: &str, vector: &[f32]) -> Vec<u8> {
    let byte = |eight: &[f32]| (0..).zip(eight).map(|(bit, it)| u8::from(*it < 0.0) << bit).sum();
    let mut bytes = (vector.len().div_ceil(8) as u16).to_le_bytes().to_vec();
    bytes.extend(vector.chunks(8).map::<u8, _>(byte));
    let mut stems = Vec::new();
    terms(text, |stem| stems.push(code(stem)));
    stems.sort_unstable();
    stems.dedup();
    bytes.extend(stems.into_iter().flat_map(u16::to_le_bytes));
    bytes
}

/// FNV-1a, folded. Sketches are stored, so this must never change.
fn code(stem: &str) -> u16 {
    let step = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    let hash = stem.bytes().fold(0x811c_9dc5, step);
    (hash >> 16 ^ hash) as u16
}

/// The sketches of one model, numbered in the order of their coming.
#[derive(Default)]
pub struct Sketches {
    width: usize,
    signs: Vec<u8>,
    stems: Vec<u16>,
    /// Where each sketch's stems end.
    ends: Vec<usize>,
}

/// What sketches say of a query.
pub struct Guesses<'a> {
    sought: &'a Sought,
    among: usize,
    /// For each sketch: which of the query's stems it has, their worth, and its likely score.
    having: Vec<u32>,
    wordings: Vec<f32>,
    hopes: Vec<f32>,
}

/// How well a text answers a query, once its vector has been read.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Weighed {
    /// Higher is better. Scores of different collections can be compared.
    pub score: f32,
    /// Its cosine with the query.
    pub similarity: f32,
    /// Whether it bears on the query at all.
    pub bears: bool,
}

impl Sketches {
    /// Adds a stored sketch and gives its number, unless it is of another width than the rest.
    pub fn push(&mut self, stored: &[u8]) -> Option<usize> {
        let (width, rest) = stored.split_first_chunk()?;
        let (signs, stems) = rest.split_at_checked(u16::from_le_bytes(*width).into())?;
        if !self.ends.is_empty() && signs.len() != self.width {
            return None;
        }
        self.width = signs.len();
        self.signs.extend(signs);
        self.stems.extend(stems.as_chunks().0.iter().map(|pair| u16::from_le_bytes(*pair)));
        self.ends.push(self.stems.len());
        Some(self.ends.len() - 1)
    }

    /// About how many bytes it takes.
    pub fn weight(&self) -> usize {
        self.signs.capacity() + self.stems.capacity() * 2 + self.ends.capacity() * 8
    }

    fn signs_of(&self, number: usize) -> &[u8] {
        &self.signs[number * self.width..][..self.width]
    }

    /// Whether two sketches' vectors have a cosine of about `least` or more, without being the same.
    pub fn likeness(&self, least: f32) -> impl Fn(usize, usize) -> bool {
        let most = f64::from(least.acos() / PI) * (self.width * 8) as f64;
        move |a, b| {
            let differing = u8::hamming(self.signs_of(a), self.signs_of(b));
            differing.is_some_and(|differing| differing > 0.0 && differing <= most)
        }
    }

    /// Guesses the score of each sketch that is `admitted`. No other has a say in any.
    pub fn guess<'a>(&self, sought: &'a Sought, admitted: &[bool]) -> Guesses<'a> {
        let stems = &sought.topics()[..sought.topics().len().min(u32::BITS as usize)];
        let mut bits = vec![0_u32; 1 << 16];
        (0..).zip(stems).for_each(|(bit, stem)| bits[usize::from(code(stem))] |= 1 << bit);
        let (mut having, mut holders, mut start) = (Vec::new(), vec![0.0_f32; stems.len()], 0);
        for (&end, &admitted) in self.ends.iter().zip(admitted) {
            let codes = if admitted { &self.stems[start..end] } else { &[] };
            let has = codes.iter().fold(0, |has, code| has | bits[usize::from(*code)]);
            set_bits(has).for_each(|bit| holders[bit] += 1.0);
            having.push(has);
            start = end;
        }

        let among = admitted.iter().filter(|admitted| **admitted).count();
        let rarity = |holders: &f32| (1.0 + (among as f32 - holders + 0.5) / (holders + 0.5)).ln();
        let rarities = Vec::from_iter(holders.iter().map(rarity));
        let per_rarity = WORDING_WORTH / rarities.iter().sum::<f32>().max(f32::EPSILON);
        let worth = |has: &u32| set_bits(*has).map(|bit| rarities[bit]).sum::<f32>() * per_rarity;
        let wordings = Vec::from_iter(having.iter().map(worth));

        let shares = cosine_shares(sought.vector.as_ref());
        let hope = |(number, wording): (usize, &f32)| {
            let parts = self.signs_of(number).iter().zip(&shares);
            match admitted[number] {
                true => wording + parts.map(|(byte, of)| of[usize::from(*byte)]).sum::<f32>(),
                false => f32::NEG_INFINITY,
            }
        };
        let hopes = wordings.iter().enumerate().map(hope).collect();
        Guesses { sought, among, having, wordings, hopes }
    }
}

fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// For each byte of signs and each value of it, what it adds to the likely cosine with a query.
fn cosine_shares(query: Option<&Vector>) -> Vec<[f32; 256]> {
    let values = query.map(Vector::to_floats).unwrap_or_default();
    let scale = (FRAC_PI_2 / values.len() as f32).sqrt();
    let shares = |eight: &[f32]| {
        std::array::from_fn(|byte| {
            let signed = |(bit, it): (usize, &f32)| if byte >> bit & 1 == 1 { -it } else { *it };
            scale * eight.iter().enumerate().map(signed).sum::<f32>()
        })
    };
    values.chunks(8).map(shares).collect()
}

impl Guesses<'_> {
    /// The `count` most promising sketches, best first.
    pub fn best(&self, count: usize) -> Vec<usize> {
        highest(&self.hopes, count)
    }

    /// Leaves sketches out of every later [`Guesses::best`].
    pub fn pass_over(&mut self, is_passed: impl Fn(usize) -> bool) {
        let passed = self.hopes.iter_mut().enumerate().filter(|(number, _)| is_passed(*number));
        passed.for_each(|(_, hope)| *hope = f32::NEG_INFINITY);
    }

    /// The true score of a sketch's text, given its vector.
    pub fn weigh(&self, number: usize, vector: &Vector) -> Weighed {
        let similarity = self.sought.vector.as_ref().map_or(0.0, |query| query.cosine(vector));
        let shared = self.having[number].count_ones() as usize;
        let bears =
            self.sought.is_near(shared, false, similarity, self.sought.floor(self.among, 0.0));
        Weighed { score: similarity + self.wordings[number], similarity, bears }
    }
}
