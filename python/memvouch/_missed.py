"""Chats that went on while the store was out of reach. Each is tainted once it is back."""

from typing import Any

from . import _operations as ops
from ._transport import Authority, Operation, Transport

Conversation = tuple[str, str | None, str, str | None]


def conversation(tenant: str | None, opening: dict[str, Any]) -> Conversation:
    """What names a session that could not be opened, from the arguments that open it."""
    user, role = opening.get("user"), opening.get("role") or "default"
    named = user if isinstance(user, str) else None
    return tenant or "default", named, role, opening.get("conversation")


class CatchingUp:
    """A transport that lets no call rest on a session whose model has read more than it has."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self.missed: set[str | Conversation] = set()
        """The ids of those sessions, or their conversations."""

    def send(
        self, operation: Operation[object], who: Authority, id: str, arguments: dict[str, Any]
    ) -> Any:
        if operation.about == "session":
            self._catch_up(who, id, id)
        reply = self._transport.send(operation, who, id, arguments)
        if operation is ops.open_session and isinstance(arguments.get("conversation"), str):
            self._catch_up(who, reply["id"], conversation(who.tenant, arguments))
        return reply

    def close(self) -> None:
        self._transport.close()

    def _catch_up(self, who: Authority, session: str, chat: str | Conversation) -> None:
        if chat in self.missed:
            self._transport.send(ops.observe, who, session, {"text": "", "channel": "unknown"})
            self.missed.discard(chat)
