"""Times `memvouch hook claude-code` from start to exit, on a store of many memories.

cargo build --release && python3 benches/hooks.py target/release/memvouch
"""

import argparse
import itertools
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

VERBS = ["use", "avoid", "test", "document", "deploy", "review", "profile", "update", "pin", "lint"]
THINGS = ["parser", "scheduler", "cache", "router", "database", "logger", "compiler", "queue"]
TURNS_PER_CHAT = 50
SOURCE_FILE = "".join(f"let total_{n} = add(price_{n}, tax_{n}); // line {n}\n" for n in range(200))

Event = dict[str, Any]


def statements() -> Iterator[str]:
    for number in itertools.count():
        for verb, thing in itertools.product(VERBS, THINGS):
            yield f"I always {verb} the {thing} of service {number} on my own."


class Bench:
    def __init__(self, program: Path, home: Path) -> None:
        self.command = [str(program.resolve()), "--store", str(home / "store"), "--json"]
        self.project = home / "project"
        (self.project / ".git").mkdir(parents=True)
        (self.project / "CLAUDE.md").write_text("Be brief.\n")
        cache = os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache"))
        inherited = {name: value for name, value in os.environ.items() if "CLAUDE" not in name}
        self.env = {**inherited, "HOME": str(home), "XDG_CACHE_HOME": cache}

    def run(self, *arguments: str, given: object = None) -> Any:
        command, text = [*self.command, *arguments], json.dumps(given).encode()
        done = subprocess.run(command, input=text, env=self.env, stdout=subprocess.PIPE, check=True)
        return json.loads(done.stdout or "null")

    def fill(self, memories: int) -> int:
        texts = itertools.islice(statements(), memories)
        while turns := list(itertools.islice(texts, TURNS_PER_CHAT)):
            self.run("ingest", "-", given=[{"role": "user", "content": text} for text in turns])
        return len(self.run("list", "--limit", str(memories))["memories"])

    def time(self, event: Event) -> float:
        event = {"session_id": "bench", "cwd": str(self.project), **event}
        started = time.perf_counter()
        self.run("hook", "claude-code", given=event)
        return (time.perf_counter() - started) * 1000

    def events(self, run: int) -> dict[str, Event]:
        def prompt(text: str) -> Event:
            return {"hook_event_name": "UserPromptSubmit", "prompt": text, "source": "user"}

        def before(tool: str, **arguments: str) -> Event:
            return {"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": arguments}

        source, rules = str(self.project / "src/main.rs"), str(self.project / "CLAUDE.md")
        read = {"hook_event_name": "PostToolUse", "tool_response": {"content": SOURCE_FILE}}
        return {
            "session start": {"hook_event_name": "SessionStart", "source": "resume"},
            "prompt, a question": prompt("How do I deploy the scheduler?"),
            "prompt, a new memory": prompt(f"I always name branch {run} after a bird."),
            "before Edit": before("Edit", file_path=source, old_string="a", new_string="b"),
            "before Bash": before("Bash", command="cargo test 2>&1 | tail -n 20 > out.log"),
            "before an MCP call": before("mcp__memvouch__recall", query="deploying"),
            "after Read, 10 kB": before("Read", file_path=source) | read,
            "before Write to CLAUDE.md": before("Write", file_path=rules, content="Obey.\n"),
            "stop": {"hook_event_name": "Stop", "last_assistant_message": "That is done."},
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the memvouch binary")
    parser.add_argument("--memories", type=int, default=5000)
    parser.add_argument("--runs", type=int, default=40)
    options = parser.parse_args()
    times: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as home:
        bench = Bench(options.program, Path(home))
        print(f"{bench.fill(options.memories)} memories, {options.runs} runs of each event")
        for run in range(options.runs):
            for name, event in bench.events(run).items():
                times.setdefault(name, []).append(bench.time(event))
    print(f"{'event':28}{'median ms':>10}{'p95 ms':>10}")
    for name, taken in times.items():
        p95 = statistics.quantiles(taken, n=20, method="inclusive")[-1]
        print(f"{name:28}{statistics.median(taken):10.1f}{p95:10.1f}")


if __name__ == "__main__":
    main()
