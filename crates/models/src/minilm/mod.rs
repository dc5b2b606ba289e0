//! The layers of the MiniLM models, run on `rten`'s kernels and not through an ONNX graph.
//!
//! A graph scales its int8 inputs by the whole batch, so a note could shift the vector of a
//! memory beside it. Here each token has its own scale, and texts can share a batch. Each layer is
//! also cut in two, always in the same place, so a second core changes the time and not the result.

mod kernels;
mod pieces;
mod tables;
mod vocabulary;
mod weights;

use rten_simd::SimdUnaryOp;
use rten_vecmath::Gelu;

use self::{
    kernels::{Dense, Norm, Quantized, attend},
    tables::Tables,
};
use crate::{ModelError, threads::Threads, transformer::TOKENS_MAX};

pub(crate) const WIDTH: usize = 384;

pub(crate) struct MiniLm {
    tables: Tables,
    norm: Norm,
    blocks: Vec<Block>,
    threads: Threads,
}

/// The attention of a layer, or its feed-forward part.
struct Block {
    attends: bool,
    /// The two matrices of half the heads or hidden units, twice. Their outputs add up.
    halves: [(Dense, Dense); 2],
    norm: Norm,
}

impl MiniLm {
    /// For each text, the vectors of its tokens, one after another.
    pub fn run(&self, texts: &[Vec<u32>]) -> Result<Vec<Vec<f32>>, ModelError> {
        let work = || {
            let mut outputs = Vec::with_capacity(texts.len());
            while outputs.len() < texts.len() {
                // A batch is no longer than the longest text, so it stays in the processor's cache.
                let (rest, mut tokens) = (&texts[outputs.len()..], 0);
                let fits = |text: &&Vec<u32>| {
                    tokens += text.len();
                    tokens <= TOKENS_MAX
                };
                outputs.extend(self.batch(&rest[..rest.iter().take_while(fits).count().max(1)])?);
            }
            Ok(outputs)
        };
        // Whoever has many texts spreads them over the cores.
        match texts {
            [_] => self.threads.two_if_free(|pool| pool.run(work)),
            _ => self.threads.one(|pool| pool.run(work)),
        }
    }

    fn batch(&self, texts: &[Vec<u32>]) -> Result<Vec<Vec<f32>>, ModelError> {
        let mut state = Vec::new();
        texts.iter().try_for_each(|text| self.tables.look_up(text, &mut state))?;
        self.norm.apply(&mut state);
        let lengths: Vec<usize> = texts.iter().map(|text| text.len()).collect();
        self.blocks.iter().for_each(|block| block.apply(&mut state, &lengths));

        let mut rest = state.into_iter();
        Ok(lengths.iter().map(|tokens| rest.by_ref().take(tokens * WIDTH).collect()).collect())
    }
}

impl Block {
    fn apply(&self, state: &mut [f32], lengths: &[usize]) {
        let input = Quantized::new(state, WIDTH);
        let half = |(first, second): &(Dense, Dense)| {
            let mut inner = first.apply(&input);
            if self.attends {
                inner = attend(&inner, second.inputs(), lengths);
            } else {
                Gelu {}.map_mut(&mut inner);
            }
            second.apply(&Quantized::new(&inner, second.inputs()))
        };
        let (left, right) = rayon::join(|| half(&self.halves[0]), || half(&self.halves[1]));
        for (value, (left, right)) in state.iter_mut().zip(left.iter().zip(&right)) {
            *value += left + right;
        }
        self.norm.apply(state);
    }
}
