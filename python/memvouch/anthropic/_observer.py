"""Client middleware that observes each request before the model reads it."""

import asyncio
from typing import Any

from anthropic import APIRequest, APIResponse, AsyncAPIResponse, AsyncCallNext, CallNext, Middleware

from .._messages import unmarked
from .._session import Session

_MESSAGES = "/v1/messages"


class Observer(Middleware):
    def __init__(self, session: Session) -> None:
        self._session = session

    def handle(self, request: APIRequest, call_next: CallNext) -> APIResponse[Any]:
        response = call_next(self._observe(request))
        if _has_reply(request, response):
            self._observe_reply(request, response.json())
        return response

    async def handle_async(
        self, request: APIRequest, call_next: AsyncCallNext
    ) -> AsyncAPIResponse[Any]:
        response = await call_next(await asyncio.to_thread(self._observe, request))
        if _has_reply(request, response):
            await asyncio.to_thread(self._observe_reply, request, await response.json())
        return response

    def _observe(self, request: APIRequest) -> APIRequest:
        if request.path.endswith(_MESSAGES):
            self._session.observe_messages(request.json)
        elif not request.path.endswith(f"{_MESSAGES}/count_tokens"):
            return request
        return request.copy(body=unmarked(request.json))

    def _observe_reply(self, request: APIRequest, reply: object) -> None:
        """The reply may hold what a hosted tool found, which the files that it writes rest on."""
        body: Any = request.json
        self._session.observe_messages({**body, "messages": [*body["messages"], reply]})


def _has_reply(request: APIRequest, response: APIResponse[Any] | AsyncAPIResponse[Any]) -> bool:
    return request.path.endswith(_MESSAGES) and not request.stream and response.status_code == 200
