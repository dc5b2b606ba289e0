"""Sessions: what a host does around one model context."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from . import _operations as ops
from ._errors import InvalidInputError, NotFoundError
from ._messages import as_body
from ._records import (
    Audience,
    Block,
    Channel,
    Class,
    Clearance,
    Decision,
    Observation,
    Recall,
    Record,
    Risk,
    Summary,
    UntrustedChannel,
)
from ._tool import Dispatched, read_arguments, read_call, reply_to
from ._transport import Caller
from ._user import User, confirmation


class Session:
    """One model context. The host holds this, and never hands it to the model.

    Every call is durable when it returns, so leaving a `with` block has nothing to save.
    """

    id: str
    user: str | None

    def __init__(self, caller: Caller, user: str | None) -> None:
        self._caller = caller
        self.id = caller.shared["session"]
        self.user = user
        self._has_unseen_input = False

    def __repr__(self) -> str:
        return f"Session(id={self.id!r}, user={self.user!r})"

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *exception: object) -> None:
        pass

    def is_tainted(self) -> bool:
        """Whether it has observed an untrusted source or read a note."""
        return self._caller.call(ops.get_session).tainted

    def observe(
        self,
        text: str,
        channel: Channel = "unknown",
        *,
        name: str | None = None,
        url: str | None = None,
        version: str | None = None,
        id: str | None = None,
        tags: list[str] | None = None,
    ) -> Observation:
        """Takes in one input before the model reads it, and captures from a `typed` one."""
        source = {"name": name, "url": url, "version": version, "id": id}
        return self._caller.call(ops.observe, text=text, channel=channel, tags=tags, **source)

    def observe_messages(self, messages: object, *, speaker: str | None = None) -> Observation:
        """Labels and takes in a message list, request or response, of any API or framework.

        Call it with the whole list as it grows: parts that the session has had are skipped.
        Mark retrieved text in a user or system message with `untrusted`. In a group chat,
        `speaker` is the `name` on the user's own messages.
        """
        return self._caller.call(ops.observe_messages, **as_body(messages, speaker))

    def observe_live(self, messages: object, *, speaker: str | None = None) -> Observation:
        """Like `observe_messages`, for a host that sees each turn as it is typed.

        Only that turn is captured. An earlier one that this user was not seen to type is untrusted.
        """
        return self._caller.call(ops.observe_live, **as_body(messages, speaker))

    def summarise(
        self, text: str, channel: UntrustedChannel = "unknown", *, name: str | None = None
    ) -> Summary:
        """Has the policy's summariser read an untrusted document in isolation. Both taint."""
        return self._caller.call(ops.summarise, text=text, channel=channel, name=name)

    def context(
        self,
        query: str = "",
        *,
        budget: int | None = None,
        purpose: str | None = None,
        notes: bool = False,
        documents: bool = False,
        profile: bool = True,
        recent: int | None = None,
        since: datetime | str | None = None,
        until: datetime | str | None = None,
        tags: Sequence[str] | None = None,
        timezone: str | None = None,
    ) -> Block:
        """What to tell the model before it answers `query`: put the `prompt` in its context.

        That is the user's profile, then the memories and past turns that bear on the query, in at
        most `budget` tokens (1,000). The session's last `recent` (20) typed turns are left out.
        """
        return self._caller.call(
            ops.context,
            query=query,
            budget=budget,
            purpose=purpose,
            notes=notes,
            documents=documents,
            profile=profile,
            recent=recent,
            since=since,
            until=until,
            tags=tags,
            timezone=timezone,
        )

    def recall(
        self,
        query: str = "",
        *,
        limit: int | None = None,
        notes: bool = False,
        documents: bool = False,
        purpose: str | None = None,
        class_: Class | None = None,
        min_similarity: float | None = None,
        history: bool = False,
        since: datetime | str | None = None,
        until: datetime | str | None = None,
        tags: Sequence[str] | None = None,
        timezone: str | None = None,
    ) -> Recall:
        """Finds memories and what is shared, and other lanes if asked. A note or chunk taints."""
        return self._caller.call(
            ops.recall,
            query=query,
            limit=limit,
            notes=notes,
            documents=documents,
            purpose=purpose,
            class_=class_,
            min_similarity=min_similarity,
            history=history,
            since=since,
            until=until,
            tags=tags,
            timezone=timezone,
        )

    def propose(
        self,
        text: str,
        *,
        class_: Class | None = None,
        sources: Sequence[str] | None = None,
        subject: str | None = None,
        predicate: str | None = None,
        value: str | None = None,
        fields: Mapping[str, Any] | None = None,
        ttl_days: int | None = None,
        audience: Audience | None = None,
        key: str | None = None,
        space: str | None = None,
    ) -> Decision:
        """Runs the agent's words through the gate. Stored with a `key`, they replace that note.

        With one of the session's spaces, a `fact` or `preference` also waits there for the members,
        and any other class is a note for their agents.
        """
        return self._caller.call(
            ops.propose,
            text=text,
            class_=class_,
            sources=sources,
            subject=subject,
            predicate=predicate,
            value=value,
            fields=fields,
            ttl_days=ttl_days,
            audience=audience,
            key=key,
            space=space,
        )

    def dispatch(self, call: object) -> Dispatched | None:
        """Answers an OpenAI or Anthropic call to `propose_memory`. Anything else gives None."""
        ours = read_call(call)
        if ours is None:
            return None
        decision = self._propose_call(ours.arguments)
        return Dispatched(result=ours.result(reply_to(decision)), decision=decision)

    def confirm(
        self, memory: Record | str, text: str | None = None, *, digest: str | None = None
    ) -> Decision:
        """Relays the user's confirmation of a pending record, or of its id and exact text.

        Never call this on the agent's word, nor for a "yes" in the chat.
        """
        return self._caller.call(ops.confirm_in_session, **confirmation(memory, text, digest))

    def reject(self, memory: Record | str) -> Decision:
        """Relays that the user turned a pending record down."""
        if self.user is None:
            raise NotFoundError("an anonymous visitor has no records")
        caller = Caller(self._caller.transport, self._caller.who, {"user": self.user})
        return User(caller).reject(memory)

    def read_notes(
        self,
        *,
        key: str | None = None,
        prefix: str | None = None,
        query: str | None = None,
        limit: int | None = None,
    ) -> list[Record]:
        """The keyed notes with this key or prefix, ranked if there is a query. Any note taints."""
        wanted = {"key": key, "prefix": prefix, "query": query, "limit": limit}
        return self._caller.call(ops.read_notes, **wanted).notes

    def drop_note(self, key: str) -> bool:
        """Retires the note with this key, and says whether there was one."""
        return self._caller.call(ops.drop_note, key=key).dropped

    def check(
        self, tool: str, arguments: Mapping[str, Any] | None = None, *, risk: Risk = "irreversible"
    ) -> Clearance:
        """Says whether a tool call needs a person's approval, given what the session has read."""
        return self._caller.call(ops.check, tool=tool, arguments=arguments, risk=risk)

    def deny(self, tool: str) -> None:
        """Reports that a call to this tool was denied."""
        self._caller.call(ops.deny, tool=tool)

    def _propose_call(self, arguments: object) -> Decision | None:
        """A malformed call is the model's doing, so it gives None and raises nothing."""
        fields = read_arguments(arguments)
        try:
            return None if fields is None else self._caller.call(ops.propose, **fields)
        except InvalidInputError:
            return None

    def _assume_unseen_input(self) -> None:
        """For an adapter that cannot tell what the model has read."""
        if not self._has_unseen_input:
            self.observe("", "unknown")
            self._has_unseen_input = True
