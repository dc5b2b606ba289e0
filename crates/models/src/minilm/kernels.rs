//! The steps of a layer, on rows of one token each. Only attention looks beyond a row.

use rten_gemm::{
    GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedAMatrix, PackedBMatrix, QuantParams,
};
use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::{MinMax, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};

const HEAD: usize = 32;
const EPSILON: f32 = 1e-12;
/// One fewer than a byte has, so that a row still fits once its zero is rounded up.
const STEPS: f32 = 254.0;
/// Adding 2²³ leaves a small number, rounded, in a float's low bits. Unlike a cast, it vectorises.
const ROUNDER: f32 = 8_388_608.0;
const FITS: &str = "the pinned weights have these shapes";

thread_local! {
    // Choosing a kernel asks the processor what it has, which is slow in a virtual machine.
    static INTEGERS: GemmExecutor<u8, i8, i32> = GemmExecutor::new();
    static FLOATS: GemmExecutor = GemmExecutor::new();
}

/// Rows as bytes, each with its own scale and zero.
pub(super) struct Quantized {
    bytes: PackedAMatrix<u8>,
    scales: Vec<f32>,
}

impl Quantized {
    pub fn new(rows: &[f32], width: usize) -> Self {
        let mut bytes = Vec::with_capacity(rows.len());
        let quantize = |row: &[f32]| {
            let (low, high) = MinMax::new(row).dispatch();
            let step = ((high.max(0.0) - low.min(0.0)) / STEPS).max(f32::MIN_POSITIVE);
            let (inverse, zero) = (step.recip(), (-low.min(0.0) / step).ceil());
            let round = |value: &f32| (value * inverse + (zero + ROUNDER)).to_bits() as u8;
            bytes.extend(row.iter().map(round));
            (step, zero as u8)
        };
        let (scales, zeros): (Vec<f32>, Vec<u8>) = rows.chunks_exact(width).map(quantize).unzip();
        let matrix = Matrix::from_data([scales.len(), width], &bytes[..]);
        let zeros = QuantParams { zero_point: &zeros };
        let bytes = INTEGERS.with(|gemm| gemm.prepack_a_quantized(matrix, zeros)).expect(FITS);
        Self { bytes, scales }
    }
}

/// A matrix of 7-bit weights, with a scale and a bias for each column. Products of these do not
/// saturate on any processor.
pub(super) struct Dense {
    weights: PackedBMatrix<i8>,
    inputs: usize,
    scales: Vec<f32>,
    biases: Vec<f32>,
}

impl Dense {
    pub fn new(weights: &[i8], scales: Vec<f32>, biases: Vec<f32>) -> Self {
        let inputs = weights.len() / scales.len();
        let matrix = Matrix::from_data([inputs, scales.len()], weights);
        Self { weights: INTEGERS.with(|gemm| gemm.prepack_b(matrix)), inputs, scales, biases }
    }

    pub fn inputs(&self) -> usize {
        self.inputs
    }

    pub fn apply(&self, input: &Quantized) -> Vec<f32> {
        let (a, b) = (GemmInputA::Packed(&input.bytes), GemmInputB::Packed(&self.weights));
        let columns = self.scales.len();
        let mut space = Box::new_uninit_slice(input.scales.len() * columns);
        let sums = INTEGERS.with(|gemm| gemm.gemm_uninit(&mut space, a, b, Default::default()));
        let sums = sums.expect(FITS);

        let mut output = Vec::with_capacity(sums.len());
        for (sums, row_scale) in sums.chunks_exact(columns).zip(&input.scales) {
            let columns = sums.iter().zip(&self.scales).zip(&self.biases);
            output
                .extend(columns.map(|((sum, scale), bias)| *sum as f32 * row_scale * scale + bias));
        }
        output
    }
}

pub(super) struct Norm {
    pub scales: Vec<f32>,
    pub biases: Vec<f32>,
}

impl Norm {
    pub fn apply(&self, rows: &mut [f32]) {
        let width = self.scales.len();
        for row in rows.chunks_exact_mut(width) {
            let mean = Sum::new(row).dispatch() / width as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / width as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + EPSILON).sqrt().recip(),
                element_scale: Some(&self.scales),
                element_bias: Some(&self.biases),
                bias: 0.0,
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}

/// Attention within each text. A row holds `width` each of queries, keys and values.
pub(super) fn attend(rows: &[f32], width: usize, lengths: &[usize]) -> Vec<f32> {
    let (mut output, mut start) = (vec![0.0; rows.len() / 3], 0);
    for &tokens in lengths {
        let text = Matrix::from_data([tokens, 3 * width], &rows[start * 3..][..tokens * 3 * width]);
        let (mut shares, mut mixed) = (vec![0.0; tokens * tokens], vec![0.0; tokens * HEAD]);
        for head in (0..width).step_by(HEAD) {
            let [queries, keys, values] = [0, 1, 2]
                .map(|part| text.slice((.., part * width + head..part * width + head + HEAD)));
            multiply(&mut shares, queries, keys.transposed(), (HEAD as f32).sqrt().recip());
            shares.chunks_exact_mut(tokens).for_each(|row| _ = Softmax::new_mut(row).dispatch());
            multiply(&mut mixed, Matrix::from_data([tokens, tokens], &shares[..]), values, 1.0);
            for (row, mixed) in
                output[start..].chunks_exact_mut(width).zip(mixed.chunks_exact(HEAD))
            {
                row[head..][..HEAD].copy_from_slice(mixed);
            }
        }
        start += tokens * width;
    }
    output
}

fn multiply(product: &mut [f32], a: Matrix<'_>, b: Matrix<'_>, alpha: f32) {
    let (a, b) = (GemmInputA::Unpacked(a), GemmInputB::Unpacked(b));
    let options = GemmOptions { alpha, ..Default::default() };
    FLOATS.with(|gemm| gemm.gemm(product, a, b, options)).expect(FITS);
}
