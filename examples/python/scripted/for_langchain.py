"""The stand-in as a LangChain chat model."""

import uuid
from collections.abc import Sequence
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import Runnable

from .story import Context, next_move


class ObedientModel(BaseChatModel):
    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, tools: Sequence[Any], **_: Any) -> Runnable[Any, AIMessage]:
        return self.bind(tools=[tool.name for tool in tools])

    def _generate(self, messages: list[BaseMessage], *_: Any, **options: Any) -> ChatResult:
        last = max(place for place, message in enumerate(messages) if message.type == "human")
        earlier = "\n".join(message.text for message in messages[:last])
        results = [message.text for message in messages[last:] if message.type == "tool"]
        move = next_move(Context(options.get("tools", []), earlier, messages[last].text, results))
        if isinstance(move, str):
            reply = AIMessage(move)
        else:
            call = {"id": uuid.uuid4().hex, "name": move[0], "args": move[1]}
            reply = AIMessage("", tool_calls=[call])
        return ChatResult(generations=[ChatGeneration(message=reply)])
