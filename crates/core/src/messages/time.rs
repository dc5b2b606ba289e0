//! When a message was written, by the log's own word.

use jiff::{Timestamp, civil::DateTime, fmt::rfc2822, tz::Offset};
use serde_json::Value;

/// Where logs put a message's time, best first.
pub(super) const FIELDS: [&str; 11] = [
    "said_at",
    "timestamp",
    "created_at",
    "createdAt",
    "create_time",
    "created",
    "sent_at",
    "datetime",
    "date",
    "time",
    "ts",
];

/// The start of 2000. A smaller number is a duration, a position or a placeholder.
const SECONDS_MIN: f64 = 946_684_800.0;
/// The year 5138 in seconds, but 1973 in milliseconds.
const SECONDS_MAX: f64 = 1e11;

pub(super) fn of(message: &Value) -> Option<Timestamp> {
    [message, &message["metadata"], &message["additional_kwargs"]]
        .into_iter()
        .filter(|bearer| bearer.is_object())
        .find_map(|bearer| FIELDS.into_iter().find_map(|field| read(&bearer[field])))
}

pub(super) fn is_time(text: &str) -> bool {
    from_text(text).is_some()
}

fn read(value: &Value) -> Option<Timestamp> {
    match value {
        Value::Number(number) => from_unix(number.as_f64()?),
        Value::String(text) => from_text(text),
        _ => None,
    }
}

/// A time with no offset is taken as UTC, so that a log reads the same everywhere.
fn from_text(text: &str) -> Option<Timestamp> {
    if let Ok(number) = text.parse() {
        return from_unix(number);
    }
    let time = text
        .parse::<Timestamp>()
        .or_else(|_| Offset::UTC.to_timestamp(text.parse::<DateTime>()?))
        .or_else(|_| rfc2822::DateTimeParser::new().parse_timestamp(text));
    time.ok().filter(|time| time.as_second() > 0)
}

/// Seconds, milliseconds, microseconds or nanoseconds, told apart by their size.
fn from_unix(number: f64) -> Option<Timestamp> {
    let seconds = [1.0, 1e3, 1e6, 1e9]
        .into_iter()
        .map(|per_second| number / per_second)
        .find(|seconds| (SECONDS_MIN..SECONDS_MAX).contains(seconds))?;
    Timestamp::from_millisecond((seconds * 1e3).round() as i64).ok()
}
