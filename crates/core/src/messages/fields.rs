//! Fields that no known format has. One that holds text may have reached the model, so it taints.

use serde_json::Value;

use super::{reader::Reader, text, time};
use crate::Channel;

/// What formats record about a message or block, and no model reads.
const RECORDED: [&str; 38] = [
    "ResponseMetadata",
    "cache_control",
    "container",
    "context_management",
    "finish_message",
    "finish_reason",
    "headers",
    "id",
    "kind",
    "logprobs",
    "memvouch",
    "model",
    "model_name",
    "object",
    "part_kind",
    "phase",
    "pricing_provider",
    "provider",
    "provider_name",
    "provider_url",
    "role",
    "safety_ratings",
    "sdk_http_response",
    "service_tier",
    "signature",
    "state",
    "status",
    "stop_details",
    "stop_reason",
    "stop_sequence",
    "thoughtSignature",
    "thought_signature",
    "token_usage",
    "type",
    "usage",
    "usage_metadata",
    "uuid",
    "weight",
];

/// Where SDKs keep a host's or provider's own data. It is mostly ids and settings.
const EXTRAS: [&str; 11] = [
    "additional_kwargs",
    "experimental_providerMetadata",
    "extras",
    "metadata",
    "partMetadata",
    "part_metadata",
    "providerMetadata",
    "providerOptions",
    "provider_data",
    "provider_details",
    "response_metadata",
];

/// Ends of the names of ids and times.
const SUFFIXES: [&str; 5] = ["_id", "Id", "_at", "At", "_timestamp"];

/// Takes in each field of a message or block that holds text, other than those that were `read`.
pub(super) fn taint(reader: &mut Reader, bearer: &Value, read: &[&str]) {
    let fields = bearer.as_object().into_iter().flatten();
    let is_unread = |(name, value): &(&String, &Value)| match name.as_str() {
        name if read.contains(&name) || is_recorded(name) => false,
        name if EXTRAS.contains(&name) => holds_prose(value, read),
        name if SUFFIXES.iter().any(|end| name.ends_with(end)) => holds_prose(value, &[]),
        _ => holds_text(value),
    };
    let mut unread: Vec<_> = fields.filter(is_unread).collect();
    // The order of keys means nothing in JSON, so it must not change the parts.
    unread.sort_unstable_by_key(|(name, _)| *name);
    unread.into_iter().for_each(|(name, value)| unknown(reader, name, value));
}

pub(super) fn unknown(reader: &mut Reader, name: &str, value: &Value) {
    reader.input(Channel::Unknown, Some(&format!("field {name:?}")), text::readable(value));
}

pub(super) fn is_recorded(name: &str) -> bool {
    RECORDED.contains(&name) || time::FIELDS.contains(&name)
}

pub(super) fn holds_text(value: &Value) -> bool {
    match value {
        Value::String(text) => !text.trim().is_empty(),
        Value::Array(values) => values.iter().any(holds_text),
        Value::Object(fields) => fields.values().any(holds_text),
        _ => false,
    }
}

/// Whether there are words or addresses in it, outside the fields that were `read`.
pub(super) fn holds_prose(value: &Value, read: &[&str]) -> bool {
    match value {
        Value::String(text) => text::is_prose(text) && !time::is_time(text),
        Value::Array(values) => values.iter().any(|value| holds_prose(value, &[])),
        Value::Object(fields) => fields.iter().any(|(name, value)| {
            !read.contains(&name.as_str()) && !is_recorded(name) && holds_prose(value, &[])
        }),
        _ => false,
    }
}
