//! The vectors of words and of places, which are a text's input to the first layer.

use std::sync::OnceLock;

use super::{
    WIDTH,
    pieces::{Pieces, floats},
};
use crate::{ModelError, transformer::TOKENS_MAX};

const WORDS_PER_PIECE: usize = 256;
/// The byte that stands for 0 in an int8 table.
const ZERO: f32 = 128.0;

pub(super) struct Tables {
    pieces: Pieces,
    /// Each piece is read when a text first has one of its words.
    words: Vec<OnceLock<Vec<u8>>>,
    word_scale: Option<f32>,
    /// For each place, its own vector plus that of the first token type.
    places: Vec<f32>,
}

impl Tables {
    pub fn load(pieces: Pieces) -> Result<Self, ModelError> {
        let scale = |kind: &str| -> Result<Option<f32>, ModelError> {
            let name = format!("embeddings.{kind}_embeddings.weight_scale");
            Ok(if pieces.has(&name) { pieces.floats(&name)?.pop() } else { None })
        };
        let rows = |kind: &str, count: usize| -> Result<Vec<f32>, ModelError> {
            let bytes = pieces.bytes(&format!("embeddings.{kind}_embeddings.weight"))?;
            let scale = scale(kind)?;
            Ok((0..count).filter_map(|number| row(&bytes, scale, number)).flatten().collect())
        };
        let (mut places, first_type) = (rows("position", TOKENS_MAX)?, rows("token_type", 1)?);
        places.iter_mut().zip(first_type.iter().cycle()).for_each(|(place, kind)| *place += kind);
        let count = (0..).take_while(|number| pieces.has(&format!("words.{number}"))).count();
        let word_scale = scale("word")?;
        Ok(Self { pieces, words: vec![OnceLock::new(); count], word_scale, places })
    }

    /// Appends a row for each token.
    pub fn look_up(&self, text: &[u32], rows: &mut Vec<f32>) -> Result<(), ModelError> {
        if !(1..=TOKENS_MAX).contains(&text.len()) {
            return Err(foreign_tokenizer());
        }
        for (token, place) in text.iter().zip(self.places.chunks_exact(WIDTH)) {
            rows.extend(self.word(*token as usize)?.iter().zip(place).map(|(a, b)| a + b));
        }
        Ok(())
    }

    fn word(&self, token: usize) -> Result<Vec<f32>, ModelError> {
        let number = token / WORDS_PER_PIECE;
        let piece = self.words.get(number).ok_or_else(foreign_tokenizer)?;
        let bytes = match piece.get() {
            Some(bytes) => bytes,
            None => {
                let bytes = self.pieces.bytes(&format!("words.{number}"))?;
                piece.get_or_init(|| bytes)
            }
        };
        row(bytes, self.word_scale, token % WORDS_PER_PIECE).ok_or_else(foreign_tokenizer)
    }
}

/// A table with a scale holds bytes, and one without holds floats.
fn row(table: &[u8], scale: Option<f32>, number: usize) -> Option<Vec<f32>> {
    Some(match scale {
        Some(scale) => {
            let bytes = table.chunks_exact(WIDTH).nth(number)?;
            bytes.iter().map(|byte| (f32::from(*byte) - ZERO) * scale).collect()
        }
        None => floats(table.chunks_exact(4 * WIDTH).nth(number)?).collect(),
    })
}

fn foreign_tokenizer() -> ModelError {
    ModelError::Inference("its tokenizer is another model's".into())
}
