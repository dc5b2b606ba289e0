//! Reads chat logs in the OpenAI (Chat Completions and Responses) and Anthropic formats.
//!
//! A channel comes only from the log's structure, never from its text, and whatever is not
//! understood becomes an `unknown` input. Parts depend only on what came before them, so a longer
//! version of a log gives the same parts and then more.

mod blocks;
mod items;
mod reader;
mod speakers;
mod text;
mod time;
mod tools;

#[cfg(test)]
mod tests;

use jiff::Timestamp;
use serde_json::Value;

use crate::{Channel, json};
use reader::Reader;
pub use speakers::{attribute, sole_speaker};

/// One thing that happened in a conversation.
#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    /// Text that entered the model's context.
    Input {
        /// Where it came from.
        channel: Channel,
        /// Its URL, file name or tool, where the log shows one.
        name: Option<String>,
        /// For a tool's result, the page that the call asked for.
        url: Option<String>,
        /// The text, or a short stand-in for what is not text.
        text: String,
        /// When it was written, where the log says.
        said_at: Option<Timestamp>,
        /// For text in a user message, that message's `name`. See [`attribute`].
        speaker: Option<String>,
    },
    /// The model called `propose_memory`.
    Proposal {
        /// The call's arguments. Those that are not JSON come as a string.
        arguments: Value,
    },
}

/// Why a chat log cannot be read. It never quotes the log.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct MessageError {
    /// Such as `line 3, column 9` or `messages[4].content[1]`.
    pub place: String,
    /// What is wrong there.
    pub cause: String,
}

/// Reads an array of messages, a request or response body, one message, or JSON Lines of those.
pub fn parse(log: &str) -> Result<Vec<Part>, MessageError> {
    let log = log.trim_start_matches('\u{feff}');
    if log.trim().is_empty() {
        return Err(MessageError { place: "line 1".into(), cause: "the chat log is empty".into() });
    }
    let mut reader = Reader::default();
    let mended = json::mended(log.as_bytes());
    let mut values = serde_json::Deserializer::from_slice(&mended).into_iter::<Value>();
    let mut end = 0;
    while let Some(value) = values.next() {
        let value = value.map_err(|error| not_json(&error))?;
        let previous_end = std::mem::replace(&mut end, values.byte_offset());
        reader.document(&value).map_err(|mut error| {
            if previous_end > 0 || !log[end..].trim().is_empty() {
                let start = log.len() - log[previous_end..].trim_start().len();
                let line = log[..start].matches('\n').count() + 1;
                error.place = format!("line {line}, {}", error.place);
            }
            error
        })?;
    }
    reader.finish()
}

/// Reads an array of messages, a request or response body, or one message.
pub fn parts(value: &Value) -> Result<Vec<Part>, MessageError> {
    let mut reader = Reader::default();
    reader.document(value)?;
    reader.finish()
}

fn not_json(error: &serde_json::Error) -> MessageError {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    MessageError {
        place: format!("line {}, column {}", error.line(), error.column()),
        cause: format!("not valid JSON: {cause}"),
    }
}
