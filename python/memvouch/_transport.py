"""Calling an operation, whether the engine is embedded or remote."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, Literal, Protocol, TypeVar

from ._errors import InvalidInputError
from ._json import decode
from ._logging import log_reply

T = TypeVar("T", covariant=True)
Item = TypeVar("Item")

NULL = object()
"""An argument that is sent as null, where None would leave it out."""

_ID = re.compile(r"\w+", re.ASCII)
_NAME = re.compile(r"(?!\.\.?$)[^\x00-\x1f\ud800-\udfff]+")


@dataclass(frozen=True)
class Operation(Generic[T]):
    """One row of the engine's table."""

    name: str
    method: str
    path: str
    reply: type[T]

    @cached_property
    def about(self) -> str:
        """The argument that stands in its path, if any."""
        return self.path.partition("{")[2].partition("}")[0]


@dataclass(frozen=True)
class Authority:
    """As whom a handle acts. On a server the token decides, and a named tenant must be its own."""

    actor: Literal["host", "reviewer"]
    tenant: str | None


class Transport(Protocol):
    def send(
        self, operation: Operation[object], who: Authority, id: str, arguments: dict[str, Any]
    ) -> Any: ...

    def close(self) -> None: ...


class Continued(Protocol):
    @property
    def next(self) -> str | None: ...


class Paged(Continued, Protocol[Item]):
    @property
    def items(self) -> list[Item]: ...


Page = TypeVar("Page", bound=Continued)


@dataclass(frozen=True)
class Caller:
    """A transport, with the authority and the arguments that all calls of one handle share."""

    transport: Transport
    who: Authority
    shared: dict[str, Any]

    def call(self, operation: Operation[T], /, **arguments: Any) -> T:
        """Arguments that are None are left out, and `class_` is sent as `class`."""
        given = {
            name.rstrip("_"): None if value is NULL else value
            for name, value in {**arguments, **self.shared}.items()
            if value is not None
        }
        for name, value in given.items():
            # Within a message they are an attachment, and are sent in base64.
            if isinstance(value, bytes | bytearray):
                raise InvalidInputError(f"{name}: expected text, not bytes")
        id = given.pop(operation.about, None) if operation.about else ""
        shape = _NAME if operation.about == "space" else _ID
        if not isinstance(id, str) or (operation.about and not shape.fullmatch(id)):
            raise InvalidInputError(f"{operation.about}: expected an id")
        reply = decode(operation.reply, self.transport.send(operation, self.who, id, given))
        log_reply(operation.name, reply)
        return reply

    def pages(self, operation: Operation[Page], /, **arguments: Any) -> list[Page]:
        """Every page of a paged operation, from its `cursor` on."""
        pages = [self.call(operation, **arguments)]
        while cursor := pages[-1].next:
            pages.append(self.call(operation, **{**arguments, "cursor": cursor}))
        return pages

    def items(self, operation: Operation[Paged[Item]], /, **arguments: Any) -> list[Item]:
        return [item for page in self.pages(operation, **arguments) for item in page.items]
