"""Memvouch for Pydantic AI. Needs the `pydantic-ai` extra."""

import asyncio
import dataclasses
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from pydantic_ai import CapabilityEvent, FunctionToolset, RunContext, Tool
from pydantic_ai._run_context import get_current_run_context
from pydantic_ai.capabilities import AbstractCapability, CapabilityOrdering
from pydantic_ai.messages import (
    InstructionPart,
    ModelMessage,
    ModelMessagesTypeAdapter,
    ModelResponse,
    UserPromptPart,
)
from pydantic_ai.models import ModelRequestContext

from ._asynchronous import AsyncMemvouch, blocking
from ._chat import Chat, Event, Listener, Reading, Scope, chosen
from ._errors import InvalidInputError
from ._messages import MARK, untrusted
from ._store import Memvouch
from ._tool import NAME, reply_to, tool_definition

__all__ = ["MemvouchCapability", "MemvouchEvent"]

T = TypeVar("T")
Name = str | Callable[[RunContext[Any]], str | None] | None


@dataclasses.dataclass(kw_only=True)
class MemvouchEvent(CapabilityEvent, namespace="memvouch"):
    """An `Event`, in the run's event stream."""

    event: Event


class MemvouchCapability(AbstractCapability[Any]):
    """Gives an agent its user's memories, and the tool `propose_memory`.

    The arguments of `Memvouch.session` are values, or functions of the `RunContext`. By
    default the run's `user_id` is used. A `user` function gives None for an anonymous visitor.
    `trust_system` says that no computed instructions hold an outsider's words.
    """

    def __init__(
        self,
        store: Memvouch | AsyncMemvouch,
        *,
        user: Name = None,
        tenant: Name = None,
        role: Name = None,
        incognito: bool | Callable[[RunContext[Any]], bool] = False,
        spaces: Sequence[str] | Callable[[RunContext[Any]], Sequence[str]] | None = None,
        notes: bool = False,
        budget: int | None = None,
        on_event: Listener | None = None,
        trust_system: bool = False,
    ) -> None:
        super().__init__()
        self._store: Memvouch = blocking(store)
        self._user, self._tenant, self._role, self._incognito = user, tenant, role, incognito
        self._reading, self._listener = Reading(notes, budget), on_event
        self._spaces, self._trust_system = spaces, trust_system

    def get_ordering(self) -> CapabilityOrdering:
        return CapabilityOrdering(position="innermost")

    async def for_run(self, ctx: RunContext[Any]) -> AbstractCapability[Any]:
        if self._user is None and ctx.user_id is None:
            raise InvalidInputError("name the user: pass `user`, or run with a `user_id`")
        scope = Scope(
            user=ctx.user_id if self._user is None else chosen(self._user, ctx),
            tenant=chosen(self._tenant, ctx),
            role=chosen(self._role, ctx),
            conversation=ctx.conversation_id,
            incognito=chosen(self._incognito, ctx),
            spaces=chosen(self._spaces, ctx),
        )
        # The prompt of a run that another run started was written by a model.
        outer = get_current_run_context()
        return _Run(self, scope, is_nested=outer is not None and outer.run_id != ctx.run_id)


class _Run(AbstractCapability[Any]):
    def __init__(self, options: MemvouchCapability, scope: Scope, *, is_nested: bool) -> None:
        super().__init__()
        self._options, self._is_nested = options, is_nested
        self._events: list[Event] = []
        self._chat = Chat((options._store, scope), self._events.append)
        self._log: list[Any] = []

    def get_ordering(self) -> CapabilityOrdering:
        return self._options.get_ordering()

    def get_toolset(self) -> FunctionToolset[Any]:
        async def propose(ctx: RunContext[Any], /, **arguments: Any) -> str:
            return reply_to(await self._call(ctx, lambda: self._chat.propose(arguments)))

        function = tool_definition("openai")["function"]
        schema, description = function["parameters"], function["description"]
        return FunctionToolset(
            [Tool.from_schema(propose, NAME, description, schema, takes_ctx=True)]
        )

    async def prepare_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        """What this hook adds stays out of the saved history, where no forget could reach it."""
        parameters = request_context.model_request_parameters
        instructions = parameters.instruction_parts or []
        messages = request_context.messages
        self._log = [*map(self._instruction, instructions), *self._labelled(messages, ctx)]
        await self._call(ctx, lambda: self._chat.observe({"messages": self._log}))

        turns, reading = list(_turns(self._log)), self._options._reading
        if prompt := await self._call(ctx, lambda: self._chat.prompt(turns, reading)):
            instructions = [*instructions, InstructionPart(prompt, dynamic=True)]
            parameters = dataclasses.replace(parameters, instruction_parts=instructions)
        return dataclasses.replace(request_context, model_request_parameters=parameters)

    async def after_model_request(
        self, ctx: RunContext[Any], *, request_context: ModelRequestContext, response: ModelResponse
    ) -> ModelResponse:
        log = [*self._log, *_dumped([response])]
        await self._call(ctx, lambda: self._chat.observe_more({"messages": log}))
        return response

    def _instruction(self, part: InstructionPart) -> dict[str, Any]:
        system = {"role": "system", "content": part.content}
        is_fixed = self._options._trust_system or not part.dynamic
        return system if is_fixed else untrusted(system, name="computed system prompt")

    def _labelled(self, messages: Sequence[ModelMessage], ctx: RunContext[Any]) -> Iterator[Any]:
        """Tools and capabilities write user prompts too, so all but the run's own are marked.

        Those of earlier runs are left to the engine, which knows whether it saw them typed.
        """
        answered = max((at for at, m in enumerate(messages) if _is_answer(m, ctx)), default=-1)
        for at, (message, dumped) in enumerate(zip(messages, _dumped(messages), strict=True)):
            if isinstance(message, ModelResponse):
                yield dumped
                continue
            for part, fields in zip(message.parts, dumped["parts"], strict=True):
                entry = {"kind": "request", "parts": [fields]}
                if fields["part_kind"] in ("user-prompt", "speech") and at > answered:
                    is_own = isinstance(part, UserPromptPart) and part.content == ctx.prompt
                    if self._is_nested or not is_own:
                        entry = untrusted(entry, "agent" if self._is_nested else "unknown")
                elif fields.get("dynamic_ref") and not self._options._trust_system:
                    entry = untrusted(entry, name="computed system prompt")
                yield entry

    async def _call(self, ctx: RunContext[Any], call: Callable[[], T]) -> T:
        """Waits in a worker thread, and then passes on what happened there."""
        result = await asyncio.to_thread(call)
        while self._events:
            event = self._events.pop(0)
            await ctx.emit(MemvouchEvent(event=event))
            if self._options._listener:
                self._options._listener(event)
        return result


def _is_answer(message: ModelMessage, ctx: RunContext[Any]) -> bool:
    return (
        isinstance(message, ModelResponse) and bool(message.text) and message.run_id != ctx.run_id
    )


def _dumped(messages: Sequence[ModelMessage]) -> list[Any]:
    dumped = ModelMessagesTypeAdapter.dump_python(list(messages), mode="json", fallback=str)
    return list(dumped)


def _turns(log: Sequence[Any]) -> Iterator[dict[str, Any]]:
    """The user prompts of a labelled log, as plain messages."""
    for entry in log:
        for part in entry.get("parts", []):
            if part["part_kind"] == "user-prompt":
                given = [part["content"]] if isinstance(part["content"], str) else part["content"]
                content = [_block(content) for content in given]
                yield {"role": "user", "content": content, MARK: entry.get(MARK)}


def _block(content: Any) -> dict[str, Any]:
    if isinstance(content, str):
        return {"text": content}
    is_marked = isinstance(content.get("metadata"), dict) and MARK in content["metadata"]
    return {"text": content["content"]} if "content" in content and not is_marked else {}
