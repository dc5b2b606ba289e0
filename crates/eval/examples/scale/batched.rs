//! The default model run on batches, as a yardstick. The engine never batches, because an int8
//! model's output for one text then depends on the others.

use std::{path::PathBuf, sync::Arc};

use memvouch_models::DEFAULT_EMBEDDER;
use rten::{Model, ModelOptions, RunOptions, ThreadPool};
use rten_tensor::NdTensor;
use tokenizers::{Encoding, Tokenizer};

use crate::{Result, stores::in_parallel};

const BATCH: usize = 32;

thread_local! {
    static POOL: Arc<ThreadPool> = Arc::new(ThreadPool::with_num_threads(1));
}

pub struct Batched {
    tokenizer: Tokenizer,
    model: Model,
}

impl Batched {
    /// Loads the files that the engine has downloaded.
    pub fn load() -> Result<Self> {
        let usual = || Some(dirs::cache_dir()?.join("memvouch/models"));
        let models = std::env::var_os("MEMVOUCH_MODELS").map(PathBuf::from).or_else(usual);
        let folder = models.ok_or("set MEMVOUCH_MODELS")?.join(DEFAULT_EMBEDDER);
        let mut tokenizer = Tokenizer::from_file(folder.join("tokenizer.json"))?;
        tokenizer.with_padding(None);
        let mut options = ModelOptions::with_all_ops();
        options.prepack_weights(true);
        Ok(Self { tokenizer, model: options.load_file(folder.join("model_quantized.onnx"))? })
    }

    /// Runs the model on every core. Texts of one length share a batch, so none is padded.
    pub fn embed(&self, texts: &[String]) -> Result<()> {
        let encoded = texts.iter().map(|text| self.tokenizer.encode_fast(text.as_str(), true));
        let mut encoded: Vec<Encoding> = encoded.collect::<Result<_>>()?;
        encoded.sort_by_key(Encoding::len);
        let alike = encoded.chunk_by(|a, b| a.len() == b.len());
        let batches: Vec<&[Encoding]> = alike.flat_map(|alike| alike.chunks(BATCH)).collect();
        in_parallel(batches.len(), |number| self.run(batches[number]))
    }

    fn run(&self, batch: &[Encoding]) -> Result<()> {
        let input = |name, values: fn(&Encoding) -> &[u32]| -> Result<_> {
            let values: Vec<i32> = batch.iter().flat_map(values).map(|v| v.cast_signed()).collect();
            let tensor = NdTensor::from_data([batch.len(), batch[0].len()], values);
            Ok((self.model.node_id(name)?, tensor.into()))
        };
        let inputs = vec![
            input("input_ids", Encoding::get_ids)?,
            input("attention_mask", Encoding::get_attention_mask)?,
            input("token_type_ids", Encoding::get_type_ids)?,
        ];
        let options = RunOptions::default().with_thread_pool(Some(POOL.with(Arc::clone)));
        Ok(self.model.run(inputs, self.model.output_ids(), Some(options)).map(drop)?)
    }
}
