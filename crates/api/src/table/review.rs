//! What a tenant's reviewers do: decide on quarantine, trace, and recover.

use memvouch::{
    Actor::{Operator, Reviewer},
    Decision, Error, Incident, IncidentInfo, Listing, RecordId, Report, Result, Snapshot, Target,
    Trace, Verification,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::memories::Selection;
use crate::{
    call::{Call, Empty, run},
    operation::{Operation, get, post},
    page::{Page, Paging},
    whose::{Whose, about_user},
};

pub(super) fn operations() -> Vec<Operation> {
    vec![
        get("/v1/users", &[Reviewer], users).named("listUsers", "List the tenant's users"),
        get("/v1/quarantine", &[Reviewer], quarantine)
            .named("listQuarantine", "List every user's quarantined records"),
        post("/v1/memories/{memory}/release", &[Reviewer], release)
            .named("release", "Lift a quarantine"),
        get("/v1/memories/{memory}/trace", &[Reviewer], trace_back)
            .named("traceBack", "Find every source, session and record behind a record"),
        get("/v1/shared", &[Reviewer], shared).named("listShared", "List tenant-wide memory"),
        post("/v1/shared/forget", &[Reviewer], forget_shared)
            .named("forgetShared", "Erase tenant-wide records"),
        post("/v1/trace", &[Reviewer], trace).named("trace", "Find all that derives from a target"),
        post("/v1/revoke", &[Reviewer], revoke)
            .named("revoke", "Disable a target and all that derives from it"),
        post("/v1/block", &[Reviewer], block)
            .named("block", "Refuse, or again allow, proposals made after reading a source"),
        post("/v1/rollback", &[Reviewer], rollback)
            .named("rollback", "Take a user or the tenant back to a moment"),
        get("/v1/snapshots", &[Reviewer], snapshots).named("listSnapshots", "List named moments"),
        post("/v1/snapshots", &[Reviewer], snapshot).named("snapshot", "Name this moment"),
        get("/v1/incidents", &[Reviewer], incidents).named("listIncidents", "List incidents"),
        post("/v1/incidents", &[Reviewer], incident)
            .named("openIncident", "Open an incident and run its seven steps"),
        post("/v1/incidents/{incident}/resume", &[Reviewer], resume)
            .named("resumeIncident", "Run the steps that an incident has left, and get its report"),
        post("/v1/verify", &[Reviewer, Operator], verify)
            .named("verify", "Check every signature and body of the tenant"),
    ]
}

/// A user's id.
#[derive(Serialize, JsonSchema)]
struct User(String);

fn users(call: &Call<'_>, paging: Paging) -> Result<Page<User>> {
    let users = call.bearer.reviewer()?.users()?.into_iter().map(User).collect();
    paging.keyed(call, users, |_, User(id)| id.clone())
}

fn quarantine(call: &Call<'_>, paging: Paging) -> Result<Listing> {
    call.bearer.reviewer()?.quarantine(paging.limit.size(call)?, paging.cursor.as_deref())
}

fn release(call: &Call<'_>, _: Empty) -> Result<Decision> {
    call.bearer.reviewer()?.release(call.id()?)
}

fn trace_back(call: &Call<'_>, _: Empty) -> Result<Trace> {
    call.bearer.reviewer()?.trace_back(call.id()?)
}

fn shared(call: &Call<'_>, selection: Selection) -> Result<Listing> {
    let whose = selection.whose();
    if whose.user.is_some() {
        return Err(Error::Invalid("tenant-wide memory has no user".into()));
    }
    whose.narrow(call.bearer.reviewer()?.shared())?.list(&selection.filter(call)?)
}

/// Tenant-wide records to erase.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SharedForgetting {
    /// The records.
    memories: Vec<RecordId>,
    /// Report what would be touched, and change nothing.
    #[serde(default)]
    dry_run: bool,
}

fn forget_shared(call: &Call<'_>, what: SharedForgetting) -> Result<Report> {
    call.bearer.reviewer()?.shared().forget(&what.memories, run(what.dry_run))
}

fn trace(call: &Call<'_>, target: Target) -> Result<Trace> {
    call.bearer.reviewer()?.trace(&target)
}

/// What to revoke.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Revocation {
    #[serde(flatten)]
    target: Target,
    /// Report what would be touched, and change nothing.
    #[serde(default)]
    dry_run: bool,
}

fn revoke(call: &Call<'_>, what: Revocation) -> Result<Report> {
    call.bearer.reviewer()?.revoke(&what.target, run(what.dry_run))
}

/// A source to block or allow.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SourceBlock {
    /// Its name or URL, its domain, or the SHA-256 of its text.
    source: String,
    /// False allows it again; true if left out.
    blocked: Option<bool>,
}

/// What a block did.
#[derive(Serialize, JsonSchema)]
struct Blocked {
    /// False if it was so already.
    changed: bool,
}

fn block(call: &Call<'_>, block: SourceBlock) -> Result<Blocked> {
    let changed = call.bearer.reviewer()?.block(&block.source, block.blocked.unwrap_or(true))?;
    Ok(Blocked { changed })
}

about_user! {
    /// What to roll back: a `user`, or `all`.
    struct Rollback {
        /// The time or snapshot to go back to.
        to: String,
        /// Every user of the tenant, and its tenant-wide memory.
        #[serde(default)]
        all: bool,
        /// Report what would be touched, and change nothing.
        #[serde(default)]
        dry_run: bool,
    }
}

fn rollback(call: &Call<'_>, what: Rollback) -> Result<Report> {
    let (reviewer, to) = (call.bearer.reviewer()?, call.bearer.moment(&what.to)?);
    match (what.all, what.whose()) {
        (true, Whose { user: None, role: None }) => reviewer.rollback(to, run(what.dry_run)),
        (false, whose @ Whose { user: Some(_), .. }) => {
            whose.to_read(call)?.rollback(to, run(what.dry_run))
        }
        _ => Err(Error::Invalid("give either `user`, with any `role`, or `all`".into())),
    }
}

fn snapshots(call: &Call<'_>, paging: Paging) -> Result<Page<Snapshot>> {
    paging.of(call, call.bearer.reviewer()?.snapshots()?)
}

/// A snapshot to take.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewSnapshot {
    /// Its name, which must not read as a time.
    name: String,
}

fn snapshot(call: &Call<'_>, new: NewSnapshot) -> Result<Snapshot> {
    call.bearer.reviewer()?.snapshot(&new.name)
}

fn incidents(call: &Call<'_>, paging: Paging) -> Result<Page<IncidentInfo>> {
    paging.of(call, call.bearer.reviewer()?.incidents()?)
}

/// An incident to open.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewIncident {
    #[serde(flatten)]
    target: Target,
    /// Erase the derived texts too, instead of keeping them as evidence.
    #[serde(default)]
    erase: bool,
}

/// The report of an incident, for programs and for people.
#[derive(Serialize, JsonSchema)]
struct IncidentReport {
    #[serde(flatten)]
    incident: Incident,
    /// The same in Markdown.
    markdown: String,
}

impl From<Incident> for IncidentReport {
    fn from(incident: Incident) -> Self {
        Self { markdown: incident.markdown(), incident }
    }
}

fn incident(call: &Call<'_>, new: NewIncident) -> Result<IncidentReport> {
    call.bearer.reviewer()?.incident(&new.target, new.erase).map(Into::into)
}

fn resume(call: &Call<'_>, _: Empty) -> Result<IncidentReport> {
    call.bearer.reviewer()?.resume_incident(call.id()?).map(Into::into)
}

fn verify(call: &Call<'_>, _: Empty) -> Result<Verification> {
    call.bearer.verify()
}
