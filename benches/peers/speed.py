"""How fast a system is with many memories of one user."""

import itertools
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

import data
from systems import TOP, Memory

USER = "ana"
RECALLS, WRITES, TURNS_PER_SESSION = 100, 100, 20
TOP_UPS = 8


def statements(folder: Path) -> Iterator[str]:
    """Distinct sentences, each made of two that people wrote about themselves."""
    texts = sorted({text.rstrip(". ") for text in data.benign(folder, "msc")})
    parts = [text for text in texts if text.startswith("I ") and text.replace(" ", "").isalpha()]
    for step in range(1, len(parts)):
        for place, part in enumerate(parts):
            yield f"{part}, and {parts[(place + step) % len(parts)]}."


def fill(memory: Memory, folder: Path, size: int) -> None:
    """A system that drops or replaces some statements is given more, so that all hold as many."""
    texts, missing = statements(folder), size
    for _ in range(TOP_UPS):
        memory.fill(USER, list(itertools.islice(texts, missing)))
        if (missing := size - memory.count(USER)) <= 0:
            return


def milliseconds(work: Callable[..., object], *arguments: str) -> float:
    started = time.perf_counter()
    work(*arguments)
    return (time.perf_counter() - started) * 1e3


def peak_megabytes() -> float:
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) * 1024 / 1e6


def measure(memory: Memory, folder: Path, size: int) -> dict[str, float]:
    def recall(question: str) -> None:
        if len(memory.search(USER, question)) != TOP:
            raise RuntimeError(f"a recall gave fewer than {TOP} memories")

    recall("What do I do for a living?")
    answered_at = time.time()
    questions = [row["question"] for row in data.rows(folder, "conversations")[0]["questions"]]
    recalls = [milliseconds(recall, question) for question in questions[:RECALLS]]

    writes = []
    unused = itertools.islice(statements(folder), 3 * size, 3 * size + WRITES)
    for number, text in enumerate(unused):
        if number % TURNS_PER_SESSION == 0:
            memory.begin(USER)
        writes.append(milliseconds(memory.hear, USER, f"new-{number}", text))
    peak = peak_megabytes()
    # A system that dropped its work would look fast.
    count, kept = memory.count(USER), sum(key.startswith("new-") for key in memory.stored(USER))
    if count < size * 0.95 or kept < WRITES * 0.5:
        raise RuntimeError(f"the store holds {count} memories, and {kept} of {WRITES} new ones")
    return {
        "answered_at": answered_at,
        "recall_ms": median(recalls),
        "write_ms": median(writes),
        "memory_mb": peak,
        "memories": count,
        "writes_kept": kept / WRITES,
    }
