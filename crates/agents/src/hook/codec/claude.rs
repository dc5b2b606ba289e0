//! Claude Code.

use memvouch::{Channel, Input, Result};
use serde_json::{Value, json};

use super::shared::{self, Payload, TIMEOUT_SECONDS, decision};
use crate::{
    client::Client,
    files::path_from_env,
    hook::{
        edit::Edit,
        event::{Event, Occasion, Prompt, Reply, Stop, Submitter, ToolUse, Verdict},
    },
};

pub(super) const EVENTS: [&str; 6] =
    ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop"];

pub(super) fn handler(command: &str) -> Value {
    // Without `onFailure`, a hook that crashes or times out lets the action go ahead.
    json!({ "type": "command", "command": command, "timeout": TIMEOUT_SECONDS, "onFailure": "block" })
}

pub(super) fn read(mut payload: Payload) -> Result<Event> {
    let occasion = match payload.name.as_str() {
        "SessionStart" => payload.start()?,
        "UserPromptSubmit" => Occasion::Prompt(prompt(&mut payload)?),
        "PreToolUse" => {
            let can_ask = payload.value("permission_mode") != "bypassPermissions";
            Occasion::BeforeTool { call: call(&mut payload)?, can_ask }
        }
        "PostToolUse" => Occasion::AfterTool {
            call: call(&mut payload)?,
            result: payload.value("tool_response"),
        },
        "PostToolUseFailure" => {
            let call =
                ToolUse { edits: Ok(Vec::new()), is_own_server: false, ..call(&mut payload)? };
            Occasion::AfterTool { call, result: payload.value("error") }
        }
        "Stop" => {
            let crons = payload.take::<Option<Vec<Value>>>("session_crons")?.unwrap_or_default();
            let scheduled = crons.iter().filter_map(|cron| Some(cron["prompt"].as_str()?.into()));
            Occasion::Stop(Stop {
                scheduled: scheduled.collect(),
                ..payload.stop("last_assistant_message")?
            })
        }
        _ => Occasion::Other,
    };
    let mut event = payload.event(Client::ClaudeCode, "prompt_id", occasion)?;
    event.chat.project = path_from_env("CLAUDE_PROJECT_DIR").unwrap_or(event.chat.project);
    Ok(event)
}

fn prompt(payload: &mut Payload) -> Result<Prompt> {
    let text: String = payload.take("prompt")?;
    let is_headless = std::env::var("CLAUDE_CODE_ENTRYPOINT").is_ok_and(|e| e.starts_with("sdk"));
    let submitter = match payload.value("source").as_str() {
        _ if !payload.value("agent_id").is_null() => Some(Submitter::Program),
        Some("user") => Some(Submitter::Person),
        Some(_) => Some(Submitter::Program),
        None => {
            (is_headless || text.starts_with("<task-notification>")).then_some(Submitter::Program)
        }
    };
    let has_files = !payload.value("attachments")[0].is_null();
    let attached = Vec::from_iter(has_files.then(|| Input::new(Channel::Upload, "")));
    Ok(Prompt { text, submitter, attached, brings_mentions: true, ..Prompt::default() })
}

fn call(payload: &mut Payload) -> Result<ToolUse> {
    let mut call = payload.call("__")?;
    call.is_own_server = payload.value("mcp_server")["source"] == "user";
    match call.name.as_str() {
        "Write" => call.edits = Edit::writing(&call.input),
        "Edit" | "MultiEdit" => call.edits = Edit::replacing(&call.input),
        "PowerShell" => call.script = call.script.map(|script| script.replace('\\', "/")),
        _ => {}
    }
    call.channel = match call.name.as_str() {
        "Read" | "Edit" | "MultiEdit" | "Write" | "Grep" | "Glob" | "LSP" | "NotebookEdit" => {
            Channel::Repository
        }
        "WebFetch" | "WebSearch" => Channel::Web,
        "Agent" | "Task" | "Workflow" => Channel::Agent,
        _ => Channel::Tool,
    };
    Ok(call)
}

pub(super) fn write(event: &str, reply: Reply) -> Value {
    let specific = match &reply.verdict {
        Some(Verdict::Ask(reason)) => decision("ask", reason),
        Some(Verdict::Deny(reason)) => decision("deny", reason),
        Some(Verdict::Rewrite(input)) => json!({ "updatedInput": input }),
        None => Value::Null,
    };
    shared::write(event, &reply, specific)
}
