//! Gemini CLI.

use memvouch::{Channel, Input, Result};
use serde_json::{Value, json};

use super::shared::{self, Payload, TIMEOUT_SECONDS};
use crate::{
    client::Client,
    hook::{
        edit::Edit,
        event::{Event, Occasion, Prompt, Reply, ToolUse, Verdict},
    },
    mcp::SERVER,
};

pub(super) const EVENTS: [&str; 5] =
    ["SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent"];

const CONTEXT_TAGS: (&str, &str) = ("<hook_context>", "</hook_context>");
const FILES_START: &str = "--- Content from referenced files ---";

pub(super) fn handler(command: &str) -> Value {
    json!({ "type": "command", "name": SERVER, "command": command, "timeout": TIMEOUT_SECONDS * 1_000 })
}

pub(super) fn read(mut payload: Payload) -> Result<Event> {
    let occasion = match payload.name.as_str() {
        "SessionStart" => payload.start()?,
        "BeforeAgent" => Occasion::Prompt(prompt(&payload.take::<String>("prompt")?)),
        // With no terminal it waits for ever for an answer, and a hook cannot tell if there is one.
        "BeforeTool" => Occasion::BeforeTool { call: call(&mut payload)?, can_ask: false },
        "AfterTool" => {
            let (mut call, mut response) = (call(&mut payload)?, payload.value("tool_response"));
            if !response["error"].is_null() {
                call.edits = Ok(Vec::new());
            }
            response.as_object_mut().map(|parts| parts.remove("returnDisplay"));
            Occasion::AfterTool { call, result: response }
        }
        "AfterAgent" => Occasion::Stop(payload.stop("prompt_response")?),
        _ => Occasion::Other,
    };
    payload.event(Client::GeminiCli, "prompt_id", occasion)
}

/// The hooks' own context may stand before the words, and files after them. A file may hold the
/// line that ends the files, so all after their start is theirs.
fn prompt(whole: &str) -> Prompt {
    let context =
        whole.strip_prefix(CONTEXT_TAGS.0).and_then(|rest| rest.split_once(CONTEXT_TAGS.1));
    let rest = context.map_or(whole, |(_, rest)| rest);
    let (text, files) = rest.split_once(FILES_START).map_or((rest, None), |(a, b)| (a, Some(b)));
    let attached = Vec::from_iter(files.map(|files| Input::new(Channel::Repository, files)));
    Prompt { text: text.trim().to_owned(), attached, forgets_context: true, ..Prompt::default() }
}

fn call(payload: &mut Payload) -> Result<ToolUse> {
    let mut call = payload.call("_")?;
    match call.name.as_str() {
        "write_file" => call.edits = Edit::writing(&call.input),
        "replace" => call.edits = Edit::replacing(&call.input),
        _ => {}
    }
    call.channel = match call.name.as_str() {
        "read_file" | "read_many_files" | "write_file" | "replace" | "glob" | "grep_search"
        | "list_directory" => Channel::Repository,
        "web_fetch" | "google_web_search" => Channel::Web,
        _ => Channel::Tool,
    };
    Ok(call)
}

pub(super) fn write(event: &str, reply: Reply) -> Value {
    match &reply.verdict {
        Some(Verdict::Ask(reason) | Verdict::Deny(reason)) => {
            let mut written = shared::write(event, &reply, Value::Null);
            (written["decision"], written["reason"]) = (json!("deny"), json!(reason));
            written
        }
        Some(Verdict::Rewrite(input)) => {
            shared::write(event, &reply, json!({ "tool_input": input }))
        }
        None => shared::write(event, &reply, Value::Null),
    }
}
