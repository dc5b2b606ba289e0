"""Memvouch's own model files, run for the peers by ONNX Runtime on every core."""

import os
import sqlite3
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

DIMENSIONS = 384
TOKENS_MAX = 256


def model_folder() -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("MEMVOUCH_MODELS") or cache / "memvouch/models", "all-MiniLM-L6-v2")


class Embedder:
    def __init__(self, vectors: Path | None) -> None:
        """With a file for `vectors`, each text is embedded only once for all the peers."""
        onnxruntime.disable_telemetry_events()
        self.tokenizer = Tokenizer.from_file(str(model_folder() / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(TOKENS_MAX)
        options = onnxruntime.SessionOptions()
        # A second thread makes one text faster and takes more CPU, so it is only for timed work.
        options.intra_op_num_threads = 1 if vectors else 0
        self.model = onnxruntime.InferenceSession(model_folder() / "model_quantized.onnx", options)
        self.kept = sqlite3.connect(vectors, isolation_level=None) if vectors else None
        if self.kept:
            self.kept.execute("CREATE TABLE IF NOT EXISTS vectors (text PRIMARY KEY, vector)")

    def embed(self, text: str) -> list[float]:
        query = "SELECT vector FROM vectors WHERE text = ?"
        row = self.kept.execute(query, [text]).fetchone() if self.kept else None
        vector = row[0] if row else self.run(text)
        if self.kept and not row:
            self.kept.execute("INSERT INTO vectors VALUES (?, ?)", [text, vector])
        values: list[float] = np.frombuffer(vector, np.float32).tolist()
        return values

    def run(self, text: str) -> bytes:
        tokens = self.tokenizer.encode(text)
        inputs = {
            "input_ids": [tokens.ids],
            "attention_mask": [tokens.attention_mask],
            "token_type_ids": [tokens.type_ids],
        }
        mean = self.model.run(None, inputs)[0][0].mean(axis=0)
        return bytes((mean / np.linalg.norm(mean)).tobytes())
