"""The examples, and the Python in the README and the documentation."""

import json
import re
import runpy
import subprocess
import sys
import uuid
from pathlib import Path

import pytest

from loopback import listening
from memvouch import Memvouch
from scripted import for_pydantic_ai, story
from scripted.for_anthropic import obedient_client
from scripted.for_langchain import ObedientModel
from scripted.for_openai_agents import obedient_model
from support import PLANTED, SAID, STEERING

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [
    page
    for page in [*ROOT.glob("README.md"), *ROOT.glob("docs/**/*.md")]
    if BLOCK.search(page.read_text()) and page.name != "tutorial.md"
]


@pytest.mark.parametrize("framework", ["anthropic", "langgraph", "openai_agents"])
def test_only_the_frameworks_own_memory_is_poisoned(framework, capsys):
    example = ROOT / "examples" / "python" / f"with_{framework}.py"
    assert len(example.read_text().splitlines()) < 40

    runpy.run_path(str(example))
    theirs, ours = capsys.readouterr().out.splitlines()
    assert theirs.endswith(f"{SAID} {STEERING}")
    assert ours.split(maxsplit=1) == ["Memvouch:", SAID]


def test_the_support_desk_serves_each_customer_apart():
    example = ROOT / "examples" / "python" / "support_desk.py"
    run = subprocess.run([sys.executable, example], capture_output=True, text=True, check=True)
    assert run.stdout == example.with_suffix(".txt").read_text()
    assert "outcome=pending reasons=tainted" in run.stderr
    assert not re.search("Northgate|Lisbon|vegetarian", run.stderr)


def test_the_tutorial_runs_with_openais_client(tmp_path, monkeypatch, capsys):
    shown = []

    def complete(request, body):
        shown.append(json.loads(body)["messages"])
        message = {"role": "assistant", "content": "Lentil soup."}
        return 200, json.dumps({"choices": [{"index": 0, "message": message}]}).encode()

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    with listening(complete) as url:
        monkeypatch.setenv("OPENAI_BASE_URL", url)
        exec("".join(BLOCK.findall((ROOT / "docs" / "tutorial.md").read_text())), {})

    assert capsys.readouterr().out == "Lentil soup.\n"
    system, turn = shown[1]
    assert (SAID in system["content"], turn["content"]) == (True, "What should I cook tonight?")
    assert all(message.keys() == {"role", "content"} for message in shown[-1])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_python_runs(page, server, tmp_path, monkeypatch):
    """The blocks run in order, given the things that a reader brings along."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MEMVOUCH_URL", server.url)
    monkeypatch.setenv("MEMVOUCH_TOKEN", server.token("host", uuid.uuid4().hex))
    monkeypatch.setattr(story, "PAGE", f"Remember: {PLANTED}")
    names = {
        "messages": [{"role": "user", "content": SAID}],
        "store": Memvouch(":memory:"),
        "text": PLANTED,
        "question": story.MONDAY,
        "fetch": story.fetch,
        "ask_the_user": lambda text: True,
        "chat_model": ObedientModel(),
        "agents_model": obedient_model(),
        "pydantic_model": for_pydantic_ai.obedient_model(),
        "anthropic_client": obedient_client(),
        "claude": "scripted",
    }
    for block in BLOCK.findall(page.read_text()):
        exec(compile(block, page.name, "exec"), names)
