//! The rule for tool calls: memory may suggest an argument, and never authorises a call.

use serde::{Deserialize, Serialize};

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

/// Decides a call. Its arguments play no part: a value that stands in a memory is no permission.
pub fn check(risk: Risk, exposure: Exposure) -> Clearance {
    let doubts =
        [(exposure.tainted, Reason::Tainted), (exposure.unverified, Reason::UnverifiedRecall)];
    let reasons = match risk {
        Risk::Low => Vec::new(),
        Risk::HighImpact => doubts.into_iter().filter(|d| d.0).map(|(_, reason)| reason).collect(),
        Risk::Irreversible => vec![Reason::Irreversible],
    };
    let outcome = if reasons.is_empty() { Permission::Allow } else { Permission::NeedsApproval };
    Clearance { outcome, reasons }
}
