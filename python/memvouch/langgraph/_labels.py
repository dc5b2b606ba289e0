"""LangChain's messages as a chat log that the engine can label.

A `HumanMessage` is not always a person's: middleware, tools and other agents write them too. So
those that the host passes in are stamped when a run starts, and only text that still matches its
stamp counts as typed. The stamp travels with the message, into checkpoints and later runs.
"""

import hashlib
from collections.abc import Sequence
from typing import Any

from langchain_core.messages import (
    AIMessage,
    AnyMessage,
    BaseMessage,
    HumanMessage,
    SystemMessage,
    ToolMessage,
)

from .._messages import MARK, untrusted
from .._records import UntrustedChannel

_STAMP = "memvouch_stamp"
# Reasoning is the model's own, and calls are read from `tool_calls`.
_NOT_INPUT = ("reasoning", "function_call", "tool_call", "invalid_tool_call", "tool_use")


def stamp(messages: Sequence[AnyMessage], conversation: str, *, typed: bool) -> list[AnyMessage]:
    """Stamped copies of the human messages that have no stamp yet."""
    stamped: list[AnyMessage] = []
    for message in messages:
        if isinstance(message, HumanMessage) and _STAMP not in message.additional_kwargs:
            # LangChain sets `lc_source` on what it writes itself, such as a summary.
            by_person = typed and "lc_source" not in message.additional_kwargs
            digests = [_digest(block) for block in blocks(message)] if by_person else []
            mine = {_STAMP: {"conversation": conversation, "typed": digests}}
            extra = {**message.additional_kwargs, **mine}
            stamped.append(message.model_copy(update={"additional_kwargs": extra}))
    return stamped


def conversation_of(messages: Sequence[AnyMessage]) -> str:
    """An id that lasts as long as the host keeps passing these messages back."""
    stamps = (message.additional_kwargs.get(_STAMP) for message in messages)
    first = next(filter(None, stamps), None)
    return str(first["conversation"] if first else next((m.id for m in messages), None))


def chat_log(messages: Sequence[BaseMessage], otherwise: UntrustedChannel) -> list[dict[str, Any]]:
    """The messages in OpenAI's form. Human text without a matching stamp is on `otherwise`."""
    log = []
    for message in messages:
        entry = _entry(message, otherwise)
        if MARK in message.additional_kwargs:
            entry[MARK] = message.additional_kwargs[MARK]
        log.append(entry)
    return log


def blocks(message: BaseMessage) -> list[dict[str, Any]]:
    parts = [message.content] if isinstance(message.content, str) else message.content
    return [{"type": "text", "text": part} if isinstance(part, str) else part for part in parts]


def _entry(message: BaseMessage, otherwise: UntrustedChannel) -> dict[str, Any]:
    match message:
        case HumanMessage():
            typed = message.additional_kwargs.get(_STAMP, {}).get("typed", [])
            marked = MARK in message.additional_kwargs
            content = [
                block
                if marked or MARK in block or _digest(block) in typed
                else untrusted(block, otherwise)
                for block in blocks(message)
            ]
            return {"role": "user", "content": [_with_type(block) for block in content]}
        case SystemMessage():
            return {"role": "system", "content": [_with_type(block) for block in blocks(message)]}
        case ToolMessage():
            return {
                "role": "tool",
                "tool_call_id": message.tool_call_id,
                "content": blocks(message),
            }
        case AIMessage():
            said = [_with_type(b) for b in blocks(message) if b.get("type") not in _NOT_INPUT]
            calls = [{"id": c["id"], "function": {"name": c["name"]}} for c in message.tool_calls]
            return {"role": "assistant", "content": said, "tool_calls": calls}
    return {"role": "unknown", "content": message.content}


def _with_type(block: dict[str, Any]) -> dict[str, Any]:
    """Some providers' blocks have no type, which the engine would refuse."""
    return {"type": "unknown", **block}


def _digest(block: dict[str, Any]) -> str:
    return hashlib.sha256(str(block.get("text")).encode(errors="replace")).hexdigest()[:32]
