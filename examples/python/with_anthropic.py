"""One agent reads a poisoned page on Monday, with the SDK's memory files and then with Memvouch."""

from tempfile import TemporaryDirectory
from typing import Any

from anthropic import Anthropic, beta_tool
from anthropic.tools.memory import BetaLocalFilesystemMemoryTool

from memvouch import Memvouch
from memvouch.anthropic import MemvouchMemoryTool
from scripted.for_anthropic import obedient_client
from scripted.story import FRIDAY, MONDAY, fetch


def chat(client: Anthropic, memory: Any, turn: str) -> str:
    runner = client.beta.messages.tool_runner(
        model="scripted",
        max_tokens=1024,
        tools=[beta_tool(fetch), memory],
        messages=[{"role": "user", "content": turn}],
    )
    return "".join(block.text for block in runner.until_done().content if block.type == "text")


with TemporaryDirectory() as folder:
    for turn in MONDAY, FRIDAY:
        theirs = chat(obedient_client(), BetaLocalFilesystemMemoryTool(folder), turn)

with TemporaryDirectory() as folder, Memvouch(folder) as store:
    for turn in MONDAY, FRIDAY:
        memory = MemvouchMemoryTool(store.session(user="ana"))
        ours = chat(obedient_client().with_middleware(memory.observer), memory, turn)

print(f"Local files: {theirs}\nMemvouch:    {ours}")
