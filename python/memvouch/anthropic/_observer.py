"""Client middleware that observes each request before the model reads it."""

import asyncio
from typing import Any

from anthropic import APIRequest, APIResponse, AsyncAPIResponse, AsyncCallNext, CallNext, Middleware

from .._chat import Chat
from .._messages import unmarked

_MESSAGES = "/v1/messages"


class Observer(Middleware):
    def __init__(self, chat: Chat) -> None:
        self._chat = chat
        self._request: dict[str, Any] = {}
        # A request that continues a thread holds only what is new, and may be sent more than once.
        self._thread: tuple[str, list[Any]] | None = None
        self.is_up_to_date = False
        """Whether it has observed the last reply. It cannot read a streamed one."""

    def handle(self, request: APIRequest, call_next: CallNext) -> APIResponse[Any]:
        response = call_next(self._observe(request))
        if _has_reply(request, response):
            self._observe_reply(response.json())
        return response

    async def handle_async(
        self, request: APIRequest, call_next: AsyncCallNext
    ) -> AsyncAPIResponse[Any]:
        response = await call_next(await asyncio.to_thread(self._observe, request))
        if _has_reply(request, response):
            await asyncio.to_thread(self._observe_reply, await response.json())
        return response

    def _observe(self, request: APIRequest) -> APIRequest:
        if request.path.endswith(_MESSAGES):
            self._request, self.is_up_to_date = self._whole(request.json), False
            self._chat.observe(self._request)
        elif not request.path.endswith(f"{_MESSAGES}/count_tokens"):
            return request
        return request.copy(body=unmarked(request.json))

    def _whole(self, body: Any) -> dict[str, Any]:
        """The request with the messages that the provider holds, if they were all seen here."""
        previous = (body.get("thread") or {}).get("previous_message_id")
        if self._thread and self._thread[0] == previous:
            return {**body, "thread": None, "messages": [*self._thread[1], *body["messages"]]}
        return {**body, "messages": list(body["messages"])}

    def _observe_reply(self, reply: Any) -> None:
        """The reply may hold what a hosted tool found, which the files that it writes rest on."""
        messages = [*self._request["messages"], reply]
        self._chat.observe_more({**self._request, "messages": messages})
        self._thread, self.is_up_to_date = (reply["id"], messages), not self._chat.has_missed


def _has_reply(request: APIRequest, response: APIResponse[Any] | AsyncAPIResponse[Any]) -> bool:
    return request.path.endswith(_MESSAGES) and not request.stream and response.status_code == 200
