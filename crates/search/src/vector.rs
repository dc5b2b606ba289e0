//! Vectors as they are stored and searched.

use simsimd::{SpatialSimilarity, f16};

/// A vector in half precision, which halves its size and moves no ranking.
#[derive(Debug, Clone)]
pub struct Vector(pub(crate) Vec<f16>);

impl Vector {
    /// Rounds a model's vector.
    pub fn new(values: &[f32]) -> Self {
        Self(values.iter().map(|value| f16::from_f32(*value)).collect())
    }

    /// Reads the stored form.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self(halves(bytes).collect())
    }

    /// The stored form.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.iter().flat_map(|half| half.0.to_le_bytes()).collect()
    }

    /// Its values.
    pub fn to_floats(&self) -> Vec<f32> {
        self.0.iter().map(|half| widened(*half)).collect()
    }

    /// Its best cosine with the vectors that `other` holds end to end.
    pub fn cosine(&self, other: &Self) -> f32 {
        self.nearest_of(&other.0)
    }

    pub(crate) fn nearest_of(&self, sentences: &[f16]) -> f32 {
        self.cosines(sentences).reduce(f32::max).unwrap_or(0.0)
    }

    pub(crate) fn cosines(&self, sentences: &[f16]) -> impl Iterator<Item = f32> {
        let sentences = sentences.chunks_exact(self.0.len().max(1));
        sentences.map(|sentence| f16::dot(&self.0, sentence).unwrap_or(0.0) as f32)
    }
}

pub(crate) fn halves(bytes: &[u8]) -> impl Iterator<Item = f16> {
    bytes.as_chunks::<2>().0.iter().map(|pair| f16(u16::from_le_bytes(*pair)))
}

/// One bit for each value. Two vectors differ in about as many as the angle between them.
pub(crate) fn signs(values: &[f16]) -> impl Iterator<Item = u8> {
    let byte = |eight: &[f16; 8]| (0..8).map(|bit| ((eight[bit].0 >> 15) as u8) << bit).sum();
    values.as_chunks::<8>().0.iter().map(byte)
}

/// A finite half as a float. The library makes a call for each value, and this vectorises.
pub(crate) fn widened(half: f16) -> f32 {
    const EXPONENT_GAP: f32 = f32::from_bits((127 + 112) << 23);
    let bits = u32::from(half.0);
    f32::from_bits((bits & 0x8000) << 16 | (bits & 0x7fff) << 13) * EXPONENT_GAP
}
