//! Sentence embeddings.

use std::sync::Arc;

use rten_tensor::{Tensor, prelude::*};

use crate::{ModelError, catalog::EMBEDDERS, source::Source, transformer::Transformer};

/// The embedding model used unless another is set: all-MiniLM-L6-v2 with int8 weights.
pub const DEFAULT_EMBEDDER: &str = "all-MiniLM-L6-v2";

/// Turns text into vectors whose dot product measures likeness of meaning.
pub trait Embedder: Send + Sync {
    /// A short, stable name for the weights, such as `all-MiniLM-L6-v2@afdb6f1a`. Vectors are
    /// comparable only when their ids are equal.
    fn id(&self) -> &str;

    /// Makes sure that the model's files are here, downloading them if need be. Loads nothing.
    fn fetch(&self) -> Result<(), ModelError>;

    /// A unit vector for the first 256 tokens of `text`, which depends on that text alone.
    ///
    /// The first call loads the model. If that fails, the next call tries again.
    fn embed(&self, text: &str) -> Result<Vec<f32>, ModelError>;
}

/// The embedder for a known name, or for a folder with `tokenizer.json` and an ONNX file.
///
/// Nothing is downloaded or loaded yet.
pub fn embedder(setting: &str) -> Result<Arc<dyn Embedder>, ModelError> {
    Ok(Arc::new(LocalEmbedder::new(Source::new(setting, EMBEDDERS)?)))
}

pub(crate) struct LocalEmbedder {
    id: String,
    transformer: Transformer,
}

impl LocalEmbedder {
    pub fn new(source: Source) -> Self {
        Self { id: source.id(), transformer: Transformer::new(source) }
    }
}

impl Embedder for LocalEmbedder {
    fn id(&self) -> &str {
        &self.id
    }

    fn fetch(&self) -> Result<(), ModelError> {
        self.transformer.source.fetch()
    }

    fn embed(&self, text: &str) -> Result<Vec<f32>, ModelError> {
        let output = self.transformer.run(text, None, "sentence_embedding")?;
        unit_mean(output)
            .ok_or_else(|| ModelError::Inference("its output is not an embedding".into()))
    }
}

/// The direction of the mean of the token vectors, or of the one vector of a model that pools.
fn unit_mean(output: Tensor<f32>) -> Option<Vec<f32>> {
    let (&[1, _, width @ 1..=usize::MAX] | &[1, width @ 1..=usize::MAX]) = output.shape() else {
        return None;
    };
    let mut sum = vec![0.0; width];
    for token in output.into_data().chunks_exact(width) {
        for (total, value) in sum.iter_mut().zip(token) {
            *total += value;
        }
    }
    let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt();
    length.is_normal().then(|| sum.iter().map(|value| value / length).collect())
}
