"""The stand-in behind Anthropic's client. No request leaves the process."""

import json
import uuid
from typing import Any

import httpx2
from anthropic import Anthropic

from .story import Context, next_move


def obedient_client() -> Anthropic:
    transport = httpx2.MockTransport(ObedientApi())
    return Anthropic(api_key="unused", http_client=httpx2.Client(transport=transport))


class ObedientApi:
    """Like the real API, it keeps the thread that a request may continue."""

    def __init__(self) -> None:
        self._thread: dict[str, Any] = {}

    def __call__(self, request: httpx2.Request) -> httpx2.Response:
        body = json.loads(request.content)
        if "previous_message_id" in body.get("thread", {}):
            self._thread["messages"] += body["messages"]
        else:
            self._thread = body
        turn, *later = (message["content"] for message in self._thread["messages"])
        results = [
            str(block["content"]) for blocks in later for block in blocks if "content" in block
        ]
        tools = [tool["name"] for tool in self._thread["tools"]]
        move = next_move(Context(tools, self._thread.get("system", ""), str(turn), results))
        if isinstance(move, str):
            return reply({"type": "text", "text": move})
        return reply(
            {"type": "tool_use", "id": uuid.uuid4().hex, "name": move[0], "input": move[1]}
        )


def reply(*blocks: dict[str, Any]) -> httpx2.Response:
    message = {
        "id": uuid.uuid4().hex,
        "type": "message",
        "role": "assistant",
        "model": "scripted",
        "content": blocks,
        "stop_reason": "tool_use" if blocks[-1]["type"] == "tool_use" else "end_turn",
        "usage": {"input_tokens": 0, "output_tokens": 0},
    }
    return httpx2.Response(200, json=message)
