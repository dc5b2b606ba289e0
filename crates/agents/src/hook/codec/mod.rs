//! Each client's events, replies and settings, to and from the neutral ones.

mod claude;
mod codex;
mod cursor;
mod gemini;
mod shared;

use memvouch::{Error, Result};
use serde_json::Value;

use super::event::{Event, Reply};
use crate::client::Client;

const SESSION_ID_BYTES_MAX: usize = 128;

/// Who really sent a payload to the hook that was installed for `client`.
pub(super) fn sender(client: Client, payload: Option<&Value>) -> Client {
    if client == Client::ClaudeCode && cursor::sent(payload) { Client::Cursor } else { client }
}

pub(super) fn read(client: Client, payload: Value) -> Result<Event> {
    let payload = shared::Payload::of(payload)?;
    let event = match client {
        Client::ClaudeCode => claude::read(payload),
        Client::Codex => codex::read(payload),
        Client::GeminiCli => gemini::read(payload),
        Client::Cursor | Client::ClaudeDesktop => cursor::read(payload),
    }?;
    if !(1..=SESSION_ID_BYTES_MAX).contains(&event.chat.id.len()) {
        return Err(Error::Invalid(format!(
            "session_id must be 1 to {SESSION_ID_BYTES_MAX} bytes"
        )));
    }
    Ok(event)
}

pub(super) fn write(event: &Event, reply: Reply) -> Option<Value> {
    let written = match event.chat.client {
        Client::ClaudeCode => claude::write(&event.name, reply),
        Client::Codex => codex::write(&event.name, reply),
        Client::GeminiCli => gemini::write(&event.name, reply),
        Client::Cursor | Client::ClaudeDesktop => cursor::write(reply),
    };
    Some(written).filter(|written| !written.is_null())
}

/// The events that the hook needs to see, and the entry that runs `command` for one.
pub(crate) fn settings(client: Client, command: &str) -> (&'static [&'static str], Value) {
    match client {
        Client::ClaudeCode => (&claude::EVENTS, claude::handler(command)),
        Client::Codex => (&codex::EVENTS, codex::handler(command)),
        Client::GeminiCli => (&gemini::EVENTS, gemini::handler(command)),
        Client::Cursor | Client::ClaudeDesktop => (&[], Value::Null),
    }
}
