//! What a recall asks for, and what it gives.

use memvouch_core::Class;
use serde::{Deserialize, Serialize};

use crate::{record::Record, reply::reply};

/// What to recall.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Query {
    /// What to look for, in any words. If empty, the newest come first.
    pub query: String,
    /// How many of each lane, at most 1,000; 10 if left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(max = 1000))]
    pub limit: Option<usize>,
    /// Whether to return notes too. Recalling one taints the session.
    #[serde(default)]
    pub notes: bool,
    /// A purpose from the policy. `high_impact` returns only verified memories.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub purpose: Option<String>,
    /// Only this class.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class: Option<Class>,
    /// Only records whose cosine with the query is at least this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub min_similarity: Option<f32>,
}

impl Query {
    /// The ten best memories for these words.
    pub fn new(query: impl Into<String>) -> Self {
        Self { query: query.into(), ..Self::default() }
    }

    /// The same query, for notes too.
    #[must_use]
    pub fn with_notes(self) -> Self {
        Self { notes: true, ..self }
    }
}
impl From<&str> for Query {
    fn from(query: &str) -> Self {
        Self::new(query)
    }
}

reply! {
    /// What a recall found.
    #[derive(Default)]
    pub struct Recall {
        /// What someone vouches for, best first.
        pub memories: Vec<Record>,
        /// What the agent wrote, best first, if asked for.
        pub notes: Vec<Record>,
        /// Both, escaped and labelled, for the model's context. Empty if nothing was found.
        pub prompt: String,
        /// How many records failed verification and are left out.
        pub withheld: usize,
    }
}
