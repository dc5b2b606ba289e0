//! Claude Code's hooks, which make it a host: they label its inputs and guard its memory files.

mod context;
mod edit;
mod event;
mod guard;
mod marks;
mod prompt;
mod reach;
mod results;
mod shell;
mod start;

use std::io::Read;

use memvouch::{Channel, Error, Input, Memvouch, Result, Session};
use serde_json::Value;

use self::{
    event::{Event, Kind, Reply},
    marks::Marks,
};
use crate::{Places, Setup, conversation::Conversation, files::path_from_env};

const AGENT: &str = "claude-code";
const EVENT_BYTES_MAX: u64 = 64 << 20;

/// The events that the hook needs to see.
pub(crate) const EVENTS: [&str; 6] =
    ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop"];

/// How the hook was set up.
pub struct Hook<'a> {
    /// The store.
    pub setup: &'a Setup,
    /// Whether a prompt that does not say who wrote it counts as typed.
    pub assume_typed: bool,
    /// The subcommands of `memvouch`, so that a shell command that runs one can be told.
    pub subcommands: fn() -> Vec<String>,
}

impl Hook<'_> {
    /// Reads one event, and returns what to print, if anything. An error must end in exit status 2.
    pub fn handle(&self, input: impl Read) -> Result<Option<Value>> {
        let marks = Marks::of(self.setup)?;
        let event =
            memvouch::read_text(input, EVENT_BYTES_MAX).and_then(|text| Event::parse(&text));
        // Some model may have read what this event held, and there is no telling which.
        let event = event.inspect_err(|_| marks.clear_all()).map_err(|error| {
            Error::Invalid(format!("standard input is not a Claude Code hook event: {error}"))
        })?;
        let folder = path_from_env("CLAUDE_PROJECT_DIR").unwrap_or_else(|| event.cwd.clone());
        let places = Places::around(&folder)?;
        let run = Run { hook: self, setup: self.setup, event: &event, places, marks };
        let reply = match &event.kind {
            Kind::SessionStart { source } => run.start(source)?,
            Kind::UserPromptSubmit(prompt) => run.prompt(prompt)?,
            Kind::PreToolUse(call) => run.guard(call)?,
            Kind::PostToolUse { call, tool_response } => run.result(call, tool_response)?,
            Kind::PostToolUseFailure { call, error } => run.failure(call, error)?,
            // A failure here makes the agent go on and stop again, so only the first one counts.
            Kind::Stop { stop_hook_active, last_assistant_message } => {
                match run.stop(last_assistant_message.as_deref()) {
                    Err(error) if !stop_hook_active => return Err(error),
                    _ => Reply::default(),
                }
            }
            Kind::Other => Reply::default(),
        };
        Ok(reply.into_json(&event.name))
    }
}

/// One event being handled.
struct Run<'a> {
    hook: &'a Hook<'a>,
    setup: &'a Setup,
    event: &'a Event,
    places: Places,
    marks: Marks,
}

impl Run<'_> {
    /// Sub-agents share their parent's session, so taint passes both ways.
    fn conversation(&self) -> Conversation {
        Conversation {
            id: format!("{AGENT} {}", self.event.session_id),
            agent: AGENT.to_owned(),
            project: Some(self.places.project_id()),
            watched: self.marks.has(&self.event.session_id),
        }
    }

    fn session(&self, engine: &Memvouch) -> Result<Session> {
        self.conversation().open(engine, &self.setup.person)
    }

    /// Takes in the agent's reply, so that poison is still known when the user repeats it.
    fn stop(&self, reply: Option<&str>) -> Result<()> {
        let Some(reply) = reply.filter(|reply| !reply.is_empty()) else { return Ok(()) };
        self.session(&self.setup.open()?)?.observe(&Input::new(Channel::Assistant, reply)).map(drop)
    }
}
