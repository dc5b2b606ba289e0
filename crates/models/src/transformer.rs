//! Loads a tokenizer and an ONNX graph on first use, and runs one input at a time.

use std::{
    sync::{Arc, Mutex, OnceLock, PoisonError},
    thread,
};

use rten::{Model, ModelOptions, RunOptions, ThreadPool};
use rten_tensor::{NdTensor, Tensor};
use tokenizers::{EncodeInput, Encoding, Tokenizer, TruncationParams};

use crate::{ModelError, source::Source};

/// Tokens that a model reads of one input.
const TOKENS_MAX: usize = 256;
/// Far more than `TOKENS_MAX` tokens of prose, so that a huge text is never tokenised whole.
const TEXT_BYTES_MAX: usize = 32 * TOKENS_MAX;

pub(crate) struct Transformer {
    pub source: Source,
    loaded: OnceLock<Loaded>,
    loading: Mutex<()>,
    /// Idle one-thread pools. `rten` only runs inside a pool, so each call borrows one: callers
    /// run side by side, and no result depends on how the work was split between threads.
    idle: Mutex<Vec<Arc<ThreadPool>>>,
}

struct Loaded {
    tokenizer: Tokenizer,
    model: Model,
}

impl Transformer {
    pub fn new(source: Source) -> Self {
        Self { source, loaded: OnceLock::new(), loading: Mutex::default(), idle: Mutex::default() }
    }

    /// The output called `wanted`, or else the first, for a text or a pair of texts.
    ///
    /// Inputs are never batched or padded: int8 models scale by the whole batch, so one text's
    /// result would depend on its neighbours.
    pub fn run(
        &self,
        first: &str,
        second: Option<&str>,
        wanted: &str,
    ) -> Result<Tensor<f32>, ModelError> {
        let Loaded { tokenizer, model } = self.loaded()?;
        let input: EncodeInput = match second {
            Some(second) => (head(first), head(second)).into(),
            None => head(first).into(),
        };
        // The libraries' own messages are left out, since they could quote the text.
        let tokens = tokenizer
            .encode_fast(input, true)
            .map_err(|_| ModelError::Inference("its tokenizer refused the text".into()))?;
        let mut inputs = Vec::new();
        for &id in model.input_ids() {
            let name = model.node_info(id).and_then(|node| node.name()).unwrap_or_default();
            inputs.push((id, input_tensor(name, &tokens)?.into()));
        }
        let output = model
            .find_node(wanted)
            .or(model.output_ids().first().copied())
            .ok_or_else(|| ModelError::Inference("it has no output".into()))?;

        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let pool = idle().pop().unwrap_or_else(|| Arc::new(ThreadPool::with_num_threads(1)));
        let options = RunOptions::default().with_thread_pool(Some(pool.clone()));
        let result = model.run_n(inputs, [output], Some(options));
        idle().push(pool);

        let [value] = result.map_err(|error| {
            ModelError::Inference(format!(
                "{:?}; do its tokenizer and weights match?",
                error.kind()
            ))
        })?;
        value.try_into().map_err(|_| ModelError::Inference("its output is not float32".into()))
    }

    /// Only success is remembered, so a failure is retried by the next call.
    fn loaded(&self) -> Result<&Loaded, ModelError> {
        if let Some(loaded) = self.loaded.get() {
            return Ok(loaded);
        }
        let _one_loader = self.loading.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(loaded) = self.loaded.get() {
            return Ok(loaded);
        }
        self.source.fetch()?;
        let (tokenizer, model) = thread::scope(|scope| {
            let tokenizer = scope.spawn(|| load_tokenizer(&self.source));
            let model = load_model(&self.source);
            (tokenizer.join(), model)
        });
        let tokenizer =
            tokenizer.map_err(|_| ModelError::Inference("its tokenizer is malformed".into()))??;
        let loaded = Loaded { tokenizer, model: model? };
        Ok(self.loaded.get_or_init(|| loaded))
    }
}

fn head(text: &str) -> &str {
    let text = text.trim_start();
    &text[..text.floor_char_boundary(TEXT_BYTES_MAX)]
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

fn load_tokenizer(source: &Source) -> Result<Tokenizer, ModelError> {
    let (path, bytes) = source.tokenizer()?;
    let json = str::from_utf8(&bytes).map_err(|error| ModelError::load(&path, error))?;
    let mut tokenizer: Tokenizer = json.parse().map_err(|error| ModelError::load(&path, error))?;
    tokenizer
        .with_padding(None)
        .with_truncation(Some(TruncationParams { max_length: TOKENS_MAX, ..Default::default() }))
        .map_err(|error| ModelError::load(&path, error))?;
    // A "[SEP]" in someone's text is text, not a separator.
    tokenizer.set_encode_special_tokens(true);
    Ok(tokenizer)
}

fn load_model(source: &Source) -> Result<Model, ModelError> {
    let (path, bytes) = source.weights()?;
    let mut options = ModelOptions::with_all_ops();
    options.prepack_weights(true);
    let model = match source.graph() {
        Some(graph) => options.external_data("weights.data", bytes).load(graph.to_vec()),
        None => options.load(bytes),
    };
    model.map_err(|error| ModelError::load(&path, error))
}
