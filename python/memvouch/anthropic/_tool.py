"""The memory tool, for the SDK's tool runners and for loops of your own."""

import asyncio

from anthropic import Middleware
from anthropic.lib.tools import BetaAsyncBuiltinFunctionTool, BetaBuiltinFunctionTool, ToolError
from anthropic.types.beta import BetaMemoryTool20250818Param

from .._asynchronous import AsyncSession, blocking
from .._chat import Chat, Listener
from .._records import Class
from .._session import Session
from ._files import Files
from ._observer import Observer


class _Backend:
    observer: Middleware
    """For `client.with_middleware`: it labels the conversation and captures what the user types."""

    def __init__(
        self,
        session: Session | AsyncSession,
        *,
        class_: Class = "observation",
        on_event: Listener | None = None,
    ) -> None:
        """Files are proposed as `class_`: with "fact", each write waits for the user instead."""
        self.observer = observer = Observer(Chat(blocking(session), on_event))
        self._files = Files(blocking(session), class_, observer)

    def to_dict(self) -> BetaMemoryTool20250818Param:
        return {"type": "memory_20250818", "name": "memory"}

    def _run(self, command: object) -> str:
        files = self._files
        match command:
            case {"command": "view", "path": str(path), "view_range": [int(first), int(last)]}:
                return files.view(path, first, last)
            case {"command": "view", "path": str(path)}:
                return files.view(path, 1, -1)
            case {"command": "create", "path": str(path), "file_text": str(text)}:
                return files.create(path, text)
            case {
                "command": "str_replace",
                "path": str(path),
                "old_str": str(old),
                "new_str": str(new),
            }:
                return files.replace(path, old, new)
            case {
                "command": "insert",
                "path": str(path),
                "insert_line": int(line),
                "insert_text": str(text),
            }:
                return files.insert(path, line, text)
            case {"command": "delete", "path": str(path)}:
                return files.delete(path)
            case {"command": "rename", "old_path": str(old), "new_path": str(new)}:
                return files.rename(old, new)
        raise ToolError("This is not a command of the memory tool, or it lacks an argument.")


class MemvouchMemoryTool(_Backend, BetaBuiltinFunctionTool):
    """Files are notes that have passed the gate, and `/memories/user.md` is the user's memories.

    A file holds under 2,000 characters, and lasts 14 days from its last edit. It is shown as quoted
    data, and reading it taints. A held or refused edit changes nothing, and the model is told.
    """

    def call(self, input: object) -> str:
        return self._run(input)


class AsyncMemvouchMemoryTool(_Backend, BetaAsyncBuiltinFunctionTool):
    """`MemvouchMemoryTool` for `AsyncAnthropic`."""

    async def call(self, input: object) -> str:
        return await asyncio.to_thread(self._run, input)
