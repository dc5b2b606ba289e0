"""What a host can do with a space."""

import base64
import builtins
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from . import _operations as ops
from ._errors import InvalidInputError
from ._records import DocumentInfo, Indexed, Listing, Record, Report, SpaceInfo, Status
from ._transport import Caller
from ._user import id_of, listing


class Space:
    """One space: its members, what they share, and its documents. Members act through `User`."""

    def __init__(self, caller: Caller) -> None:
        self._caller = caller

    def configure(
        self,
        *,
        members: Sequence[str] | None = None,
        approvals: int | None = None,
        writers: Sequence[str] | None = None,
    ) -> SpaceInfo:
        """Makes the space if need be, and sets what is given.

        `approvals` members must confirm a shared memory. Given any `writers`, it takes and recalls
        only their documents.
        """
        caller = Caller(self._caller.transport, self._caller.who, {})
        rules = {"members": members, "approvals": approvals, "writers": writers}
        return caller.call(ops.configure_space, name=self._caller.shared["space"], **rules)

    def info(self) -> SpaceInfo:
        """Its members and rules."""
        return self._caller.call(ops.get_space)

    def add_member(self, user: str) -> SpaceInfo:
        """Adds a member."""
        return self._caller.call(ops.add_member, user=user)

    def remove_member(self, user: str) -> SpaceInfo:
        """Removes a member, at once for their open sessions too. What they shared stays."""
        return self._caller.call(ops.remove_member, user=user)

    def list(
        self, status: Status = "active", *, limit: int | None = None, cursor: str | None = None
    ) -> Listing:
        """Its shared memories and its agents' notes, oldest first."""
        return listing(self._caller, ops.list_space_memories, limit, status=status, cursor=cursor)

    def withdraw(self, memory: Record | str, *, dry_run: bool = False) -> Report:
        """Erases any member's shared memory or note."""
        return self._caller.call(ops.withdraw, memory=id_of(memory), dry_run=dry_run)

    def index(
        self,
        name: str | os.PathLike[str],
        content: str | bytes | None = None,
        *,
        writer: str | None = None,
        version: str | None = None,
        format: Literal["text", "markdown", "html", "pdf"] | None = None,
    ) -> Indexed:
        """Indexes a document in place of any with its name. Only what changed is embedded.

        With no `content`, `name` must be a `Path`, which is read. The `writer` is whoever controls
        the content: by default the host of a URL.
        """
        if content is None:
            if not isinstance(name, os.PathLike):
                raise InvalidInputError("index takes a name and its content, or a Path")
            try:
                name = Path(name).expanduser().resolve()
                content = name.read_bytes()
            except OSError as error:
                raise InvalidInputError(f"{name}: {error.strerror}") from None
        document = {"name": os.fspath(name), "writer": writer, "version": version, "format": format}
        if isinstance(content, bytes):
            document["data"] = base64.b64encode(content).decode()
        else:
            document["text"] = content
        return self._caller.call(ops.index, documents=[document]).documents[0]

    def documents(self) -> builtins.list[DocumentInfo]:
        """Its documents, by name."""
        return self._caller.items(ops.list_documents)

    def remove_document(self, name: str, *, dry_run: bool = False) -> Report:
        """Erases every version of a document. To take back what came of it too, revoke it."""
        return self._caller.call(ops.remove_document, name=name, dry_run=dry_run)

    def delete(self, *, dry_run: bool = False) -> Report:
        """Erases all that it holds, and ends every membership."""
        return self._caller.call(ops.delete_space, dry_run=dry_run)
