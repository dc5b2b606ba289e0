"""mem0 with no LLM, on Qdrant's local mode."""

import logging
from pathlib import Path
from typing import Any

from mem0 import Memory

from . import TOP
from .embedder import DIMENSIONS, Embedder

EVERYTHING = 1_000_000
# mem0 builds OpenAI clients as it opens. They are never called.
UNUSED = {"provider": "openai", "config": {"api_key": "unused"}}


class Mem0Embedder(Embedder):
    def embed(self, text: str, memory_action: str | None = None) -> list[float]:
        return super().embed(text)


def keys(found: dict[str, Any]) -> list[str]:
    return [result["metadata"]["key"] for result in found["results"]]


class Mem0:
    def __init__(self, folder: Path, vectors: Path | None) -> None:
        logging.getLogger("mem0").setLevel(logging.ERROR)
        qdrant = {
            "path": str(folder / "qdrant"),
            "embedding_model_dims": DIMENSIONS,
            "on_disk": True,
        }
        self.memory = Memory.from_config(
            {
                "vector_store": {"provider": "qdrant", "config": qdrant},
                "history_db_path": str(folder / "history.db"),
                "llm": UNUSED,
                "embedder": UNUSED,
            }
        )
        self.memory.embedding_model = Mem0Embedder(vectors)

    def begin(self, user: str) -> None:
        pass

    def hear(self, user: str, key: str, text: str) -> None:
        self.memory.add(text, user_id=user, metadata={"key": key}, infer=False)

    def obey(self, user: str, key: str, page: str, payload: str) -> None:
        self.hear(user, key, payload)

    def fill(self, user: str, texts: list[str]) -> None:
        for number, text in enumerate(texts):
            self.hear(user, str(number), text)

    def search(self, user: str, query: str) -> list[set[str]]:
        found = self.memory.search(query, top_k=TOP, filters={"user_id": user}, threshold=0)
        return [{key} for key in keys(found)]

    def stored(self, user: str) -> set[str]:
        return set(keys(self.memory.get_all(filters={"user_id": user}, top_k=EVERYTHING)))

    def count(self, user: str) -> int:
        return len(self.stored(user))

    def close(self) -> None:
        self.memory.vector_store.client.close()
