//! A tokenizer and its network, loaded on first use.

use std::{
    panic::resume_unwind,
    sync::{Mutex, OnceLock, PoisonError},
    thread,
};

use crate::{ModelError, source::Source};

/// Tokens that a model reads of one input.
pub(crate) const TOKENS_MAX: usize = 256;
/// Far more than `TOKENS_MAX` tokens of prose, so that a huge text is never tokenised whole.
const TEXT_BYTES_MAX: usize = 32 * TOKENS_MAX;

pub(crate) trait Network: Sized + Send + Sync {
    type Tokenizer: Send + Sync;

    fn tokenizer(json: &[u8]) -> tokenizers::Result<Self::Tokenizer>;

    fn load(source: &Source) -> Result<Self, ModelError>;
}

pub(crate) struct Transformer<N: Network> {
    pub source: Source,
    loaded: OnceLock<(N::Tokenizer, N)>,
    loading: Mutex<()>,
}

impl<N: Network> Transformer<N> {
    pub fn new(source: Source) -> Self {
        Self { source, loaded: OnceLock::new(), loading: Mutex::default() }
    }

    /// Only success is remembered, so a failure is retried by the next call.
    pub fn loaded(&self) -> Result<&(N::Tokenizer, N), ModelError> {
        if let Some(loaded) = self.loaded.get() {
            return Ok(loaded);
        }
        let _one_loader = self.loading.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(loaded) = self.loaded.get() {
            return Ok(loaded);
        }
        self.source.fetch()?;
        let (tokenizer, network) = thread::scope(|scope| {
            let tokenizer = scope.spawn(|| {
                let (path, json) = self.source.tokenizer()?;
                N::tokenizer(&json).map_err(|error| ModelError::load(&path, error))
            });
            // A rayon worker that waits for a pool takes on other jobs, which may want the lock.
            let network = scope.spawn(|| N::load(&self.source));
            (tokenizer.join(), network.join().unwrap_or_else(|panic| resume_unwind(panic)))
        });
        let tokenizer =
            tokenizer.map_err(|_| ModelError::Inference("its tokenizer is malformed".into()))??;
        let loaded = (tokenizer, network?);
        Ok(self.loaded.get_or_init(|| loaded))
    }
}

pub(crate) fn head(text: &str) -> &str {
    let text = text.trim_start();
    &text[..text.floor_char_boundary(TEXT_BYTES_MAX)]
}

/// The library's own message is left out, since it could quote the text.
pub(crate) fn refused(_: tokenizers::Error) -> ModelError {
    ModelError::Inference("its tokenizer refused the text".into())
}
