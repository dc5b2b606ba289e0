//! A tokenizer and its network, loaded on first use.

use std::{
    sync::{Mutex, OnceLock, PoisonError},
    thread,
};

use tokenizers::{
    DecoderWrapper, EncodeInput, Encoding, NormalizerWrapper, PostProcessorWrapper,
    PreTokenizerWrapper, Tokenizer, TokenizerImpl, TruncationParams,
    models::{unigram::Unigram, wordpiece::WordPiece},
};

use crate::{ModelError, catalog::Vocabulary, source::Source};

/// Tokens that a model reads of one input.
pub(crate) const TOKENS_MAX: usize = 256;
/// Far more than `TOKENS_MAX` tokens of prose, so that a huge text is never tokenised whole.
const TEXT_BYTES_MAX: usize = 32 * TOKENS_MAX;

type TokenizerOf<M> =
    TokenizerImpl<M, NormalizerWrapper, PreTokenizerWrapper, PostProcessorWrapper, DecoderWrapper>;

pub(crate) trait Network: Sized + Send + Sync {
    fn load(source: &Source) -> Result<Self, ModelError>;
}

pub(crate) struct Transformer<N> {
    pub source: Source,
    loaded: OnceLock<(Tokenizer, N)>,
    loading: Mutex<()>,
}

impl<N: Network> Transformer<N> {
    pub fn new(source: Source) -> Self {
        Self { source, loaded: OnceLock::new(), loading: Mutex::default() }
    }

    pub fn network(&self) -> Result<&N, ModelError> {
        Ok(&self.loaded()?.1)
    }

    /// The tokens of a text or a pair of texts, unpadded.
    pub fn tokens(&self, first: &str, second: Option<&str>) -> Result<Encoding, ModelError> {
        let input: EncodeInput = match second {
            Some(second) => (head(first), head(second)).into(),
            None => head(first).into(),
        };
        // The library's own message is left out, since it could quote the text.
        (self.loaded()?.0.encode_fast(input, true))
            .map_err(|_| ModelError::Inference("its tokenizer refused the text".into()))
    }

    /// Only success is remembered, so a failure is retried by the next call.
    fn loaded(&self) -> Result<&(Tokenizer, N), ModelError> {
        if let Some(loaded) = self.loaded.get() {
            return Ok(loaded);
        }
        let _one_loader = self.loading.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(loaded) = self.loaded.get() {
            return Ok(loaded);
        }
        self.source.fetch()?;
        let (tokenizer, network) = thread::scope(|scope| {
            let tokenizer = scope.spawn(|| load_tokenizer(&self.source));
            let network = N::load(&self.source);
            (tokenizer.join(), network)
        });
        let tokenizer =
            tokenizer.map_err(|_| ModelError::Inference("its tokenizer is malformed".into()))??;
        let loaded = (tokenizer, network?);
        Ok(self.loaded.get_or_init(|| loaded))
    }
}

fn head(text: &str) -> &str {
    let text = text.trim_start();
    &text[..text.floor_char_boundary(TEXT_BYTES_MAX)]
}

fn load_tokenizer(source: &Source) -> Result<Tokenizer, ModelError> {
    let (path, json) = source.tokenizer()?;
    // Left to find out the kind, the library copies the vocabulary several times over.
    let parsed = match source.pinned().map(|model| model.vocabulary) {
        Some(Vocabulary::WordPiece) => TokenizerOf::<WordPiece>::from_bytes(json).map(Into::into),
        Some(Vocabulary::Unigram) => TokenizerOf::<Unigram>::from_bytes(json).map(Into::into),
        None => Tokenizer::from_bytes(json),
    };
    let mut tokenizer = parsed.map_err(|error| ModelError::load(&path, error))?;
    tokenizer
        .with_padding(None)
        .with_truncation(Some(TruncationParams { max_length: TOKENS_MAX, ..Default::default() }))
        .map_err(|error| ModelError::load(&path, error))?;
    // A "[SEP]" in someone's text is text, not a separator.
    tokenizer.set_encode_special_tokens(true);
    Ok(tokenizer)
}
