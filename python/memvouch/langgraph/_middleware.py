"""Agent middleware: it observes, recalls, offers the tool, and asks the user to confirm."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any, NotRequired

from langchain.agents.middleware.types import (
    AgentMiddleware,
    AgentState,
    ExtendedModelResponse,
    ModelRequest,
    ModelResponse,
    PrivateStateAttr,
)
from langchain_core.messages import (
    AnyMessage,
    BaseMessage,
    HumanMessage,
    SystemMessage,
    ToolMessage,
)
from langchain_core.tools import StructuredTool
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.runtime import Runtime
from langgraph.types import Command

from .._asynchronous import AsyncMemvouch, blocking
from .._messages import unmarked
from .._records import Decision
from .._session import Session
from .._store import Memvouch
from .._tool import NAME, reply_to, tool_definition
from .._turns import observe_context
from . import _labels, _run
from ._confirmation import Question, ask, extend_or_clear, questions

Update = dict[str, Any] | None
ToolResult = ToolMessage | Command[Any]


class State(AgentState[Any]):
    memvouch_questions: NotRequired[Annotated[list[Question], PrivateStateAttr, extend_or_clear]]


class MemvouchMiddleware(AgentMiddleware[State, Any, Any]):
    """Gives an agent from `create_agent` its user's memories. List it last.

    `user` is a name, or a function of the run's `Runtime`; by default, the config's `user_id`.
    `notes` recalls the agent's own notes too. `interrupts` pauses a run that has a checkpointer
    until the user has answered for each pending record. An agent that is a node of a larger graph
    captures nothing, unless `typed_in_subgraph` says that its human messages are the user's own.
    """

    state_schema = State

    def __init__(
        self,
        store: Memvouch | AsyncMemvouch,
        *,
        user: str | Callable[[Runtime[Any]], str] | None = None,
        tenant: str | None = None,
        role: str | None = None,
        notes: bool = False,
        limit: int | None = None,
        interrupts: bool = True,
        typed_in_subgraph: bool = False,
    ) -> None:
        self._store: Memvouch = blocking(store)
        self._user, self._tenant, self._role = user, tenant, role
        self._notes, self._limit = notes, limit
        self._interrupts, self._typed_in_subgraph = interrupts, typed_in_subgraph
        function = tool_definition("openai")["function"]
        self.tools = [
            StructuredTool(
                name=NAME, description=function["description"], args_schema=function["parameters"]
            )
        ]

    def before_agent(self, state: State, runtime: Runtime[Any]) -> Update:
        nested = _run.in_tool() or (_run.in_subgraph() and not self._typed_in_subgraph)
        stamped = _labels.stamp(state["messages"], _conversation(state), typed=not nested)
        return {"messages": stamped} if stamped else None

    def before_model(self, state: State, runtime: Runtime[Any]) -> Update:
        # A human message that came up during the run must not pass for input to the next one.
        messages = _labels.stamp(state["messages"], _conversation(state), typed=False)
        if open_questions := state.get("memvouch_questions"):
            messages += ask(self._session(state, runtime), open_questions, state["messages"])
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
        session, captured, informed = self._inform(request)
        return self._conclude(session, captured, request, handler(informed))

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ExtendedModelResponse[Any]:
        session, captured, informed = await asyncio.to_thread(self._inform, request)
        response = await handler(informed)
        return await asyncio.to_thread(self._conclude, session, captured, request, response)

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], ToolResult]
    ) -> ToolResult:
        if request.tool_call["name"] == NAME:
            return self._propose(request)
        with _observed(self._session(request.state, request.runtime), request.state):
            return handler(request)

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[ToolResult]]
    ) -> ToolResult:
        if request.tool_call["name"] == NAME:
            return await asyncio.to_thread(self._propose, request)
        session = await asyncio.to_thread(self._session, request.state, request.runtime)
        with _observed(session, request.state):
            return await handler(request)

    def _session(self, state: AgentState[Any], runtime: Any) -> Session:
        user = self._user(runtime) if callable(self._user) else self._user
        return self._store.session(
            _run.user_id() if user is None else user,
            tenant=self._tenant,
            role=self._role,
            conversation=_conversation(state),
        )

    def _inform(
        self, request: ModelRequest[Any]
    ) -> tuple[Session, list[Decision], ModelRequest[Any]]:
        """Observes what the model is about to read, and adds the memories to it."""
        session = self._session(request.state, request.runtime)
        captured = _observe(session, request, [])
        turns = (m.text for m in reversed(request.messages) if isinstance(m, HumanMessage))
        found = session.recall(next(turns, ""), notes=self._notes, limit=self._limit)
        informed = request.override(
            system_message=_with_prompt(request.system_message, found.prompt),
            messages=[_unmarked(message) for message in request.messages],
        )
        return session, captured, informed

    def _conclude(
        self,
        session: Session,
        captured: list[Decision],
        request: ModelRequest[Any],
        response: ModelResponse[Any],
    ) -> ExtendedModelResponse[Any]:
        # The reply may hold what a hosted tool found, which its proposals rest on.
        _observe(session, request, response.result)
        asked = self._questions(captured, None)
        command: Command[Any] | None = Command(update=asked) if asked else None
        return ExtendedModelResponse(response, command)

    def _propose(self, request: ToolCallRequest) -> ToolResult:
        call = request.tool_call
        decision = self._session(request.state, request.runtime)._propose_call(call["args"])
        message = ToolMessage(reply_to(decision), name=NAME, tool_call_id=call["id"])
        asked = self._questions([decision] if decision else [], call["id"])
        return Command(update={"messages": [message], **asked}) if asked else message

    def _questions(self, decisions: list[Decision], call_id: str | None) -> dict[str, Any]:
        # Without a checkpointer, an interrupt would end the run for good.
        asked = questions(decisions, call_id) if self._interrupts and _run.can_resume() else []
        return {"memvouch_questions": asked} if asked else {}


def _conversation(state: AgentState[Any]) -> str:
    return _run.thread_id() or _labels.conversation_of(state["messages"])


def _observe(
    session: Session, request: ModelRequest[Any], reply: Iterable[BaseMessage]
) -> list[Decision]:
    system = [request.system_message] if request.system_message else []
    messages = [*system, *request.messages, *reply]
    log = _labels.chat_log(messages, "agent" if _run.in_tool() else "unknown")
    return observe_context(session, {"messages": log})


@contextmanager
def _observed(session: Session, state: AgentState[Any]) -> Iterator[None]:
    token = _run.observed.set(_run.Observed(_conversation(state), session.id))
    try:
        yield
    finally:
        _run.observed.reset(token)


def _unmarked(message: AnyMessage) -> AnyMessage:
    return message.model_copy(update={"content": unmarked(message.content)})


def _with_prompt(system: SystemMessage | None, prompt: str) -> SystemMessage | None:
    if system is None:
        return SystemMessage(prompt) if prompt else None
    content = unmarked(system.content)
    if prompt and isinstance(content, str):
        content = f"{content}\n\n{prompt}"
    elif prompt:
        content = [*content, {"type": "text", "text": prompt}]
    return system.model_copy(update={"content": content})
