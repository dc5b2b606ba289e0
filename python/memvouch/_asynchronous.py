"""The same API for asyncio. Each call waits in a worker thread, without the GIL."""

import asyncio
import functools
import os
from collections.abc import Callable, Generator
from typing import Any, Concatenate

from ._awaiting import Blocking, Mirror, P, awaitable
from ._embedded import Embedder
from ._mirrors import AsyncReviewer, AsyncSession, AsyncSpace, AsyncUser
from ._session import Session
from ._store import Memvouch

__all__ = ["AsyncMemvouch", "AsyncSession", "blocking"]


class _Opening:
    """A session that opens when it is awaited, or entered with `async with`."""

    def __init__(self, open_session: Callable[[], Session]) -> None:
        self._open_session = open_session

    def __await__(self) -> Generator[Any, None, AsyncSession]:
        return self.__aenter__().__await__()

    async def __aenter__(self) -> AsyncSession:
        return AsyncSession(await asyncio.to_thread(self._open_session))

    async def __aexit__(self, *exception: object) -> None:
        pass


def _opening(
    method: Callable[Concatenate[Memvouch, P], Session],
) -> Callable[Concatenate["AsyncMemvouch", P], _Opening]:
    def session(self: "AsyncMemvouch", /, *args: P.args, **kwargs: P.kwargs) -> _Opening:
        return _Opening(functools.partial(method, self._blocking, *args, **kwargs))

    functools.update_wrapper(session, method)
    return session


class AsyncMemvouch(Mirror[Memvouch]):
    """A `Memvouch` for asyncio. A cancelled call still runs to its end."""

    def __init__(
        self,
        location: str | os.PathLike[str] | None = None,
        token: str | None = None,
        *,
        policy: str | os.PathLike[str] | None = None,
        embedding_model: str | None = None,
        embedder: Embedder | None = None,
        timeout: float = 60,
    ) -> None:
        super().__init__(
            Memvouch(
                location,
                token,
                policy=policy,
                embedding_model=embedding_model,
                embedder=embedder,
                timeout=timeout,
            )
        )

    async def __aenter__(self) -> "AsyncMemvouch":
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    close = awaitable(Memvouch.close)
    import_mem0 = awaitable(Memvouch.import_mem0)
    spaces = awaitable(Memvouch.spaces)
    session = _opening(Memvouch.session)

    def user(self, user: str, *, tenant: str | None = None, role: str | None = None) -> AsyncUser:
        """Acts as this user, across roles unless one is given."""
        return AsyncUser(self._blocking.user(user, tenant=tenant, role=role))

    def space(self, name: str, *, tenant: str | None = None) -> AsyncSpace:
        """Runs a space. `configure` makes one."""
        return AsyncSpace(self._blocking.space(name, tenant=tenant))

    def reviewer(self, *, tenant: str | None = None) -> AsyncReviewer:
        """Acts as a reviewer of the tenant."""
        return AsyncReviewer(self._blocking.reviewer(tenant=tenant))


def blocking(handle: Blocking | Mirror[Blocking]) -> Blocking:
    """Lets an adapter take either kind of store or session."""
    return handle._blocking if isinstance(handle, Mirror) else handle
