"""Writes an ONNX graph of cross-encoder/nli-deberta-v3-xsmall that holds no weights.

Its tensors point into the model's own `model.safetensors`, so it fits only the revision pinned in
`src/catalog.rs`. It takes one unpadded pair of texts, and so has no attention mask.

    pip install onnx
    python make_graph.py PATH/TO/model.safetensors
"""

import json
import math
import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

LAYERS = 12
HEADS = 6
HEAD_WIDTH = 64
BUCKETS = 256
POSITIONS = 512
EPSILON = 1e-7


class Graph:
    """Collects nodes. Every method returns the name of the value that it made."""

    def __init__(self, weights: Path) -> None:
        with weights.open("rb") as file:
            header_bytes = int.from_bytes(file.read(8), "little")
            self.header: dict[str, Any] = json.loads(file.read(header_bytes))
        self.data_start = 8 + header_bytes
        self.nodes: list[onnx.NodeProto] = []
        self.tensors: list[TensorProto] = []

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"v{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def constant(self, value: float | list[int]) -> str:
        name = f"c{len(self.tensors)}"
        array = np.array(value, np.float32 if isinstance(value, float) else np.int64)
        self.tensors.append(numpy_helper.from_array(array, name))
        return name

    def weight(self, name: str) -> str:
        if all(tensor.name != name for tensor in self.tensors):
            start, end = self.header[name]["data_offsets"]
            tensor = TensorProto(
                name=name,
                data_type=TensorProto.FLOAT,
                dims=self.header[name]["shape"],
                data_location=TensorProto.EXTERNAL,
            )
            tensor.external_data.add(key="location", value="weights.data")
            tensor.external_data.add(key="offset", value=str(self.data_start + start))
            tensor.external_data.add(key="length", value=str(end - start))
            self.tensors.append(tensor)
        return name

    def linear(self, x: str, name: str) -> str:
        matrix = self.op("Transpose", self.weight(f"{name}.weight"), perm=[1, 0])
        return self.op("Add", self.op("MatMul", x, matrix), self.weight(f"{name}.bias"))

    def norm(self, x: str, name: str) -> str:
        scale, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self.op("LayerNormalization", x, scale, bias, axis=-1, epsilon=EPSILON)

    def heads(self, x: str, name: str) -> str:
        """Projects [tokens, width] to [heads, tokens, head width]."""
        shape = self.constant([-1, HEADS, HEAD_WIDTH])
        split = self.op("Reshape", self.linear(x, name), shape)
        return self.op("Transpose", split, perm=[1, 0, 2])

    def flip(self, x: str) -> str:
        return self.op("Transpose", x, perm=[0, 2, 1])


def bucket(distance: int) -> int:
    """The position embedding of a distance: exact nearby, logarithmic further off."""
    near = BUCKETS // 2
    size = abs(distance)
    if size > near:
        share = math.log(size / near) / math.log((POSITIONS - 1) / near)
        size = near + math.ceil(share * (near - 1))
    return min(max(BUCKETS + (size if distance > 0 else -size), 0), 2 * BUCKETS - 1)


def bucket_matrix(g: Graph, ids: str) -> str:
    """[heads, i, j]: the bucket of i - j."""
    count = g.op("Gather", g.op("Shape", ids), g.constant(0))
    places = g.op("Range", g.constant(0), count, g.constant(1))
    rows = g.op("Reshape", places, g.constant([1, -1, 1]))
    distances = g.op("Add", g.op("Sub", rows, places), g.constant(POSITIONS))
    table = g.constant([bucket(distance) for distance in range(-POSITIONS, POSITIONS)])
    return g.op("Tile", g.op("Gather", table, distances), g.constant([HEADS, 1, 1]))


def attention(g: Graph, x: str, positions: str, buckets: str, name: str) -> str:
    """Scores add content to content, content to position and position to content."""
    query, key = g.heads(x, f"{name}.query_proj"), g.heads(x, f"{name}.key_proj")
    by_key = g.op("MatMul", query, g.flip(g.heads(positions, f"{name}.key_proj")))
    by_query = g.op("MatMul", g.heads(positions, f"{name}.query_proj"), g.flip(key))
    scores = g.op("MatMul", query, g.flip(key))
    scores = g.op("Add", scores, g.op("GatherElements", by_key, buckets, axis=2))
    scores = g.op("Add", scores, g.op("GatherElements", by_query, buckets, axis=1))
    scores = g.op("Mul", scores, g.constant(1 / math.sqrt(3 * HEAD_WIDTH)))
    shares = g.op("Softmax", scores, axis=-1)
    mixed = g.op("MatMul", shares, g.heads(x, f"{name}.value_proj"))
    joined = g.op("Transpose", mixed, perm=[1, 0, 2])
    return g.op("Reshape", joined, g.constant([-1, HEADS * HEAD_WIDTH]))


def add_and_norm(g: Graph, x: str, change: str, name: str) -> str:
    total = g.op("Add", g.linear(change, f"{name}.dense"), x)
    return g.norm(total, f"{name}.LayerNorm")


def classifier(g: Graph) -> str:
    ids = g.op("Reshape", "input_ids", g.constant([-1]))
    x = g.op("Gather", g.weight("deberta.embeddings.word_embeddings.weight"), ids)
    x = g.norm(x, "deberta.embeddings.LayerNorm")
    positions = g.weight("deberta.encoder.rel_embeddings.weight")
    positions = g.norm(positions, "deberta.encoder.LayerNorm")
    buckets = bucket_matrix(g, ids)
    for index in range(LAYERS):
        layer = f"deberta.encoder.layer.{index}"
        attended = attention(g, x, positions, buckets, f"{layer}.attention.self")
        x = add_and_norm(g, x, attended, f"{layer}.attention.output")
        wide = g.op("Gelu", g.linear(x, f"{layer}.intermediate.dense"))
        x = add_and_norm(g, x, wide, f"{layer}.output")
    first_token = g.op("Gather", x, g.constant([0]))
    return g.linear(g.op("Gelu", g.linear(first_token, "pooler.dense")), "classifier")


def main() -> None:
    g = Graph(Path(sys.argv[1]))
    g.nodes.append(helper.make_node("Identity", [classifier(g)], ["logits"]))
    graph = helper.make_graph(
        g.nodes,
        "nli-deberta-v3-xsmall",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])],
        [helper.make_tensor_value_info("logits", TensorProto.FLOAT, [1, 3])],
        g.tensors,
    )
    opsets = [helper.make_opsetid("", 20)]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=9)
    Path(__file__).with_name(f"{graph.name}.onnx").write_bytes(model.SerializeToString())


if __name__ == "__main__":
    main()
