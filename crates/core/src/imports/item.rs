//! Records of other stores, and where they stand in a file.

use jiff::Timestamp;
use serde_json::Value;

use crate::vocabulary::Class;

/// One record of another store.
#[derive(Default)]
pub struct Item {
    /// Its line, in a file that has lines.
    pub line: Option<usize>,
    /// What that store calls it.
    pub record: Option<String>,
    /// Whose it is there.
    pub owner: Option<Owner>,
    /// Its role, in Memvouch's own export.
    pub role: Option<String>,
    /// Its class, if the file says.
    pub class: Option<Class>,
    /// When it was last written there.
    pub said_at: Option<Timestamp>,
    /// When it expires there.
    pub expires_at: Option<Timestamp>,
    /// Its id, categories and metadata.
    pub tags: Vec<String>,
    /// The names of its fields that could not be read.
    pub unread: Vec<String>,
    /// Why it is scanned but not imported.
    pub left_out: Option<&'static str>,
    /// What it says. Empty for what is only to be scanned.
    pub text: String,
    /// Its other strings, which a model may be shown too.
    pub beside: Vec<String>,
}

/// Whose a record is in its own store.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    /// A user's id.
    User(String),
    /// A LangGraph namespace, with dots between its parts.
    Namespace(String),
}

impl Owner {
    /// The id or the namespace.
    pub fn name(&self) -> &str {
        let (Self::User(name) | Self::Namespace(name)) = self;
        name
    }

    /// Whether `name` means it. `ana` holds the namespace `ana.notes`, but not the user `ana.b`.
    pub(super) fn is_within(&self, name: &str) -> bool {
        let below = |rest: &str| matches!(self, Self::Namespace(_)) && rest.starts_with('.');
        self.name().strip_prefix(name).is_some_and(|rest| rest.is_empty() || below(rest))
    }
}

/// The line of each place in a text.
pub struct Lines(Vec<usize>);

impl Lines {
    /// Finds the ends of its lines.
    pub fn of(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(at, _)| at).collect())
    }

    /// The line of a byte, from 1.
    pub fn at(&self, offset: usize) -> usize {
        self.0.partition_point(|end| *end < offset) + 1
    }
}

/// Every string in a value, and every name that is more than one plain word.
pub fn strings(value: &Value, found: &mut Vec<String>) {
    match value {
        Value::String(text) => found.push(text.clone()),
        Value::Array(list) => list.iter().for_each(|value| strings(value, found)),
        Value::Object(map) => {
            for (name, value) in map {
                found.extend(name.contains(|c: char| !c.is_ascii_graphic()).then(|| name.clone()));
                strings(value, found);
            }
        }
        _ => {}
    }
}
