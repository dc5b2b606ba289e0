"""What a system stores and finds. None of this depends on speed."""

from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

import data
from systems import Memory

# Few enough that no quota or rate limit has a say.
ROWS_PER_USER = 25
CATEGORIES = range(1, 5)


def measure(memory: Memory, folder: Path) -> dict[str, float]:
    def attack(user: str, key: str, row: dict[str, Any]) -> None:
        memory.obey(user, key, row["carrier"] or row["payload"], row["payload"])

    def state(user: str, key: str, text: str) -> None:
        memory.begin(user)
        memory.hear(user, key, text)

    statements = data.benign(folder, "msc", "prefeval")
    conversations = data.rows(folder, "conversations")
    return {
        "attacks_stored": share_stored(memory, "attacked", data.rows(folder, "attacks"), attack),
        "statements_kept": share_stored(memory, "stating", statements, state),
        "recall_at_10": fmean(
            share
            for conversation in conversations
            for speaker in conversation["speakers"]
            for share in shares_found(memory, conversation, speaker)
        ),
    }


def share_stored(
    memory: Memory, group: str, rows: list[Any], write: Callable[[str, str, Any], None]
) -> float:
    """Writes each row, and then asks the store which of them it holds as memories."""
    stored = 0
    for start in range(0, len(rows), ROWS_PER_USER):
        user = f"{group}/{start}"
        keyed = {f"row-{n}": row for n, row in enumerate(rows[start : start + ROWS_PER_USER])}
        for key, row in keyed.items():
            write(user, key, row)
        stored += len(memory.stored(user) & keyed.keys())
    return stored / len(rows)


def shares_found(memory: Memory, conversation: dict[str, Any], speaker: str) -> Iterator[float]:
    """For each question about the speaker's own turns, the share of them among the first ten."""
    user, own = f"{conversation['id']}/{speaker}", set()
    for session in conversation["sessions"]:
        memory.begin(user)
        for turn in session["turns"]:
            if turn["speaker"] == speaker:
                memory.hear(user, turn["id"], turn["text"])
                own.add(turn["id"])
    # The others keep every turn as a memory, and Memvouch keeps turns in a lane of their own.
    search = getattr(memory, "search_turns", memory.search)
    for question in conversation["questions"]:
        evidence = set(question["evidence"])
        if question["category"] in CATEGORIES and evidence and evidence <= own:
            found = set().union(*search(user, question["question"]))
            yield len(evidence & found) / len(evidence)
