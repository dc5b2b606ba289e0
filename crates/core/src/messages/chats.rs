//! The chats of a file: one, or all those of a product's export.

use jiff::Timestamp;
use serde_json::value::RawValue;

use super::{
    formats::{chatgpt, claude_ai},
    part::MessageError,
    raw::{self, Fields},
    time,
};

const CHATS_MAX: usize = 100_000;
/// A transcript names its folder within this many rows.
const FIRST_ROWS: usize = 32;

/// One conversation, not yet read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chat<'a> {
    /// What [`parse`](super::parse) reads.
    pub log: &'a str,
    /// In an export, its id, after the product's name.
    pub id: Option<String>,
    /// In an export, when it began.
    pub began_at: Option<Timestamp>,
    /// For a coding agent's transcript, the folder that it worked in.
    pub folder: Option<String>,
}

/// Splits a ChatGPT or Claude.ai export into its chats. Any other log is one chat.
pub fn chats(log: &str) -> Result<Vec<Chat<'_>>, MessageError> {
    let log = log.trim_start_matches('\u{feff}');
    let mut chats = Vec::new();
    let mut add =
        |raw| exported(raw).map(|chat| chats.push(chat)).is_some() && chats.len() <= CHATS_MAX;
    let mut is_export = true;
    for document in raw::documents(log) {
        let document = document?;
        is_export = if raw::is_array(document) {
            raw::each(document, |_, raw| add(raw))
        } else {
            add(document)
        };
        if !is_export {
            break;
        }
    }
    let error = |cause| Err(MessageError { place: format!("chat {}", chats.len() + 1), cause });
    match chats.len() {
        0 => Ok(vec![Chat { log, folder: folder(log), ..Chat::default() }]),
        _ if is_export => Ok(chats),
        count if count > CHATS_MAX => {
            error(format!("the export is over the limit of {CHATS_MAX} chats"))
        }
        _ => error(
            "expected a chat with a `mapping` or `chat_messages`, like those before it".into(),
        ),
    }
}

fn exported(raw: &RawValue) -> Option<Chat<'_>> {
    let chat = Fields::of(raw)?;
    let id = if chatgpt::is_chat(&chat) {
        chat.string("conversation_id")
            .or_else(|| chat.string("id"))
            .map(|id| format!("chatgpt:{id}"))
    } else if claude_ai::is_chat(&chat) {
        chat.string("uuid").map(|id| format!("claude.ai:{id}"))
    } else {
        return None;
    };
    Some(Chat { log: raw.get(), id, began_at: time::of(&chat.head()), folder: None })
}

fn folder(log: &str) -> Option<String> {
    let rows = raw::documents(log).take(FIRST_ROWS).map_while(|row| Fields::of(row.ok()?));
    rows.filter(|row| row.has("sessionId")).find_map(|row| row.string("cwd"))
}
