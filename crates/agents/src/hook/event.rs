//! What Claude Code sends a hook, and what it takes back.

use std::path::PathBuf;

use memvouch::{Error, Result, from_json};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::mcp::SERVER;

const SESSION_ID_BYTES_MAX: usize = 128;

#[derive(Deserialize)]
pub(super) struct Event {
    #[serde(skip)]
    pub name: String,
    pub session_id: String,
    pub cwd: PathBuf,
    pub permission_mode: Option<String>,
    /// Set in a sub-agent.
    pub agent_id: Option<String>,
    #[serde(flatten)]
    pub kind: Kind,
}

#[derive(Deserialize)]
#[serde(tag = "hook_event_name")]
pub(super) enum Kind {
    SessionStart {
        source: String,
    },
    UserPromptSubmit(Prompt),
    PreToolUse(ToolCall),
    PostToolUse {
        #[serde(flatten)]
        call: ToolCall,
        #[serde(default)]
        tool_response: Value,
    },
    PostToolUseFailure {
        #[serde(flatten)]
        call: ToolCall,
        error: String,
    },
    Stop {
        #[serde(default)]
        stop_hook_active: bool,
        last_assistant_message: Option<String>,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
pub(super) struct Prompt {
    pub prompt: String,
    /// `user` if a person typed it. Some releases leave this out.
    pub source: Option<String>,
    #[serde(default)]
    pub attachments: Vec<Value>,
}

#[derive(Deserialize)]
pub(super) struct ToolCall {
    pub tool_name: String,
    pub tool_input: Value,
    pub mcp_server: Option<Value>,
}

impl Event {
    pub fn parse(text: &str) -> Result<Self> {
        let value: Value = memvouch_core::json::from_slice(text.as_bytes())
            .map_err(|error| Error::Invalid(error.to_string()))?;
        let name = value["hook_event_name"].as_str().unwrap_or_default().to_owned();
        let event = Self { name, ..from_json(value)? };
        if !(1..=SESSION_ID_BYTES_MAX).contains(&event.session_id.len()) {
            let rule = format!("session_id must be 1 to {SESSION_ID_BYTES_MAX} bytes");
            return Err(Error::Invalid(rule));
        }
        Ok(event)
    }
}

impl ToolCall {
    pub fn argument(&self, name: &str) -> Option<&str> {
        self.tool_input[name].as_str()
    }

    /// The tool's name on an MCP server that goes by Memvouch's name.
    pub fn own_tool(&self) -> Option<&str> {
        self.tool_name.strip_prefix("mcp__")?.strip_prefix(SERVER)?.strip_prefix("__")
    }

    /// Which settings defined its MCP server, if Claude Code says.
    pub fn server_source(&self) -> Option<&str> {
        self.mcp_server.as_ref()?["source"].as_str()
    }
}

/// A hook never allows a call: that would skip the person's own permission rules.
pub(super) enum Verdict {
    /// With the reason, which only the person sees.
    Ask(String),
    /// With the reason, which the model sees.
    Deny(String),
}

#[derive(Default)]
pub(super) struct Reply {
    /// For the model.
    pub context: String,
    /// For the person.
    pub notices: Vec<String>,
    pub verdict: Option<Verdict>,
    /// What the tool is to be called with instead.
    pub input: Option<Map<String, Value>>,
}

impl Reply {
    pub fn verdict(verdict: Verdict) -> Self {
        Self { verdict: Some(verdict), ..Self::default() }
    }

    pub fn into_json(self, event: &str) -> Option<Value> {
        let mut specific = Map::new();
        let mut set = |name: &str, value: Value| specific.insert(name.to_owned(), value);
        if !self.context.is_empty() {
            set("additionalContext", self.context.into());
        }
        if let Some(verdict) = self.verdict {
            let (decision, reason) = match verdict {
                Verdict::Ask(reason) => ("ask", reason),
                Verdict::Deny(reason) => ("deny", reason),
            };
            set("permissionDecision", decision.into());
            set("permissionDecisionReason", reason.into());
        }
        if let Some(input) = self.input {
            set("updatedInput", input.into());
        }

        let mut reply = Map::new();
        if !self.notices.is_empty() {
            reply.insert("systemMessage".into(), self.notices.join("\n\n").into());
        }
        if !specific.is_empty() {
            specific.insert("hookEventName".into(), json!(event));
            reply.insert("hookSpecificOutput".into(), specific.into());
        }
        (!reply.is_empty()).then(|| reply.into())
    }
}
