//! Chat logs: only a user's message is ever typed, and a longer log only adds parts.
#![no_main]

use memvouch_core::{
    Channel,
    messages::{Part, parse, parts},
};
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|log: &str| {
    let Ok(read) = parse(log) else { return };
    let Ok(Value::Array(mut messages)) = serde_json::from_str(log) else { return };

    let is_typed = |part: &Part| matches!(part, Part::Input { channel: Channel::Typed, .. });
    if read.iter().any(is_typed) {
        assert!(messages.iter().any(|message| message["role"] == "user"));
    }
    messages.pop();
    if let Ok(shorter) = parts(&Value::Array(messages)) {
        assert!(read.starts_with(&shorter));
    }
});
