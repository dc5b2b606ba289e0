//! The readable text of an attachment, a hosted tool's result or an unknown item.

use std::borrow::Cow;

use serde_json::Value;

/// Fields that describe the format, not the content.
const FORMAT_FIELDS: [&str; 14] = [
    "cache_control",
    "content_type",
    "detail",
    "end_index",
    "format",
    "mediaType",
    "media_type",
    "memvouch",
    "mimeType",
    "mime_type",
    "role",
    "start_index",
    "status",
    "type",
];

/// An unbroken run of base64 this long is not something that a person reads.
const ENCODED_BYTES_MIN: usize = 256;

/// A name is copied to each part that it covers.
const NAME_CHARS_MAX: usize = 2_048;

pub(super) fn name(name: &str) -> String {
    name.chars().take(NAME_CHARS_MAX).collect()
}

/// Words or an address, as opposed to an id or a setting.
pub(super) fn is_prose(text: &str) -> bool {
    text.trim().contains(|c: char| c.is_whitespace() || !c.is_ascii()) || text.contains("://")
}

/// Every string and number in `value`, one a line. Encoded data is replaced by its hash.
pub(super) fn readable(value: &Value) -> String {
    let mut lines: Vec<Cow<str>> = Vec::new();
    let mut stack = vec![(value, false)];
    while let Some((value, declared_encoded)) = stack.pop() {
        match value {
            Value::String(text) if declared_encoded || is_encoded(text) => {
                lines.push(stand_in(text).into())
            }
            Value::String(text) => lines.push(text.into()),
            Value::Number(number) => lines.push(number.to_string().into()),
            Value::Array(values) => stack.extend(values.iter().rev().map(|value| (value, false))),
            Value::Object(fields) => {
                let mut fields: Vec<(&String, &Value)> = fields.iter().collect();
                // The order of keys means nothing in JSON, so it must not change the text.
                fields.sort_unstable_by_key(|(key, _)| *key);
                for (key, field) in fields.into_iter().rev() {
                    // A tool's own JSON may use the same names for its words.
                    if !FORMAT_FIELDS.contains(&key.as_str())
                        || field.as_str().is_some_and(is_prose)
                    {
                        let encoded = ["file_data", "base64", "bytes"].contains(&key.as_str())
                            || (key == "data" && value["type"] == "base64");
                        stack.push((field, encoded));
                    }
                }
            }
            Value::Null | Value::Bool(_) => {}
        }
    }
    lines.join("\n")
}

pub(super) fn is_encoded(text: &str) -> bool {
    (text.starts_with("data:") && text.contains(";base64,"))
        || (text.len() >= ENCODED_BYTES_MIN && is_base64(text))
}

fn is_base64(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=-_".contains(&byte))
}

fn stand_in(encoded: &str) -> String {
    format!("[data {}]", &blake3::hash(encoded.as_bytes()).to_hex()[..16])
}
