//! Text to token ids. The library normalises the text and finds its words, and they are cut into
//! pieces here: its own tables for that take longer to build than all the rest of a start.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::value::RawValue;
use tokenizers::{
    Normalizer, NormalizerWrapper, OffsetReferential, OffsetType, PreTokenizedString, PreTokenizer,
    PreTokenizerWrapper, Result,
};

use crate::transformer::TOKENS_MAX;

/// WordPiece takes a longer word for unknown.
const WORD_CHARS_MAX: usize = 100;
/// No Unigram piece is longer.
const PIECE_CHARS_MAX: usize = 16;
/// How much less likely an unknown character is than the rarest piece.
const UNKNOWN_PENALTY: f64 = 10.0;

pub(crate) struct Vocabulary {
    normalizer: NormalizerWrapper,
    splitter: PreTokenizerWrapper,
    ids: HashMap<Box<str>, u32>,
    /// By id, each piece's log-probability. Only a Unigram vocabulary has them.
    scores: Vec<f64>,
    start: u32,
    end: u32,
    unknown: u32,
}

#[derive(Deserialize)]
struct File<'a> {
    normalizer: NormalizerWrapper,
    pre_tokenizer: PreTokenizerWrapper,
    #[serde(borrow)]
    model: Model<'a>,
}

#[derive(Deserialize)]
struct Model<'a> {
    r#type: &'a str,
    vocab: &'a RawValue,
}

impl Vocabulary {
    /// Reads a `tokenizer.json`.
    pub fn parse(json: &[u8]) -> Result<Self> {
        let File { normalizer, pre_tokenizer: splitter, model } = serde_json::from_slice(json)?;
        let (ids, mut scores, marks): (HashMap<_, _>, _, _) = if model.r#type == "Unigram" {
            let pieces: Vec<(Box<str>, f64)> = serde_json::from_str(model.vocab.get())?;
            let scores = Vec::from_iter(pieces.iter().map(|(_, score)| *score));
            let ids = pieces.into_iter().zip(0..).map(|((piece, _), id)| (piece, id)).collect();
            (ids, scores, ["<s>", "</s>", "<unk>"])
        } else {
            (serde_json::from_str(model.vocab.get())?, Vec::new(), ["[CLS]", "[SEP]", "[UNK]"])
        };
        let [start, end, unknown] = marks.map(|mark| ids.get(mark).ok_or("it is another model's"));
        let (start, end, unknown) = (*start?, *end?, *unknown?);
        let rarest = scores.iter().copied().fold(0.0, f64::min);
        // After the last piece's score, that of an unknown character.
        scores.extend((!scores.is_empty()).then_some(rarest - UNKNOWN_PENALTY));
        Ok(Self { normalizer, splitter, ids, scores, start, end, unknown })
    }

    pub fn tokens(&self, text: &str) -> Result<Vec<u32>> {
        let (mut words, mut tokens) = (PreTokenizedString::from(text), vec![self.start]);
        words.normalize(|text| self.normalizer.normalize(text))?;
        self.splitter.pre_tokenize(&mut words)?;
        for (word, ..) in words.get_splits(OffsetReferential::Normalized, OffsetType::None) {
            match self.scores.last() {
                _ if tokens.len() >= TOKENS_MAX => break,
                Some(unknown) => tokens.extend(self.likeliest_pieces(word, *unknown)),
                None => tokens.extend(self.longest_pieces(word).unwrap_or(vec![self.unknown])),
            }
        }
        tokens.truncate(TOKENS_MAX - 1);
        tokens.push(self.end);
        Ok(tokens)
    }

    /// WordPiece: the longest piece that fits, again and again. All but the first start with `##`.
    fn longest_pieces(&self, word: &str) -> Option<Vec<u32>> {
        (word.chars().count() <= WORD_CHARS_MAX).then_some(())?;
        let (mut pieces, mut rest, mut mark) = (Vec::new(), word.to_owned(), 0);
        while rest.len() > mark {
            let known = |end| Some((end, *self.ids.get(rest.get(..end)?)?));
            let (end, id) = (mark + 1..=rest.len()).rev().find_map(known)?;
            pieces.push(id);
            rest.replace_range(..end, "##");
            mark = 2;
        }
        Some(pieces)
    }

    /// Unigram: the cut whose scores add up to the most. A run of unknown characters is one token.
    fn likeliest_pieces(&self, word: &str, unknown_score: f64) -> Vec<u32> {
        let bounds = Vec::from_iter(word.char_indices().map(|(at, _)| at).chain([word.len()]));
        // For the word up to each bound: the best total, where its last piece starts, and that piece.
        let mut best = vec![(0.0, 0, self.unknown)];
        for end in 1..bounds.len() {
            let ending_here = |start: usize| {
                let (id, score) = match self.ids.get(&word[bounds[start]..bounds[end]]) {
                    Some(id) => (*id, self.scores[*id as usize]),
                    None => (start + 1 == end).then_some((self.unknown, unknown_score))?,
                };
                Some((best[start].0 + score, start, id))
            };
            let cuts = (end.saturating_sub(PIECE_CHARS_MAX)..end).filter_map(ending_here);
            let cut = cuts.reduce(|first, next| if next.0 > first.0 { next } else { first });
            best.extend(cut);
        }
        let (mut pieces, mut end) = (Vec::new(), best.len() - 1);
        while end > 0 {
            pieces.push(best[end].2);
            end = best[end].1;
        }
        pieces.reverse();
        pieces.dedup_by(|a, b| (*a, *b) == (self.unknown, self.unknown));
        pieces
    }
}
