"""Turning a blocking handle into one for asyncio. Each call waits in a worker thread."""

import asyncio
import functools
from collections.abc import Callable, Coroutine
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

Blocking = TypeVar("Blocking")
P = ParamSpec("P")
R = TypeVar("R")


class Mirror(Generic[Blocking]):
    def __init__(self, blocking: Blocking) -> None:
        self._blocking = blocking
        vars(self).update(item for item in vars(blocking).items() if not item[0].startswith("_"))


def awaitable(
    method: Callable[Concatenate[Blocking, P], R],
) -> Callable[Concatenate[Mirror[Blocking], P], Coroutine[Any, Any, R]]:
    async def call(self: Mirror[Blocking], /, *args: P.args, **kwargs: P.kwargs) -> R:
        return await asyncio.to_thread(method, self._blocking, *args, **kwargs)

    functools.update_wrapper(call, method)
    return call
