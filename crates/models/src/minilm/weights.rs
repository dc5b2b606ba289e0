//! Builds the layers from a pinned file's tensors, which are int8 already or are made so here.

use std::ops::Range;

use rayon::prelude::*;

use super::{
    Block, MiniLm, WIDTH,
    kernels::{Dense, Norm},
    pieces::{Pieces, floats},
    tables::Tables,
    vocabulary::Vocabulary,
};
use crate::{ModelError, source::Source, threads::Threads, transformer::Network};

/// The largest weight that [`Dense`] takes.
const WEIGHT_MAX: f32 = 63.0;
/// Adding 1.5 × 2²³ leaves a small number of either sign, rounded, in a float's low bits.
const ROUNDER: f32 = 12_582_912.0;

impl Network for MiniLm {
    type Tokenizer = Vocabulary;

    fn tokenizer(json: &[u8]) -> tokenizers::Result<Vocabulary> {
        Vocabulary::parse(json)
    }

    fn load(source: &Source) -> Result<Self, ModelError> {
        let layout = source.pinned().and_then(|model| model.layout).unwrap_or_default();
        let (pieces, threads) = (Pieces::new(source.clone(), layout), Threads::default());
        let norm = norm(&pieces, "embeddings")?;
        let layers = (0..).map(|number| format!("encoder.layer.{number}"));
        let layers = layers.take_while(|name| pieces.has(&format!("{name}.output.dense.bias")));
        let layers: Vec<String> = layers.collect();
        let blocks: Result<Vec<_>, _> = threads.two_if_free(|pool| {
            pool.run(|| layers.par_iter().map(|name| layer(&pieces, name)).collect())
        });
        let blocks = blocks?.into_iter().flatten().collect();
        Ok(Self { tables: Tables::load(pieces)?, norm, blocks, threads })
    }
}

/// A matrix with a row for each input, and a scale and a bias for each column.
struct Linear {
    weights: Vec<i8>,
    scales: Vec<f32>,
    biases: Vec<f32>,
}

fn layer(pieces: &Pieces, name: &str) -> Result<[Block; 2], ModelError> {
    let heads = ["attention.self.query", "attention.self.key", "attention.self.value"];
    Ok([
        block(pieces, name, &heads, "attention.output")?,
        block(pieces, name, &["intermediate.dense"], "output")?,
    ])
}

/// Each half takes some columns of the `first` matrices, and those rows of the `last`.
fn block(pieces: &Pieces, layer: &str, first: &[&str], last: &str) -> Result<Block, ModelError> {
    let first = first.iter().map(|name| linear(pieces, &format!("{layer}.{name}")));
    let first: Vec<Linear> = first.collect::<Result<_, _>>()?;
    let norm = norm(pieces, &format!("{layer}.{last}"))?;
    let last = linear(pieces, &format!("{layer}.{last}.dense"))?;
    let half = last.weights.len() / WIDTH / 2;
    let halves = [0..half, half..2 * half]
        .map(|units| (side_by_side(&first, &units), rows_of(&last, &units)));
    Ok(Block { attends: first.len() > 1, halves, norm })
}

fn norm(pieces: &Pieces, name: &str) -> Result<Norm, ModelError> {
    let part = |part| pieces.floats(&format!("{name}.LayerNorm.{part}"));
    Ok(Norm { scales: part("weight")?, biases: part("bias")? })
}

fn linear(pieces: &Pieces, name: &str) -> Result<Linear, ModelError> {
    let biases = pieces.floats(&format!("{name}.bias"))?;
    let (bytes, scales) =
        (pieces.bytes(&format!("{name}.weight"))?, format!("{name}.weight_scale"));
    if !pieces.has(&scales) {
        return Ok(quantize(&bytes, biases));
    }
    let weights = bytes.into_iter().map(u8::cast_signed).collect();
    Ok(Linear { weights, scales: pieces.floats(&scales)?, biases })
}

/// `bytes` holds the floats of one column after another.
fn quantize(bytes: &[u8], biases: Vec<f32>) -> Linear {
    let (mut weights, mut scales) = (vec![0; bytes.len() / 4], Vec::new());
    for (number, column) in bytes.chunks_exact(bytes.len() / biases.len()).enumerate() {
        // The bits of positive floats sort as they do, and integers vectorise.
        let largest = floats(column).map(|value| value.abs().to_bits()).fold(0, u32::max);
        let scale = (f32::from_bits(largest) / WEIGHT_MAX).max(f32::MIN_POSITIVE);
        let inverse = scale.recip();
        for (row, value) in weights.chunks_exact_mut(biases.len()).zip(floats(column)) {
            row[number] = (value * inverse + ROUNDER).to_bits() as i8;
        }
        scales.push(scale);
    }
    Linear { weights, scales, biases }
}

/// These columns of each matrix, as one.
fn side_by_side(matrices: &[Linear], columns: &Range<usize>) -> Dense {
    let mut weights = Vec::with_capacity(WIDTH * matrices.len() * columns.len());
    for row in 0..WIDTH {
        for matrix in matrices {
            weights.extend(&matrix.weights[row * matrix.scales.len()..][columns.clone()]);
        }
    }
    let joined = |part: fn(&Linear) -> &[f32]| {
        matrices.iter().flat_map(|matrix| &part(matrix)[columns.clone()]).copied().collect()
    };
    Dense::new(&weights, joined(|matrix| &matrix.scales), joined(|matrix| &matrix.biases))
}

/// These rows of a matrix, with half of its bias.
fn rows_of(matrix: &Linear, rows: &Range<usize>) -> Dense {
    Dense::new(
        &matrix.weights[rows.start * WIDTH..rows.end * WIDTH],
        matrix.scales.clone(),
        matrix.biases.iter().map(|bias| bias / 2.0).collect(),
    )
}
