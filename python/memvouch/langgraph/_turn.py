"""Finding the user's turn among the messages that a run starts with."""

from collections.abc import Sequence

from langchain_core.messages import AIMessage, AnyMessage, BaseMessage, HumanMessage

from .._chat import Scope
from .._messages import MARK, untrusted
from . import _inputs, _run, _stamps

_OBSERVED = "memvouch_observed"


def begin(
    messages: Sequence[AnyMessage], scope: Scope, trusts_nodes: bool
) -> tuple[list[AnyMessage], _stamps.Originals]:
    """The messages that get a stamp or a mark, and the turn as it was typed."""
    given = [(m.type, m.content) for m in _inputs.given()] if _run.in_subgraph() else None
    marked = {m.id: untrusted(m, "agent") for m in _from_other_nodes(messages, given or [])}
    answers = (at for at, m in enumerate(messages, 1) if _is_answer(m) and m.id not in marked)
    answered = max(answers, default=0)

    def is_given(place: int, message: AnyMessage) -> bool:
        # An answered turn is never captured, and the engine knows whether it saw it typed.
        is_old = place < answered and isinstance(message, HumanMessage)
        return given is None or trusts_nodes or is_old or (message.type, message.content) in given

    fresh = {
        m.id: m.name
        for at, m in enumerate(messages)
        if at >= answered and isinstance(m, HumanMessage) and _stamps.is_new(m) and is_given(at, m)
    }
    is_group = len(set(fresh.values())) > 1
    others = {id_ for id_, name in fresh.items() if is_group and name != scope.user}

    def is_hosts(place: int, message: AnyMessage) -> bool:
        return not _run.in_tool() and is_given(place, message) and message.id not in others

    stamped = _stamps.stamp(messages, scope, is_hosts, _run.channel_of_others())
    turn = (m for m in stamped if m.id in fresh and MARK not in m.additional_kwargs)
    return [*stamped, *marked.values()], {str(m.id): _stamps.texts(m) for m in turn}


def note_observed(reply: Sequence[BaseMessage]) -> None:
    """So that the next agent of a graph can tell this model's reply from what a node wrote."""
    for message in reply:
        message.response_metadata[_OBSERVED] = True


def _from_other_nodes(messages: Sequence[AnyMessage], given: Sequence[object]) -> list[AnyMessage]:
    """What earlier nodes have added in a model's name since the host's input."""
    places = (at for at, m in enumerate(messages, 1) if (m.type, m.content) in given)
    later = messages[max(places, default=len(messages)) :]
    return [m for m in later if _is_answer(m) and _OBSERVED not in m.response_metadata]


def _is_answer(message: AnyMessage) -> bool:
    is_marked = MARK in message.additional_kwargs
    return isinstance(message, AIMessage) and bool(message.text) and not is_marked
