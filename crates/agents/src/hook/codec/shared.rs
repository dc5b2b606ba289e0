//! What the clients' protocols have in common, since the others follow Claude Code's.

use memvouch::{Error, Result, from_json};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::{
    client::Client,
    hook::event::{Chat, Event, Occasion, Reply, Start, Stop, ToolUse},
    mcp::{SERVER, TOOLS},
};

/// Long enough for the first download of the model.
pub(super) const TIMEOUT_SECONDS: u32 = 120;

pub(super) struct Payload {
    pub name: String,
    fields: Map<String, Value>,
}

impl Payload {
    pub fn of(value: Value) -> Result<Self> {
        let mut payload = Self { name: String::new(), fields: from_json(value)? };
        payload.name = payload.take("hook_event_name")?;
        Ok(payload)
    }

    pub fn take<T: DeserializeOwned>(&mut self, name: &str) -> Result<T> {
        from_json(self.value(name)).map_err(|error| Error::Invalid(format!("{name}: {error}")))
    }

    pub fn value(&mut self, name: &str) -> Value {
        self.fields.remove(name).unwrap_or_default()
    }

    pub fn start(&mut self) -> Result<Occasion> {
        Ok(Occasion::Start(match self.take::<String>("source")?.as_str() {
            "startup" => Start::Launched,
            "clear" => Start::Cleared,
            "compact" => Start::Compacted,
            _ => Start::Continued,
        }))
    }

    /// A call, whose name is that of one of Memvouch's tools if it is `mcp`, the server's name and
    /// the tool's with `joint` between them.
    pub fn call(&mut self, joint: &str) -> Result<ToolUse> {
        let call = ToolUse::new(self.take("tool_name")?, self.value("tool_input"));
        let is_it = |tool: &&str| call.name == ["mcp", SERVER, tool].join(joint);
        Ok(ToolUse { own_tool: TOOLS.into_iter().find(is_it), ..call })
    }

    pub fn stop(&mut self, reply: &str) -> Result<Stop> {
        let reply = self.take::<Option<_>>(reply)?.unwrap_or_default();
        Ok(Stop { reply, is_repeated: self.value("stop_hook_active") == true, ..Stop::default() })
    }

    pub fn event(mut self, client: Client, turn: &str, occasion: Occasion) -> Result<Event> {
        let (id, transcript) = (self.take("session_id")?, self.take("transcript_path")?);
        let cwd: std::path::PathBuf = self.take("cwd")?;
        let chat = Chat { client, id, project: cwd.clone(), cwd, transcript };
        Ok(Event { turn: self.take(turn)?, name: self.name, chat, occasion })
    }
}

/// A reply's notices and context, beside these fields for the event.
pub(super) fn write(event: &str, reply: &Reply, mut specific: Value) -> Value {
    let mut written = Value::Null;
    if !reply.notices.is_empty() {
        written["systemMessage"] = json!(reply.notices.join("\n\n"));
    }
    if !reply.context.is_empty() {
        specific["additionalContext"] = json!(reply.context);
    }
    if !specific.is_null() {
        specific["hookEventName"] = json!(event);
        written["hookSpecificOutput"] = specific;
    }
    written
}

pub(super) fn decision(decision: &str, reason: &str) -> Value {
    json!({ "permissionDecision": decision, "permissionDecisionReason": reason })
}
