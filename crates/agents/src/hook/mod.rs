//! Hooks, which make a coding agent a host: they label its inputs and guard its memory files.

mod author;
pub(crate) mod codec;
mod context;
mod edit;
mod event;
mod guard;
mod news;
mod prompt;
mod reach;
mod results;
mod run;
mod settle;
mod shell;
mod start;
mod state;
mod turns;

use std::io::Read;

use memvouch::{Error, Result};
use serde_json::Value;

pub use self::run::Hook;
pub(crate) use self::state::State;
use self::{
    event::{Event, Occasion, Reply},
    run::HookRun,
};
use crate::client::Client;

const EVENT_BYTES_MAX: u64 = 64 << 20;

/// Reads one event, and returns what to print, if anything. An error must end in exit status 2.
pub fn handle(hook: &Hook<'_>, input: impl Read) -> Result<Option<Value>> {
    let payload = memvouch::read_text(input, EVENT_BYTES_MAX).and_then(|text| {
        memvouch_core::json::from_slice(text.as_bytes()).map_err(|e| Error::Invalid(e.to_string()))
    });
    let client = codec::sender(hook.client, payload.as_ref().ok());
    let event = payload.and_then(|payload| codec::read(client, payload));
    if client == Client::Cursor {
        // Nobody asked for hooks in Cursor, so none may stand in its way.
        let answered = event.and_then(|event| Ok(codec::write(&event, answer(hook, &event)?)));
        return Ok(answered.unwrap_or_default());
    }
    let state = State::of(hook.setup)?;
    // Some model may have read what this event held, and there is no telling which.
    let event = event.inspect_err(|_| state.unmark_all()).map_err(|error| {
        Error::Invalid(format!("standard input is not a hook event of {}: {error}", client.name()))
    })?;
    Ok(codec::write(&event, answer(hook, &event)?))
}

fn answer(hook: &Hook<'_>, event: &Event) -> Result<Reply> {
    let run = &mut HookRun::new(hook, event.chat.clone())?;
    let turn = event.turn.as_deref();
    match &event.occasion {
        Occasion::Start(cause) => start::start(run, *cause)?,
        Occasion::Prompt(prompt) => prompt::submit(run, turn, prompt)?,
        Occasion::BeforeTool { call, can_ask } => guard::guard(run, turn, call, *can_ask)?,
        Occasion::AfterTool { call, result } => results::result(run, call, result)?,
        // A failure here makes the agent go on and stop again, so only the first one counts.
        Occasion::Stop(stop) => prompt::stop(run, turn, stop)
            .or_else(|error| if stop.is_repeated { Ok(()) } else { Err(error) })?,
        Occasion::Other => {}
    }
    if matches!(event.occasion, Occasion::Start(_) | Occasion::Prompt(_)) {
        run.state.note_run(event.chat.client);
        run.reply.notices.extend(run.outage.take());
    }
    Ok(std::mem::take(&mut run.reply))
}
