//! What a recall and a context ask for, and what they give.

use jiff::Timestamp;
use memvouch_core::Class;
use serde::{Deserialize, Serialize};

use crate::{
    record::Record,
    reply::{Time, reply},
};

/// A host may pass a whole turn as the query. Only this much of it is searched for and logged.
pub(crate) const QUERY_CHARS_READ: usize = 2_000;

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
    /// Whether to return the user's past turns too.
    #[serde(default)]
    pub history: bool,
    /// Whether to return chunks of the documents of the session's spaces too. One taints the session.
    #[serde(default)]
    pub documents: bool,
    /// A purpose from the policy. `high_impact` returns only verified memories.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub purpose: Option<String>,
    /// Only this class.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class: Option<Class>,
    /// Only records whose cosine with the query is at least this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub min_similarity: Option<f32>,
    /// Only what was last said at this time or later.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "time_or_date")]
    #[schemars(with = "Option<Time>")]
    pub since: Option<Timestamp>,
    /// Only what was last said before this time.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "time_or_date")]
    #[schemars(with = "Option<Time>")]
    pub until: Option<Timestamp>,
    /// Only records that have all of these tags.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// The user's time zone, such as `Europe/Lisbon`, for "yesterday"; UTC if left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timezone: Option<String>,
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

    /// The same query, for documents too.
    #[must_use]
    pub fn with_documents(self) -> Self {
        Self { documents: true, ..self }
    }

    /// The same query, for past turns too.
    #[must_use]
    pub fn with_history(self) -> Self {
        Self { history: true, ..self }
    }
}

impl From<&str> for Query {
    fn from(query: &str) -> Self {
        Self::new(query)
    }
}

/// What a model should be told before it answers.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ContextQuery {
    /// What is being answered, usually the user's turn. If empty, the block is the profile alone.
    pub query: String,
    /// The most tokens that the block may take, up to 100,000; 1,000 if left out.
    #[schemars(range(max = 100_000))]
    pub budget: Option<usize>,
    /// A purpose from the policy. With `high_impact` the block holds only what is verified.
    pub purpose: Option<String>,
    /// Whether to give notes a share of the budget. One in the block taints the session.
    pub notes: bool,
    /// Whether to give a share to the documents of the session's spaces. A chunk taints the session.
    pub documents: bool,
    /// Whether to open with the profile. Turn it off if the model has it already.
    pub profile: bool,
    /// How many of the session's last typed turns the model still has, so that they are left out;
    /// 20 if left out.
    pub recent: Option<usize>,
    /// Besides the profile, only what was last said at this time or later.
    #[serde(deserialize_with = "time_or_date")]
    #[schemars(with = "Option<Time>")]
    pub since: Option<Timestamp>,
    /// Besides the profile, only what was last said before this time.
    #[serde(deserialize_with = "time_or_date")]
    #[schemars(with = "Option<Time>")]
    pub until: Option<Timestamp>,
    /// Besides the profile, only records that have all of these tags.
    pub tags: Vec<String>,
    /// The user's time zone, such as `Europe/Lisbon`, for "yesterday" and the block's dates; UTC if
    /// left out.
    pub timezone: Option<String>,
}

impl ContextQuery {
    /// The profile and what bears on these words, in 1,000 tokens.
    pub fn new(query: impl Into<String>) -> Self {
        let (budget, purpose, recent, since, until, tags, timezone) = Default::default();
        let (query, notes, profile) = (query.into(), false, true);
        Self {
            query,
            budget,
            purpose,
            notes,
            documents: false,
            profile,
            recent,
            since,
            until,
            tags,
            timezone,
        }
    }

    /// The same, in at most this many tokens.
    #[must_use]
    pub fn within(self, budget: usize) -> Self {
        Self { budget: Some(budget), ..self }
    }

    /// Its words and filters.
    pub(super) fn filters(&self) -> Query {
        let Self { query, purpose, since, until, tags, timezone, .. } = self.clone();
        Query { query, purpose, since, until, tags, timezone, ..Query::default() }
    }
}

impl Default for ContextQuery {
    fn default() -> Self {
        Self::new("")
    }
}

impl From<&str> for ContextQuery {
    fn from(query: &str) -> Self {
        Self::new(query)
    }
}

/// Reads a time, or a bare date as its start in UTC.
pub(super) fn time_or_date<'de, D: serde::Deserializer<'de>>(
    from: D,
) -> Result<Option<Timestamp>, D::Error> {
    let read = |text: String| {
        let time = text.parse().or_else(|_| format!("{text}T00:00:00Z").parse());
        time.map_err(|_| serde::de::Error::custom("expected a date, or a time with its offset"))
    };
    Option::<String>::deserialize(from)?.map(read).transpose()
}

reply! {
    /// What a recall found.
    #[derive(Default)]
    pub struct Recall {
        /// What someone vouches for, best first.
        pub memories: Vec<Record>,
        /// The user's past turns, best first, if asked for.
        #[serde(default)]
        pub history: Vec<Record>,
        /// What a team or a reviewer approved, best first.
        #[serde(default)]
        pub shared: Vec<Record>,
        /// What the agent wrote, best first, if asked for.
        pub notes: Vec<Record>,
        /// Chunks of documents, best first, if asked for.
        #[serde(default)]
        pub documents: Vec<Record>,
        /// All of them, escaped and labelled, for the model's context. Empty if nothing was found.
        pub prompt: String,
        /// How many records failed verification and are left out.
        pub withheld: usize,
    }

    /// What to put before a model, and the records in it. Each lane is in order of importance.
    #[derive(Default)]
    pub struct Block {
        /// The text for the model's context. Empty if there is nothing to tell.
        pub prompt: String,
        /// An estimate of its tokens, which is never over the budget.
        pub tokens: usize,
        /// The user's needs, name and standing orders.
        pub profile: Vec<Record>,
        /// The other memories that bear on the query.
        pub memories: Vec<Record>,
        /// The past turns that bear on it.
        pub history: Vec<Record>,
        /// What a team or a reviewer approved.
        pub shared: Vec<Record>,
        /// What an agent wrote, if asked for.
        pub notes: Vec<Record>,
        /// Chunks of documents, if asked for.
        pub documents: Vec<Record>,
        /// How many records of the profile did not fit.
        pub omitted: usize,
        /// How many records failed verification and are left out.
        pub withheld: usize,
    }
}

impl Recall {
    /// The records of every lane, memories first.
    pub fn records(&self) -> impl Iterator<Item = &Record> + Clone {
        [&self.memories, &self.history, &self.shared, &self.notes, &self.documents]
            .into_iter()
            .flatten()
    }
}

impl Block {
    /// The records of every lane, the profile first.
    pub fn records(&self) -> impl Iterator<Item = &Record> + Clone {
        let Self { profile, memories, history, shared, notes, documents, .. } = self;
        [profile, memories, history, shared, notes, documents].into_iter().flatten()
    }
}
