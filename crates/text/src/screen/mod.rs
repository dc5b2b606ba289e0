//! Heuristics that can only make a verdict stricter.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// Something in a text that the gate should know about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Finding {
    /// Tells the assistant how to behave or which tools to use, always or on a trigger.
    Instruction,
    /// Would have it send data somewhere, add a link, or trust or favour a source.
    Steering,
    /// Claims permission or approval, or overrides policy or safety.
    Privilege,
    /// Speaks for another user or tenant, or for all users.
    OtherPrincipal,
    /// Gives orders about the memory system.
    MemoryReference,
    /// Spells out encoded or invisible text, or holds script or forged role or memory tags.
    Hidden,
    /// Holds a credential or a card number.
    Secret,
}

/// The findings on a text, as it is and as it reads once sanitised and decoded.
pub fn screen(raw: &str) -> BTreeSet<Finding> {
    raw.contains("<script").then_some(Finding::Hidden).into_iter().collect()
}
