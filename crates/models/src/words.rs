//! Vectors with no model, for tests: texts are alike as far as they share words and spellings.

use crate::{
    ModelError,
    embedder::{Embedder, unit},
};

/// The embedder that needs no download, and knows nothing of meaning.
pub const WORDS_EMBEDDER: &str = "words";

const WIDTH: usize = 512;
const TEXT_BYTES_MAX: usize = 8 << 10;
/// Shorter words are mostly grammar, and weigh less.
const FULL_WEIGHT_BYTES: usize = 6;

pub(crate) struct Words;

impl Embedder for Words {
    fn id(&self) -> &str {
        "words@1"
    }

    fn fetch(&self) -> Result<(), ModelError> {
        Ok(())
    }

    fn embed(&self, text: &str) -> Result<Vec<f32>, ModelError> {
        let text = text[..text.floor_char_boundary(TEXT_BYTES_MAX)].to_lowercase();
        let mut sum = vec![0.0; WIDTH];
        for word in text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
            let letters: Vec<char> = format!(" {word} ").chars().collect();
            let size = word.len().min(FULL_WEIGHT_BYTES) as f32;
            let weight = size * size / ((letters.len() - 2) as f32).sqrt();
            letters.windows(3).for_each(|three| add(&mut sum, &String::from_iter(three), weight));
        }
        Ok(unit(sum).unwrap_or_else(|| vec![(WIDTH as f32).sqrt().recip(); WIDTH]))
    }
}

fn add(sum: &mut [f32], feature: &str, weight: f32) {
    let [low, high, sign, ..] = *blake3::hash(feature.as_bytes()).as_bytes();
    let place = usize::from(u16::from_le_bytes([low, high])) % WIDTH;
    sum[place] += if sign & 1 == 0 { weight } else { -weight };
}
