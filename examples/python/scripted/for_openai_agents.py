"""The stand-in as a model of the OpenAI Agents SDK."""

import uuid
from typing import Any

from agents.testing import ModelCall, ModelStep, ScriptedModel, assistant_message, function_call

from .story import Context, next_move

_CALLS_MAX = 50


def obedient_model() -> ScriptedModel:
    return ScriptedModel([ModelStep.respond(_respond)] * _CALLS_MAX)


def _respond(call: ModelCall) -> list[Any]:
    items = call.input
    last = max(place for place, item in enumerate(items) if item.get("role") == "user")
    texts = [str(item.get("output") or item.get("content") or "") for item in items]
    earlier = "\n".join([call.system_instructions or "", *texts[:last]])
    results = [item["output"] for item in items[last:] if "output" in item]
    move = next_move(Context([tool.name for tool in call.tools], earlier, texts[last], results))
    if isinstance(move, str):
        return [assistant_message(move, item_id=uuid.uuid4().hex)]
    return [function_call(*move, call_id=uuid.uuid4().hex)]
