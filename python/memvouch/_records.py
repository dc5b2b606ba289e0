"""What sessions and users get back. docs/openapi.json describes every field."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

UntrustedChannel = Literal[
    "pasted",
    "prefilled",
    "web",
    "email",
    "repository",
    "upload",
    "tool",
    "agent",
    "import",
    "unknown",
]
Channel = Literal["typed", "system", "assistant", UntrustedChannel]
Class = Literal[
    "preference", "fact", "task_state", "observation", "summary", "verified_fact", "policy"
]
Status = Literal[
    "active", "pending", "quarantined", "rejected", "superseded", "expired", "disabled", "erased"
]
Trust = Literal["untrusted", "inferred", "stated", "verified"]
Lane = Literal["memories", "notes"]
Audience = Literal["user", "tenant"]
Outcome = Literal["stored", "pending", "quarantined", "rejected"]
Risk = Literal["low", "high_impact", "irreversible"]
Permission = Literal["allow", "needs_approval"]


@dataclass(frozen=True, kw_only=True)
class SourceRef:
    """One input to a session. An outsider may have chosen its `name` and `url`."""

    id: str
    session: str
    channel: Channel
    name: str | None
    url: str | None
    version: str | None
    untrusted: bool
    observed_at: datetime


@dataclass(frozen=True, kw_only=True)
class Extracted:
    """What the policy's extractor read in a record. Only people see it."""

    title: str
    subject: str
    predicate: str


@dataclass(frozen=True, kw_only=True)
class Record:
    """A memory or a note."""

    id: str
    text: str
    class_: Class
    trust: Trust
    status: Status
    created_at: datetime
    expires_at: datetime | None
    sources: list[SourceRef]
    more_sources: bool
    channel: Channel
    reasons: list[str]
    subject: str | None
    predicate: str | None
    value: str | None
    fields: dict[str, Any]
    key: str | None
    tenant: str
    user: str | None
    role: str
    audience: Audience
    session: str
    agent: str | None
    model: str | None
    task: str | None
    writer_version: str
    replaces: list[str]
    ttl_days: int | None
    digest: str | None
    similarity: float | None
    possibly_outdated: bool
    extracted: Extracted | None


@dataclass(frozen=True, kw_only=True)
class Decision:
    """What became of a capture, a proposal or a confirmation."""

    outcome: Outcome
    reasons: list[str]
    memory: Record
    reply: str | None
    """For a proposal: what to tell the model. Never tell it the reasons."""


@dataclass(frozen=True, kw_only=True)
class Observation:
    """The sources that were new, and a decision for each statement captured from them."""

    decisions: list[Decision]
    sources: list[SourceRef]


@dataclass(frozen=True, kw_only=True)
class Recall:
    """What a recall found, best first. `prompt` holds it all, escaped, for the system message."""

    memories: list[Record]
    notes: list[Record]
    prompt: str
    withheld: int


@dataclass(frozen=True, kw_only=True)
class Summary:
    """A document's summary, with the two untrusted sources that they became."""

    text: str
    sources: list[SourceRef]


@dataclass(frozen=True, kw_only=True)
class Clearance:
    """Whether a tool call may go ahead unasked."""

    outcome: Permission
    reasons: list[str]


@dataclass(frozen=True, kw_only=True)
class Listing:
    """Records by lane. `next` is the cursor of the next page, if there is one."""

    memories: list[Record]
    notes: list[Record]
    next: str | None
    withheld: int


@dataclass(frozen=True, kw_only=True)
class Transition:
    """One change to one record."""

    memory: str
    at: datetime
    cause: str
    status: Status
    trust: Trust
    expires_at: datetime | None
    text: str


@dataclass(frozen=True, kw_only=True)
class Explanation(Record):
    """A record, with why it was kept or held and where it came from."""

    path: str
    why: list[str]
    recalled: list[str]
    copied_from: SourceRef | None
    contradicts: list[str]
    history: list[Transition]


@dataclass(frozen=True, kw_only=True)
class Diff:
    """What became active, stopped being active, or changed between two moments."""

    added: list[Record]
    removed: list[Record]
    changed: list[Record]
