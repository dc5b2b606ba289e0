"""Pending records as interrupts.

A question is kept in the graph's state, so the answer confirms exactly what was shown, however
much later and in whichever process the run is resumed.
"""

from collections.abc import Sequence
from typing import Any, TypedDict

from langchain_core.messages import AnyMessage, ToolMessage
from langgraph.types import interrupt

from .._chat import Chat
from .._errors import ConflictError, NotFoundError
from .._records import Decision
from .._tool import CONFIRMED, DECLINED


class Question(TypedDict):
    shown: dict[str, Any]
    call_id: str | None


def extend_or_clear(old: list[Question], new: list[Question]) -> list[Question]:
    return [*old, *new] if new else []


def questions(decisions: Sequence[Decision], call_id: str | None) -> list[Question]:
    pending = [decision.memory for decision in decisions if decision.outcome == "pending"]
    return [
        {
            "call_id": call_id,
            "shown": {
                "type": "memvouch_confirmation",
                "memory": record.id,
                "text": record.text,
                "class": record.class_,
                "audience": record.audience,
                "ttl_days": record.ttl_days,
                "replaces": record.replaces,
                "reasons": record.reasons,
                "digest": record.digest,
            },
        }
        for record in pending
    ]


def ask(chat: Chat, asked: Sequence[Question], messages: Sequence[AnyMessage]) -> list[AnyMessage]:
    """Interrupts once for each record, and gives the tool results that the answers change."""
    records = {question["shown"]["memory"]: question["shown"] for question in asked}
    # The node runs again from its start after each interrupt, so nothing is done before the last.
    answers = {memory: interrupt(shown) for memory, shown in records.items()}
    replies = {memory: _settle(chat, records[memory], answers[memory]) for memory in records}
    by_call = {question["call_id"]: replies[question["shown"]["memory"]] for question in asked}
    return [
        message.model_copy(update={"content": reply})
        for message in messages
        if isinstance(message, ToolMessage) and (reply := by_call.get(message.tool_call_id))
    ]


def _settle(chat: Chat, shown: dict[str, Any], answer: object) -> str | None:
    """Only `True` confirms, so that a chat message passed on as the answer cannot."""
    memory, text, digest = shown["memory"], shown["text"], shown["digest"]
    try:
        if answer is True:
            decision = chat.attempt(lambda session: session.confirm(memory, text, digest=digest))
            return CONFIRMED if decision and chat.announce(decision).outcome == "stored" else None
        if answer is False:
            return DECLINED if chat.attempt(lambda session: session.reject(memory)) else None
    except (ConflictError, NotFoundError):
        pass  # It lapsed, changed or was settled elsewhere while the run was paused.
    return None
