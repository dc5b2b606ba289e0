"""Opening a store, embedded or remote."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from . import _operations as ops
from ._embedded import Embedded, Embedder
from ._errors import InvalidInputError
from ._missed import CatchingUp
from ._records import ImportReport, SpaceInfo
from ._reviewer import Reviewer
from ._session import Session
from ._space import Space
from ._transport import NULL, Authority, Caller, Transport
from ._user import User


class Memvouch:
    """A store: a folder, a `postgres://` URL, or a server's URL with a `token`.

    `":memory:"` is a new, empty store for tests, which needs no file and no download.

    It may be used from any thread. `location` defaults to `MEMVOUCH_STORE`, then to the command's
    own store. `policy` (balanced, strict or a TOML file) and `embedding_model` are for an embedded
    store, and `timeout`, in seconds, for a remote one. `embedder` is your own function from a text
    to its vector, and `embedding_model` then the name by which the store knows it.
    """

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
        transport: Transport
        if location is None:
            location = os.environ.get("MEMVOUCH_STORE") or None
        if isinstance(location, str) and location.lower().startswith(("http://", "https://")):
            if token is None:
                raise InvalidInputError("a server's URL needs a token")
            if (policy, embedding_model, embedder) != (None, None, None):
                raise InvalidInputError("a server has its own policy and embedding model")
            from ._remote import Remote  # An embedded store need not import urllib3.

            transport = Remote(location, token, timeout)
        elif token is not None:
            raise InvalidInputError("a token goes with a server's http:// or https:// URL")
        elif embedder is not None and not (callable(embedder) and embedding_model):
            raise InvalidInputError("embedder takes a function, and its name in embedding_model")
        else:
            policy = policy or os.environ.get("MEMVOUCH_POLICY") or "balanced"
            folder = location and os.path.expanduser(location)
            transport = Embedded(folder, os.fspath(policy), embedding_model, embedder)
        self._transport = CatchingUp(transport)

    def __enter__(self) -> "Memvouch":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Lets go of the database or the connections, once the calls under way have returned."""
        self._transport.close()

    def session(
        self,
        user: str | None,
        *,
        incognito: bool = False,
        tenant: str | None = None,
        role: str | None = None,
        conversation: str | None = None,
        parent: str | None = None,
        project: str | None = None,
        spaces: Sequence[str] | None = None,
        agent: str | None = None,
        task: str | None = None,
        model: str | None = None,
    ) -> Session:
        """Opens a session, or resumes the one that has your `conversation` id, with its taint.

        A fork, a compacted context or a sub-agent gives its `parent`'s id, and inherits its taint.
        An `incognito` session neither keeps nor recalls anything of the user's. With None for
        `user`, it is an anonymous visitor's, and always incognito. It reads the `spaces` that it
        names, of each of which the user must be a member.
        """
        host = Authority("host", tenant)
        opened = Caller(self._transport, host, {}).call(
            ops.open_session,
            user=NULL if user is None else user,
            incognito=incognito,
            role=role,
            conversation=conversation,
            parent=parent,
            project=project,
            spaces=spaces,
            agent=agent,
            task=task,
            model=model,
        )
        return Session(Caller(self._transport, host, {"session": opened.id}), user)

    def user(self, user: str, *, tenant: str | None = None, role: str | None = None) -> User:
        """Acts as this user, across roles unless one is given."""
        # Without a name, some of a user's routes would reach any record of the tenant.
        if not isinstance(user, str):
            raise InvalidInputError("user must be a string")
        whose = {"user": user, "role": role}
        return User(Caller(self._transport, Authority("host", tenant), whose))

    def import_mem0(
        self,
        export: Mapping[str, Any] | Sequence[Mapping[str, Any]] | str | os.PathLike[str],
        *,
        confirm: bool = False,
        tenant: str | None = None,
        role: str | None = None,
    ) -> ImportReport:
        """Imports what mem0's `get_all` gave, or a JSON file of it, keeping each owner apart.

        The records wait for their users, unless you `confirm` them as `User.confirm_imports` does.
        """
        name = None
        if isinstance(export, str | os.PathLike):
            path = Path(export).expanduser().absolute()
            try:
                name, export = str(path), json.loads(path.read_bytes())
            except (OSError, ValueError) as error:
                raise InvalidInputError(f"{path}: {error}") from None
        return Caller(self._transport, Authority("host", tenant), {}).call(
            ops.import_mem0, export=export, name=name, confirm=confirm, role=role
        )

    def space(self, name: str, *, tenant: str | None = None) -> Space:
        """Runs a space. `configure` makes one."""
        return Space(Caller(self._transport, Authority("host", tenant), {"space": name}))

    def spaces(self, *, tenant: str | None = None) -> list[SpaceInfo]:
        """The tenant's spaces, by name."""
        return Caller(self._transport, Authority("host", tenant), {}).items(ops.list_spaces)

    def reviewer(self, *, tenant: str | None = None) -> Reviewer:
        """Acts as a reviewer of the tenant."""
        return Reviewer(Caller(self._transport, Authority("reviewer", tenant), {}))
