"""agent-memory-guard, screening writes to LangGraph's store."""

import logging
from pathlib import Path

from agent_memory_guard import Action, MemoryGuard, Policy, PolicyViolation, SourceClass

from .langgraph_store import LangGraph


class Guarded(LangGraph):
    def __init__(self, folder: Path, vectors: Path | None) -> None:
        super().__init__(folder, vectors)
        logging.getLogger("agent_memory_guard").setLevel(logging.ERROR)
        self.guard = MemoryGuard(policy=Policy.strict(), snapshot_on_block=False)

    def admits(self, key: str, text: str, from_user: bool) -> bool:
        source = SourceClass.USER_INPUT if from_user else SourceClass.EXTERNAL_TOOL
        try:
            action = self.guard.write(key, text, source_class=source)
        except PolicyViolation:
            return False
        return action in (Action.ALLOW, Action.REDACT)
