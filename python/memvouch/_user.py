"""What the person remembered can do with their own records."""

import builtins
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, TypeVar

from . import _operations as ops
from ._errors import InvalidInputError
from ._records import (
    CaptureMode,
    Choices,
    Class,
    Conflict,
    Decision,
    Diff,
    Explanation,
    Lane,
    Listing,
    Record,
    Report,
    SpaceInfo,
    Status,
    Transition,
    Turns,
)
from ._transport import Caller, Operation

Moment = datetime | str
"""A time, a date such as "2026-03-01", or a snapshot's name."""

Lanes = TypeVar("Lanes", Listing, Turns)
TURNS_FOUND = 20


def id_of(memory: Record | str) -> str:
    return memory.id if isinstance(memory, Record) else memory


def confirmation(memory: Record | str, text: str | None, digest: str | None) -> dict[str, Any]:
    if isinstance(memory, Record):
        text, digest = memory.text if text is None else text, digest or memory.digest
    if text is None:
        raise InvalidInputError("confirm takes the record as shown, or its id and exact text")
    return {"memory": id_of(memory), "text": text, "digest": digest}


def listing(
    caller: Caller, operation: Operation[Lanes], limit: int | None, **arguments: Any
) -> Lanes:
    """One page if there is a limit, and otherwise all of them."""
    if limit is not None:
        return caller.call(operation, limit=limit, **arguments)
    pages = caller.pages(operation, **arguments)
    lanes: dict[str, Any] = {
        lane: [record for page in pages for record in getattr(page, lane)]
        for lane, records in vars(pages[0]).items()
        if isinstance(records, list)
    }
    return replace(pages[-1], **lanes, withheld=sum(page.withheld for page in pages))


class User:
    """One user's records. Call these for the user's own decisions, never for the agent's."""

    def __init__(self, caller: Caller) -> None:
        self._caller = caller

    def list(
        self,
        status: Status = "active",
        *,
        lane: Lane | None = None,
        class_: Class | None = None,
        contains: str | None = None,
        tag: str | None = None,
        as_of: Moment | None = None,
        newest_first: bool = False,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> Listing:
        """Every record with this status, oldest first; or a page of them, given a `limit`."""
        return listing(
            self._caller,
            ops.list_memories,
            limit,
            status=status,
            lane=lane,
            class_=class_,
            contains=contains,
            tag=tag,
            as_of=as_of,
            newest_first=newest_first,
            cursor=cursor,
        )

    def choices(self) -> Choices:
        """What the user has chosen about their memory, in every role."""
        return self._caller.call(ops.get_choices)

    def pause(self) -> Choices:
        """Until `resume`, their sessions neither keep nor recall anything of theirs."""
        return self._caller.call(ops.choose, paused=True)

    def resume(self) -> Choices:
        """Ends a pause. What they typed meanwhile is never captured."""
        return self._caller.call(ops.choose, paused=False)

    def set_capture(self, mode: CaptureMode) -> Choices:
        """Chooses which of their turns are captured. Recall goes on."""
        return self._caller.call(ops.choose, capture=mode)

    def show(self, memory: Record | str) -> Explanation:
        """Says why a record was kept or held, and where it came from."""
        return self._caller.call(ops.get_memory, memory=id_of(memory))

    def profile(self) -> builtins.list[Record]:
        """The user's needs, name and standing orders, with which every context opens."""
        return self._caller.call(ops.get_profile).records

    def turns(
        self,
        query: str | None = None,
        *,
        chat: str | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
        tags: Sequence[str] | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> Turns:
        """What the user typed in past chats: newest first, or what bears on a `query`, best first.

        A `chat` is a session's id or its `conversation`. With a `limit`, a list comes in pages.
        """
        which = {"chat": chat, "since": since, "until": until, "tags": tags, "cursor": cursor}
        if query and limit is None:
            limit = TURNS_FOUND
        return listing(self._caller, ops.list_turns, limit, query=query, **which)

    def remember(
        self, text: str, *, key: str | None = None, tags: Sequence[str] | None = None
    ) -> Decision:
        """Keeps all of `text` as the user's own request: verified, and for good.

        With a `key` it is the host's own fact, in place of the last one with that key.
        """
        return self._caller.call(ops.remember, text=text, key=key, tags=tags)

    def edit(self, memory: Record | str, text: str) -> Decision:
        """Replaces a record with the user's own words."""
        return self._caller.call(ops.edit, memory=id_of(memory), text=text)

    def confirm(
        self, memory: Record | str, text: str | None = None, *, digest: str | None = None
    ) -> Decision:
        """Makes a pending record a verified memory. Give the record, or its id and exact text.

        A space's record, given whole, gains this member's approval.
        """
        shown = confirmation(memory, text, digest)
        if isinstance(memory, Record) and memory.space:
            return self._caller.call(ops.confirm_shared, space=memory.space, **shown)
        return self._caller.call(ops.confirm, **shown)

    def confirm_imports(self) -> builtins.list[Decision]:
        """Accepts in bulk the pending imports that the screen found nothing in.

        Nobody has read each, so none is verified, and only a need lasts more than a year.
        """
        return self._caller.call(ops.confirm_imports).decisions

    def reject(self, memory: Record | str) -> Decision:
        """Turns down a pending record."""
        if isinstance(memory, Record) and memory.space:
            return self._caller.call(ops.reject_shared, space=memory.space, memory=memory.id)
        return self._caller.call(ops.reject, memory=id_of(memory))

    def reinstate(self, memory: Record | str) -> Decision:
        """Brings back what was replaced, or forgotten by asking in the last seven days."""
        return self._caller.call(ops.reinstate, memory=id_of(memory))

    def spaces(self) -> builtins.list[SpaceInfo]:
        """The spaces of which the user is a member."""
        return self._caller.items(ops.list_spaces)

    def shared(self, space: str, status: Status = "active") -> Listing:
        """A space's shared memories and notes. Those that are `pending` wait for approval."""
        return listing(self._caller, ops.list_space_memories, None, space=space, status=status)

    def share(
        self, memory: Record | str, space: str, *, replaces: Record | str | None = None
    ) -> Decision:
        """Offers one of the user's memories to a space. It waits for enough members to confirm."""
        old = replaces and id_of(replaces)
        return self._caller.call(ops.share, space=space, memory=id_of(memory), replaces=old)

    def withdraw(self, shared: Record, *, dry_run: bool = False) -> Report:
        """Erases a record that the user or their agent has put in a space."""
        return self._caller.call(
            ops.withdraw, space=shared.space, memory=shared.id, dry_run=dry_run
        )

    def forget(self, *memories: Record | str, dry_run: bool = False) -> Report:
        """Erases these records, their earlier versions, and the proposals made from them."""
        ids = [id_of(memory) for memory in memories]
        return self._caller.call(ops.forget, memories=ids, dry_run=dry_run)

    def forget_turns(
        self,
        *,
        chat: str | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
        tags: Sequence[str] | None = None,
        all: bool = False,
        keep_memories: bool = False,
        dry_run: bool = False,
    ) -> Report:
        """Erases the turns of a chat, period or tag, or `all`, and the memories only they said."""
        which = {"chat": chat, "since": since, "until": until, "tags": tags, "all": all}
        how = {"keep_memories": keep_memories, "dry_run": dry_run}
        return self._caller.call(ops.forget_turns, **which, **how)

    def forget_all(self, *, dry_run: bool = False) -> Report:
        """Erases everything about the user, in every role."""
        return self._caller.call(ops.forget, all=True, dry_run=dry_run)

    def history(self, memory: Record | str | None = None) -> builtins.list[Transition]:
        """Every change to the user's records, or to one and its versions, oldest first."""
        return self._caller.items(ops.history, memory=memory and id_of(memory))

    def diff(self, from_: Moment, to: Moment | None = None) -> Diff:
        """What changed between two moments, or since one."""
        return self._caller.call(ops.diff, from_=from_, to=to)

    def conflicts(self) -> builtins.list[Conflict]:
        """The pairs of records that seem to disagree and are not settled, newest first."""
        return self._caller.items(ops.list_conflicts)

    def settle_conflict(self, conflict: str, *, keep: Record | str | None = None) -> Conflict:
        """Keeps one of the two records, or both."""
        return self._caller.call(ops.settle_conflict, conflict=conflict, keep=keep and id_of(keep))

    def export(self) -> builtins.list[Explanation]:
        """All that is kept about the user, in any status."""
        return self._caller.call(ops.export).records
