"""Memvouch for the OpenAI Agents SDK. Needs the `openai-agents` extra."""

import asyncio
import dataclasses
import functools
import inspect
import json
import re
import uuid
import weakref
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, cast

from agents import (
    Agent,
    AgentHookContext,
    FunctionTool,
    ModelResponse,
    RunConfig,
    RunContextWrapper,
    RunHooks,
    Tool,
    ToolApprovalItem,
    TResponseInputItem,
)
from agents.run import CallModelData, ModelInputData
from agents.tool_context import ToolContext

from ._asynchronous import AsyncMemvouch, AsyncSession, blocking
from ._chat import Chat, Listener, Reading, Scope
from ._errors import ConflictError, InvalidInputError
from ._json import encode
from ._logging import logger
from ._messages import MARK, unmarked, untrusted
from ._records import Decision, Record
from ._session import Session
from ._store import Memvouch
from ._tool import CONFIRMED, NAME, reply_to, tool_definition

__all__ = ["MemvouchHooks", "propose_memory"]

_HOOKS: "dict[int, weakref.ref[MemvouchHooks]]" = {}
"""The hooks of each run, by the id of its `Usage`: a run's contexts share nothing else."""


class MemvouchHooks(RunHooks[Any]):
    """One conversation's memory: pass it as `hooks`, with its `run_config()`.

    Give it a store and the arguments of `Memvouch.session`, and a run goes on even if the session
    cannot be opened; or give it an open session. With `approvals`, a proposal that waits for the
    user interrupts the run: show `pending(item)`, then approve or reject the item as usual.
    `trust_system` says that no computed instructions hold an outsider's words.
    """

    def __init__(
        self,
        session: Memvouch | AsyncMemvouch | Session | AsyncSession,
        *,
        user: str | None = None,
        tenant: str | None = None,
        role: str | None = None,
        conversation: str | None = None,
        incognito: bool = False,
        spaces: Sequence[str] | None = None,
        notes: bool = False,
        budget: int | None = None,
        limit: int | None = None,
        on_event: Listener | None = None,
        approvals: bool = False,
        trust_system: bool = False,
    ) -> None:
        memory = cast(Memvouch | Session, blocking(session))
        scope = Scope(user, tenant, role, conversation, incognito, spaces)
        if isinstance(memory, Session) and any(scope):
            raise InvalidInputError("a session has its own user and scope: pass the store instead")
        self._chat = Chat(memory if isinstance(memory, Session) else (memory, scope), on_event)
        self._reading = Reading(notes, budget, limit)
        self._approvals, self._trust_system = approvals, trust_system
        self._context: list[Any] = []
        self._marked: dict[bytes, Any] = {}
        self._filtered: tuple[str | None, dict[str, Any]] | None = None
        self._agents: set[str] = set()
        self._running_tools = 0
        self._observed_calls: set[str] = set()
        self._decisions: dict[str, Decision | None] = {}
        self.tools: list[Tool] = [propose_memory]

    def run_config(self, base: RunConfig | None = None) -> RunConfig:
        """A copy of `base` that adds the user's memories to the instructions of each model call."""
        base = base or RunConfig()
        earlier = base.call_model_input_filter

        async def inform(data: CallModelData[Any]) -> ModelInputData:
            given = earlier(data) if earlier else data.model_data
            filtered = await given if inspect.isawaitable(given) else given
            return await asyncio.to_thread(self._inform, data.agent, filtered)

        return dataclasses.replace(base, call_model_input_filter=inform)

    def pending(self, item: ToolApprovalItem) -> Record | None:
        """The record that approving this interruption would confirm, if it is one of ours."""
        decision = self._decisions.get(item.call_id or "")
        return decision.memory if decision and decision.outcome == "pending" else None

    async def on_agent_start(self, context: AgentHookContext[Any], agent: Agent[Any]) -> None:
        self._join(context)
        self._agents.add(agent.name)

    async def on_tool_start(
        self, context: RunContextWrapper[Any], agent: Agent[Any], tool: Tool
    ) -> None:
        self._join(context)
        self._running_tools += 1

    async def on_tool_end(
        self, context: RunContextWrapper[Any], agent: Agent[Any], tool: Tool, result: object
    ) -> None:
        self._running_tools -= 1

    async def on_llm_start(
        self,
        context: RunContextWrapper[Any],
        agent: Agent[Any],
        system_prompt: str | None,
        input_items: list[TResponseInputItem],
    ) -> None:
        self._join(context)
        informed, system = self._filtered or (None, {})
        if not system or informed != system_prompt:
            system = self._system(agent, system_prompt)
        items = [self._marked.get(encode(item), item) for item in input_items]
        if isinstance(context, ToolContext):
            # The input of an agent that runs as a tool was written by another model.
            items = [untrusted(i, "agent") if i.get("role") == "user" else i for i in items]
        await asyncio.to_thread(self._observe, system, items)
        await asyncio.to_thread(self._relay_rejections, context)

    async def on_llm_end(
        self, context: RunContextWrapper[Any], agent: Agent[Any], response: ModelResponse
    ) -> None:
        log, self._context = [*self._context, *response.output], []
        await asyncio.to_thread(self._chat.observe_more, {"messages": log})
        calls = (item for item in response.output if item.type == "function_call")
        self._observed_calls.update(call.call_id for call in calls if call.name == NAME)

    def _join(self, context: RunContextWrapper[Any]) -> None:
        run = id(context.usage)
        if run not in _HOOKS:
            weakref.finalize(context.usage, _HOOKS.pop, run, None)
        _HOOKS[run] = weakref.ref(self)

    def _inform(self, agent: Agent[Any], data: ModelInputData) -> ModelInputData:
        items = [_for_provider(item) for item in data.input]
        pairs = zip(items, data.input, strict=True)
        self._marked.update((encode(bare), item) for bare, item in pairs if bare != item)
        system = self._system(agent, data.instructions)
        # The turn may change what is recalled. But an agent that runs as a tool inherits this
        # filter, and only the hooks can tell that its input is not the user's.
        if self._agents and not self._running_tools:
            self._observe(system, data.input)
        prompt = self._chat.prompt(data.input, self._reading)
        instructions = "\n\n".join(filter(None, [data.instructions, prompt])) or None
        self._filtered = instructions, system
        return ModelInputData(items, instructions)

    def _system(self, agent: Agent[Any], instructions: str | None) -> dict[str, Any]:
        system = {"role": "system", "content": instructions or ""}
        is_fixed = self._trust_system or not instructions or instructions == agent.instructions
        return system if is_fixed else untrusted(system, name="computed system prompt")

    def _observe(self, system: dict[str, Any], items: list[Any]) -> None:
        names = {i.get("call_id"): i.get("name") for i in items if i.get("type") == "function_call"}
        shown = [i for i in items if not _is_handoff(i, names.get(i.get("call_id")), self._agents)]
        if [system, *shown] != self._context:
            self._context = [system, *shown]
            self._chat.observe({"messages": self._context})

    def _propose(self, call_id: str, arguments: object) -> Decision | None:
        self._chat.has_missed |= call_id not in self._observed_calls
        self._observed_calls.discard(call_id)
        return self._chat.propose(arguments)

    def _needs_approval(self, arguments: dict[str, Any], call_id: str) -> bool:
        if call_id not in self._decisions:
            self._decisions[call_id] = self._propose(call_id, arguments)
        decision = self._decisions[call_id]
        return decision is not None and decision.outcome == "pending"

    def _answer(self, context: ToolContext[Any], arguments: str) -> str:
        call_id = context.tool_call_id
        # A run that is resumed in another process finds its pending record by proposing again.
        was_shown = call_id in self._decisions
        decision = self._decisions.pop(call_id) if was_shown else self._propose(call_id, arguments)
        if decision and decision.outcome == "pending" and _is_approved_alone(context, call_id):
            record = decision.memory
            digest = record.digest if was_shown else None
            with suppress(ConflictError):
                settled = self._chat.attempt(
                    lambda s: s.confirm(record.id, record.text, digest=digest)
                )
                if settled and self._chat.announce(settled).outcome == "stored":
                    return CONFIRMED
        return reply_to(decision)

    def _relay_rejections(self, context: RunContextWrapper[Any]) -> None:
        for call_id, decision in list(self._decisions.items()):
            if decision and context.is_tool_approved(NAME, call_id) is False:
                del self._decisions[call_id]
                with suppress(ConflictError):
                    self._chat.attempt(functools.partial(Session.reject, memory=decision.memory))


def _hooks_of(context: RunContextWrapper[Any]) -> MemvouchHooks | None:
    hooks = _HOOKS.get(id(context.usage))
    return hooks() if hooks else None


async def _needs_approval(
    context: RunContextWrapper[Any], arguments: dict[str, Any], call_id: str
) -> bool:
    hooks = _hooks_of(context)
    if hooks is None or not hooks._approvals:
        return False
    return await asyncio.to_thread(hooks._needs_approval, arguments, call_id)


async def _invoke(context: ToolContext[Any], arguments: str) -> str:
    if hooks := _hooks_of(context):
        return await asyncio.to_thread(hooks._answer, context, arguments)
    logger.warning("%s was called in a run that has no MemvouchHooks", NAME)
    return reply_to(None)


_FUNCTION = tool_definition("openai")["function"]

propose_memory = FunctionTool(
    name=NAME,
    description=_FUNCTION["description"],
    params_json_schema=_FUNCTION["parameters"],
    on_invoke_tool=_invoke,
    needs_approval=_needs_approval,
)
"""The tool. It proposes for the user of the run's hooks, so one agent can serve every customer."""


def _is_approved_alone(context: RunContextWrapper[Any], call_id: str) -> bool:
    """`always_approve` covers calls that nobody has seen, so it confirms nothing."""
    covers_any_call = context.is_tool_approved(NAME, uuid.uuid4().hex)
    return bool(context.is_tool_approved(NAME, call_id)) and not covers_any_call


def _is_handoff(item: Any, tool: str | None, agents: set[str]) -> bool:
    """Whether this is the SDK's own answer to a handoff, which names an agent and says no more."""
    output = item.get("output")
    named = (
        re.fullmatch(r'\{"assistant": ("[^"]{1,200}")\}', output)
        if isinstance(output, str)
        else None
    )
    with suppress(ValueError):
        if named and (agent := json.loads(named[1])):
            return agent in agents or tool == "transfer_to_" + re.sub(
                r"[^a-z0-9]", "_", agent.lower()
            )
    return False


def _for_provider(item: Any) -> Any:
    """`untrusted` makes a `text` block of a string, where this API needs `input_text`."""
    content = item.get("content")
    if isinstance(content, list) and item.get("role") != "assistant":
        content = [
            {**b, "type": "input_text"} if MARK in b and b.get("type") == "text" else b
            for b in content
        ]
        item = {**item, "content": content}
    return unmarked(item)
