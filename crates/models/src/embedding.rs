//! Sentence embeddings.

use std::sync::Arc;

use rten_tensor::prelude::*;

use crate::{
    ModelError,
    catalog::EMBEDDERS,
    embedder::{Embedder, unit},
    graph::Graph,
    minilm::{self, MiniLm},
    source::Source,
    supplied,
    transformer::{Network, Transformer, head, refused},
    words::{WORDS_EMBEDDER, Words},
};

/// The embedder for a known name, a folder with `tokenizer.json` and an ONNX file, or `NAME@URL`
/// at an OpenAI-compatible endpoint.
///
/// Nothing is downloaded or loaded yet.
pub fn embedder(setting: &str) -> Result<Arc<dyn Embedder>, ModelError> {
    if setting == WORDS_EMBEDDER {
        return Ok(Arc::new(Words));
    }
    if let Some(supplied) = supplied::from_setting(setting) {
        return supplied;
    }
    let source = Source::new(setting, EMBEDDERS)?;
    Ok(match source.pinned() {
        Some(model) if model.layout.is_some() => Arc::new(LocalEmbedder::<MiniLm>::new(source)),
        _ => Arc::new(LocalEmbedder::<Graph>::new(source)),
    })
}

pub(crate) trait Encoder: Network {
    /// A unit vector for each text, unless the output has no direction.
    fn encode(
        &self,
        tokenizer: &Self::Tokenizer,
        texts: &[&str],
    ) -> Result<Option<Vec<Vec<f32>>>, ModelError>;
}

impl Encoder for MiniLm {
    fn encode(
        &self,
        tokenizer: &Self::Tokenizer,
        texts: &[&str],
    ) -> Result<Option<Vec<Vec<f32>>>, ModelError> {
        let tokens = texts.iter().map(|text| tokenizer.tokens(head(text)).map_err(refused));
        let outputs = self.run(&tokens.collect::<Result<Vec<_>, _>>()?)?;
        Ok(outputs.iter().map(|tokens| unit_mean(tokens, minilm::WIDTH)).collect())
    }
}

impl Encoder for Graph {
    fn encode(
        &self,
        tokenizer: &Self::Tokenizer,
        texts: &[&str],
    ) -> Result<Option<Vec<Vec<f32>>>, ModelError> {
        let encode = |text: &&str| {
            let tokens = tokenizer.encode_fast(head(text), true).map_err(refused)?;
            let output = self.run(&tokens, "sentence_embedding")?;
            Ok(match *output.shape() {
                [1, _, width @ 1..=usize::MAX] | [1, width @ 1..=usize::MAX] => {
                    unit_mean(&output.into_data(), width)
                }
                _ => None,
            })
        };
        texts.iter().map(encode).collect()
    }
}

pub(crate) struct LocalEmbedder<N: Network> {
    id: String,
    transformer: Transformer<N>,
}

impl<N: Encoder> LocalEmbedder<N> {
    pub fn new(source: Source) -> Self {
        Self { id: source.id(), transformer: Transformer::new(source) }
    }
}

impl<N: Encoder> Embedder for LocalEmbedder<N> {
    fn id(&self) -> &str {
        &self.id
    }

    fn fetch(&self) -> Result<(), ModelError> {
        self.transformer.source.fetch()
    }

    fn embed(&self, text: &str) -> Result<Vec<f32>, ModelError> {
        Ok(self.embed_many(&[text])?.remove(0))
    }

    fn embed_many(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, ModelError> {
        let (tokenizer, network) = self.transformer.loaded()?;
        let vectors = network.encode(tokenizer, texts)?;
        vectors.ok_or_else(|| ModelError::Inference("its output is not an embedding".into()))
    }
}

/// The direction of the mean of the token vectors, or of the one vector of a model that pools.
fn unit_mean(tokens: &[f32], width: usize) -> Option<Vec<f32>> {
    let mut sum = vec![0.0; width];
    for token in tokens.chunks_exact(width) {
        for (total, value) in sum.iter_mut().zip(token) {
            *total += value;
        }
    }
    unit(sum)
}
