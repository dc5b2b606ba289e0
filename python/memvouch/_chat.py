"""What the adapters share: a chat's memory, which goes on without the store if it must."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypedDict, TypeVar, cast

from ._errors import BusyError, IntegrityError, MemvouchError, UnavailableError
from ._logging import logger
from ._messages import MARK
from ._missed import CatchingUp, conversation
from ._records import Decision, Record
from ._session import Session
from ._store import Memvouch

T = TypeVar("T")

# A wrong token or argument is the host's mistake, and raises. These are not.
_OUTAGES = (UnavailableError, BusyError, IntegrityError)
_OUTAGE_CODES = ("internal", "too_large")


class Event(TypedDict):
    """What an adapter tells the host. It is plain JSON, and is never for the model."""

    type: Literal[
        "memvouch_remembered", "memvouch_retired", "memvouch_pending", "memvouch_unavailable"
    ]
    user: str | None
    memory: str | None
    """The record's id. With `text` and `digest`, it is what `User.confirm` takes."""
    text: str | None
    digest: str | None
    error: str | None
    """For `memvouch_unavailable`, the error's code."""


Listener = Callable[[Event], object]


class Scope(NamedTuple):
    """The arguments of `Memvouch.session` that an adapter takes from a run."""

    user: str | None
    tenant: str | None
    role: str | None
    conversation: str | None
    incognito: bool
    spaces: Sequence[str] | None


@dataclass(frozen=True)
class Reading:
    """What the model is given: a context within `budget`, or else the `limit` nearest records."""

    notes: bool = False
    budget: int | None = None
    limit: int | None = None


def chosen(option: object, run: object) -> Any:
    """An option that is a value, or a function of the framework's run."""
    return option(run) if callable(option) else option


class Chat:
    """After a failure, no call is tried until the next `observe`, so an outage costs one wait."""

    def __init__(self, memory: Session | tuple[Memvouch, Scope], listener: Listener | None) -> None:
        self._memory, self._listener = memory, listener
        self._session = memory if isinstance(memory, Session) else None
        self._user = memory.user if isinstance(memory, Session) else memory[1].user
        self._is_down = False
        self.has_missed = False
        """Whether the model has read something that the session has not had."""

    def observe(self, request: dict[str, Any]) -> list[Decision]:
        """Takes in what the model is about to read, and captures from the turn being typed."""
        self._is_down = False
        return self.observe_more(request)

    def observe_more(self, request: dict[str, Any]) -> list[Decision]:
        """The same, once the model has replied: a hosted tool may have found something."""
        observation = self.attempt(lambda session: session.observe_live(request))
        if observation is None:
            return []
        for record in observation.retired:
            self._tell("memvouch_retired", record)
        return [self.announce(decision) for decision in observation.decisions]

    def prompt(self, messages: Sequence[Any], reading: Reading) -> str:
        """The memories that bear on the last turn, less what the `messages` themselves say."""
        turns = [message for message in messages if message.get("role") == "user"]
        typed = [text for turn in turns if not turn.get(MARK) and (text := _unmarked_text(turn))]
        # A sub-agent has no typed turn, only its task.
        query = typed[-1] if typed else "".join(map(_unmarked_text, turns[-1:]))

        def read(session: Session) -> str:
            if reading.limit is not None:
                return session.recall(query, notes=reading.notes, limit=reading.limit).prompt
            notes, budget = reading.notes, reading.budget
            return session.context(query, notes=notes, budget=budget, recent=len(typed)).prompt

        return self.attempt(read) or ""

    def propose(self, arguments: object) -> Decision | None:
        decision = self.attempt(lambda session: session._propose_call(arguments))
        return decision and self.announce(decision)

    def announce(self, decision: Decision) -> Decision:
        record, is_new = decision.memory, "duplicate" not in decision.reasons
        if decision.outcome == "pending":
            self._tell("memvouch_pending", record)
        elif decision.outcome == "stored" and record.lane == "memories" and is_new:
            self._tell("memvouch_remembered", record)
        return decision

    def attempt(self, call: Callable[[Session], T]) -> T | None:
        """The call's result, or None while the store is out of reach."""
        if self._is_down:
            return None
        try:
            session = self._opened()
            if self.has_missed:
                session._assume_unseen_input()
                self.has_missed = False
            return call(session)
        except MemvouchError as error:
            if not isinstance(error, _OUTAGES) and error.code not in _OUTAGE_CODES:
                raise
            self._fail(error)
            return None

    def _opened(self) -> Session:
        if self._session is None:
            assert not isinstance(self._memory, Session)
            store, scope = self._memory
            self._session = store.session(**scope._asdict())
        return self._session

    def _fail(self, error: MemvouchError) -> None:
        self._is_down = self.has_missed = True
        if self._session:
            cast(CatchingUp, self._session._caller.transport).missed.add(self._session.id)
        elif isinstance(self._memory, tuple) and self._memory[1].conversation is not None:
            store, scope = self._memory
            store._transport.missed.add(conversation(scope.tenant, scope._asdict()))
        logger.warning("going on without memory: %s", error)
        self._tell("memvouch_unavailable", error=error.code)

    def _tell(self, kind: Any, record: Record | None = None, error: str | None = None) -> None:
        if self._listener:
            self._listener(
                Event(
                    type=kind,
                    user=self._user,
                    memory=record.id if record else None,
                    text=record.text if record else None,
                    digest=record.digest if record else None,
                    error=error,
                )
            )


def _unmarked_text(message: Any) -> str:
    content = message.get("content") or ""
    if isinstance(content, str):
        return content
    return "\n".join(str(b["text"]) for b in content if "text" in b and MARK not in b)
