"""The two ways to reach the engine. Both take a route's name and its arguments as JSON."""

import json
import os
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from . import _native
from ._errors import ConflictError, error_for
from ._json import decode, encode

T = TypeVar("T")


class Transport(Protocol):
    def send(self, route: str, tenant: str | None, arguments: dict[str, Any]) -> Any: ...

    def close(self) -> None: ...


class Embedded:
    """The engine, in this process."""

    def __init__(
        self, location: str | os.PathLike[str] | None, policy: str, embedding_model: str | None
    ) -> None:
        self._process = os.getpid()
        try:
            self._engine: _native.Engine | None = _native.Engine(location, policy, embedding_model)
        except _native.Failure as failure:
            raise error_for(*failure.args) from None

    def send(self, route: str, tenant: str | None, arguments: dict[str, Any]) -> Any:
        engine = self._engine
        if engine is None:
            raise ConflictError("this store has been closed")
        if os.getpid() != self._process:
            raise ConflictError("a database connection cannot cross a fork: open the store again")
        try:
            reply = engine.call(route, "default" if tenant is None else tenant, encode(arguments))
        except _native.Failure as failure:
            raise error_for(*failure.args) from None
        return json.loads(reply)

    def close(self) -> None:
        self._engine = None


@dataclass(frozen=True)
class Caller:
    """A transport, with the tenant and the arguments that all calls of one handle share."""

    transport: Transport
    tenant: str | None
    shared: dict[str, Any]

    def send(self, route: str, /, **arguments: Any) -> Any:
        given = {
            name.rstrip("_"): value
            for name, value in {**arguments, **self.shared}.items()
            if value is not None
        }
        return self.transport.send(route, self.tenant, given)

    def call(self, kind: type[T], route: str, /, **arguments: Any) -> T:
        return decode(kind, self.send(route, **arguments))

    def pages(self, route: str, /, **arguments: Any) -> list[Any]:
        """Every page of a paged route, from its `cursor` on."""
        pages = [self.send(route, **arguments)]
        while cursor := pages[-1]["next"]:
            pages.append(self.send(route, **{**arguments, "cursor": cursor}))
        return pages

    def items(self, kind: type[T], route: str, /, **arguments: Any) -> list[T]:
        pages = self.pages(route, **arguments)
        return [decode(kind, item) for page in pages for item in page["items"]]
