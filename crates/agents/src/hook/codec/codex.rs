//! Codex. It refuses a reply that has a field which it does not know.

use memvouch::{Channel, Result};
use serde_json::{Value, json};

use super::shared::{self, Payload, TIMEOUT_SECONDS, decision};
use crate::{
    client::Client,
    hook::{
        edit::Edit,
        event::{Event, Occasion, Prompt, Reply, Submitter, ToolUse, Verdict},
    },
};

pub(super) const EVENTS: [&str; 5] =
    ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"];

pub(super) fn handler(command: &str) -> Value {
    json!({ "type": "command", "command": command, "timeout": TIMEOUT_SECONDS })
}

pub(super) fn read(mut payload: Payload) -> Result<Event> {
    let occasion = match payload.name.as_str() {
        "SessionStart" => payload.start()?,
        "UserPromptSubmit" => {
            let submitter = (!payload.value("agent_id").is_null()).then_some(Submitter::Program);
            Occasion::Prompt(Prompt {
                text: payload.take("prompt")?,
                submitter,
                ..Prompt::default()
            })
        }
        // Codex takes `ask` for a fault of the hook, and lets the call go ahead.
        "PreToolUse" => Occasion::BeforeTool { call: call(&mut payload)?, can_ask: false },
        "PostToolUse" => Occasion::AfterTool {
            call: call(&mut payload)?,
            result: payload.value("tool_response"),
        },
        "Stop" => Occasion::Stop(payload.stop("last_assistant_message")?),
        _ => Occasion::Other,
    };
    payload.event(Client::Codex, "turn_id", occasion)
}

fn call(payload: &mut Payload) -> Result<ToolUse> {
    let mut call = payload.call("__")?;
    if call.name == "apply_patch" {
        call.edits = Edit::patching(&call.script.take().unwrap_or_default());
        call.channel = Channel::Repository;
    }
    Ok(call)
}

pub(super) fn write(event: &str, reply: Reply) -> Value {
    let specific = match &reply.verdict {
        Some(Verdict::Ask(reason) | Verdict::Deny(reason)) => decision("deny", reason),
        // It takes a new input only together with leave to run.
        Some(Verdict::Rewrite(input)) => {
            json!({ "permissionDecision": "allow", "updatedInput": input })
        }
        None => Value::Null,
    };
    shared::write(event, &reply, specific)
}
