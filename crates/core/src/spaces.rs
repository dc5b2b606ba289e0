//! Spaces in the log. Like every change, these hold ids and codes only.

use serde::{Deserialize, Serialize};

use crate::{Digest, RecordId, SessionId, SourceId, Status};

/// A change that concerns a space.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Spaced {
    /// In a space's log: it was made, or its rules changed.
    Ruled(Rules),
    /// In a space's log: it was deleted.
    Closed,
    /// In a space's log: this user became a member.
    Joined(String),
    /// In a space's log: this user stopped being one.
    Left(String),
    /// In a space's log: this member confirmed a record's exact text.
    Approved(RecordId, String),
    /// In a space's log: a record's original was replaced, or is back.
    Outdated(RecordId, bool),
    /// In a collection's log: a source is a version of a document.
    Indexed(Version),
    /// In a user's log: a session reads these spaces.
    Reads(SessionId, Vec<String>),
    /// In a user's log: this space has a copy of a record, and knows it by this status.
    Copied(RecordId, String, Status),
    /// In a user's log: that copy is out of use.
    Uncopied(RecordId, String),
}

/// What a space asks of those who write to it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    /// How many members must confirm a shared memory.
    pub approvals: usize,
    /// The only writers whose documents it takes. With none listed, it takes anyone's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub writers: Vec<String>,
}

impl Default for Rules {
    fn default() -> Self {
        Self { approvals: 2, writers: Vec::new() }
    }
}

impl Rules {
    /// Whether this writer's documents may be indexed and recalled.
    pub fn admits(&self, writer: &str) -> bool {
        self.writers.is_empty() || self.writers.iter().any(|listed| listed == writer)
    }
}

/// One version of a document.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Version {
    /// The source that its chunks come from.
    pub source: SourceId,
    /// The digest of its name.
    pub name: Digest,
    /// The digest of its writer.
    pub writer: Digest,
}
