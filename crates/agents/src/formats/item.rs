//! Records of other stores, and where they stand in a file.

use serde_json::Value;

/// One record of another store.
#[derive(Default)]
pub(crate) struct Item {
    /// Its line, in a file that has lines.
    pub line: Option<usize>,
    /// What that store calls it.
    pub record: Option<String>,
    /// Its user or namespace.
    pub owner: Option<String>,
    /// What it says. Empty for what is only to be scanned.
    pub text: String,
    /// Its other strings, which a model may be shown too.
    pub beside: Vec<String>,
}

/// The line of each place in a text.
pub(crate) struct Lines(Vec<usize>);

impl Lines {
    pub fn of(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(at, _)| at).collect())
    }

    pub fn at(&self, offset: usize) -> usize {
        self.0.partition_point(|end| *end < offset) + 1
    }
}

/// Every string in a value, and every name that is more than one plain word.
pub(crate) fn strings(value: &Value, found: &mut Vec<String>) {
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
