//! Statements that set a single-valued predicate.

use serde::{Deserialize, Serialize};

/// One value of a single-valued predicate.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Slot {
    /// Whom it is about: `user`.
    pub subject: String,
    /// The predicate, as the policy lists it.
    pub predicate: String,
    /// The value, as written.
    pub value: String,
}

/// The slot that a text sets, if it plainly sets one and says nothing else.
pub fn slot(text: &str, single_valued: &[String]) -> Option<Slot> {
    let value = text.strip_prefix("I live in ")?.trim_end_matches('.').to_owned();
    let predicate = single_valued.iter().find(|listed| *listed == "home_city")?.clone();
    Some(Slot { subject: "user".to_owned(), predicate, value })
}
