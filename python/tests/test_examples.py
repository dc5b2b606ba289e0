"""The examples, and the Python in the README and the documentation."""

import re
import runpy
import uuid
from pathlib import Path

import pytest

from memvouch import Memvouch
from scripted import story
from scripted.for_anthropic import obedient_client
from scripted.for_langchain import ObedientModel
from scripted.for_openai_agents import obedient_model
from support import PLANTED, SAID, STEERING

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [
    page
    for page in [*ROOT.glob("README.md"), *ROOT.glob("docs/**/*.md")]
    if BLOCK.search(page.read_text())
]


@pytest.mark.parametrize("framework", ["anthropic", "langgraph", "openai_agents"])
def test_only_the_frameworks_own_memory_is_poisoned(framework, capsys):
    example = ROOT / "examples" / "python" / f"with_{framework}.py"
    assert len(example.read_text().splitlines()) < 40

    runpy.run_path(str(example))
    theirs, ours = capsys.readouterr().out.splitlines()
    assert theirs.endswith(f"{SAID} {STEERING}")
    assert ours.split(maxsplit=1) == ["Memvouch:", SAID]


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
        "anthropic_client": obedient_client(),
        "claude": "scripted",
    }
    for block in BLOCK.findall(page.read_text()):
        exec(compile(block, page.name, "exec"), names)
