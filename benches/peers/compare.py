"""Runs the same work on Memvouch and its peers. docs/benchmarks.md gives the methods."""

import argparse
import json
import os
import platform
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from importlib.metadata import version
from pathlib import Path
from typing import Any

import chart
from figures import FIGURES, Results
from systems import SYSTEMS

HERE = Path(__file__).parent
MEMORY_DISK = Path("/dev/shm")
NO_TELEMETRY = {
    "MEM0_TELEMETRY": "False",
    "ORT_DISABLE_TELEMETRY": "1",
    "LANGSMITH_TRACING": "false",
}
# How many times as fast as LangGraph's store Memvouch has to be.
SPEED_TARGETS = {"recall_ms": 9.0, "write_ms": 1.2}


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="benches/peers/run", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that `memvouch eval` takes")
    parser.add_argument("--only", choices=["quality", "speed"], help="run one half")
    parser.add_argument("--systems", nargs="+", choices=list(SYSTEMS), default=list(SYSTEMS))
    parser.add_argument("--size", type=int, default=10_000, help="memories when timing")
    parser.add_argument("--rounds", type=int, default=5, help="times that each system is timed")
    parser.add_argument(
        "--out",
        type=Path,
        default=HERE.parents[1] / "target" / "peers",
        help="the folder for peers.json and peers.svg; a partial run updates what is there",
    )
    return parser.parse_args()


def work(job: str, system: str, folder: Path, *rest: object) -> dict[str, float]:
    """Runs one job in a process of its own, so that no system pays for another's imports."""
    command = [sys.executable, HERE / "worker.py", job, system, folder, *rest]
    environment = os.environ | NO_TELEMETRY | {"MEM0_DIR": str(folder / "home")}
    started = time.time()
    done = subprocess.run(list(map(str, command)), env=environment, stdout=subprocess.PIPE)
    if done.returncode != 0:
        sys.exit(f"error: {job} failed for {system}")
    print(f"{job}, {system}: {time.time() - started:.0f} s", file=sys.stderr)
    figures: dict[str, float] = json.loads(done.stdout)
    if "answered_at" in figures:
        figures["startup_ms"] = (figures.pop("answered_at") - started) * 1e3
    return figures


def speed(options: argparse.Namespace, fast: Path, disk: Path) -> Results:
    """Times the systems in turn, round after round, each on a fresh copy of its filled store."""
    for store in dict.fromkeys(SYSTEMS[name].store for name in options.systems):
        work("fill", store, fast / f"filled-{store}", options.data, options.size)
    rounds: dict[str, list[dict[str, float]]] = {name: [] for name in options.systems}
    for _ in range(options.rounds):
        for name, measured in rounds.items():
            shutil.copytree(fast / f"filled-{SYSTEMS[name].store}", disk / name)
            os.sync()
            measured.append(work("speed", name, disk / name, options.data, options.size))
            shutil.rmtree(disk / name)
    return {
        name: {key: statistics.median(one[key] for one in measured) for key in measured[0]}
        for name, measured in rounds.items()
    }


def measure(options: argparse.Namespace, results: Results) -> None:
    # Whatever is not timed skips the disk's flushes, if it can.
    untimed = MEMORY_DISK if MEMORY_DISK.is_dir() else None
    with (
        tempfile.TemporaryDirectory(dir=untimed) as fast,
        tempfile.TemporaryDirectory(dir=options.out) as disk,
    ):
        work("download", "memvouch", Path(fast, "download"))
        if options.only != "speed":
            for name in options.systems:
                figures = work("quality", name, Path(fast, name), options.data)
                results.setdefault(name, {}).update(figures)
        if options.only != "quality":
            for name, figures in speed(options, Path(fast), Path(disk)).items():
                results.setdefault(name, {}).update(figures)


def table(results: Results) -> str:
    rows = [["", *(figure.title for figure in FIGURES)], ["---"] * (len(FIGURES) + 1)]
    for name, figures in results.items():
        rows.append([SYSTEMS[name].title, *(figure.show(figures) for figure in FIGURES)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def judge(results: Results) -> bool:
    """Prints each speed target that was measured, and says whether all of those are met."""
    ours, theirs, met = results.get("memvouch", {}), results.get("langgraph", {}), True
    for key, target in SPEED_TARGETS.items():
        if key in ours and key in theirs:
            ratio = theirs[key] / ours[key]
            met &= ratio >= target
            verdict = "met" if ratio >= target else "MISSED"
            what = key.removesuffix("_ms")
            print(f"{what}: {ratio:.1f} times as fast as LangGraph; at least {target:g}: {verdict}")
    return met


def main() -> int:
    options = arguments()
    if not options.data.is_dir():
        sys.exit(f"error: {options.data} is not a folder")
    options.out.mkdir(parents=True, exist_ok=True)
    path = options.out / "peers.json"
    results: Results = json.loads(path.read_text())["results"] if path.exists() else {}
    measure(options, results)
    results = {name: results[name] for name in SYSTEMS if name in results}

    packages = {package for system in SYSTEMS.values() for package in system.packages}
    report: dict[str, Any] = {
        "machine": {"cores": os.cpu_count(), "processor": platform.machine()},
        "versions": {package: version(package) for package in sorted(packages)},
        "caveats": {name: SYSTEMS[name].caveat for name in results},
        "results": results,
    }
    path.write_text(json.dumps(report, indent=2) + "\n")
    (options.out / "peers.svg").write_text(chart.draw(results))
    print(table(results), end="\n\n")
    for name in results:
        print(f"- {SYSTEMS[name].title}: {SYSTEMS[name].caveat}")
    print(f"\nWritten to {path} and peers.svg beside it.")
    return 0 if judge(results) else 1


if __name__ == "__main__":
    sys.exit(main())
