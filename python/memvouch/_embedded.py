"""The engine, in this process."""

import json
import os
from collections import deque
from collections.abc import Callable, Iterable
from typing import Any, SupportsFloat

from . import _native
from ._errors import ConflictError, UnavailableError, error_for
from ._json import encode, mended
from ._transport import Authority, Operation

Embedder = Callable[[str], Iterable[SupportsFloat]]


class Embedded:
    def __init__(
        self,
        location: str | os.PathLike[str] | None,
        policy: str,
        embedding_model: str | None,
        embedder: Embedder | None,
    ) -> None:
        self._process = os.getpid()
        self._raised: deque[Exception] = deque(maxlen=1)
        embed = None if embedder is None else _watched(embedder, self._raised)
        try:
            engine = _native.Engine(location, policy, embedding_model, embed)
        except _native.Failure as failure:
            raise error_for(*failure.args) from None
        self._engine: _native.Engine | None = engine

    def send(
        self, operation: Operation[object], who: Authority, id: str, arguments: dict[str, Any]
    ) -> Any:
        engine = self._engine
        if engine is None:
            raise ConflictError("this store has been closed")
        if os.getpid() != self._process:
            raise ConflictError("a database connection cannot cross a fork: open the store again")
        tenant = "default" if who.tenant is None else mended(who.tenant)
        try:
            reply = engine.call(operation.name, who.actor, tenant, id, encode(arguments))
        except _native.Failure as failure:
            error = error_for(*failure.args)
            cause = next(iter(self._raised.copy()), None)
            self._raised.clear()
            raise error from (cause if isinstance(error, UnavailableError) else None)
        return json.loads(reply)

    def close(self) -> None:
        self._engine = None


def _watched(embedder: Embedder, raised: deque[Exception]) -> Callable[[str], list[float]]:
    """The engine calls this from its own threads, and passes on no traceback."""

    def embed(text: str) -> list[float]:
        try:
            return [float(number) for number in embedder(text)]
        except Exception as error:
            raised.append(error)
            raise

    return embed
