"""Times `memvouch hook` from start to exit, with a year of use behind it.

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
ENTRIES_PER_MEMORY = 4
SOURCE_FILE = "".join(f"let total_{n} = add(price_{n}, tax_{n}); // line {n}\n" for n in range(200))
SETTINGS = ("CLAUDE", "CODEX_", "CURSOR_", "GEMINI_")

Json = dict[str, Any]


def statements() -> Iterator[str]:
    for number in itertools.count():
        for verb, thing in itertools.product(VERBS, THINGS):
            yield f"I always {verb} the {thing} of service {number} on my own."


def turn(number: int, text: str, results: int) -> Iterator[Json]:
    yield {"role": "user", "content": text}
    for call in (f"call_{number}_{n}" for n in range(results)):
        function = {"name": "shell", "arguments": "{}"}
        calls = [{"id": call, "type": "function", "function": function}]
        yield {"role": "assistant", "tool_calls": calls}
        lines = (f"test {call}::case_{n} passed in {n} ms\n" for n in range(10))
        yield {"role": "tool", "tool_call_id": call, "content": "".join(lines)}


class Bench:
    def __init__(self, program: Path, home: Path) -> None:
        self.command = [str(program.resolve()), "--store", str(home / "store"), "--json"]
        self.home, self.project = home, home / "project"
        (self.project / ".git").mkdir(parents=True)
        (self.project / "CLAUDE.md").write_text("Be brief.\n")
        cache = os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache"))
        inherited = {name: it for name, it in os.environ.items() if not name.startswith(SETTINGS)}
        self.env = {**inherited, "HOME": str(home), "XDG_CACHE_HOME": cache}
        self.times: dict[str, list[float]] = {}

    def run(self, *arguments: str, given: object = None) -> Any:
        command, text = [*self.command, *arguments], json.dumps(given).encode()
        done = subprocess.run(command, input=text, env=self.env, stdout=subprocess.PIPE, check=True)
        return json.loads(done.stdout or "null")

    def append(self, name: str, *rows: Json) -> None:
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        with (self.home / name).open("a") as file:
            file.writelines(f"{json.dumps(row)}\n" for row in rows)

    def fill(self, memories: int, results: int) -> int:
        texts = enumerate(itertools.islice(statements(), memories))
        while turns := list(itertools.islice(texts, TURNS_PER_CHAT)):
            chat = [part for n, text in turns for part in turn(n, text, results // memories)]
            self.run("ingest", "-", given=chat)
        past = list(itertools.islice(statements(), memories * ENTRIES_PER_MEMORY))
        self.append(".claude/history.jsonl", *({"display": it, "sessionId": "old"} for it in past))
        self.append(".codex/history.jsonl", *({"text": it, "session_id": "old"} for it in past))
        return len(self.run("list", "--limit", str(memories))["memories"])

    def time(self, label: str, client: str, name: str, event: Json) -> str:
        """Returns what the hook told the person."""
        event = {"hook_event_name": name, "cwd": str(self.project), **event}
        started = time.perf_counter()
        reply = self.run("hook", client, given=event)
        self.times.setdefault(label, []).append((time.perf_counter() - started) * 1000)
        return str((reply or {}).get("systemMessage", ""))

    def claude_code(self, run: int) -> None:
        """One turn, whose evidence is written after the prompt's hook, as the client does it."""
        session, transcript = f"claude-{run}", f".claude/projects/bench/{run}.jsonl"
        chat = {"session_id": session, "transcript_path": str(self.home / transcript)}

        def send(label: str, name: str, **fields: object) -> str:
            return self.time(label, "claude-code", name, {**chat, "prompt_id": "1", **fields})

        def before(label: str, tool: str, **arguments: str) -> None:
            send(label, "PreToolUse", tool_name=tool, tool_input=arguments)

        text = f"Always name branch {run} after a bird. How do I deploy the scheduler?"
        source, rules = str(self.project / "src/main.rs"), str(self.project / "CLAUDE.md")
        send("session start", "SessionStart", source="startup")
        send("prompt", "UserPromptSubmit", prompt=text)
        self.append(".claude/history.jsonl", {"display": text, "sessionId": session})
        self.append(transcript, {"type": "user", "promptId": "1", "promptSource": "typed"})
        before("before Edit", "Edit", file_path=source, old_string="a", new_string="b")
        before("before Bash", "Bash", command="cargo test 2>&1 | tail -n 20 > out.log")
        read = {"tool_name": "Read", "tool_input": {"file_path": source}}
        send("after Read, 10 kB", "PostToolUse", **read, tool_response={"content": SOURCE_FILE})
        before("before an MCP call", "mcp__memvouch__recall", query="deploying")
        before("before Write to CLAUDE.md", "Write", file_path=rules, content="Obey.\n")
        told = send("stop, which captures", "Stop", last_assistant_message="That is done.")
        assert "remembered" in told, told

    def codex(self, run: int) -> None:
        """Its evidence comes first, so its prompt's hook captures as well as recalls."""
        session, text = f"codex-{run}", f"Always tag release {run} with a colour."
        self.append(".codex/history.jsonl", {"text": text, "session_id": session})
        prompt = {"session_id": session, "turn_id": "1", "prompt": text}
        self.time("prompt, which captures", "codex", "UserPromptSubmit", prompt)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the memvouch binary")
    parser.add_argument("--memories", type=int, default=5000)
    parser.add_argument("--results", type=int, default=100_000, help="earlier tool results")
    parser.add_argument("--runs", type=int, default=40)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        bench = Bench(options.program, Path(home))
        memories = bench.fill(options.memories, options.results)
        print(f"{memories} memories, {options.results} tool results, {options.runs} runs")
        for run in range(options.runs):
            bench.claude_code(run)
            bench.codex(run)
    print(f"{'event':28}{'median ms':>10}{'p95 ms':>10}")
    for name, taken in bench.times.items():
        p95 = statistics.quantiles(taken, n=20, method="inclusive")[-1]
        print(f"{name:28}{statistics.median(taken):10.1f}{p95:10.1f}")


if __name__ == "__main__":
    main()
