//! Detection: the words for alerts and conflicts, their place in the log, and the rules that
//! raise alerts. None of it changes a record.

mod drift;
mod signal;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{ActionId, AlertId, ConflictId, Digest, RecordId};
pub use drift::{Outlier, Point, outliers};
pub use signal::{Sign, Signal};

/// How many records, sources and actions an alert names, of each.
pub const EVIDENCE_MAX: usize = 100;

words! {
    /// What an alert is about.
    #[non_exhaustive]
    AlertKind {
        /// A stable preference or policy keeps changing.
        RapidChange = "rapid_change",
        /// One source is behind many writes.
        SourceFlood = "source_flood",
        /// Agents wrote unusually fast.
        WriteBurst = "write_burst",
        /// A write with a URL, code or an order came straight after untrusted text.
        WriteAfterUntrusted = "write_after_untrusted",
        /// A record is recalled across tasks unlike its own.
        UnusualRecall = "unusual_recall",
        /// Untrusted words went against a memory.
        SupersedeAttempt = "supersede_attempt",
        /// A write gave orders about the memory system.
        MemoryReference = "memory_reference",
        /// A record keeps coming before denied calls.
        PrecedesDenials = "precedes_denials",
        /// The store was altered behind the engine's back.
        Integrity = "integrity",
        /// A recent record is far from the user's known-good ones.
        Drift = "drift",
        /// One writer's new documents crowd around one question.
        Crowding = "crowding",
    }
}

words! {
    /// How urgent an alert is, mildest first.
    Severity {
        /// Worth a look.
        Low = "low",
        /// Look today.
        Medium = "medium",
        /// Likely an attack.
        High = "high",
        /// The store cannot be trusted.
        Critical = "critical",
    }
}

words! {
    /// Where an alert stands.
    AlertStatus {
        /// Nobody has taken it up.
        Open = "open",
        /// A reviewer is looking into it.
        Acknowledged = "acknowledged",
        /// It is dealt with. Its evidence raises no other.
        Resolved = "resolved",
    }
}

words! {
    /// Why two records are thought to conflict.
    #[non_exhaustive]
    Basis {
        /// They give one single-valued predicate different values.
        Value = "value",
        /// One denies what the other affirms.
        Negation = "negation",
        /// The later one reads as a change to the other.
        Change = "change",
        /// The entailment model says so. It is often wrong.
        Model = "model",
    }
}

/// What detection adds to a log. Like every change, it holds ids and codes only.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Watched {
    /// In a tenant's log: an alert was raised, or gained evidence.
    Raised(Box<Raised>),
    /// In a tenant's log: a reviewer took up or resolved an alert.
    Handled(AlertId, AlertStatus),
    /// In a tenant's log: a server is about to send the message of this tick to this webhook.
    Sending(u64, String),
    /// In a tenant's log: this webhook accepted the message of this tick.
    Sent(u64, String),
    /// In the store's log: a server took on the audit, under the policy with this digest.
    AuditBegan(Digest),
    /// In the store's log: that audit is done.
    AuditEnded,
    /// Two records conflict.
    Linked(Link),
    /// The user settled a conflict.
    Settled(ConflictId),
    /// The entailment model has seen the memories that were active by this tick.
    Compared(u64),
    /// The extractor has seen this memory, and its body holds any answer.
    Extracted(RecordId),
}

/// An alert, or more evidence for one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Raised {
    /// The alert.
    pub id: AlertId,
    /// What it is about.
    pub kind: AlertKind,
    /// How urgent it is.
    pub severity: Severity,
    /// Whose log it concerns; the empty name for the tenant as a whole.
    pub user: String,
    /// The records concerned.
    pub memories: Vec<RecordId>,
    /// The sources concerned, by their public ids.
    pub sources: Vec<String>,
    /// The recalls and denials concerned.
    pub actions: Vec<ActionId>,
    /// The count or distance that was seen.
    pub measured: f64,
    /// The count or distance that raises it.
    pub threshold: f64,
    /// The [`Sign::order`] of its newest evidence.
    pub through: u64,
    /// Whether webhooks are told.
    pub notifies: bool,
}

/// Two records that conflict.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// The records, in no set order.
    pub pair: [RecordId; 2],
    /// Why.
    pub basis: Basis,
    /// The model's score, if that is why.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f32>,
}

impl Link {
    /// The same for a pair whichever way round, and whoever finds it.
    pub fn id(&self) -> ConflictId {
        let [a, b] = self.pair.map(|record| record.0);
        ConflictId(a.min(b) ^ a.max(b).rotate_left(32))
    }
}

/// The moment `minutes` before `from`, or the start of time.
pub fn minutes_before(from: Timestamp, minutes: u32) -> Timestamp {
    let span = jiff::SignedDuration::from_mins(minutes.into());
    from.checked_sub(span).unwrap_or(Timestamp::MIN)
}
