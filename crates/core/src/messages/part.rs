//! What reading a chat log gives.

use jiff::Timestamp;
use serde_json::Value;

use crate::Channel;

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
        /// For text in a user message, that message's `name`. See [`attribute`](super::attribute).
        speaker: Option<String>,
        /// Whether it is typed, and goes on from typed text in the same message.
        continues: bool,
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
