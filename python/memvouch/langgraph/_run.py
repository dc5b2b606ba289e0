"""What the middleware and the store know about the run that they are called in."""

import inspect
from contextvars import ContextVar
from typing import Any, Literal, NamedTuple

from langgraph.config import get_config
from langgraph.constants import CONFIG_KEY_CHECKPOINTER

from .._chat import Scope
from .._errors import InvalidInputError
from .._records import UntrustedChannel


class Observed(NamedTuple):
    session: str | None
    scope: Scope


observed: ContextVar[Observed | None] = ContextVar("memvouch_observed", default=None)
"""While a tool runs under the middleware: the session that has observed the model's context."""


def _setting(name: str, section: Literal["configurable", "metadata"] = "configurable") -> Any:
    try:
        return get_config().get(section, {}).get(name)
    except RuntimeError:
        return None


def thread_id() -> str | None:
    thread = _setting("thread_id")
    return None if thread is None else str(thread)


def user_id() -> str:
    user = _setting("user_id")
    if user is None:
        raise InvalidInputError('name the user: pass `user`, or run with a "user_id" in the config')
    return str(user)


def is_incognito() -> bool:
    return bool(_setting("incognito"))


def can_resume() -> bool:
    return bool(_setting(CONFIG_KEY_CHECKPOINTER))


def in_tool() -> bool:
    """Whether this graph was started by another agent's tool."""
    # A graph that is given a thread of its own drops its caller's namespace, but not its metadata.
    if observed.get() or _setting("lc_tool_call_id", "metadata"):
        return True
    outer_nodes = str(_setting("checkpoint_ns")).split("|")[:-1]
    return any(node.startswith("tools:") for node in outer_nodes)


def channel_of_others() -> UntrustedChannel:
    """The channel of human text that the host did not give."""
    return "agent" if in_tool() else "unknown"


def in_subgraph() -> bool:
    return "|" in str(_setting("checkpoint_ns"))


def fixed_system_message() -> object:
    """The `system_prompt` that `create_agent` was given, or None if it cannot be found.

    A middleware is shown only what earlier ones made of it, and LangChain has no accessor, so it is
    read from the model node. Should that change shape, every system prompt counts as computed.
    """
    try:
        node = _setting("__pregel_call").args[0]().proc.steps[0].func
        return inspect.getclosurevars(node).nonlocals["system_message"]
    except (AttributeError, LookupError, TypeError):
        return None
