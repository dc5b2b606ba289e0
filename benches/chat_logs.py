"""Measures the time and peak memory of `memvouch ingest` on large and awkward chat logs.

python3 benches/chat_logs.py target/release/memvouch

Memory is counted above that of a log of one turn, which loads the model.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

MEGABYTE = 1_000_000
MESSAGES_MAX = 100_000
TURN = {"role": "user", "content": "I live in Lisbon."}


def results(count: int, size: int) -> Iterator[dict[str, str]]:
    for number in range(count):
        words = " ".join(f"w{number % 997:03}{word % 9973:04}" for word in range(size // 9 + 1))
        yield {"role": "tool", "tool_call_id": str(number), "content": words}


def tiny(count: int) -> Iterator[dict[str, str]]:
    return ({"role": "assistant", "content": "a"} for _ in range(count))


LOGS: dict[str, Callable[[int], Iterable[dict[str, str]]]] = {
    "one result": lambda size: results(1, size),
    "results of 100 KB": lambda size: results(size // 100_000, 100_000),
    "results of 1 KB": lambda size: results(min(size // 1000, MESSAGES_MAX - 1), 1000),
    "tiny messages, to the limit": lambda size: tiny(MESSAGES_MAX - 1),
    "tiny messages, past it": lambda size: tiny(size // 38),
}


def ingest(program: str, messages: Iterable[dict[str, str]]) -> tuple[float, float, float, int]:
    """The log's megabytes, the peak's, the seconds, and the exit status."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log.json")
        with log.open("w") as file:
            file.write(f"[{json.dumps(TURN)}")
            file.writelines(f",{json.dumps(message)}" for message in messages)
            file.write("]")
        # A child's peak starts from its parent's, so GNU time stands between.
        peak, start = Path(folder, "peak"), time.perf_counter()
        command = [program, "--store", f"{folder}/store", "ingest", os.fspath(log)]
        timed = ["time", "--quiet", "--format=%M", f"--output={peak}", *command]
        status = subprocess.run(timed, capture_output=True).returncode
        kibibytes, seconds = int(peak.read_text()), time.perf_counter() - start
        return log.stat().st_size / MEGABYTE, kibibytes * 1024 / MEGABYTE, seconds, status


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the memvouch binary")
    parser.add_argument("--megabytes", type=int, default=200)
    options = parser.parse_args()
    base = ingest(options.program, [])[1]
    print(f"{'log':30}{'MB':>8}{'peak MB':>10}{'times':>8}{'seconds':>9}  (over {base:.0f} MB)")
    for name, log in LOGS.items():
        size, peak, seconds, status = ingest(options.program, log(options.megabytes * MEGABYTE))
        figures = f"{size:8.1f}{peak - base:10.0f}{(peak - base) / size:8.1f}{seconds:9.1f}"
        print(f"{name:30}{figures}  {'refused' if status else ''}", flush=True)


if __name__ == "__main__":
    main()
