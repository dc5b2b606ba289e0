//! The security event stream: JSON Lines for a SIEM, with ids and codes and never anyone's text.
//!
//! Changes are read from what was committed, so they cover the API, the console and MCP alike,
//! and a retry or a preview adds nothing.

use std::{fmt, fs::OpenOptions, io::Write, num::NonZeroU32, path::Path, sync::Arc};

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use jiff::Timestamp;
use memvouch::{Actor, Bearer, Error, Result, TokenId};
use memvouch_core::{
    detect::Watched,
    event::{Act, Change},
};

use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::metrics::Metrics;

const FORMAT: u32 = 1;
/// Anyone can have a request refused, and must not fill the disk that way.
const REFUSALS_A_SECOND: NonZeroU32 = NonZeroU32::new(100).unwrap();

/// Ties a response, its line in the log and its security events together.
#[derive(Clone, Copy)]
pub(crate) struct RequestId(pub u64);

impl fmt::Display for RequestId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "req_{:016x}", self.0)
    }
}

/// Who made a request.
#[derive(Clone)]
pub(crate) struct Caller {
    pub tenant: String,
    pub actor: Actor,
    pub token: TokenId,
    request: Option<RequestId>,
}

impl Caller {
    pub fn of(bearer: &Bearer, request: Option<RequestId>) -> Self {
        Self { tenant: bearer.tenant().into(), actor: bearer.actor(), token: bearer.id(), request }
    }

    fn to_json(&self) -> Value {
        let request = self.request.map(|id| id.to_string());
        json!({ "tenant": self.tenant, "actor": self.actor, "token": self.token, "request": request })
    }
}

tokio::task_local! {
    /// The caller for whom this thread is in the engine.
    pub(crate) static CALLER: Caller;
}

pub(crate) struct SecurityLog {
    out: Option<Mutex<Box<dyn Write + Send>>>,
    refusals: DefaultDirectRateLimiter,
    metrics: Arc<Metrics>,
}

impl SecurityLog {
    /// Appends to a file, or to standard output for `-`. With none, events are only counted.
    pub fn open(path: Option<&Path>, metrics: Arc<Metrics>) -> Result<Self> {
        let open = |path: &Path| -> Result<Box<dyn Write + Send>> {
            if path == Path::new("-") {
                return Ok(Box::new(std::io::stdout()));
            }
            let mut options = OpenOptions::new();
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o640);
            match options.create(true).append(true).open(path) {
                Ok(file) => Ok(Box::new(file)),
                Err(error) => Err(Error::Invalid(format!("{}: {error}", path.display()))),
            }
        };
        let refusals = RateLimiter::direct(Quota::per_second(REFUSALS_A_SECOND));
        Ok(Self { out: path.map(open).transpose()?.map(Mutex::new), refusals, metrics })
    }

    /// Reports changes that have become durable.
    pub fn committed(&self, tenant: &str, user: Option<&str>, changes: &[Change]) {
        let caller = CALLER.try_with(Caller::to_json).unwrap_or_default();
        let scope = json!({ "tenant": named(tenant), "user": user });
        for change in changes {
            if let Change::Written(written) = change {
                self.metrics.count_write(written.path.as_str(), written.state.status.as_str());
            }
            if let Some((event, details)) = describe(change) {
                self.metrics.count_event(event);
                self.write(event, &[&scope, &caller, &details]);
            }
        }
    }

    /// Reports a request that was turned away.
    pub fn refused(&self, event: &str, caller: Option<&Caller>, details: &Value) {
        self.metrics.count_event(event);
        if self.refusals.check().is_ok() {
            self.write(event, &[&caller.map(Caller::to_json).unwrap_or_default(), details]);
        } else if self.out.is_some() {
            self.metrics.events_lost.inc();
        }
    }

    fn write(&self, event: &str, parts: &[&Value]) {
        let Some(out) = &self.out else { return };
        let mut line = json!({ "version": FORMAT, "time": Timestamp::now(), "event": event });
        for (name, value) in parts.iter().filter_map(|part| part.as_object()).flatten() {
            if !value.is_null() {
                line[name] = value.clone();
            }
        }
        // The signed log is the record. This copy must not fail a write that is already durable.
        if let Err(error) = out.lock().write_all(format!("{line}\n").as_bytes()) {
            self.metrics.events_lost.inc();
            tracing::error!(%error, "a security event was not written");
        }
    }
}

/// The empty name is that of a whole tenant's or store's log.
fn named(id: &str) -> Option<&str> {
    (!id.is_empty()).then_some(id)
}

/// The event for a change, unless it is routine.
fn describe(change: &Change) -> Option<(&'static str, Value)> {
    Some(match change {
        Change::Written(it) => (
            "record_written",
            json!({
                "memory": it.id, "session": it.session, "path": it.path, "class": it.class,
                "status": it.state.status, "trust": it.state.trust, "reasons": it.reasons,
            }),
        ),
        Change::Moved(it) => (
            "record_changed",
            json!({
                "memory": it.id, "cause": it.cause,
                "status": it.state.status, "trust": it.state.trust,
            }),
        ),
        Change::Acted(it) => match it.act {
            Act::Check(outcome) => (
                "call_checked",
                json!({ "action": it.id, "session": it.session, "outcome": outcome }),
            ),
            Act::Denial => ("call_denied", json!({ "action": it.id, "session": it.session })),
            Act::Recall(_) => return None,
        },
        Change::TokenIssued(it) if it.actor != Actor::Agent => (
            "token_issued",
            json!({ "issued": it.id, "for": it.actor, "user": it.user, "expires_at": it.expires_at }),
        ),
        Change::TokenRevoked(id) => ("token_revoked", json!({ "revoked": id })),
        Change::SourceRevoked(id) => ("source_revoked", json!({ "source": id })),
        Change::SessionRevoked(id) => ("session_revoked", json!({ "session": id })),
        Change::Blocked(digest, true) => ("source_blocked", json!({ "digest": digest })),
        Change::Blocked(digest, false) => ("source_unblocked", json!({ "digest": digest })),
        Change::IncidentOpened(id) => ("incident_opened", json!({ "incident": id })),
        Change::Watched(Watched::Raised(it)) => (
            "alert_raised",
            json!({
                "alert": it.id, "kind": it.kind, "severity": it.severity,
                "user": named(&it.user), "memories": it.memories,
            }),
        ),
        Change::Watched(Watched::Handled(id, status)) => {
            ("alert_handled", json!({ "alert": id, "status": status }))
        }
        Change::Chose(_, choices) => ("choices_changed", json!(choices)),
        Change::Cleared(_) => ("user_forgotten", Value::Null),
        _ => return None,
    })
}
