//! A message with a role.

use serde_json::Value;

use super::{
    blocks::{self, ai_sdk, gemini, openai},
    fields,
    reader::{Read, Reader},
    text, tools,
};
use crate::Channel;

const READ: [&str; 4] = ["content", "parts", "name", "experimental_attachments"];

/// What an assistant's message may have besides. Its thoughts are its own, and give no input.
const ASSISTANTS: [&str; 16] = [
    "annotations",
    "audio",
    "citations",
    "function_call",
    "invalid_tool_calls",
    "parsed",
    "parsed_output",
    "reasoning",
    "reasoning_content",
    "reasoning_details",
    "refusal",
    "thinking",
    "thinking_blocks",
    "toolInvocations",
    "tool_call_chunks",
    "tool_calls",
];

/// A speaker's name is copied to each of their blocks.
const SPEAKER_BYTES_MAX: usize = 256;

/// Reads a message, and says whether its role is known.
pub(super) fn read(reader: &mut Reader, role: &str, message: &Value) -> Read<bool> {
    let (id, content) = (&message["tool_call_id"], &message["content"]);
    match role {
        "assistant" | "ai" | "model" | "tool-call" => assistant(reader, message)?,
        // Some hosts send results as the user, for models that have no tool role.
        "user" | "human" if id.is_null() => said(reader, message, Channel::Typed)?,
        "system" | "developer" => said(reader, message, Channel::System)?,
        "tool" | "function" if id.is_null() && lists_results(message) => {
            said(reader, message, Channel::Unknown)?;
        }
        "tool" | "tool-response" | "user" | "human" => tools::answer(reader, id, content),
        "function" => {
            let name = reader.calls.called_without_id(&message["name"]);
            tools::result(reader, name.as_deref(), content);
        }
        // The name tells whoever mistyped a role why nothing was captured.
        role => {
            reader.input(
                Channel::Unknown,
                Some(&format!("role {role:?}")),
                text::readable(message),
            );
            return Ok(reader.is_marked());
        }
    }
    Ok(true)
}

/// Whether a tool message holds a block for each result, as the AI SDK's and Gemini's do.
fn lists_results(message: &Value) -> bool {
    let is_result = |block: &Value| {
        matches!(block["type"].as_str(), Some("tool-result" | "tool-approval-response"))
    };
    let blocks = message["content"].as_array().filter(|blocks| !blocks.is_empty());
    blocks.is_some_and(|blocks| blocks.iter().all(is_result))
        || message["parts"].as_array().is_some_and(|parts| parts.iter().any(gemini::is_response))
}

/// A message whose plain text is on `channel`.
pub(super) fn said(reader: &mut Reader, message: &Value, channel: Channel) -> Read {
    if message["content"].is_null() && message["parts"].is_null() {
        return Err(reader.error("the message has no `content`"));
    }
    reader.message.speaker = match &message["name"] {
        Value::Null => None,
        Value::String(name) => Some(name.clone()).filter(|name| !name.is_empty()),
        id => Some(id.to_string()),
    };
    if reader.message.speaker.as_ref().is_some_and(|name| name.len() > SPEAKER_BYTES_MAX) {
        return Err(reader.error(format!("`name` is over the limit of {SPEAKER_BYTES_MAX} bytes")));
    }
    fields::taint(reader, message, &READ);
    words(reader, message, channel)
}

fn assistant(reader: &mut Reader, message: &Value) -> Read {
    fields::taint(reader, message, &[&READ[..], &ASSISTANTS].concat());
    tools::citations(reader, &message["citations"]);
    tools::citations(reader, &message["annotations"]);
    words(reader, message, Channel::Assistant)?;
    for said in [&message["refusal"], &message["audio"]["transcript"]] {
        if let Some(text) = said.as_str() {
            reader.input(Channel::Assistant, None, text);
        }
    }
    reader.field(message, "toolInvocations", |reader, list| {
        reader.each(list, ai_sdk::named_invocation)
    })?;
    openai::calls(reader, message)
}

fn words(reader: &mut Reader, message: &Value, channel: Channel) -> Read {
    tools::uploads(reader, &message["experimental_attachments"]);
    let content = &message["content"];
    let parts = message["parts"].as_array().into_iter().flatten();
    let in_parts: Vec<&str> = parts.filter_map(|part| part["text"].as_str()).collect();
    // Version 4 of the AI SDK repeats the text of `parts` in `content`, and sends only the parts.
    if in_parts.is_empty() {
        reader.field(message, "content", |reader, content| {
            blocks::content(reader, content, channel)
        })?;
    } else if fields::holds_text(content)
        && !content.as_str().is_some_and(|all| repeats(all, &in_parts))
    {
        fields::unknown(reader, "content", content);
    }
    reader.field(message, "parts", |reader, parts| blocks::content(reader, parts, channel))
}

fn repeats(all: &str, pieces: &[&str]) -> bool {
    let is_ink = |c: &char| !c.is_whitespace();
    all.chars().filter(is_ink).eq(pieces.iter().flat_map(|piece| piece.chars()).filter(is_ink))
}
