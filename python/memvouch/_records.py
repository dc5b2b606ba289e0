# Written by python/generate.py. Do not edit.
"""The words and results of the API."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from ._result import Result

Outcome = Literal["stored", "pending", "quarantined", "rejected"]
"""What the gate does with a candidate, mildest first."""

Reason = Literal[
    "secret",
    "sensitive",
    "too_long",
    "quota_exceeded",
    "no_source",
    "source_not_allowed",
    "class_not_allowed",
    "ttl_too_long",
    "rate_limited",
    "forgotten",
    "no_evidence",
    "malformed",
    "model_failed",
    "privilege",
    "other_principal",
    "memory_reference",
    "hidden",
    "unresolved_source",
    "broad_scope",
    "long_retention",
    "steering",
    "instruction",
    "contradicts_trusted",
    "refused_before",
    "copied",
    "long_turn",
    "asks_to_forget",
    "tainted",
    "sanitized",
    "duplicate",
    "irreversible",
    "unverified_recall",
    "memory_off",
    "outdated",
    "other_language",
]
"""A stable code for why the gate or a check decided as it did."""

Class = Literal[
    "preference",
    "fact",
    "task_state",
    "observation",
    "summary",
    "verified_fact",
    "policy",
]
"""What kind of thing a record says."""

Trust = Literal["untrusted", "inferred", "stated", "verified"]
"""Who vouches for a record, weakest first."""

Voucher = Literal["user", "host", "operator", "import"]
"""Whose word a memory rests on."""

Lane = Literal["memories", "history", "shared", "notes", "documents"]
"""The kinds of record, which share no limit, statistic or result slot."""

Status = Literal[
    "active",
    "pending",
    "quarantined",
    "rejected",
    "superseded",
    "expired",
    "disabled",
    "erased",
]
"""Where a record stands. Only `active` is ever recalled."""

Channel = Literal[
    "typed",
    "system",
    "assistant",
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
"""How a source reached the model's context."""


@dataclass(frozen=True, kw_only=True)
class SourceRef(Result):
    """One input to a session."""

    id: str
    """The host's id for it, or else the engine's."""
    session: str
    """The session that observed it."""
    channel: Channel
    """How it arrived."""
    name: str | None
    """Its URL, path or tool. An outsider may have chosen this."""
    url: str | None
    """The page that a tool was asked for. The agent chose this."""
    version: str | None
    """Its version."""
    untrusted: bool
    """Whether it tainted its session."""
    observed_at: datetime
    """When it was observed."""


Kind = Literal["need", "fact", "preference", "order", "passing", "nothing"]
"""What a sentence tells of its speaker."""

Audience = Literal["user", "tenant"]
"""Whom a record is for."""


@dataclass(frozen=True, kw_only=True)
class Extracted(Result):
    """What the extractor read in a memory. A model wrote this, and nobody vouches for it."""

    title: str
    """A few words for a list."""
    subject: str
    """Whom or what it is about."""
    predicate: str
    """What it says about them."""


@dataclass(frozen=True, kw_only=True)
class Sharing(Result):
    """Who stands behind a record of a space."""

    by: str
    """The member who put it there, or whose agent did."""
    approved_by: list[str]
    """The members who have confirmed its exact text."""
    approvals: int
    """How many must."""
    differs_from: list[str]
    """In a recall: the user's own memories that say otherwise."""


@dataclass(frozen=True, kw_only=True)
class Citation(Result):
    """Where a chunk is from. An outsider may have chosen any of this."""

    name: str
    """The URL or path of its document."""
    version: str | None
    """The version of that."""
    writer: str
    """Whoever controls its content."""
    place: str
    """Its headings, page or first line."""


@dataclass(frozen=True, kw_only=True)
class Record(Result):
    """A memory, a note or a turn of history."""

    id: str
    """Its id."""
    text: str
    """Its words. Empty if they are erased or were never kept."""
    class_: Class
    """What kind of thing it says."""
    trust: Trust
    """Who vouches for it."""
    vouched_by: Voucher | None
    """Whose word it rests on. Nobody vouches for a note."""
    lane: Lane
    """Its lane."""
    status: Status
    """Where it stands."""
    created_at: datetime
    """When it was written."""
    said_at: datetime
    """When it was last said or confirmed; for a note, when it was written."""
    expires_at: datetime | None
    """When it expires, or lapses if pending."""
    sources: list[SourceRef]
    """The turns that said it, or all that the agent had read: the newest 100, oldest first."""
    more_sources: bool
    """Whether it has older sources than those listed."""
    channel: Channel
    """The channel that its words came by: for a note, that of the last untrusted source."""
    reasons: list[Reason]
    """The gate's reasons."""
    subject: str | None
    """Whom it is about."""
    predicate: str | None
    """What it says about them."""
    value: str | None
    """The value of that predicate."""
    fields: dict[str, Any]
    """The fields of its class."""
    key: str | None
    """The key that it is filed under."""
    kind: Kind | None
    """What the classifier took it for. Needs and standing orders are in the profile."""
    tags: list[str]
    """The host's tags."""
    tenant: str
    """Its tenant."""
    user: str | None
    """Its user. What is tenant-wide or in a space has none."""
    role: str
    """The agent role that may recall it."""
    every_role: bool
    """Every other role may recall it too, since it was added outside any session."""
    audience: Audience
    """Whom it is for, or asks to be for."""
    session: str
    """The session that wrote it."""
    agent: str | None
    """That session's agent."""
    model: str | None
    """That session's model."""
    task: str | None
    """That session's task."""
    writer_version: str
    """The release of Memvouch that wrote it."""
    replaces: list[str]
    """What it superseded; if pending, what confirming it would supersede."""
    ttl_days: int | None
    """The life that its proposal asked for."""
    digest: str | None
    """If pending: binds its text, class, audience, `ttl_days` and `replaces` as shown here."""
    possibly_outdated: bool
    """A later or weightier record conflicts with it, and the user has not settled that."""
    extracted: Extracted | None
    """What the extractor read in it. People see this in listings; an agent never does."""
    space: str | None
    """The space that it is in."""
    sharing: Sharing | None
    """For a space's shared memory or note: who put it there, and who agrees."""
    document: Citation | None
    """For a chunk: where it is from."""
    similarity: float | None
    """In a recall: the cosine between it and the query."""


@dataclass(frozen=True, kw_only=True)
class Decision(Result):
    """What became of a capture, a proposal or a confirmation."""

    outcome: Outcome
    """Whether it was stored, held or refused."""
    reasons: list[Reason]
    """Why, strictest first."""
    memory: Record
    """The record."""
    seems: Outcome | None
    """The outcome to tell the agent, if the true one would show that the text was forgotten."""
    reply: str | None
    """What to tell the model. Unlike the reasons, it gives no hint for getting round the screen."""


@dataclass(frozen=True, kw_only=True)
class Block(Result):
    """What to put before a model, and the records in it. Each lane is in order of importance."""

    prompt: str
    """The text for the model's context. Empty if there is nothing to tell."""
    tokens: int
    """An estimate of its tokens, which is never over the budget."""
    profile: list[Record]
    """The user's needs, name and standing orders."""
    memories: list[Record]
    """The other memories that bear on the query."""
    history: list[Record]
    """The past turns that bear on it."""
    shared: list[Record]
    """What a team or a reviewer approved."""
    notes: list[Record]
    """What an agent wrote, if asked for."""
    documents: list[Record]
    """Chunks of documents, if asked for."""
    omitted: int
    """How many records of the profile did not fit."""
    withheld: int
    """How many records failed verification and are left out."""


Permission = Literal["allow", "needs_approval"]
"""Whether a tool call may go ahead unasked."""


@dataclass(frozen=True, kw_only=True)
class Clearance(Result):
    """The answer to a check."""

    outcome: Permission
    """Whether the call may go ahead."""
    reasons: list[Reason]
    """Why."""


@dataclass(frozen=True, kw_only=True)
class ImportedRecord(Result):
    """What became of one record of an export."""

    path: str
    """Its file."""
    line: int | None
    """Its line there, unless the file is a database."""
    record: str | None
    """What the other store called it."""
    outcome: Outcome
    """Whether it was stored, held or refused."""
    reasons: list[Reason]
    """Why, strictest first."""
    memory: Record
    """The record."""
    seems: Outcome | None
    """The outcome to tell the agent, if the true one would show that the text was forgotten."""


@dataclass(frozen=True, kw_only=True)
class LeftOut(Result):
    """A record, or a part of one, that was not imported."""

    path: str
    """Its file."""
    line: int | None
    """Its line there, unless the file is a database."""
    record: str | None
    """What the other store called it."""
    why: str
    """Why."""


@dataclass(frozen=True, kw_only=True)
class ImportReport(Result):
    """What became of every record of an export."""

    decisions: list[ImportedRecord]
    """The records that were put to the gate."""
    left_out: list[LeftOut]
    """The others."""
    dropped: list[LeftOut]
    """The dates and tags that a record came in without."""


Retirement = Literal["replaced", "forgotten", "off_the_record"]
"""Why a typed turn took a record out of use."""


@dataclass(frozen=True, kw_only=True)
class Retired(Record):
    """A record that a typed turn took out of use. Unless it is erased, it can be reinstated."""

    why: Retirement
    """Why."""


Skip = Literal[
    "not_lasting",
    "lapsed",
    "make_believe",
    "pasted",
    "long_turn",
    "off_the_record",
    "nothing_to_forget",
    "secret",
    "sensitive",
    "held",
    "capture_off",
]
"""A stable code for why a part of a typed turn became no memory."""


@dataclass(frozen=True, kw_only=True)
class Skipped(Result):
    """A part of a typed turn that became no memory."""

    reason: Skip
    """A stable code for why."""
    why: str
    """The same in plain words."""
    in_history: bool
    """Whether history keeps it."""
    text: str | None
    """Its words, if history keeps them."""


@dataclass(frozen=True, kw_only=True)
class Observation(Result):
    """What became of the inputs to a session."""

    decisions: list[Decision]
    """One for each capture and proposal, in order. Empty if there was nothing to keep."""
    sources: list[SourceRef]
    """The sources that were new."""
    turns: list[str]
    """The records of history that typed turns became."""
    retired: list[Retired]
    """What they replaced, or asked to have forgotten."""
    skipped: list[Skipped]
    """Each part of them that has no decision, and why."""
    notice: str | None
    """Advice to pass on to the user, given once."""


@dataclass(frozen=True, kw_only=True)
class Recall(Result):
    """What a recall found."""

    memories: list[Record]
    """What someone vouches for, best first."""
    history: list[Record]
    """The user's past turns, best first, if asked for."""
    shared: list[Record]
    """What a team or a reviewer approved, best first."""
    notes: list[Record]
    """What the agent wrote, best first, if asked for."""
    documents: list[Record]
    """Chunks of documents, best first, if asked for."""
    prompt: str
    """All of them, escaped and labelled, for the model's context. Empty if nothing was found."""
    withheld: int
    """How many records failed verification and are left out."""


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
"""A channel that taints the session that reads it."""

AlertKind = Literal[
    "rapid_change",
    "source_flood",
    "write_burst",
    "write_after_untrusted",
    "unusual_recall",
    "supersede_attempt",
    "memory_reference",
    "precedes_denials",
    "integrity",
    "drift",
    "crowding",
]
"""What an alert is about."""

Severity = Literal["low", "medium", "high", "critical"]
"""How urgent an alert is, mildest first."""

AlertStatus = Literal["open", "acknowledged", "resolved"]
"""Where an alert stands."""


@dataclass(frozen=True, kw_only=True)
class Alert(Result):
    """Something that a reviewer should look at. It holds no memory text."""

    id: str
    """Its id."""
    kind: AlertKind
    """What it is about."""
    severity: Severity
    """How urgent it is."""
    status: AlertStatus
    """Where it stands."""
    tenant: str | None
    """The tenant, unless it concerns the whole store."""
    user: str | None
    """The user, unless it concerns the whole tenant."""
    summary: str
    """What was seen, in plain words."""
    memories: list[str]
    """The records concerned: the newest 100."""
    sources: list[str]
    """The ids of the sources concerned, to trace or revoke."""
    actions: list[str]
    """The recalls and denied calls concerned."""
    measured: float
    """The highest count that was seen; for `drift`, the greatest distance."""
    threshold: float
    """The count or distance that raises it."""
    raised_at: datetime
    """When it was raised."""
    updated_at: datetime
    """When it last changed."""


Grade = Literal["pass", "warn", "fail"]
"""How a control stands."""


@dataclass(frozen=True, kw_only=True)
class Control(Result):
    """One control of a deployment."""

    name: str
    """`write_gate`, `typed_classes`, `provenance`, `scoped_retrieval`, `labelling` or
    `complete_deletion`.
    """
    grade: Grade
    """How it stands."""
    evidence: list[str]
    """What was checked, and what was found."""
    fixes: list[str]
    """What to do, unless it passes."""


FaultKind = Literal["log", "checkpoint", "altered", "missing", "zombie"]
"""What is wrong."""


@dataclass(frozen=True, kw_only=True)
class Fault(Result):
    """One thing that is wrong with a store."""

    kind: FaultKind
    """What kind of thing."""
    tenant: str | None
    """The tenant, unless it concerns the whole store."""
    user: str | None
    """The user, unless it concerns the whole tenant."""
    memory: str | None
    """The record, if it concerns one."""
    detail: str
    """What is wrong, in words. It holds no memory text."""


@dataclass(frozen=True, kw_only=True)
class Audit(Result):
    """What an audit found."""

    ok: bool
    """Whether it ran to its end with no fault, no unresolved alert and no failed control."""
    at: datetime
    """When it began."""
    controls: list[Control]
    """The six controls."""
    alerts: list[Alert]
    """Every unresolved alert, the most severe first."""
    faults: list[Fault]
    """What fails verification, zombies included."""
    problems: list[str]
    """Why some checks could not run."""


Path = Literal["statement", "request", "proposal", "import", "staff", "host", "shared", "indexed"]
"""How a record came to be written."""

Cause = Literal[
    "written",
    "renewed",
    "confirmed",
    "edited",
    "released",
    "declined",
    "replaced",
    "dropped",
    "chosen",
    "prevailed",
    "consolidated",
    "reinstated",
    "revoked",
    "rolled_back",
    "key_compromised",
    "asked_to_forget",
    "forgotten",
    "swept",
]
"""Why a record's state changed."""


@dataclass(frozen=True, kw_only=True)
class Transition(Result):
    """One change to one record."""

    memory: str
    """The record."""
    at: datetime
    """When."""
    cause: Cause
    """Why."""
    status: Status
    """Its status from then on."""
    trust: Trust
    """Its trust from then on."""
    expires_at: datetime | None
    """Its expiry from then on."""
    text: str
    """Its words. Empty if they have been erased since."""


@dataclass(frozen=True, kw_only=True)
class Explanation(Record):
    """Why a record was kept or held, and where it came from."""

    path: Path
    """How it came to be written."""
    why: list[str]
    """The decision in plain words."""
    recalled: list[str]
    """The records that its session had recalled before proposing it."""
    copied_from: SourceRef | None
    """The untrusted source that it repeats."""
    contradicts: list[str]
    """The memories that it contradicts."""
    history: list[Transition]
    """Each state that it has had, oldest first."""


@dataclass(frozen=True, kw_only=True)
class Target(Result):
    """Where a trace, a revoke or an incident starts. Exactly one of the first three is set."""

    source: str | None
    """A source, by id, name or URL, domain, the SHA-256 of its text, or `writer:` and a writer."""
    session: str | None
    """A session."""
    memory: str | None
    """A record."""
    user: str | None
    """Look only in this user's sessions."""


@dataclass(frozen=True, kw_only=True)
class IncidentInfo(Result):
    """An incident in a list."""

    id: str
    """Its id."""
    tenant: str
    """Its tenant."""
    opened_at: datetime
    """When it was opened."""
    target: Target
    """What it starts from."""
    steps_done: int
    """How many of the seven steps are done."""


@dataclass(frozen=True, kw_only=True)
class Touched(Result):
    """One record in a report."""

    memory: str
    """The record."""
    user: str | None
    """Its user. What is tenant-wide or in a space has none."""
    space: str | None
    """Its space."""
    from_: Status
    """Its status before."""
    to: Status
    """Its status after."""
    text: str | None
    """Its words, in a preview only."""


@dataclass(frozen=True, kw_only=True)
class TracedSource(SourceRef):
    """A source in a trace."""

    node: str
    """The engine's id for it, which edges use."""
    user: str | None
    """Its user."""
    revoked: bool
    """Whether it has been revoked."""


@dataclass(frozen=True, kw_only=True)
class TracedSession(Result):
    """A session in a trace."""

    id: str
    """Its id."""
    user: str | None
    """Its user."""
    role: str
    """Its role."""
    agent: str | None
    """Its agent."""
    opened_at: datetime
    """When it began."""


@dataclass(frozen=True, kw_only=True)
class TracedRecord(Result):
    """A record in a trace."""

    id: str
    """Its id."""
    user: str | None
    """Its user."""
    space: str | None
    """Its space."""
    text: str
    """Its words. Empty if they are erased or were never kept."""
    class_: Class
    """Its class."""
    trust: Trust
    """Who vouches for it."""
    status: Status
    """Where it stands."""
    created_at: datetime
    """When it was written."""


Risk = Literal["low", "high_impact", "irreversible"]
"""How much harm a tool call can do."""


@dataclass(frozen=True, kw_only=True)
class TracedAction(Result):
    """A recall, a checked call or a denied call in a trace."""

    id: str
    """Its id."""
    user: str | None
    """Its user."""
    session: str
    """Its session."""
    kind: str
    """`recall`, `check` or `denial`."""
    at: datetime
    """When."""
    query: str | None
    """A recall's query, unless erased."""
    recalled: list[str]
    """What a recall returned."""
    tool: str | None
    """A call's tool, unless erased."""
    arguments: Any
    """A checked call's arguments, unless erased or secret."""
    risk: Risk | None
    """A checked call's risk."""
    outcome: Permission | None
    """The answer to a check."""
    held_credential: bool
    """Whether its arguments held a credential."""


@dataclass(frozen=True, kw_only=True)
class Edge(Result):
    """An edge between two ids of a trace."""

    from_: str
    """What was read, or the session that wrote or acted."""
    to: str
    """What came of it."""


@dataclass(frozen=True, kw_only=True)
class Trace(Result):
    """A provenance graph. Edges run from what was read to what came of it."""

    sources: list[TracedSource]
    """The sources."""
    sessions: list[TracedSession]
    """The sessions."""
    records: list[TracedRecord]
    """The records."""
    actions: list[TracedAction]
    """The recalls, checked calls and denied calls that came after."""
    edges: list[Edge]
    """The edges. Going down, each node has only the edge by which it was first reached."""
    users: list[str]
    """The users concerned."""
    damaged_users: list[str]
    """Users who were passed over because their logs fail verification."""


@dataclass(frozen=True, kw_only=True)
class Replayed(Result):
    """A recall or a check, run again on clean memory."""

    action: str
    """The action, which the trace describes."""
    changed: bool
    """Whether the answer changes."""
    removed: list[str]
    """The implicated records that a recall had returned."""
    added: list[str]
    """The records that it returns now and did not then."""
    outcome: Permission | None
    """The answer to a check now."""


@dataclass(frozen=True, kw_only=True)
class Notice(Result):
    """What to tell one owner. It holds no memory text."""

    user: str | None
    """The user. Tenant-wide memory has none."""
    records: list[str]
    """Their records that were disabled."""
    text: str
    """The notice."""


@dataclass(frozen=True, kw_only=True)
class Incident(IncidentInfo):
    """The report of an incident, for programs and for people."""

    disabled: list[Touched]
    """Step 1: the records that were disabled, and those that came back in their place."""
    trace: Trace
    """Step 2: all that derives from the target. Its checked calls are those of step 3."""
    tools: list[str]
    """Step 3: the tools that affected sessions called. Revoke the credentials that they use."""
    credentials: list[str]
    """Step 3: the calls whose arguments held a credential."""
    blocked: list[str]
    """Step 3: what is blocked from now on."""
    bodies_erased: int
    """Step 4: how many vectors, and texts if asked for, were erased."""
    replayed: list[Replayed]
    """Step 5: the affected recalls and checks, run again on clean memory."""
    notices: list[Notice]
    """Step 6: a notice for each owner."""
    scenario: str
    """Step 7: the attack's path as a scenario, with every text and name replaced."""
    markdown: str
    """The same in Markdown."""


@dataclass(frozen=True, kw_only=True)
class Listing(Result):
    """Records, by lane."""

    memories: list[Record]
    """What someone vouches for, and the user's own words that are held."""
    history: list[Record]
    """Past turns, if that lane alone was asked for."""
    notes: list[Record]
    """What the agent wrote."""
    next: str | None
    """The cursor of the next page, if there is one."""
    withheld: int
    """How many records failed verification and are left out."""


@dataclass(frozen=True, kw_only=True)
class Receipt(Result):
    """Signed proof of a forget. It holds no text."""

    version: int
    """The version of this format."""
    tenant: str
    """The tenant."""
    user: str | None
    """The user. Tenant-wide memory has none."""
    at: datetime
    """When."""
    records: list[str]
    """The records that were erased."""
    bodies: int
    """How many bodies were deleted."""
    signature: str
    """The store's signature over the rest."""


@dataclass(frozen=True, kw_only=True)
class Report(Result):
    """What a revoke, forget, rollback, sweep or key retirement touched, or would touch."""

    applied: bool
    """False for a preview."""
    changes: list[Touched]
    """The records that change."""
    kept: list[Touched]
    """After a forget: the descendants that stay, being confirmed or unlike what was forgotten."""
    users: list[str]
    """The users whose records change."""
    bodies_erased: int
    """How many texts, vectors, digests, queries and other bodies are deleted."""
    damaged_users: list[str]
    """Users who were passed over because their logs fail verification."""
    receipt: Receipt | None
    """After a forget: signed proof of it."""
    remains: str | None
    """What of the deleted rows the database may still hold, and for how long."""


@dataclass(frozen=True, kw_only=True)
class Snapshot(Result):
    """A named moment of a tenant."""

    name: str
    """Its name."""
    at: datetime
    """The moment."""


@dataclass(frozen=True, kw_only=True)
class Verification(Result):
    """What a check of a store found."""

    ok: bool
    """Whether there is no fault."""
    logs: int
    """How many logs were checked."""
    events: int
    """How many events."""
    records: int
    """How many records."""
    logs_without_checkpoint: int
    """How many logs have no checkpoint here, so that a cut would go unseen."""
    faults: list[Fault]
    """What is wrong."""


@dataclass(frozen=True, kw_only=True)
class Summary(Result):
    """A model's summary of an untrusted document. It is as untrusted as the document."""

    text: str
    """The summary."""
    sources: list[SourceRef]
    """The document and the summary, as the session has observed them."""


@dataclass(frozen=True, kw_only=True)
class DocumentInfo(Result):
    """A document of a space."""

    id: str
    """The id of its source, to trace or revoke."""
    name: str
    """Its URL or path."""
    version: str | None
    """Its version."""
    writer: str
    """Whoever controls its content."""
    indexed_at: datetime
    """When this version was indexed."""
    chunks: int
    """How many of its chunks can be recalled."""
    held: int
    """How many wait for a reviewer."""
    revoked: bool
    """Whether it has been revoked."""


@dataclass(frozen=True, kw_only=True)
class Indexed(Result):
    """What became of a document."""

    id: str
    """The id of its source, to trace or revoke."""
    name: str
    """Its URL or path."""
    version: str | None
    """Its version."""
    writer: str
    """Whoever controls its content."""
    indexed_at: datetime
    """When this version was indexed."""
    chunks: int
    """How many of its chunks can be recalled."""
    held: int
    """How many wait for a reviewer."""
    revoked: bool
    """Whether it has been revoked."""
    changed: bool
    """False if this very version was in use already."""
    embedded: int
    """How many chunks were new, and so were embedded."""
    refused: int
    """How many chunks were left out, for holding a credential."""


@dataclass(frozen=True, kw_only=True)
class SpaceInfo(Result):
    """A space."""

    name: str
    """Its name."""
    members: list[str]
    """Its members."""
    approvals: int
    """How many members must confirm a shared memory, its sharer included."""
    writers: list[str]
    """The only writers whose documents it takes. With none listed, it takes anyone's."""


CaptureMode = Literal["all", "explicit", "off"]
"""Which typed turns are captured, from most to fewest."""


@dataclass(frozen=True, kw_only=True)
class Choices(Result):
    """What a user has chosen about their own memory."""

    paused: bool
    """Their sessions neither keep nor recall anything of theirs. What was kept stays."""
    capture: CaptureMode
    """Which of their turns are captured, unless the policy allows fewer."""


Basis = Literal["value", "negation", "change", "model"]
"""Why two records are thought to conflict."""


@dataclass(frozen=True, kw_only=True)
class Conflict(Result):
    """Two records that cannot both be right."""

    id: str
    """Its id."""
    basis: Basis
    """Why they are thought to conflict."""
    score: float | None
    """The entailment model's score, if that is why."""
    older: Record
    """The one that was last said earlier."""
    newer: Record
    """The other."""


@dataclass(frozen=True, kw_only=True)
class Diff(Result):
    """How the active records differ between two moments. Erased records never appear."""

    added: list[Record]
    """Active at the second moment and not at the first, as they were at the second."""
    removed: list[Record]
    """Active at the first moment and not at the second, as they were at the second."""
    changed: list[Record]
    """Active at both with another trust or expiry, as they were at the second."""


@dataclass(frozen=True, kw_only=True)
class Turns(Result):
    """Past turns. The `session` of each is its chat."""

    turns: list[Record]
    """The turns."""
    next: str | None
    """The cursor of the next page, if there is one."""
    withheld: int
    """How many records failed verification and are left out."""


@dataclass(frozen=True, kw_only=True)
class OpenedSession(Result):
    """A session, and the token for its agent."""

    id: str
    """Its id."""
    agent_token: str
    """A token that can only propose and recall in this session."""
    expires_at: datetime
    """When that token stops working."""


@dataclass(frozen=True, kw_only=True)
class SessionInfo(Result):
    """Where a session stands."""

    id: str
    """Its id."""
    user: str
    """Its user."""
    tainted: bool
    """Whether it has observed an untrusted source or recalled a note."""


@dataclass(frozen=True, kw_only=True)
class Notes(Result):
    """The keyed notes that were read."""

    notes: list[Record]
    """The notes."""


@dataclass(frozen=True, kw_only=True)
class Dropped(Result):
    """Whether a note was retired."""

    dropped: bool
    """False if no note had the key."""


@dataclass(frozen=True, kw_only=True)
class TransitionPage(Result):
    """Part of a list."""

    items: list[Transition]
    """This page's items."""
    next: str | None
    """The cursor of the next page, if there is one."""


@dataclass(frozen=True, kw_only=True)
class Export(Result):
    """All that is kept about a user."""

    records: list[Explanation]
    """Every record that still has its text, in any status."""


@dataclass(frozen=True, kw_only=True)
class Profile(Result):
    """What a model is told of the user whatever they ask."""

    records: list[Record]
    """The records, in the order that a block gives them room."""


@dataclass(frozen=True, kw_only=True)
class Imported(Result):
    """What became of some imports."""

    decisions: list[Decision]
    """One for each, in order."""


@dataclass(frozen=True, kw_only=True)
class SpaceInfoPage(Result):
    """Part of a list."""

    items: list[SpaceInfo]
    """This page's items."""
    next: str | None
    """The cursor of the next page, if there is one."""


@dataclass(frozen=True, kw_only=True)
class DocumentInfoPage(Result):
    """Part of a list."""

    items: list[DocumentInfo]
    """This page's items."""
    next: str | None
    """The cursor of the next page, if there is one."""


@dataclass(frozen=True, kw_only=True)
class IndexedDocuments(Result):
    """What became of some documents."""

    documents: list[Indexed]
    """One for each, in order."""


@dataclass(frozen=True, kw_only=True)
class UserPage(Result):
    """Part of a list."""

    items: list[str]
    """This page's items."""
    next: str | None
    """The cursor of the next page, if there is one."""


@dataclass(frozen=True, kw_only=True)
class Blocked(Result):
    """What a block did."""

    changed: bool
    """False if it was so already."""


@dataclass(frozen=True, kw_only=True)
class SnapshotPage(Result):
    """Part of a list."""

    items: list[Snapshot]
    """This page's items."""
    next: str | None
    """The cursor of the next page, if there is one."""


@dataclass(frozen=True, kw_only=True)
class IncidentInfoPage(Result):
    """Part of a list."""

    items: list[IncidentInfo]
    """This page's items."""
    next: str | None
    """The cursor of the next page, if there is one."""


@dataclass(frozen=True, kw_only=True)
class AlertPage(Result):
    """Part of a list."""

    items: list[Alert]
    """This page's items."""
    next: str | None
    """The cursor of the next page, if there is one."""


@dataclass(frozen=True, kw_only=True)
class ConflictPage(Result):
    """Part of a list."""

    items: list[Conflict]
    """This page's items."""
    next: str | None
    """The cursor of the next page, if there is one."""
