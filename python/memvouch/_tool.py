"""The `propose_memory` tool, in the forms of OpenAI's and Anthropic's APIs."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from . import _native
from ._errors import InvalidInputError
from ._json import plain
from ._records import Decision

Api = Literal["openai", "openai_responses", "anthropic"]

NAME: str = json.loads(_native.TOOL)["name"]
CONFIRMED, DECLINED = _native.AS_MEMORY, _native.REFUSED
_FIELDS = frozenset(json.loads(_native.TOOL)["parameters"]["properties"])


def tool_definition(api: Api) -> dict[str, Any]:
    """The tool for Chat Completions (`openai`), the Responses API, or Anthropic's Messages."""
    function: dict[str, Any] = json.loads(_native.TOOL)
    match api:
        case "openai":
            return {"type": "function", "function": function}
        case "openai_responses":
            return {"type": "function", **function}
        case "anthropic":
            schema = function.pop("parameters")
            return {**function, "input_schema": schema}
    raise InvalidInputError("api must be openai, openai_responses or anthropic")


@dataclass(frozen=True, kw_only=True)
class Dispatched:
    """What became of the model's call to `propose_memory`."""

    result: dict[str, Any]
    """The message, item or block that answers the call."""
    decision: Decision | None
    """For the host alone. None if the call did not fit the tool's schema."""


@dataclass(frozen=True)
class Call:
    """A call to the tool, in whichever API."""

    arguments: object
    result_fields: dict[str, Any]
    reply_field: str

    def result(self, reply: str) -> dict[str, Any]:
        return {**self.result_fields, self.reply_field: reply}


def read_call(call: object) -> Call | None:
    """None for a call to another tool, and for a block or an item that is no call."""
    try:
        fields = plain(call)
    except TypeError:
        fields = None
    match fields:
        case {"id": id_, "function": {"name": name} as function} if name == NAME:
            return Call(function.get("arguments"), {"role": "tool", "tool_call_id": id_}, "content")
        case {"type": "function_call", "call_id": id_, "name": name} if name == NAME:
            result = {"type": "function_call_output", "call_id": id_}
            return Call(fields.get("arguments"), result, "output")
        case {"type": "tool_use", "id": id_, "name": name} if name == NAME:
            return Call(fields.get("input"), {"type": "tool_result", "tool_use_id": id_}, "content")
        case dict():
            return None
    raise InvalidInputError("expected one tool call, output item or content block")


def read_arguments(arguments: object) -> Mapping[str, Any] | None:
    """The model's arguments, unless they are not an object of the schema's fields."""
    try:
        parsed = json.loads(arguments) if isinstance(arguments, str) else arguments
    except (ValueError, RecursionError):
        return None
    return parsed if isinstance(parsed, Mapping) and parsed.keys() <= _FIELDS else None


def reply_to(decision: Decision | None) -> str:
    """What the model is told."""
    return decision.reply if decision and decision.reply else _native.REFUSED
