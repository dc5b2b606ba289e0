//! Scores whether one statement contradicts another.

use std::sync::Arc;

use rten_tensor::prelude::*;

use crate::{
    ModelError,
    catalog::ENTAILMENT_MODELS,
    graph::Graph,
    source::Source,
    transformer::{Transformer, head, refused},
};

/// A natural-language inference model. Its scores can flag a pair, but never vouch or decide.
pub trait Entailment: Send + Sync {
    /// The probability, from 0 to 1, that `later` contradicts `earlier`. The order matters.
    ///
    /// The first call loads the model. If that fails, the next call tries again.
    fn contradiction(&self, earlier: &str, later: &str) -> Result<f32, ModelError>;
}

/// The entailment model `nli-deberta-v3-xsmall`, or the one in a folder.
///
/// Nothing is downloaded or loaded yet.
pub fn entailment(setting: &str) -> Result<Arc<dyn Entailment>, ModelError> {
    let source = Source::new(setting, ENTAILMENT_MODELS)?;
    let label = match &source {
        Source::Folder { tokenizer, pinned: None, .. } => {
            contradiction_label(&tokenizer.with_file_name("config.json"))?
        }
        _ => 0,
    };
    Ok(Arc::new(LocalEntailment { transformer: Transformer::new(source), label }))
}

/// Models order their labels differently, and a guess could read agreement as contradiction.
fn contradiction_label(config: &std::path::Path) -> Result<usize, ModelError> {
    let bytes = std::fs::read(config).map_err(|error| ModelError::load(config, error))?;
    let json: serde_json::Value =
        serde_json::from_slice(&bytes).map_err(|error| ModelError::load(config, error))?;
    let mut labels = json["id2label"].as_object().into_iter().flatten();
    labels
        .find(|(_, label)| {
            label.as_str().is_some_and(|label| label.eq_ignore_ascii_case("contradiction"))
        })
        .and_then(|(index, _)| index.parse().ok())
        .ok_or_else(|| ModelError::load(config, "its `id2label` has no \"contradiction\""))
}

struct LocalEntailment {
    transformer: Transformer<Graph>,
    /// Which of the model's outputs means contradiction.
    label: usize,
}

impl Entailment for LocalEntailment {
    fn contradiction(&self, earlier: &str, later: &str) -> Result<f32, ModelError> {
        let (tokenizer, graph) = self.transformer.loaded()?;
        let tokens = tokenizer.encode_fast((head(earlier), head(later)), true).map_err(refused)?;
        let logits = graph.run(&tokens, "logits")?;
        let is_one_row = matches!(logits.shape(), [1, _]);
        let logits = logits.into_data();
        let softmax =
            |own: &f32| logits.iter().map(|logit| (logit - own).exp()).sum::<f32>().recip();
        logits
            .get(self.label)
            .map(softmax)
            .filter(|score| is_one_row && score.is_finite())
            .ok_or_else(|| ModelError::Inference("its output is not a score for each label".into()))
    }
}
