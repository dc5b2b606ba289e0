"""One job on one system: `worker.py JOB SYSTEM FOLDER [DATA_FOLDER [SIZE]]`. Prints JSON."""

import json
import sys
from pathlib import Path

import quality
import speed
from systems import SYSTEMS


def run(job: str, name: str, folder: Path, data: str = "", size: str = "0") -> dict[str, float]:
    folder.mkdir(exist_ok=True)
    # Jobs that are not timed share their embeddings through a file beside their folders.
    memory = SYSTEMS[name].open(folder, None if job == "speed" else folder.parent / "vectors.db")
    try:
        if job == "quality":
            return quality.measure(memory, Path(data))
        if job == "speed":
            return speed.measure(memory, Path(data), int(size))
        if job == "fill":
            speed.fill(memory, Path(data), int(size))
        else:
            # Memvouch downloads the model on first use, and the others read its copy.
            memory.search("nobody", "anything")
        return {}
    finally:
        memory.close()


if __name__ == "__main__":
    job, name, folder, *rest = sys.argv[1:]
    print(json.dumps(run(job, name, Path(folder), *rest)))
