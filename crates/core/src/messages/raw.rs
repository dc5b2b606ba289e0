//! Taking a log apart without building its tree, which can be a hundred times the size of its text.

use std::fmt;

use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Value, value::RawValue};

use super::part::MessageError;
use crate::json;

/// The most JSON values in the tree of one message.
const VALUES_MAX: usize = 100_000;
const FIELDS_MAX: usize = 256;
/// Ids, times and marks are shorter than this.
const HEAD_BYTES_MAX: usize = 4_096;

/// The tree of one message, unless it is too dense or too deep.
pub(super) fn tree(raw: &RawValue) -> Option<Value> {
    tree_of(raw.get())
}

pub(super) fn tree_of(json: &str) -> Option<Value> {
    let json = json.as_bytes();
    let fits = json.len() <= VALUES_MAX || values_in(json) <= VALUES_MAX;
    fits.then(|| json::from_slice(json).ok()).flatten()
}

fn values_in(json: &[u8]) -> usize {
    let (mut count, mut in_string, mut bytes) = (0, false, json.iter());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => in_string = !in_string,
            b',' | b'[' | b'{' if !in_string => count += 1,
            _ => {}
        }
    }
    count
}

pub(super) fn is_array(raw: &RawValue) -> bool {
    raw.get().starts_with('[')
}

pub(super) fn is_object(raw: &RawValue) -> bool {
    raw.get().starts_with('{')
}

/// An object's fields that are not null, still as text.
pub(super) struct Fields<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Fields<'a> {
    /// None for what is no object, or has more fields than any format.
    pub fn of(raw: &'a RawValue) -> Option<Self> {
        let mut fields = Vec::new();
        let gather = |name, value: &'a RawValue| {
            if value.get() != "null" {
                fields.push((name, value));
            }
            fields.len() <= FIELDS_MAX
        };
        (is_object(raw) && each(raw, gather)).then_some(Self(fields))
    }

    pub fn get(&self, name: &str) -> Option<&'a RawValue> {
        self.0.iter().rev().find(|(key, _)| key == name).map(|(_, value)| *value)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub fn string(&self, name: &str) -> Option<String> {
        json::from_slice(self.get(name)?.get().as_bytes()).ok()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &'a RawValue)> {
        self.0.iter().map(|(name, value)| (name.as_str(), *value))
    }

    /// The short fields, as an object.
    pub fn head(&self) -> Value {
        let short = self.iter().filter(|(_, value)| value.get().len() <= HEAD_BYTES_MAX);
        short.filter_map(|(name, value)| Some((name, tree(value)?))).collect()
    }
}

/// Visits an object's fields, or an array's elements with empty names, while `visit` returns true.
/// Says whether it came to the end.
pub(super) fn each<'a>(raw: &'a RawValue, visit: impl FnMut(String, &'a RawValue) -> bool) -> bool {
    serde_json::Deserializer::from_str(raw.get()).deserialize_any(Each(visit)).is_ok()
}

struct Each<F>(F);

impl<'a, F: FnMut(String, &'a RawValue) -> bool> Visitor<'a> for Each<F> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an array or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut elements: A) -> Result<(), A::Error> {
        while let Some(element) = elements.next_element()? {
            if !self.0(String::new(), element) {
                return Err(de::Error::custom("stopped"));
            }
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut fields: A) -> Result<(), A::Error> {
        while let Some((name, value)) = fields.next_entry()? {
            if !self.0(name, value) {
                return Err(de::Error::custom("stopped"));
            }
        }
        Ok(())
    }
}

/// The JSON documents that follow each other in a log.
pub(super) fn documents(log: &str) -> impl Iterator<Item = Result<&RawValue, MessageError>> {
    serde_json::Deserializer::from_str(log).into_iter().map(|document| document.map_err(not_json))
}

fn not_json(error: serde_json::Error) -> MessageError {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    MessageError {
        place: format!("line {}, column {}", error.line(), error.column()),
        cause: format!("not valid JSON: {cause}"),
    }
}
