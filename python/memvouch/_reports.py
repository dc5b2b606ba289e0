"""What recovery and review give back. docs/openapi.json describes every field."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from ._records import Class, Permission, Risk, SourceRef, Status, Trust


@dataclass(frozen=True, kw_only=True)
class Touched:
    """One record in a report. It has its `text` only in a dry run."""

    memory: str
    user: str | None
    from_: Status
    to: Status
    text: str | None


@dataclass(frozen=True, kw_only=True)
class Receipt:
    """Signed proof of a forget. It holds no text."""

    version: int
    tenant: str
    user: str | None
    at: datetime
    records: list[str]
    bodies: int
    signature: str


@dataclass(frozen=True, kw_only=True)
class Report:
    """What a forget, a revoke or a rollback touched, or would touch."""

    applied: bool
    changes: list[Touched]
    kept: list[Touched]
    users: list[str]
    bodies_erased: int
    damaged_users: list[str]
    receipt: Receipt | None
    remains: str | None


@dataclass(frozen=True, kw_only=True)
class Snapshot:
    """A named moment."""

    name: str
    at: datetime


@dataclass(frozen=True, kw_only=True)
class TracedSource(SourceRef):
    """A source in a trace. Edges know it as `node`."""

    node: str
    user: str | None
    revoked: bool


@dataclass(frozen=True, kw_only=True)
class TracedSession:
    """A session in a trace."""

    id: str
    user: str | None
    role: str
    agent: str | None
    opened_at: datetime


@dataclass(frozen=True, kw_only=True)
class TracedRecord:
    """A record in a trace."""

    id: str
    user: str | None
    text: str
    class_: Class
    trust: Trust
    status: Status
    created_at: datetime


@dataclass(frozen=True, kw_only=True)
class TracedAction:
    """A recall, a checked call or a denied call in a trace."""

    id: str
    user: str | None
    session: str
    kind: str
    at: datetime
    query: str | None
    recalled: list[str]
    tool: str | None
    arguments: Any
    risk: Risk | None
    outcome: Permission | None
    held_credential: bool


@dataclass(frozen=True, kw_only=True)
class Edge:
    """From what was read to what came of it."""

    from_: str
    to: str


@dataclass(frozen=True, kw_only=True)
class Trace:
    """A provenance graph."""

    sources: list[TracedSource]
    sessions: list[TracedSession]
    records: list[TracedRecord]
    actions: list[TracedAction]
    edges: list[Edge]
    users: list[str]
    damaged_users: list[str]


@dataclass(frozen=True, kw_only=True)
class Target:
    """Where an incident starts."""

    source: str | None
    session: str | None
    memory: str | None
    user: str | None


@dataclass(frozen=True, kw_only=True)
class Replayed:
    """A recall or a check, run again on clean memory."""

    action: str
    changed: bool
    removed: list[str]
    added: list[str]
    outcome: Permission | None


@dataclass(frozen=True, kw_only=True)
class Notice:
    """What to tell one user about an incident. It holds no memory text."""

    user: str | None
    records: list[str]
    text: str


@dataclass(frozen=True, kw_only=True)
class IncidentInfo:
    """An incident in a list."""

    id: str
    tenant: str
    opened_at: datetime
    target: Target
    steps_done: int


@dataclass(frozen=True, kw_only=True)
class Incident(IncidentInfo):
    """The report of an incident. `markdown` says the same for people."""

    disabled: list[Touched]
    trace: Trace
    tools: list[str]
    credentials: list[str]
    blocked: list[str]
    bodies_erased: int
    replayed: list[Replayed]
    notices: list[Notice]
    scenario: str
    markdown: str


@dataclass(frozen=True, kw_only=True)
class Fault:
    """One thing that is wrong with a store."""

    kind: str
    tenant: str | None
    user: str | None
    memory: str | None
    detail: str


@dataclass(frozen=True, kw_only=True)
class Verification:
    """What a check of the tenant's logs found."""

    ok: bool
    logs: int
    events: int
    records: int
    logs_without_checkpoint: int
    faults: list[Fault]
