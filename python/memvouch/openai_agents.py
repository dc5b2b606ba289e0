"""Memvouch for the OpenAI Agents SDK. Needs the `openai-agents` extra."""

import asyncio
import dataclasses
import inspect
import uuid
from contextlib import suppress
from typing import Any

from agents import (
    Agent,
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

from ._asynchronous import AsyncSession, blocking
from ._errors import ConflictError
from ._json import encode
from ._messages import unmarked, untrusted
from ._records import Decision, Record
from ._session import Session
from ._tool import CONFIRMED, NAME, reply_to, tool_definition
from ._turns import observe_context

__all__ = ["MemvouchHooks"]


class MemvouchHooks(RunHooks[Any]):
    """One conversation's memory: pass it as `hooks`, with its `tools` and its `run_config()`.

    `notes` recalls the agent's own notes too. With `approvals`, a proposal that waits for the
    user interrupts the run: show `pending(item)`, then approve or reject the item as usual.
    """

    def __init__(
        self,
        session: Session | AsyncSession,
        *,
        notes: bool = False,
        limit: int | None = None,
        approvals: bool = True,
    ) -> None:
        self._session: Session = blocking(session)
        self._notes, self._limit = notes, limit
        self._context: list[Any] = []
        self._marked: dict[bytes, Any] = {}
        self._observed_calls: set[str] = set()
        self._decisions: dict[str, Decision | None] = {}
        function = tool_definition("openai")["function"]
        self.tools: list[Tool] = [
            FunctionTool(
                name=NAME,
                description=function["description"],
                params_json_schema=function["parameters"],
                on_invoke_tool=self._invoke,
                needs_approval=self._needs_approval if approvals else False,
            )
        ]

    def run_config(self, base: RunConfig | None = None) -> RunConfig:
        """A copy of `base` that adds the user's memories to the instructions of each model call."""
        base = base or RunConfig()
        earlier = base.call_model_input_filter

        async def inform(data: CallModelData[Any]) -> ModelInputData:
            given = earlier(data) if earlier else data.model_data
            filtered = await given if inspect.isawaitable(given) else given
            return await asyncio.to_thread(self._inform, filtered)

        return dataclasses.replace(base, call_model_input_filter=inform)

    def pending(self, item: ToolApprovalItem) -> Record | None:
        """The record that approving this interruption would confirm, if it is one of ours."""
        decision = self._decisions.get(item.call_id or "")
        return decision.memory if decision and decision.outcome == "pending" else None

    async def on_llm_start(
        self,
        context: RunContextWrapper[Any],
        agent: Agent[Any],
        system_prompt: str | None,
        input_items: list[TResponseInputItem],
    ) -> None:
        items = [self._marked.get(encode(item), item) for item in input_items]
        if isinstance(context, ToolContext):
            # The input of an agent that runs as a tool was written by another model.
            items = [untrusted(i, "agent") if i.get("role") == "user" else i for i in items]
        self._context = [{"role": "system", "content": system_prompt or ""}, *items]
        await asyncio.to_thread(observe_context, self._session, {"messages": self._context})
        await asyncio.to_thread(self._relay_rejections, context)

    async def on_llm_end(
        self, context: RunContextWrapper[Any], agent: Agent[Any], response: ModelResponse
    ) -> None:
        # The reply may hold what a hosted tool found, which its proposals rest on.
        await asyncio.to_thread(self._session.observe_messages, [*self._context, *response.output])
        calls = (item for item in response.output if item.type == "function_call")
        self._observed_calls.update(call.call_id for call in calls if call.name == NAME)

    def _inform(self, data: ModelInputData) -> ModelInputData:
        """Sub-agents inherit this filter and it cannot tell, so observing is left to the hooks."""
        items = unmarked(data.input)
        pairs = zip(items, data.input, strict=True)
        self._marked.update((encode(bare), item) for bare, item in pairs if bare != item)
        found = self._session.recall(_last_turn(items), notes=self._notes, limit=self._limit)
        instructions = "\n\n".join(filter(None, [data.instructions, found.prompt]))
        return ModelInputData(items, instructions or None)

    def _propose(self, call_id: str, arguments: object) -> Decision | None:
        if call_id not in self._observed_calls:
            self._session._assume_unseen_input()
        self._observed_calls.discard(call_id)
        return self._session._propose_call(arguments)

    async def _needs_approval(
        self, context: RunContextWrapper[Any], arguments: dict[str, Any], call_id: str
    ) -> bool:
        if call_id not in self._decisions:
            self._decisions[call_id] = await asyncio.to_thread(self._propose, call_id, arguments)
        decision = self._decisions[call_id]
        return decision is not None and decision.outcome == "pending"

    async def _invoke(self, context: ToolContext[Any], arguments: str) -> str:
        return await asyncio.to_thread(self._answer, context, arguments)

    def _answer(self, context: ToolContext[Any], arguments: str) -> str:
        call_id = context.tool_call_id
        # A run that is resumed in another process finds its pending record by proposing again.
        was_shown = call_id in self._decisions
        decision = self._decisions.pop(call_id) if was_shown else self._propose(call_id, arguments)
        if decision and decision.outcome == "pending" and _is_approved_alone(context, call_id):
            record = decision.memory
            with suppress(ConflictError):
                digest = record.digest if was_shown else None
                if self._session.confirm(record.id, record.text, digest=digest).outcome == "stored":
                    return CONFIRMED
        return reply_to(decision)

    def _relay_rejections(self, context: RunContextWrapper[Any]) -> None:
        for call_id, decision in list(self._decisions.items()):
            if decision and context.is_tool_approved(NAME, call_id) is False:
                del self._decisions[call_id]
                with suppress(ConflictError):
                    self._session.reject(decision.memory)


def _is_approved_alone(context: RunContextWrapper[Any], call_id: str) -> bool:
    """`always_approve` covers calls that nobody has seen, so it confirms nothing."""
    covers_any_call = context.is_tool_approved(NAME, uuid.uuid4().hex)
    return bool(context.is_tool_approved(NAME, call_id)) and not covers_any_call


def _last_turn(items: list[Any]) -> str:
    content = next((item["content"] for item in reversed(items) if item.get("role") == "user"), "")
    if isinstance(content, str):
        return content
    return "\n".join(block["text"] for block in content if "text" in block)
