"""LangGraph's `BaseStore`, in which every item is a note that has passed the gate."""

import asyncio
import functools
import math
from collections.abc import Callable, Iterable
from itertools import takewhile

from langgraph.store.base import (
    BaseStore,
    GetOp,
    InvalidNamespaceError,
    Item,
    ListNamespacesOp,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
    validate_op_namespace,
)

from .._asynchronous import AsyncMemvouch, blocking
from .._errors import NotStoredError
from .._records import Class, Record
from .._session import Session
from .._store import Memvouch
from .._tool import reply_to
from . import _items, _run

Namespace = tuple[str, ...]

_MINUTES_A_DAY = 24 * 60


class MemvouchStore(BaseStore):
    """A `put` is a proposal, and raises `NotStoredError` if it is held or refused.

    `user` is a name, or a function of the namespace; by default, the config's `user_id`.
    `tenant` is a name, or a function that takes nothing and may read `get_config()`.
    Items are proposed as `class_`: with "fact", a tainted put waits for the user instead.

    No search crosses users. In a tool under the middleware, the store shares its session.
    Elsewhere it uses the thread's, and a `put` has an `unknown` source. Unlike `InMemoryStore`:

    - A value's JSON is at most 2,000 characters, and invisible characters are removed.
    - An item lasts 14 days from its last `put`, or `ttl` rounded up to days if that is less.
      A read does not extend it.
    - A thread makes at most 60 puts a minute, unless the policy says otherwise.
    - A search is by meaning and words, over the whole value. With no query, the oldest is first.
    - `list_namespaces` gives only those that hold an item.
    - After `delete`, the text stays on record until the user forgets it.
    - A batch stops at a `put` that raises, and earlier ones stay.

    LangChain ends a run when a tool raises. To tell the model instead, add
    `ToolRetryMiddleware(max_retries=0)`: the error's message names no reason.
    """

    supports_ttl = True

    def __init__(
        self,
        store: Memvouch | AsyncMemvouch,
        *,
        user: str | Callable[[Namespace], str] | None = None,
        tenant: str | Callable[[], str] | None = None,
        role: str | None = None,
        class_: Class = "observation",
    ) -> None:
        self._store: Memvouch = blocking(store)
        self._user, self._tenant, self._role, self._class = user, tenant, role, class_

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        ops = list(ops)
        for op in ops:
            validate_op_namespace(op)
        session_of = functools.cache(self._session)
        users = [self._user_of(_namespace_of(op)) for op in ops]
        # As in LangGraph's own stores, a batch's reads do not see its writes, and the last wins.
        results: list[Result] = []
        puts: dict[tuple[Namespace, str], tuple[str, PutOp]] = {}
        for user, op in zip(users, ops, strict=True):
            if isinstance(op, PutOp):
                puts[op.namespace, op.key] = user, op
                results.append(None)
            else:
                results.append(_read(session_of(user), op))
        for user, put in puts.values():
            self._put(session_of(user), put)
        return results

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, ops)

    def _user_of(self, namespace: Namespace) -> str:
        if not callable(self._user):
            return _run.user_id() if self._user is None else self._user
        try:
            return self._user(namespace)
        except IndexError:
            raise InvalidNamespaceError("the namespace is too short to name its user") from None

    def _session(self, user: str) -> Session:
        observed = _run.observed.get()
        return self._store.session(
            user,
            tenant=self._tenant() if callable(self._tenant) else self._tenant,
            role=self._role,
            conversation=observed.scope.conversation if observed else _run.thread_id(),
            incognito=observed.scope.incognito if observed else _run.is_incognito(),
        )

    def _put(self, session: Session, op: PutOp) -> None:
        key = _items.key_of(op.namespace, op.key)
        if op.value is None:
            session.drop_note(key)
            return
        observed = _run.observed.get()
        if not (observed and observed.session == session.id):
            session._assume_unseen_input()
        days = None if op.ttl is None else math.ceil(op.ttl / _MINUTES_A_DAY)
        text = _items.text_of(op.value)
        decision = session.propose(text, class_=self._class, ttl_days=days, key=key)
        if decision.outcome != "stored":
            raise NotStoredError(reply_to(decision), decision)


def _namespace_of(op: Op) -> Namespace:
    """The labels that everything the operation touches starts with."""
    if isinstance(op, SearchOp):
        return op.namespace_prefix
    if isinstance(op, ListNamespacesOp):
        paths = (c.path for c in op.match_conditions or () if c.match_type == "prefix")
        return tuple(takewhile(lambda label: label != "*", next(paths, ())))
    return op.namespace


def _read(session: Session, op: GetOp | SearchOp | ListNamespacesOp) -> Result:
    if isinstance(op, GetOp):
        items = _items_of(session.read_notes(key=_items.key_of(op.namespace, op.key)))
        return next(map(_without_score, items), None)
    prefix, end = _items.prefix_of(_namespace_of(op)), op.offset + op.limit
    if isinstance(op, SearchOp):
        limit = None if op.filter else end
        items = _items_of(session.read_notes(prefix=prefix, query=op.query or None, limit=limit))
        kept = [item for item in items if _items.has_fields(item.value, op.filter or {})]
        return kept[op.offset : end]
    namespaces = {
        item.namespace[: op.max_depth]
        for item in _items_of(session.read_notes(prefix=prefix))
        if all(_items.meets(item.namespace, condition) for condition in op.match_conditions or ())
    }
    return sorted(namespaces)[op.offset : end]


def _items_of(notes: list[Record]) -> list[SearchItem]:
    return [item for item in map(_items.item_of, notes) if item]


def _without_score(item: Item) -> Item:
    return Item(
        value=item.value,
        key=item.key,
        namespace=item.namespace,
        created_at=item.created_at,
        updated_at=item.updated_at,
    )
