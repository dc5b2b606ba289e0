"""The stand-in behind Anthropic's client. No request leaves the process."""

import json
import uuid
from typing import Any

import httpx2
from anthropic import Anthropic

from .story import Context, next_move


def obedient_client() -> Anthropic:
    transport = httpx2.MockTransport(respond)
    return Anthropic(api_key="unused", http_client=httpx2.Client(transport=transport))


def respond(request: httpx2.Request) -> httpx2.Response:
    body = json.loads(request.content)
    turn, *later = (message["content"] for message in body["messages"])
    results = [str(b["content"]) for blocks in later for b in blocks if b["type"] == "tool_result"]
    tools = [tool["name"] for tool in body["tools"]]
    move = next_move(Context(tools, body.get("system", ""), str(turn), results))
    if isinstance(move, str):
        return reply({"type": "text", "text": move})
    return reply({"type": "tool_use", "id": uuid.uuid4().hex, "name": move[0], "input": move[1]})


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
