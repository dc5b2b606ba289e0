"""LangChain's messages as a chat log, with a mark on all that has no stamp to vouch for it."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage

from .._chat import Scope
from .._messages import MARK, untrusted
from .._records import UntrustedChannel
from ._stamps import Originals, blocks, vouched

_FILES = ("audio", "document", "file", "image", "image_url", "input_audio", "text-plain", "video")
# What `PIIMiddleware` leaves of a hashed value would pass for pasted markup, which taints.
_HASH = re.compile(r"<([\w-]{1,40})_hash:[0-9a-f]{8}>")


class Labels(NamedTuple):
    scope: Scope
    originals: Originals
    otherwise: UntrustedChannel
    """The channel of human text that nobody vouches for."""
    trust_system: bool


def chat_log(messages: Sequence[BaseMessage], labels: Labels) -> list[dict[str, Any]]:
    log: list[dict[str, Any]] = []
    was_typed = False
    for message in messages:
        is_typed = message.id in labels.originals and MARK not in message.additional_kwargs
        entry = _entry(message, labels)
        # Only the last user message is captured, and a turn may be several.
        if is_typed and was_typed:
            log[-1]["content"] += entry["content"]
        else:
            log.append(entry)
        was_typed = is_typed
    return log


def _entry(message: BaseMessage, labels: Labels) -> dict[str, Any]:
    if isinstance(message, AIMessage | ToolMessage):
        # An artifact is not for the model, and need not be JSON.
        return message.model_dump(mode="json", exclude={"artifact"}, fallback=str, warnings=False)
    if not isinstance(message, HumanMessage | SystemMessage):
        return untrusted({"role": "user", "content": blocks(message)})
    is_human, mark = isinstance(message, HumanMessage), message.additional_kwargs.get(MARK)
    entry = {"role": "user" if is_human else "system", "content": blocks(message), MARK: mark}
    if not mark and (is_human or not labels.trust_system):
        entry["content"] = [
            part for block in blocks(message) for part in _parts(block, message, labels)
        ]
    return entry


def _parts(block: dict[str, Any], message: BaseMessage, labels: Labels) -> list[dict[str, Any]]:
    text = block.get("text")
    is_vouched = vouched(message, labels.scope)
    if MARK in block:
        return [block]
    if isinstance(text, str) and is_vouched(text):
        return [{**block, "text": _HASH.sub(r"[\1]", text)}]
    # Middleware may have set retrieved text around the turn.
    for typed in labels.originals.get(message.id or "", []):
        if isinstance(text, str) and typed and typed in text and is_vouched(typed):
            around = untrusted(text.replace(typed, "\n"), labels.otherwise)
            return [around, {"type": "text", "text": typed}]
    is_file = block.get("type") in _FILES
    return [block if is_file else untrusted(block, labels.otherwise)]
