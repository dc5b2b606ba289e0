//! Reading a request: its headers, and its arguments in a query or a JSON body.

use std::borrow::Cow;

use axum::http::{HeaderMap, StatusCode, header::AUTHORIZATION};
use jiff::Timestamp;
use memvouch::Error;
use serde_json::Value;

use crate::failure::Failure;

pub(crate) const IDEMPOTENCY_KEY: &str = "Idempotency-Key";
pub(crate) const KEY_BYTES_MAX: usize = 255;
pub(crate) const TIMESTAMP: &str = "Memvouch-Timestamp";
const SKEW_SECONDS_MAX: u64 = 300;
const DEPTH_MAX: usize = 64;

/// The bearer token.
pub(crate) fn token(headers: &HeaderMap) -> Result<String, Error> {
    let header = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok());
    match header.and_then(|header| header.split_once(' ')) {
        Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => Ok(token.trim().into()),
        _ => Err(Error::Unauthenticated),
    }
}

pub(crate) fn idempotency_key(headers: &HeaderMap) -> Result<Option<String>, Failure> {
    let Some(value) = headers.get(IDEMPOTENCY_KEY) else { return Ok(None) };
    match value.to_str() {
        Ok(key) if (1..=KEY_BYTES_MAX).contains(&key.len()) => Ok(Some(key.to_owned())),
        _ => Err(Failure::invalid(format!(
            "{IDEMPOTENCY_KEY} must be 1 to {KEY_BYTES_MAX} ASCII characters"
        ))),
    }
}

/// Refuses a request that says it was made at another time.
pub(crate) fn check_timestamp(headers: &HeaderMap, now: Timestamp) -> Result<(), Failure> {
    let Some(value) = headers.get(TIMESTAMP) else { return Ok(()) };
    let text = value.to_str().unwrap_or_default();
    let seconds = (text.parse::<f64>().ok().map(|seconds| seconds as i64))
        .or_else(|| text.parse().ok().map(Timestamp::as_second))
        .ok_or_else(|| Failure::invalid(format!("{TIMESTAMP} must be Unix seconds or RFC 3339")))?;
    if seconds.abs_diff(now.as_second()) > SKEW_SECONDS_MAX {
        let message = format!("{TIMESTAMP} is over {SKEW_SECONDS_MAX} s from the time, {now:.0}");
        return Err(Failure::new(StatusCode::BAD_REQUEST, "stale_timestamp", message));
    }
    Ok(())
}

/// The query of a GET.
pub(crate) fn query(query: &str) -> Result<String, Failure> {
    // Decoded loosely, two different ids could name one user.
    match percent_encoding::percent_decode_str(query).decode_utf8() {
        Ok(_) => Ok(query.to_owned()),
        Err(_) => Err(Failure::invalid("the query is not UTF-8")),
    }
}

/// The body of a POST, as text and as a tree.
pub(crate) fn json(body: &[u8]) -> Result<(String, Value), Failure> {
    let malformed = |cause: &dyn std::fmt::Display| {
        let message = format!("the body is not JSON: {cause}");
        Failure::new(StatusCode::BAD_REQUEST, "malformed_json", message)
    };
    let text = memvouch::read_text(body, body.len() as u64).map_err(|e| malformed(&e))?;
    let text = match memvouch_core::json::mended(text.as_bytes()) {
        Cow::Owned(mended) => String::from_utf8(mended).map_err(|error| malformed(&error))?,
        Cow::Borrowed(_) if text.trim().is_empty() => "{}".to_owned(),
        Cow::Borrowed(_) => text,
    };
    let value = serde_json::from_str(&text).map_err(|error| malformed(&error))?;
    if depth(&value) > DEPTH_MAX {
        return Err(Failure::invalid(format!("the body nests over {DEPTH_MAX} levels deep")));
    }
    Ok((text, value))
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(list) => 1 + list.iter().map(depth).max().unwrap_or(0),
        Value::Object(map) => 1 + map.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}
