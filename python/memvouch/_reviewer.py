"""What a tenant's security staff can do."""

from . import _operations as ops
from ._records import (
    Alert,
    AlertStatus,
    Audit,
    Decision,
    Explanation,
    Incident,
    IncidentInfo,
    Listing,
    Record,
    Report,
    Snapshot,
    Trace,
    Verification,
)
from ._transport import Caller
from ._user import Moment, id_of, listing


class Reviewer:
    """One tenant, as its reviewers see it. On a server this takes a reviewer's token.

    `trace`, `revoke` and `incident` start from exactly one of a `source` (its id, name, URL,
    domain or SHA-256), a `session` and a `memory`. `user` narrows the search to one user.
    """

    def __init__(self, caller: Caller) -> None:
        self._caller = caller

    def users(self) -> list[str]:
        """The tenant's users."""
        return self._caller.items(ops.list_users)

    def quarantine(self, *, limit: int | None = None, cursor: str | None = None) -> Listing:
        """The quarantined records of every user."""
        return listing(self._caller, ops.list_quarantine, limit, cursor=cursor)

    def show(self, memory: Record | str) -> Explanation:
        """Says why any record of the tenant was kept or held."""
        return self._caller.call(ops.get_memory, memory=id_of(memory))

    def release(self, memory: Record | str) -> Decision:
        """Lifts a quarantine. What would also have waited for the user still does."""
        return self._caller.call(ops.release, memory=id_of(memory))

    def reject(self, memory: Record | str) -> Decision:
        """Turns down a quarantined or pending record."""
        return self._caller.call(ops.reject, memory=id_of(memory))

    def shared(self, *, limit: int | None = None, cursor: str | None = None) -> Listing:
        """The tenant-wide memories."""
        return listing(self._caller, ops.list_shared, limit, cursor=cursor)

    def forget_shared(self, *memories: Record | str, dry_run: bool = False) -> Report:
        """Erases tenant-wide memories."""
        ids = [id_of(memory) for memory in memories]
        return self._caller.call(ops.forget_shared, memories=ids, dry_run=dry_run)

    def trace(
        self,
        *,
        source: str | None = None,
        session: str | None = None,
        memory: str | None = None,
        user: str | None = None,
    ) -> Trace:
        """Everything derived from the target, with every user, session and action it reached."""
        target = {"source": source, "session": session, "memory": memory, "user": user}
        return self._caller.call(ops.trace, **target)

    def trace_back(self, memory: Record | str) -> Trace:
        """Every source, session and record behind a record."""
        return self._caller.call(ops.trace_back, memory=id_of(memory))

    def revoke(
        self,
        *,
        source: str | None = None,
        session: str | None = None,
        memory: str | None = None,
        user: str | None = None,
        dry_run: bool = False,
    ) -> Report:
        """Disables all that descends from the target, and restores what it superseded."""
        target = {"source": source, "session": session, "memory": memory, "user": user}
        return self._caller.call(ops.revoke, dry_run=dry_run, **target)

    def block(self, source: str, *, blocked: bool = True) -> bool:
        """Refuses, or again allows, proposals from sessions that read a source. True if changed."""
        return self._caller.call(ops.block, source=source, blocked=blocked).changed

    def rollback(
        self, to: Moment, *, user: str, role: str | None = None, dry_run: bool = False
    ) -> Report:
        """Disables one user's records that came after `to`, and restores what they superseded."""
        return self._caller.call(ops.rollback, to=to, user=user, role=role, dry_run=dry_run)

    def rollback_all(self, to: Moment, *, dry_run: bool = False) -> Report:
        """Rolls back every user of the tenant, and its tenant-wide memory."""
        return self._caller.call(ops.rollback, to=to, all=True, dry_run=dry_run)

    def snapshot(self, name: str) -> Snapshot:
        """Names this moment, for use wherever a time is asked for."""
        return self._caller.call(ops.snapshot, name=name)

    def snapshots(self) -> list[Snapshot]:
        """The tenant's snapshots, oldest first."""
        return self._caller.items(ops.list_snapshots)

    def incident(
        self,
        *,
        source: str | None = None,
        session: str | None = None,
        memory: str | None = None,
        user: str | None = None,
        erase: bool = False,
    ) -> Incident:
        """Opens an incident and runs its steps. Texts stay as evidence unless `erase` is set."""
        target = {"source": source, "session": session, "memory": memory, "user": user}
        return self._caller.call(ops.open_incident, erase=erase, **target)

    def resume_incident(self, incident: str) -> Incident:
        """Runs the steps that an incident has left, and reports on it."""
        return self._caller.call(ops.resume_incident, incident=incident)

    def incidents(self) -> list[IncidentInfo]:
        """The tenant's incidents, oldest first."""
        return self._caller.items(ops.list_incidents)

    def alerts(self, status: AlertStatus | None = None) -> list[Alert]:
        """The alerts with this status, or all that are not resolved, newest first."""
        return self._caller.items(ops.list_alerts, status=status)

    def acknowledge(self, alert: str) -> Alert:
        """Notes that someone is looking at an alert."""
        return self._caller.call(ops.acknowledge_alert, alert=alert)

    def resolve(self, alert: str) -> Alert:
        """Closes an alert."""
        return self._caller.call(ops.resolve_alert, alert=alert)

    def audit(self) -> Audit:
        """Verifies the tenant's logs, looks for alerts and grades its safeguards."""
        return self._caller.call(ops.audit)

    def verify(self) -> Verification:
        """Checks every signature, body and checkpoint of the tenant."""
        return self._caller.call(ops.verify)
