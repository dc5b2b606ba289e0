"""A hook that writes down each event, with the files that show who wrote its prompt."""

import json
import sys
from pathlib import Path

HISTORIES = (".claude/history.jsonl", ".codex/history.jsonl", ".gemini/tmp/*/logs.json")


def telling_rows(transcript):
    """A transcript without the client's own prompts and all else that says nothing of authors."""
    for line in transcript.read_text().split("\n")[:-1]:
        row = json.loads(line)
        if "promptSource" in row:
            yield row
        elif row.get("type") == "session_meta":
            yield {"type": row["type"], "payload": {"originator": row["payload"]["originator"]}}


def main():
    event, home = json.load(sys.stdin), Path.home()
    files = {str(path): path.read_text() for name in HISTORIES for path in home.glob(name)}
    transcript = Path(event["transcript_path"])
    if transcript.is_file():
        files[str(transcript)] = "".join(f"{json.dumps(row)}\n" for row in telling_rows(transcript))
    with open(home / "recorded.jsonl", "a") as out:
        out.write(json.dumps({"event": event, "files": files}).replace(str(home), "$HOME") + "\n")


def changes_only(recorded):
    """The same steps, each with only the files that have changed."""
    known = {}
    for step in map(json.loads, recorded.splitlines()):
        step["files"] = {
            name: text for name, text in step["files"].items() if known.get(name) != text
        }
        known |= step["files"]
        yield json.dumps(step) + "\n"


if __name__ == "__main__":
    main()
