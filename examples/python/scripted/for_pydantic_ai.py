"""The stand-in as a model of Pydantic AI."""

from pydantic_ai.messages import (
    ModelMessage,
    ModelResponse,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models.function import AgentInfo, FunctionModel

from .story import Context, next_move


def obedient_model() -> FunctionModel:
    return FunctionModel(_respond)


def _respond(messages: list[ModelMessage], info: AgentInfo) -> ModelResponse:
    parts = [part for message in messages for part in message.parts]
    last = max(place for place, part in enumerate(parts) if isinstance(part, UserPromptPart))
    results = [str(part.content) for part in parts[last:] if isinstance(part, ToolReturnPart)]
    tools, turn = [tool.name for tool in info.function_tools], getattr(parts[last], "content", "")
    move = next_move(Context(tools, info.instructions or "", str(turn), results))
    return ModelResponse([TextPart(move) if isinstance(move, str) else ToolCallPart(*move)])
