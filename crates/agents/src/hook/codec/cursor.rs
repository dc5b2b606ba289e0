//! Cursor, which runs the hooks in Claude Code's settings with a payload of its own. It gets
//! memories and is observed. It is never stopped, and nothing shows who wrote its prompts.

use std::path::PathBuf;

use memvouch::{Channel, Input, Result};
use serde_json::{Value, json};

use super::shared::Payload;
use crate::{
    client::Client,
    hook::event::{Chat, Event, Occasion, Prompt, Reply, Start},
};

/// Claude Code may run in Cursor's terminal, so the environment counts only if nothing else does.
pub(super) fn sent(payload: Option<&Value>) -> bool {
    let has = |name| payload.is_some_and(|payload| payload.get(name).is_some());
    has("cursor_version")
        || has("conversation_id")
        || !has("session_id") && std::env::var_os("CURSOR_VERSION").is_some()
}

pub(super) fn read(mut payload: Payload) -> Result<Event> {
    let occasion = match payload.name.as_str() {
        // With no guard, its sessions are never taken for clean.
        "sessionStart" | "SessionStart" => Occasion::Start(Start::Continued),
        "beforeSubmitPrompt" | "UserPromptSubmit" => {
            let has_files = !payload.value("attachments")[0].is_null();
            let attached = Vec::from_iter(has_files.then(|| Input::new(Channel::Upload, "")));
            Occasion::Prompt(Prompt {
                text: payload.take("prompt")?,
                attached,
                ..Prompt::default()
            })
        }
        "postToolUse" | "PostToolUse" => {
            Occasion::AfterTool { call: payload.call("__")?, result: payload.value("tool_output") }
        }
        _ => Occasion::Other,
    };
    let roots: Option<Vec<PathBuf>> = payload.take("workspace_roots")?;
    let cwd = roots.into_iter().flatten().next().or_else(dirs::home_dir).unwrap_or_default();
    let id = payload.take("conversation_id")?;
    let chat = Chat { client: Client::Cursor, id, project: cwd.clone(), cwd, transcript: None };
    Ok(Event { turn: payload.take("generation_id")?, name: payload.name, chat, occasion })
}

pub(super) fn write(reply: Reply) -> Value {
    if reply.context.is_empty() {
        Value::Null
    } else {
        json!({ "additional_context": reply.context })
    }
}
