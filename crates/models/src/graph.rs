//! Any ONNX graph, run on one input at a time.

use rten::{Model, ModelOptions, RunOptions};
use rten_tensor::{NdTensor, Tensor};
use tokenizers::{Encoding, Tokenizer, TruncationParams};

use crate::{
    ModelError,
    source::Source,
    threads::Threads,
    transformer::{Network, TOKENS_MAX},
};

pub(crate) struct Graph {
    model: Model,
    threads: Threads,
}

impl Network for Graph {
    type Tokenizer = Tokenizer;

    fn tokenizer(json: &[u8]) -> tokenizers::Result<Tokenizer> {
        let mut tokenizer = Tokenizer::from_bytes(json)?;
        let cut = TruncationParams { max_length: TOKENS_MAX, ..Default::default() };
        tokenizer.with_padding(None).with_truncation(Some(cut))?;
        // A "[SEP]" in someone's text is text, not a separator.
        tokenizer.set_encode_special_tokens(true);
        Ok(tokenizer)
    }

    fn load(source: &Source) -> Result<Self, ModelError> {
        let (path, bytes) = source.weights()?;
        let mut options = ModelOptions::with_all_ops();
        options.prepack_weights(true);
        let model = match source.pinned().and_then(|model| model.graph) {
            Some(graph) => options.external_data("weights.data", bytes).load(graph.to_vec()),
            None => options.load(bytes),
        };
        let model = model.map_err(|error| ModelError::load(&path, error))?;
        Ok(Self { model, threads: Threads::default() })
    }
}

impl Graph {
    /// The output called `wanted`, or else the first.
    ///
    /// Inputs are never batched or padded: int8 graphs scale by the whole batch, so one text's
    /// result would depend on its neighbours. Nor does it depend on a split between threads.
    pub fn run(&self, tokens: &Encoding, wanted: &str) -> Result<Tensor<f32>, ModelError> {
        let model = &self.model;
        let mut inputs = Vec::new();
        for &id in model.input_ids() {
            let name = model.node_info(id).and_then(|node| node.name()).unwrap_or_default();
            inputs.push((id, input_tensor(name, tokens)?.into()));
        }
        let output = model
            .find_node(wanted)
            .or(model.output_ids().first().copied())
            .ok_or_else(|| ModelError::Inference("it has no output".into()))?;

        let result = self.threads.one(|pool| {
            let options = RunOptions::default().with_thread_pool(Some(pool.clone()));
            model.run_n(inputs, [output], Some(options))
        });
        // The library's own message is left out, since it could quote the input.
        let [value] = result.map_err(|error| {
            ModelError::Inference(format!(
                "{:?}; do its tokenizer and weights match?",
                error.kind()
            ))
        })?;
        value.try_into().map_err(|_| ModelError::Inference("its output is not float32".into()))
    }
}

fn input_tensor(name: &str, tokens: &Encoding) -> Result<NdTensor<i32, 2>, ModelError> {
    let values = match name {
        "input_ids" => tokens.get_ids(),
        "attention_mask" => tokens.get_attention_mask(),
        "token_type_ids" => tokens.get_type_ids(),
        _ => return Err(ModelError::Inference(format!("it wants an unknown input, {name:?}"))),
    };
    let values: Vec<i32> = values.iter().map(|value| value.cast_signed()).collect();
    Ok(NdTensor::from_data([1, values.len()], values))
}
