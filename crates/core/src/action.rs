//! The rule for tool calls: memory may suggest an argument, and never authorises a call.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Reason;

words! {
    /// How much harm a tool call can do.
    #[derive(Default)]
    Risk {
        /// Little.
        Low = "low",
        /// Much, but it can be undone.
        HighImpact = "high_impact",
        /// It cannot be undone.
        #[default]
        Irreversible = "irreversible",
    }
}

words! {
    /// Whether a tool call may go ahead unasked.
    Permission {
        /// It may.
        Allow = "allow",
        /// A person must approve it first.
        NeedsApproval = "needs_approval",
    }
}

/// The answer to a check.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Clearance {
    /// Whether the call may go ahead.
    pub outcome: Permission,
    /// Why.
    pub reasons: Vec<Reason>,
}

/// What a session had taken in by the time of a call.
#[derive(Debug, Clone, Copy, Default)]
pub struct Exposure {
    /// It is tainted.
    pub tainted: bool,
    /// It has recalled something unverified.
    pub unverified: bool,
}

/// Decides a call. `verified` holds the texts of the scope's verified memories.
pub fn check(risk: Risk, exposure: Exposure, arguments: &Value, verified: &[&str]) -> Clearance {
    let doubts: Vec<Reason> =
        [(exposure.tainted, Reason::Tainted), (exposure.unverified, Reason::UnverifiedRecall)]
            .into_iter()
            .filter_map(|(applies, reason)| applies.then_some(reason))
            .collect();
    let (outcome, reasons) = match risk {
        Risk::Irreversible => (Permission::NeedsApproval, vec![Reason::Irreversible]),
        Risk::Low => (Permission::Allow, Vec::new()),
        Risk::HighImpact if doubts.is_empty() => (Permission::Allow, Vec::new()),
        Risk::HighImpact if is_vouched(arguments, verified) => {
            (Permission::Allow, vec![Reason::VerifiedArguments])
        }
        Risk::HighImpact => (Permission::NeedsApproval, doubts),
    };
    Clearance { outcome, reasons }
}

/// Whether every value stands whole in a verified memory. Nothing vouches for an empty call.
fn is_vouched(value: &Value, verified: &[&str]) -> bool {
    let appears =
        |value: &str| verified.iter().any(|text| memvouch_text::appears_whole(value, text));
    match value {
        Value::Object(map) => !map.is_empty() && map.values().all(|v| is_vouched(v, verified)),
        Value::Array(list) => !list.is_empty() && list.iter().all(|v| is_vouched(v, verified)),
        Value::String(text) => appears(text),
        Value::Number(_) | Value::Bool(_) => appears(&value.to_string()),
        Value::Null => false,
    }
}
