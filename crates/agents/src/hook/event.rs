//! What any client tells a hook, and what a hook can answer. A codec translates for each.

use std::path::PathBuf;

use memvouch::{Channel, Input, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::edit::Edit;
use crate::client::Client;

pub(super) struct Event {
    /// The client's own name for it, which a reply may have to repeat.
    pub name: String,
    pub chat: Chat,
    /// The turn that it belongs to, if the client numbers them.
    pub turn: Option<String>,
    pub occasion: Occasion,
}

/// One session of a client. Sub-agents share their parent's, so taint passes both ways.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Chat {
    pub client: Client,
    pub id: String,
    /// Where it began, and where it works now.
    pub project: PathBuf,
    pub cwd: PathBuf,
    pub transcript: Option<PathBuf>,
}

impl Chat {
    pub fn name(&self) -> String {
        format!("{} {}", self.client.name(), self.id)
    }
}

pub(super) enum Occasion {
    Start(Start),
    Prompt(Prompt),
    BeforeTool {
        call: ToolUse,
        /// Whether a question is sure to reach the person.
        can_ask: bool,
    },
    AfterTool {
        call: ToolUse,
        result: Value,
    },
    Stop(Stop),
    Other,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Start {
    /// The program was started, with an empty context.
    Launched,
    Cleared,
    Compacted,
    /// Resumed or forked.
    Continued,
}

#[derive(Default)]
pub(super) struct Prompt {
    /// Without what the client added to it.
    pub text: String,
    /// Who wrote it, if the event itself shows that.
    pub submitter: Option<Submitter>,
    pub attached: Vec<Input>,
    /// Whether the client adds the files that it names with `@`, and does not show them.
    pub brings_mentions: bool,
    /// Whether what a hook adds to it is gone by the next turn.
    pub forgets_context: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Submitter {
    Person,
    Program,
}

#[derive(Default)]
pub(super) struct Stop {
    pub reply: String,
    /// Whether a hook has already kept this turn from ending.
    pub is_repeated: bool,
    /// The prompts that the agent has scheduled for itself.
    pub scheduled: Vec<String>,
}

pub(super) struct ToolUse {
    pub name: String,
    pub input: Value,
    /// The shell script that it runs.
    pub script: Option<String>,
    /// What it makes of files, if it is one of the client's own editing tools.
    pub edits: Result<Vec<Edit>>,
    /// The channel of its result.
    pub channel: Channel,
    /// Its name on an MCP server that goes by Memvouch's name.
    pub own_tool: Option<&'static str>,
    /// Whether that server is known to be the person's own. A project could give any the name.
    pub is_own_server: bool,
}

impl ToolUse {
    /// A call of a tool about which nothing more is known. Its `command`, if any, is a script.
    pub fn new(name: String, input: Value) -> Self {
        let (script, edits) = (input["command"].as_str().map(str::to_owned), Ok(Vec::new()));
        let channel = Channel::Tool;
        Self { name, input, script, edits, channel, own_tool: None, is_own_server: false }
    }

    pub fn argument(&self, name: &str) -> Option<&str> {
        self.input[name].as_str()
    }
}

/// A hook never allows another's tool: that would skip the person's own permission rules.
pub(super) enum Verdict {
    /// With the reason, which only the person sees.
    Ask(String),
    /// With the reason, which the model sees.
    Deny(String),
    /// What one of Memvouch's tools is to be called with instead.
    Rewrite(Map<String, Value>),
}

#[derive(Default)]
pub(super) struct Reply {
    /// For the model.
    pub context: String,
    /// For the person.
    pub notices: Vec<String>,
    pub verdict: Option<Verdict>,
}
