"""Alerts, conflicts and audits. docs/openapi.json describes every field."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from ._records import Record
from ._reports import Fault

AlertStatus = Literal["open", "acknowledged", "resolved"]
Severity = Literal["low", "medium", "high", "critical"]
Grade = Literal["pass", "warn", "fail"]


@dataclass(frozen=True, kw_only=True)
class Alert:
    """Something that a reviewer should look at. It holds no memory text."""

    id: str
    kind: str
    severity: Severity
    status: AlertStatus
    tenant: str | None
    user: str | None
    summary: str
    memories: list[str]
    sources: list[str]
    actions: list[str]
    measured: float
    threshold: float
    raised_at: datetime
    updated_at: datetime


@dataclass(frozen=True, kw_only=True)
class Conflict:
    """Two records that seem to disagree."""

    id: str
    basis: str
    score: float | None
    older: Record
    newer: Record


@dataclass(frozen=True, kw_only=True)
class Control:
    """One safeguard, as an audit grades it."""

    name: str
    grade: Grade
    evidence: list[str]
    fixes: list[str]


@dataclass(frozen=True, kw_only=True)
class Audit:
    """A tenant's safeguards, unresolved alerts and faults."""

    ok: bool
    at: datetime
    controls: list[Control]
    alerts: list[Alert]
    faults: list[Fault]
    problems: list[str]
