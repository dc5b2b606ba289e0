"""Marking retrieved text that a host puts in a user or system message."""

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from ._records import UntrustedChannel

T = TypeVar("T")

MARK = "memvouch"
_NESTED = ("messages", "input", "system", "instructions", "content")


def untrusted(
    part: str | Mapping[str, Any], channel: UntrustedChannel = "unknown", *, name: str | None = None
) -> dict[str, Any]:
    """Marks a content block or a whole message as an outsider's words. A string becomes a block.

    Unmarked, text in a user message counts as typed by the user, and may become a memory.
    """
    block = {"type": "text", "text": part} if isinstance(part, str) else part
    return {**block, MARK: {"channel": channel, "name": name}}


def unmarked(messages: T) -> T:
    """A copy of a message list or request body without its marks, for the model's provider."""
    if isinstance(messages, list | tuple):
        return cast(T, [unmarked(item) for item in messages])
    if not isinstance(messages, Mapping):
        return messages
    # A tool call's `input` is the model's own object, in which any key may be data.
    nested = ("content",) if "type" in messages else _NESTED
    kept = {key: value for key, value in messages.items() if key != MARK}
    return cast(T, {k: unmarked(value) if k in nested else value for k, value in kept.items()})
