"""Lists where each tensor of a MiniLM model lies in its weights file, with its BLAKE3 hash.

The engine reads and checks only the pieces that it needs. A layout fits one pinned file.

    pip install blake3 onnx
    python make_layout.py PATH/TO/model_quantized.onnx >all-MiniLM-L6-v2.txt
    python make_layout.py PATH/TO/model.safetensors >multilingual.txt
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import onnx
from blake3 import blake3
from onnx import numpy_helper

# These three also stand in src/minilm/.
WIDTH = 384
WORDS_PER_PIECE = 256
ZERO = 128

WORDS = "embeddings.word_embeddings.weight"

Piece = tuple[str, int, int]


def of_safetensors(data: bytes) -> Iterator[Piece]:
    start = 8 + int.from_bytes(data[:8], "little")
    for name, tensor in json.loads(data[8:start]).items():
        if tensor.get("dtype") == "F32" and not name.startswith("pooler"):
            first, last = tensor["data_offsets"]
            yield name, start + first, last - first


def of_onnx(data: bytes) -> Iterator[Piece]:
    graph = onnx.load_from_string(data).graph
    # The exporter numbered the matrices, so each is named after the node that uses it.
    names = {
        node.input[1].removesuffix("_quantized"): ".".join([*node.name.split("/")[1:-1], "weight"])
        for node in graph.node
        if node.name.endswith("/MatMul_quant")
    }
    for tensor in graph.initializer:
        array = numpy_helper.to_array(tensor)
        if tensor.name.endswith("_zero_point"):
            assert (array == (ZERO if array.dtype == "uint8" else 0)).all()
        elif array.dtype != "int64":
            stem = tensor.name.removesuffix("_quantized").removesuffix("_scale")
            name = names.get(stem, stem) + ("_scale" if tensor.name.endswith("_scale") else "")
            yield name, data.index(array.tobytes()), array.nbytes


def main() -> None:
    path = Path(sys.argv[1])
    data = path.read_bytes()
    read, number_bytes = (of_onnx, 1) if path.suffix == ".onnx" else (of_safetensors, 4)
    for name, offset, length in read(data):
        step = WORDS_PER_PIECE * WIDTH * number_bytes if name == WORDS else length
        for number, start in enumerate(range(offset, offset + length, step)):
            piece = data[start : min(start + step, offset + length)]
            label = f"words.{number}" if name == WORDS else name
            print(label, start, len(piece), blake3(piece).hexdigest())


if __name__ == "__main__":
    main()
