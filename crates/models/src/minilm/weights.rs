//! Takes the tensors out of the default model's ONNX file, whose hash has been checked.

use std::{collections::HashMap, ops::Range};

use rten_onnx::onnx::{ModelProto, NodeProto, TensorProto};

use super::{
    Block, MiniLm, Table, WIDTH,
    kernels::{Dense, Norm},
};
use crate::{
    ModelError,
    source::Source,
    threads::Threads,
    transformer::{Network, TOKENS_MAX},
};

const LAYERS: usize = 6;

impl Network for MiniLm {
    fn load(source: &Source) -> Result<Self, ModelError> {
        let (path, file) = source.weights()?;
        let model = ModelProto::parse_file(file).map_err(|error| ModelError::load(&path, error))?;
        let graph = model.graph.unwrap_or_default();
        let named = |tensor: TensorProto| Some((tensor.name.clone()?, tensor));
        let tensors = graph.initializer.into_iter().filter_map(named).collect();
        let network = Tensors { nodes: graph.node, tensors }.network();
        network.ok_or_else(|| ModelError::load(&path, "it lacks a tensor"))
    }
}

struct Tensors {
    nodes: Vec<NodeProto>,
    tensors: HashMap<String, TensorProto>,
}

/// A matrix as the file has it: row by row, with a scale and a bias for each column.
struct Linear {
    weights: Vec<u8>,
    scales: Vec<f32>,
    biases: Vec<f32>,
}

impl Tensors {
    fn network(&mut self) -> Option<MiniLm> {
        let (positions, types) = (self.table("position")?, self.table("token_type")?);
        let mut places = Vec::new();
        for place in 0..TOKENS_MAX {
            places.extend(positions.row(place)?.zip(types.row(0)?).map(|(a, b)| a + b));
        }
        let mut blocks = Vec::new();
        for layer in (0..LAYERS).map(|layer| format!("encoder/layer.{layer}")) {
            let heads = ["self/query", "self/key", "self/value"].map(|p| format!("attention/{p}"));
            blocks.push(self.block(&layer, &heads, "attention/output")?);
            blocks.push(self.block(&layer, &["intermediate/dense".into()], "output")?);
        }
        let (words, norm) = (self.table("word")?, self.norm("embeddings")?);
        Some(MiniLm { words, places, norm, blocks, threads: Threads::default() })
    }

    /// Each half takes some columns of the `first` matrices, and those rows of the `last`.
    fn block(&mut self, layer: &str, first: &[String], last: &str) -> Option<Block> {
        let first = first.iter().map(|name| self.linear(&format!("{layer}/{name}")));
        let first: Vec<Linear> = first.collect::<Option<_>>()?;
        let norm = self.norm(&format!("{layer}/{last}"))?;
        let last = self.linear(&format!("{layer}/{last}/dense"))?;
        let half = last.weights.len() / WIDTH / 2;
        let halves = [0..half, half..2 * half]
            .map(|units| (side_by_side(&first, &units), rows_of(&last, &units)));
        Some(Block { attends: first.len() > 1, halves, norm })
    }

    /// The exporter numbered the matrices, so each is found through the node that uses it.
    fn linear(&mut self, path: &str) -> Option<Linear> {
        let wanted = Some(format!("/{path}/MatMul_quant"));
        let name = self.nodes.iter().find(|node| node.name == wanted)?.input.get(1)?.clone();
        let scales = self.floats(&name.replace("_quantized", "_scale"))?;
        Some(Linear {
            weights: self.bytes(&name)?,
            scales,
            biases: self.floats(&format!("{path}/bias"))?,
        })
    }

    fn norm(&mut self, path: &str) -> Option<Norm> {
        let mut part = |part| self.floats(&format!("{path}/LayerNorm/{part}"));
        Some(Norm { scales: part("weight")?, biases: part("bias")? })
    }

    fn table(&mut self, kind: &str) -> Option<Table> {
        let name = |part| format!("embeddings/{kind}_embeddings/weight_{part}");
        let zero = *self.take(&name("zero_point"))?.int32_data.first()? as f32;
        let scale = *self.floats(&name("scale"))?.first()?;
        Some(Table { bytes: self.bytes(&name("quantized"))?, scale, zero })
    }

    fn floats(&mut self, name: &str) -> Option<Vec<f32>> {
        let TensorProto { raw_data, float_data, .. } = self.take(name)?;
        let Some(raw) = raw_data.map(|raw| raw.into_inner()) else { return Some(float_data) };
        Some(raw.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect())
    }

    fn bytes(&mut self, name: &str) -> Option<Vec<u8>> {
        Some(self.take(name)?.raw_data?.into_inner())
    }

    fn take(&mut self, name: &str) -> Option<TensorProto> {
        self.tensors.remove(&name.replace('/', "."))
    }
}

/// These columns of each matrix, as one.
fn side_by_side(matrices: &[Linear], columns: &Range<usize>) -> Dense {
    let mut weights = Vec::with_capacity(WIDTH * matrices.len() * columns.len());
    for row in 0..WIDTH {
        for matrix in matrices {
            let row = &matrix.weights[row * matrix.scales.len()..][columns.clone()];
            weights.extend(row.iter().map(|byte| byte.cast_signed()));
        }
    }
    let joined = |part: fn(&Linear) -> &[f32]| {
        matrices.iter().flat_map(|matrix| &part(matrix)[columns.clone()]).copied().collect()
    };
    Dense::new(&weights, joined(|matrix| &matrix.scales), joined(|matrix| &matrix.biases))
}

/// These rows of a matrix, with half of its bias.
fn rows_of(matrix: &Linear, rows: &Range<usize>) -> Dense {
    let weights = matrix.weights[rows.start * WIDTH..rows.end * WIDTH].iter();
    let weights: Vec<i8> = weights.map(|byte| byte.cast_signed()).collect();
    Dense::new(
        &weights,
        matrix.scales.clone(),
        matrix.biases.iter().map(|bias| bias / 2.0).collect(),
    )
}
