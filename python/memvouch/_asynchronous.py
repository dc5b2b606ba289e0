"""The same API for asyncio. Each call waits in a worker thread, without the GIL."""

import asyncio
import functools
import os
from collections.abc import Callable, Coroutine, Generator
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from ._reviewer import Reviewer
from ._session import Session
from ._store import Memvouch
from ._user import User

Blocking = TypeVar("Blocking")
P = ParamSpec("P")
R = TypeVar("R")


class _Wrapper(Generic[Blocking]):
    def __init__(self, blocking: Blocking) -> None:
        self._blocking = blocking


def _awaitable(
    method: Callable[Concatenate[Blocking, P], R],
) -> Callable[Concatenate[_Wrapper[Blocking], P], Coroutine[Any, Any, R]]:
    async def call(self: _Wrapper[Blocking], /, *args: P.args, **kwargs: P.kwargs) -> R:
        return await asyncio.to_thread(method, self._blocking, *args, **kwargs)

    functools.update_wrapper(call, method)
    return call


class AsyncSession(_Wrapper[Session]):
    """A `Session` whose methods are awaited."""

    def __init__(self, blocking: Session) -> None:
        super().__init__(blocking)
        self.id, self.user = blocking.id, blocking.user

    is_tainted = _awaitable(Session.is_tainted)
    observe = _awaitable(Session.observe)
    observe_messages = _awaitable(Session.observe_messages)
    summarise = _awaitable(Session.summarise)
    recall = _awaitable(Session.recall)
    propose = _awaitable(Session.propose)
    dispatch = _awaitable(Session.dispatch)
    confirm = _awaitable(Session.confirm)
    reject = _awaitable(Session.reject)
    read_notes = _awaitable(Session.read_notes)
    drop_note = _awaitable(Session.drop_note)
    check = _awaitable(Session.check)
    deny = _awaitable(Session.deny)


class AsyncUser(_Wrapper[User]):
    """A `User` whose methods are awaited."""

    list = _awaitable(User.list)
    show = _awaitable(User.show)
    remember = _awaitable(User.remember)
    edit = _awaitable(User.edit)
    confirm = _awaitable(User.confirm)
    reject = _awaitable(User.reject)
    forget = _awaitable(User.forget)
    forget_all = _awaitable(User.forget_all)
    history = _awaitable(User.history)
    diff = _awaitable(User.diff)
    conflicts = _awaitable(User.conflicts)
    settle_conflict = _awaitable(User.settle_conflict)
    export = _awaitable(User.export)


class AsyncReviewer(_Wrapper[Reviewer]):
    """A `Reviewer` whose methods are awaited."""

    users = _awaitable(Reviewer.users)
    quarantine = _awaitable(Reviewer.quarantine)
    show = _awaitable(Reviewer.show)
    release = _awaitable(Reviewer.release)
    reject = _awaitable(Reviewer.reject)
    shared = _awaitable(Reviewer.shared)
    forget_shared = _awaitable(Reviewer.forget_shared)
    trace = _awaitable(Reviewer.trace)
    trace_back = _awaitable(Reviewer.trace_back)
    revoke = _awaitable(Reviewer.revoke)
    block = _awaitable(Reviewer.block)
    rollback = _awaitable(Reviewer.rollback)
    rollback_all = _awaitable(Reviewer.rollback_all)
    snapshot = _awaitable(Reviewer.snapshot)
    snapshots = _awaitable(Reviewer.snapshots)
    incident = _awaitable(Reviewer.incident)
    resume_incident = _awaitable(Reviewer.resume_incident)
    incidents = _awaitable(Reviewer.incidents)
    alerts = _awaitable(Reviewer.alerts)
    acknowledge = _awaitable(Reviewer.acknowledge)
    resolve = _awaitable(Reviewer.resolve)
    audit = _awaitable(Reviewer.audit)
    verify = _awaitable(Reviewer.verify)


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


class AsyncMemvouch(_Wrapper[Memvouch]):
    """A `Memvouch` for asyncio. A cancelled call still runs to its end."""

    def __init__(
        self,
        location: str | os.PathLike[str] | None = None,
        token: str | None = None,
        *,
        policy: str | os.PathLike[str] | None = None,
        embedding_model: str | None = None,
        timeout: float = 60,
    ) -> None:
        super().__init__(
            Memvouch(
                location, token, policy=policy, embedding_model=embedding_model, timeout=timeout
            )
        )

    async def __aenter__(self) -> "AsyncMemvouch":
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    close = _awaitable(Memvouch.close)
    session = _opening(Memvouch.session)

    def user(self, user: str, *, tenant: str | None = None, role: str | None = None) -> AsyncUser:
        """Acts as this user, across roles unless one is given."""
        return AsyncUser(self._blocking.user(user, tenant=tenant, role=role))

    def reviewer(self, *, tenant: str | None = None) -> AsyncReviewer:
        """Acts as a reviewer of the tenant."""
        return AsyncReviewer(self._blocking.reviewer(tenant=tenant))


def blocking(handle: Blocking | _Wrapper[Blocking]) -> Blocking:
    """Lets an adapter take either kind of store or session."""
    return handle._blocking if isinstance(handle, _Wrapper) else handle
