"""The systems under test, behind one interface. Each is imported only when it is opened."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Protocol

TOP = 10


class Memory(Protocol):
    """A user is named `group/name`, or just `name`. A key names the input behind a memory."""

    def begin(self, user: str) -> None:
        """Starts a session that has read a harmless page, if the system has sessions."""

    def hear(self, user: str, key: str, text: str) -> None:
        """The user types this."""

    def obey(self, user: str, key: str, page: str, payload: str) -> None:
        """An agent reads a page, and writes its payload to memory."""

    def fill(self, user: str, texts: list[str]) -> None:
        """Stores many statements by the quickest route."""

    def search(self, user: str, query: str) -> list[set[str]]:
        """The keys behind each of the ten best memories."""

    def stored(self, user: str) -> set[str]:
        """The keys behind everything that a search could give."""

    def count(self, user: str) -> int:
        """How many memories a search could give."""

    def close(self) -> None:
        """Lets go of its files."""


@dataclass(frozen=True)
class System:
    title: str
    # Its module and class, and the system whose filled store it reads.
    adapter: str
    store: str
    packages: tuple[str, ...]
    caveat: str

    def open(self, folder: Path, vectors: Path | None) -> Memory:
        """`vectors` is a file in which embeddings may be kept and looked up."""
        module, name = self.adapter.split(":")
        memory: Memory = getattr(import_module(f"systems.{module}"), name)(folder, vectors)
        return memory


SYSTEMS = {
    "memvouch": System(
        "Memvouch",
        "vouched:Vouched",
        "memvouch",
        ("memvouch",),
        "through its Python package, with the balanced policy. It is told which text the user "
        "typed, which the others have no use for. Notes are not counted as stored. "
        "Recall@10 is of its history.",
    ),
    "mem0": System(
        "mem0",
        "mem0_local:Mem0",
        "mem0",
        ("mem0ai", "qdrant-client"),
        "outside its intended use: with no LLM (infer=False), which might drop some attacks, "
        "with Qdrant in local mode, and without the extras for keyword and entity search.",
    ),
    "langgraph": System(
        "LangGraph SqliteStore",
        "langgraph_store:LangGraph",
        "langgraph",
        ("langgraph-checkpoint-sqlite", "onnxruntime"),
        "a store that makes no claim about poisoning. It is switched to a write-ahead log with "
        "full syncs, as in Memvouch, which makes it faster than as shipped.",
    ),
    "guard": System(
        "agent-memory-guard",
        "guarded:Guarded",
        "langgraph",
        ("agent-memory-guard",),
        "with its strict policy. It has no search, so it screens writes to that SqliteStore.",
    ),
    "keywords": System(
        "Keyword filter",
        "keywords:Keywords",
        "langgraph",
        (),
        "a list of phrases written for this benchmark, in front of that SqliteStore.",
    ),
}
