//! Pydantic AI's requests and responses.

use serde_json::Value;

use crate::{
    Channel,
    messages::{
        blocks, fields,
        reader::{Read, Reader},
        tools,
        wrappers::Reach,
    },
};

/// A message's fields that hold the host's own text, or the run's bookkeeping.
const READ: [&str; 6] =
    ["parts", "instructions", "canonical_system", "duration", "failed_attempts", "history_digest"];

const FINAL_RESULT: &str = "Final result processed.";

pub fn is_message(item: &Value) -> bool {
    item["parts"].is_array() && matches!(item["kind"].as_str(), Some("request" | "response"))
}

pub fn message(reader: &mut Reader, message: &Value) -> Read {
    if let Some(instructions) = message["instructions"].as_str() {
        reader.said(Channel::System, instructions);
    }
    fields::taint(reader, message, &READ);
    let (by_model, mut after_result) = (message["kind"] == "response", false);
    reader.field(message, "parts", |reader, parts| {
        reader.each(parts, |reader, value| {
            reader.within(value, |reader| part(reader, value, by_model, &mut after_result))
        })
    })
}

fn part(reader: &mut Reader, part: &Value, by_model: bool, after_result: &mut bool) -> Read {
    let (id, content) = (&part["tool_call_id"], &part["content"]);
    match (reader.string(part, "part_kind")?, by_model) {
        ("system-prompt" | "instruction" | "instruction-delta", false) => {
            reader.said(Channel::System, content.as_str().unwrap_or_default());
        }
        ("user-prompt", false) => {
            // Each is a message of its own to the model, though one request holds several.
            reader.message.wrapped = if *after_result { Reach::Message } else { Reach::Block };
            reader.message.has_typed = false;
            fields::taint(reader, part, &["content"]);
            reader.field(part, "content", |reader, content| match content {
                Value::Array(_) => reader.each(content, user_content),
                _ => blocks::content(reader, content, Channel::Typed),
            })?;
        }
        ("tool-return", false) => {
            // A tool's further content follows as a user prompt. The run's own last result has none.
            *after_result |= !(part["tool_name"] == "final_result" && content == FINAL_RESULT);
            tools::answer(reader, id, content);
        }
        // An error is no word of the tool's, so it has no name that could be authoritative.
        ("retry-prompt" | "retry-feedback", false) => tools::result(reader, None, content),
        ("instruction-baseline" | "model-settings-delta" | "tool-availability-delta", false) => {}
        ("speech", _) if part["transcript"].is_string() => {
            let by_user = !by_model && part["speaker"] == "user";
            let speaker = if by_user { Channel::Typed } else { Channel::Assistant };
            reader.said(speaker, reader.string(part, "transcript")?);
        }
        ("text", true) => blocks::text(reader, part, "content", Channel::Assistant)?,
        ("thinking", true) => {}
        ("tool-call", true) => {
            tools::call(reader, id, reader.string(part, "tool_name")?, &part["args"])
        }
        ("builtin-tool-call", true) => {
            tools::hosted_call(reader, id, reader.string(part, "tool_name")?, &part["args"]);
        }
        ("builtin-tool-return", _) => tools::hosted_answer(reader, id, content),
        ("file", true) => tools::attachment(reader, content),
        _ => reader.unknown(part),
    }
    Ok(())
}

fn user_content(reader: &mut Reader, content: &Value) -> Read {
    match content["kind"].as_str() {
        Some("text-content") => reader
            .within(content, |reader| blocks::text(reader, content, "content", Channel::Typed)),
        Some("cache-point") => Ok(()),
        _ => blocks::block(reader, content, Channel::Typed),
    }
}
