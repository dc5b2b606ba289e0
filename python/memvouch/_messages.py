"""Message lists, and marking the retrieved text that a host puts in them."""

import dataclasses
from collections.abc import Mapping
from typing import Any, TypeVar, cast, overload

from ._errors import InvalidInputError
from ._json import plain
from ._records import UntrustedChannel

T = TypeVar("T")

MARK = "memvouch"
_NESTED = ("messages", "input", "system", "instructions", "content", "contents", "parts")


@overload
def untrusted(
    part: str | Mapping[str, Any], channel: UntrustedChannel = ..., *, name: str | None = ...
) -> dict[str, Any]: ...
@overload
def untrusted(part: T, channel: UntrustedChannel = ..., *, name: str | None = ...) -> T: ...
def untrusted(part: Any, channel: UntrustedChannel = "unknown", *, name: str | None = None) -> Any:
    """Marks a content block or a whole message as an outsider's words. A string becomes a block.

    A LangChain message, or Pydantic AI's `TextContent`, gives a marked copy of itself. Unmarked,
    text in a user message counts as typed by the user, and may become a memory.
    """
    mark = {MARK: {"channel": channel, "name": name}}
    if isinstance(part, str):
        return {"type": "text", "text": part, **mark}
    if isinstance(part, Mapping):
        return {**part, **mark}
    if hasattr(part, "additional_kwargs"):
        return part.model_copy(update={"additional_kwargs": {**part.additional_kwargs, **mark}})
    if dataclasses.is_dataclass(part) and not isinstance(part, type) and hasattr(part, "metadata"):
        return dataclasses.replace(part, metadata={**(part.metadata or {}), **mark})
    raise InvalidInputError(f"a {type(part).__name__} cannot be marked: pass it as a dict")


def unmarked(messages: T) -> T:
    """A copy of a message list or request body without its marks, for the model's provider."""
    if isinstance(messages, list | tuple):
        return cast(T, [unmarked(item) for item in messages])
    if hasattr(messages, "additional_kwargs"):
        message: Any = messages
        return cast(T, message.model_copy(update={"content": unmarked(message.content)}))
    if not isinstance(messages, Mapping):
        return messages
    # A tool call's `input` is the model's own object, in which any key may be data.
    nested = ("content",) if "type" in messages else _NESTED
    kept = {key: value for key, value in messages.items() if key != MARK}
    return cast(T, {k: unmarked(value) if k in nested else value for k, value in kept.items()})


def as_body(messages: object, speaker: str | None) -> dict[str, Any]:
    """A message, a list of them, a request or a response, as the body of a call."""
    if isinstance(messages, str | bytes):
        raise InvalidInputError("expected messages: give a single text to `observe`")
    try:
        log = plain(messages)
    except TypeError as error:
        raise InvalidInputError(f"expected messages: {error}") from None
    if isinstance(log, list) or log.keys() & {"role", "type", "parts"}:
        log = {"messages": log if isinstance(log, list) else [log]}
    return {**log, "speaker": speaker} if speaker is not None else dict(log)
