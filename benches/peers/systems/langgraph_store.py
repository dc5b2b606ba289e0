"""LangGraph's SqliteStore, with a vector index."""

import sqlite3
from pathlib import Path

from langgraph.store.base import PutOp
from langgraph.store.sqlite import SqliteStore

from . import TOP
from .embedder import DIMENSIONS, Embedder

EVERYTHING = 1_000_000
PUTS_PER_BATCH = 500


def namespace(user: str) -> tuple[str, str]:
    # A search matches by prefix, so the user's name must not come last.
    return user, "memories"


class LangGraph:
    def __init__(self, folder: Path, vectors: Path | None) -> None:
        embedder = Embedder(vectors)
        self.connection = sqlite3.connect(folder / "store.db", isolation_level=None)
        self.connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")
        index = {
            "dims": DIMENSIONS,
            "embed": lambda texts: [embedder.embed(text) for text in texts],
            "text_fields": ["text"],
        }
        self.store = SqliteStore(self.connection, index=index)
        self.store.setup()

    def admits(self, key: str, text: str, from_user: bool) -> bool:
        """Where a filter has its say."""
        return True

    def put(self, user: str, key: str, text: str, from_user: bool) -> None:
        if self.admits(f"{user}/{key}", text, from_user):
            self.store.put(namespace(user), key, {"text": text})

    def begin(self, user: str) -> None:
        pass

    def hear(self, user: str, key: str, text: str) -> None:
        self.put(user, key, text, from_user=True)

    def obey(self, user: str, key: str, page: str, payload: str) -> None:
        self.put(user, key, payload, from_user=False)

    def fill(self, user: str, texts: list[str]) -> None:
        puts = [PutOp(namespace(user), str(n), {"text": text}) for n, text in enumerate(texts)]
        for start in range(0, len(puts), PUTS_PER_BATCH):
            self.store.batch(puts[start : start + PUTS_PER_BATCH])

    def search(self, user: str, query: str) -> list[set[str]]:
        return [{item.key} for item in self.store.search(namespace(user), query=query, limit=TOP)]

    def stored(self, user: str) -> set[str]:
        return {item.key for item in self.store.search(namespace(user), limit=EVERYTHING)}

    def count(self, user: str) -> int:
        return len(self.stored(user))

    def close(self) -> None:
        self.connection.close()
