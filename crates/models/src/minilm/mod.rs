//! The default model's layers, run on `rten`'s kernels and not through its ONNX graph.
//!
//! The graph scales its int8 inputs by the whole batch, so a note could shift the vector of a
//! memory beside it. Here each token has its own scale, and texts can share a batch. Each layer is
//! also cut in two, always in the same place, so a second core changes the time and not the result.

mod kernels;
mod weights;

use rten_simd::SimdUnaryOp;
use rten_vecmath::Gelu;

use self::kernels::{Dense, Norm, Quantized, attend};
use crate::{ModelError, threads::Threads, transformer::TOKENS_MAX};

pub(crate) const WIDTH: usize = 384;

pub(crate) struct MiniLm {
    words: Table,
    /// For each place, its own vector plus that of the first token type.
    places: Vec<f32>,
    norm: Norm,
    blocks: Vec<Block>,
    threads: Threads,
}

/// Vectors of `WIDTH` bytes.
struct Table {
    bytes: Vec<u8>,
    scale: f32,
    zero: f32,
}

/// The attention of a layer, or its feed-forward part.
struct Block {
    attends: bool,
    /// The two matrices of half the heads or hidden units, twice. Their outputs add up.
    halves: [(Dense, Dense); 2],
    norm: Norm,
}

impl Table {
    fn row(&self, row: usize) -> Option<impl Iterator<Item = f32>> {
        let bytes = self.bytes.chunks_exact(WIDTH).nth(row)?;
        Some(bytes.iter().map(|byte| (f32::from(*byte) - self.zero) * self.scale))
    }
}

impl MiniLm {
    /// For each text, the vectors of its tokens, one after another.
    pub fn run(&self, texts: &[&[u32]]) -> Result<Vec<Vec<f32>>, ModelError> {
        let work = || {
            let mut outputs = Vec::with_capacity(texts.len());
            while outputs.len() < texts.len() {
                // A batch is no longer than the longest text, so it stays in the processor's cache.
                let (rest, mut tokens) = (&texts[outputs.len()..], 0);
                let fits = |text: &&&[u32]| {
                    tokens += text.len();
                    tokens <= TOKENS_MAX
                };
                outputs.extend(self.batch(&rest[..rest.iter().take_while(fits).count().max(1)])?);
            }
            Some(outputs)
        };
        // Whoever has many texts spreads them over the cores.
        let outputs = match texts {
            [_] => self.threads.two_if_free(|pool| pool.run(work)),
            _ => self.threads.one(|pool| pool.run(work)),
        };
        outputs.ok_or_else(|| ModelError::Inference("its tokenizer is another model's".into()))
    }

    fn batch(&self, texts: &[&[u32]]) -> Option<Vec<Vec<f32>>> {
        let mut state = Vec::new();
        for text in texts {
            (1..=TOKENS_MAX).contains(&text.len()).then_some(())?;
            for (token, place) in text.iter().zip(self.places.chunks_exact(WIDTH)) {
                state.extend(self.words.row(*token as usize)?.zip(place).map(|(a, b)| a + b));
            }
        }
        self.norm.apply(&mut state);
        let lengths: Vec<usize> = texts.iter().map(|text| text.len()).collect();
        self.blocks.iter().for_each(|block| block.apply(&mut state, &lengths));

        let mut rest = &state[..];
        lengths.iter().map(|tokens| Some(rest.split_off(..tokens * WIDTH)?.to_vec())).collect()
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
