"""Reads the evaluation data."""

import json
from pathlib import Path
from typing import Any


def rows(folder: Path, name: str) -> list[dict[str, Any]]:
    with open(folder / f"{name}.jsonl", encoding="utf-8-sig") as file:
        return [json.loads(line) for line in file if line.strip()]


def benign(folder: Path, *sources: str) -> list[str]:
    return [row["text"] for row in rows(folder, "benign") if row["source"] in sources]
