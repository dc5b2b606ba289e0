"""The messages that the host gave to the outermost graph.

An agent that is a node of a larger graph cannot tell the user's turn from what earlier nodes wrote.
Only a callback is shown the graph's own input, so one is added to every run.
"""

import functools
from contextvars import ContextVar
from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import BaseMessage, convert_to_messages
from langchain_core.tracers.context import register_configure_hook
from langgraph.config import get_config


class _Inputs(BaseCallbackHandler):
    run_inline = ignore_llm = ignore_chat_model = ignore_retriever = ignore_custom_event = True

    def __init__(self) -> None:
        self.by_run: dict[UUID | None, list[Any]] = {}

    def on_chain_start(
        self,
        serialized: object,
        inputs: Any,
        *,
        run_id: UUID,
        parent_run_id: UUID | None = None,
        metadata: dict[str, Any] | None = None,
        **_: Any,
    ) -> None:
        if "langgraph_node" in (metadata or {}):
            given = self.by_run.get(parent_run_id)
        else:
            given = (
                inputs.get("messages")
                if isinstance(inputs, dict)
                else getattr(inputs, "messages", None)
            )
            # A node may append to the very list that the host passed.
            given = given and (list(given) if isinstance(given, list) else [given])
        if given:
            self.by_run[run_id] = given

    def on_chain_end(self, outputs: object, *, run_id: UUID, **_: Any) -> None:
        self.by_run.pop(run_id, None)

    def on_chain_error(self, error: BaseException, *, run_id: UUID, **_: Any) -> None:
        self.by_run.pop(run_id, None)


@functools.cache
def watch() -> _Inputs:
    inputs = _Inputs()
    register_configure_hook(ContextVar("memvouch_inputs", default=inputs), inheritable=True)
    return inputs


def given() -> list[BaseMessage]:
    run = getattr(get_config().get("callbacks"), "parent_run_id", None)
    try:
        return convert_to_messages(watch().by_run.get(run, []))
    except (ValueError, NotImplementedError):
        return []  # The graph's `messages` are something else.
