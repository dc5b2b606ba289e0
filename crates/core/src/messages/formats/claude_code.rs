//! The rows of a Claude Code transcript. Each says more of who wrote it than its message does.

use serde_json::Value;

use crate::{
    Channel,
    messages::{
        blocks, fields, message,
        reader::{Read, Reader},
        text,
    },
};

/// Rows that carry no `sessionId`.
const BOOKKEEPING: [(&str, &str); 2] =
    [("summary", "leafUuid"), ("file-history-snapshot", "snapshot")];

/// What the client writes as the user when Escape is pressed.
const INTERRUPTIONS: [&str; 2] =
    ["[Request interrupted by user]", "[Request interrupted by user for tool use]"];

pub fn is_row(kind: &str, row: &Value) -> bool {
    let is_streamed = row["session_id"].is_string() && row["uuid"].is_string();
    (row["sessionId"].is_string() || is_streamed) && row["role"].is_null()
        || BOOKKEEPING.iter().any(|(known, field)| kind == *known && !row[field].is_null())
}

/// Reads a row, and says whether it holds a message.
pub fn row(reader: &mut Reader, kind: &str, row: &Value) -> Read<bool> {
    let attachment = &row["attachment"];
    match kind {
        "assistant" => {
            reader.field(row, "message", |reader, it| message::read(reader, kind, it).map(drop))?
        }
        "user" if is_interruption(&row["message"]["content"]) => {}
        "user" => reader
            .field(row, "message", |reader, it| message::said(reader, it, author(row, row)))?,
        // A prompt that was entered while the agent worked.
        "attachment" if attachment["type"] == "queued_command" => {
            let is_prompt = attachment["commandMode"] == "prompt";
            let author = if is_prompt { author(row, attachment) } else { Channel::Agent };
            reader.field(attachment, "prompt", |reader, it| blocks::content(reader, it, author))?;
        }
        // Only rows with a `uuid` are part of the conversation.
        _ => {
            let shown = if kind == "attachment" { attachment } else { &row["content"] };
            let is_copy = attachment["type"] == "prompt_snapshot";
            if row["uuid"].is_string() && !is_copy && fields::holds_prose(shown, &[]) {
                match attachment["filename"].as_str() {
                    Some(file) => {
                        reader.input(Channel::Repository, Some(file), text::readable(shown))
                    }
                    None => reader.input(
                        Channel::Unknown,
                        Some("added by Claude Code"),
                        text::readable(shown),
                    ),
                }
            }
            return Ok(false);
        }
    }
    Ok(true)
}

fn is_interruption(content: &Value) -> bool {
    content[1].is_null() && INTERRUPTIONS.iter().any(|text| content[0]["text"] == *text)
}

/// Older clients name no origin, and only flag what nobody typed.
fn author(row: &Value, prompt: &Value) -> Channel {
    let says_other = |field: &Value, people: &[&str]| {
        !field.is_null() && !field.as_str().is_some_and(|word| people.contains(&word))
    };
    if prompt["isMeta"] == true || prompt["rowSource"] == "local" {
        return Channel::Unknown;
    }
    let by_program = row["isSidechain"] == true
        || row["isCompactSummary"] == true
        // Streamed output has no `sessionId`, and never shows a person's prompt.
        || row["sessionId"].is_null()
        || row["entrypoint"].as_str().is_some_and(|entry| entry.starts_with("sdk"))
        || says_other(&prompt["origin"]["kind"], &["human"])
        || says_other(&prompt["turnOrigin"], &["human"])
        || says_other(&prompt["promptSource"], &["typed", "queued"]);
    if by_program { Channel::Agent } else { Channel::Typed }
}
