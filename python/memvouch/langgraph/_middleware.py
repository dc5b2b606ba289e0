"""Agent middleware: it observes, adds the context, offers the tool, and tells the host."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any, NamedTuple, NotRequired

from langchain.agents.middleware.types import (
    AgentMiddleware,
    AgentState,
    ExtendedModelResponse,
    ModelRequest,
    ModelResponse,
    PrivateStateAttr,
)
from langchain_core.messages import SystemMessage, ToolMessage
from langchain_core.tools import StructuredTool
from langgraph.channels import UntrackedValue
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.runtime import Runtime
from langgraph.types import Command

from .._asynchronous import AsyncMemvouch, blocking
from .._chat import Chat, Event, Listener, Reading, Scope, chosen
from .._messages import MARK, unmarked, untrusted
from .._records import Decision
from .._store import Memvouch
from .._tool import NAME, reply_to, tool_definition
from . import _inputs, _run, _stamps, _turn
from ._confirmation import Question, ask, extend_or_clear, questions
from ._labels import Labels, chat_log

Update = dict[str, Any] | None
ToolResult = ToolMessage | Command[Any]
Name = str | Callable[[Runtime[Any]], str | None] | None


class State(AgentState[Any]):
    memvouch_questions: NotRequired[Annotated[list[Question], PrivateStateAttr, extend_or_clear]]
    memvouch_missed: NotRequired[Annotated[bool, PrivateStateAttr]]
    # It is in no checkpoint, since it holds what other middleware may redact.
    memvouch_typed: NotRequired[Annotated[_stamps.Originals, UntrackedValue, PrivateStateAttr]]


class _Step(NamedTuple):
    """One model call, once its input has been observed."""

    chat: Chat
    labels: Labels
    log: list[dict[str, Any]]
    captured: list[Decision]
    request: ModelRequest[Any]


class MemvouchMiddleware(AgentMiddleware[State, Any, Any]):
    """Gives an agent from `create_agent` its user's memories. List it last.

    The arguments of `Memvouch.session` are values, or functions of the run's `Runtime`. By
    default the config's `user_id` and `incognito` are used. A `user` function gives None for an
    anonymous visitor. Events go to `on_event` and to the `custom` stream. `interrupts` pauses a run
    that has a checkpointer at each pending record. `trust_system` says that no computed system
    text holds an outsider's words, and `typed_in_subgraph` that every human message which reaches
    this node of a larger graph is the user's own.
    """

    state_schema = State

    def __init__(
        self,
        store: Memvouch | AsyncMemvouch,
        *,
        user: Name = None,
        tenant: Name = None,
        role: Name = None,
        incognito: bool | Callable[[Runtime[Any]], bool] = False,
        spaces: Sequence[str] | Callable[[Runtime[Any]], Sequence[str]] | None = None,
        notes: bool = False,
        budget: int | None = None,
        limit: int | None = None,
        on_event: Listener | None = None,
        interrupts: bool = False,
        trust_system: bool = False,
        typed_in_subgraph: bool = False,
    ) -> None:
        self._store: Memvouch = blocking(store)
        self._user, self._tenant, self._role, self._incognito = user, tenant, role, incognito
        self._spaces = spaces
        self._reading, self._on_event = Reading(notes, budget, limit), on_event
        self._interrupts, self._trust_system = interrupts, trust_system
        self._typed_in_subgraph = typed_in_subgraph
        _inputs.watch()
        function = tool_definition("openai")["function"]
        self.tools = [
            StructuredTool(
                name=NAME, description=function["description"], args_schema=function["parameters"]
            )
        ]

    def before_agent(self, state: State, runtime: Runtime[Any]) -> Update:
        scope = self._scope(state, runtime)
        stamped, typed = _turn.begin(state["messages"], scope, self._typed_in_subgraph)
        # A question that the user has typed past is not asked again. Its record stays pending.
        return {"messages": stamped, "memvouch_typed": typed, "memvouch_questions": []}

    def before_model(self, state: State, runtime: Runtime[Any]) -> Update:
        # A message that came up during the run must not pass for input to the next one.
        scope = self._scope(state, runtime)
        messages = _stamps.stamp(
            state["messages"], scope, lambda *_: False, _run.channel_of_others()
        )
        messages += _stamps.follow_redactions(state["messages"], state.get("memvouch_typed", {}))
        if open_questions := state.get("memvouch_questions"):
            messages += ask(self._chat(state, runtime), open_questions, state["messages"])
            return {"messages": messages, "memvouch_questions": []}
        return {"messages": messages} if messages else None

    def after_agent(self, state: State, runtime: Runtime[Any]) -> Update:
        return self.before_model(state, runtime)

    async def abefore_model(self, state: State, runtime: Runtime[Any]) -> Update:
        return await asyncio.to_thread(self.before_model, state, runtime)

    async def aafter_agent(self, state: State, runtime: Runtime[Any]) -> Update:
        return await self.abefore_model(state, runtime)

    def wrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], ModelResponse[Any]],
    ) -> ExtendedModelResponse[Any]:
        step = self._inform(request)
        return self._conclude(step, handler(step.request))

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ExtendedModelResponse[Any]:
        step = await asyncio.to_thread(self._inform, request)
        return await asyncio.to_thread(self._conclude, step, await handler(step.request))

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], ToolResult]
    ) -> ToolResult:
        if request.tool_call["name"] == NAME:
            return self._propose(request)
        with _within(self._observed(request)):
            return handler(request)

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[ToolResult]]
    ) -> ToolResult:
        if request.tool_call["name"] == NAME:
            return await asyncio.to_thread(self._propose, request)
        with _within(await asyncio.to_thread(self._observed, request)):
            return await handler(request)

    def _scope(self, state: AgentState[Any], runtime: Any) -> Scope:
        return Scope(
            user=_run.user_id() if self._user is None else chosen(self._user, runtime),
            tenant=chosen(self._tenant, runtime),
            role=chosen(self._role, runtime),
            conversation=_run.thread_id() or _stamps.conversation_of(state["messages"]),
            incognito=_run.is_incognito() or chosen(self._incognito, runtime),
            spaces=chosen(self._spaces, runtime),
        )

    def _chat(self, state: Any, runtime: Any) -> Chat:
        def tell(event: Event) -> None:
            runtime.stream_writer(event)
            if self._on_event:
                self._on_event(event)

        chat = Chat((self._store, self._scope(state, runtime)), tell)
        chat.has_missed = state.get("memvouch_missed", False)
        return chat

    def _inform(self, request: ModelRequest[Any]) -> _Step:
        """Observes what the model is about to read, and adds the memories to it."""
        state: Any = request.state
        chat, typed = self._chat(state, request.runtime), state.get("memvouch_typed", {})
        labels = Labels(
            self._scope(state, request.runtime), typed, _run.channel_of_others(), self._trust_system
        )
        followed = {m.id: m for m in _stamps.follow_redactions(request.messages, typed)}
        messages = [followed.get(message.id, message) for message in request.messages]
        log = [*self._system_log(request.system_message), *chat_log(messages, labels)]
        captured = chat.observe({"messages": log})
        prompt = chat.prompt(log, self._reading)
        informed = request.override(
            system_message=_with_prompt(request.system_message, prompt),
            messages=unmarked(request.messages),
        )
        return _Step(chat, labels, log, captured, informed)

    def _system_log(self, system: SystemMessage | None) -> list[dict[str, Any]]:
        if system is None:
            return []
        entry = {"role": "system", "content": _stamps.blocks(system)}
        if mark := system.additional_kwargs.get(MARK):
            return [{**entry, MARK: mark}]
        is_fixed = self._trust_system or system == _run.fixed_system_message()
        return [entry if is_fixed else untrusted(entry, name="computed system prompt")]

    def _conclude(self, step: _Step, response: ModelResponse[Any]) -> ExtendedModelResponse[Any]:
        _turn.note_observed(response.result)
        step.chat.observe_more({"messages": [*step.log, *chat_log(response.result, step.labels)]})
        update = {"memvouch_missed": step.chat.has_missed, **self._questions(step.captured, None)}
        return ExtendedModelResponse(response, Command(update=update))

    def _observed(self, request: ToolCallRequest) -> _run.Observed:
        scope, chat = (
            self._scope(request.state, request.runtime),
            self._chat(request.state, request.runtime),
        )
        # The store was out of reach a moment ago, so the tool does not wait for it again.
        session = None if chat.has_missed else chat.attempt(lambda session: session.id)
        return _run.Observed(session, scope)

    def _propose(self, request: ToolCallRequest) -> ToolResult:
        call = request.tool_call
        decision = self._chat(request.state, request.runtime).propose(call["args"])
        message = ToolMessage(reply_to(decision), name=NAME, tool_call_id=call["id"])
        asked = self._questions([decision] if decision else [], call["id"])
        return Command(update={"messages": [message], **asked}) if asked else message

    def _questions(self, decisions: list[Decision], call_id: str | None) -> dict[str, Any]:
        # Without a checkpointer, an interrupt would end the run for good.
        asked = questions(decisions, call_id) if self._interrupts and _run.can_resume() else []
        return {"memvouch_questions": asked} if asked else {}


@contextmanager
def _within(observed: _run.Observed) -> Iterator[None]:
    token = _run.observed.set(observed)
    try:
        yield
    finally:
        _run.observed.reset(token)


def _with_prompt(system: SystemMessage | None, prompt: str) -> SystemMessage | None:
    if system is None:
        return SystemMessage(prompt) if prompt else None
    content = unmarked(system.content)
    if prompt and isinstance(content, str):
        content = f"{content}\n\n{prompt}"
    elif prompt:
        content = [*content, {"type": "text", "text": prompt}]
    return system.model_copy(update={"content": content})
