//! A turn's two ends: the prompt, with what came with it and what is recalled for it, and the stop.

use std::{collections::BTreeSet, time::Duration};

use memvouch::{Channel, Input, Result, Timestamp};

use super::{
    author, context,
    event::{Prompt, Stop, Submitter},
    news,
    run::HookRun,
    settle::settle,
    turns::{Held, Turns},
};
use crate::{
    composer,
    files::{disk, mentions},
};

/// Any more mentioned files than this are not read. The session is tainted by then.
const MENTIONS_MAX: usize = 32;
/// How many of a session's prompts are kept while memory is out of reach.
const HELD_MAX: usize = 200;
/// A client writes its files a moment after the fact, and a short turn can end first.
const LOOKS_AT_STOP: usize = 6;
const BETWEEN_LOOKS: Duration = Duration::from_millis(60);

pub(super) fn submit(run: &mut HookRun<'_>, turn: Option<&str>, prompt: &Prompt) -> Result<()> {
    if run.hook.setup.server.is_none() {
        // It loads while the log is read. If it cannot, the recall says so.
        _ = run.keys()?.prepare_model();
    }
    let recent = run.with_turns(|run, turns| {
        let is_queued = turn.is_some() && turns.began(turn);
        settle(run, turns, |held| held.has_stopped || !is_queued)?;
        run.reply.notices.extend(news::line(&mut turns.news));
        let is_first = !std::mem::replace(&mut turns.has_begun, true);
        (turns.turn, turns.is_open) = (turn.map(str::to_owned), true);

        let text = &prompt.text;
        let named =
            BTreeSet::from_iter(mentions(text).into_iter().filter(|_| prompt.brings_mentions));
        let mut inputs = Vec::from_iter(
            named.into_iter().filter_map(|name| mentioned(run, name)).take(MENTIONS_MAX),
        );
        inputs.extend_from_slice(&prompt.attached);
        if prompt.submitter == Some(Submitter::Program) {
            inputs.push(Input::new(Channel::Agent, text));
        } else if composer::is_command(text) {
            // A command expands to a file's text, which no hook is shown.
            inputs.push(Input::new(Channel::Prefilled, ""));
        } else {
            hold(run, turns, prompt, is_first, is_queued)?;
        }
        inputs.iter().try_for_each(|input| run.observe(input).map(drop))?;
        let is_hopeless = !run.chat.client.has_hooks();
        settle(run, turns, |_| is_hopeless).map(|()| turns.typed)
    })?;
    context::for_prompt(run, &prompt.text, recent, prompt.forgets_context)
}

fn hold(
    run: &mut HookRun<'_>,
    turns: &mut Turns,
    prompt: &Prompt,
    is_first: bool,
    is_queued: bool,
) -> Result<()> {
    if turns.held.len() == HELD_MAX {
        run.reply
            .notices
            .push("Memvouch can hold no more prompts, and will not read this one.".into());
        return run.state.unmark(&run.chat);
    }
    let transcript = run.chat.transcript.as_ref().and_then(|path| path.metadata().ok());
    turns.held.push(Held {
        text: prompt.text.clone(),
        at: Timestamp::now(),
        turn: turns.turn.clone(),
        submitter: prompt.submitter,
        is_queued,
        is_suspect: run.state.was_handed_on(&prompt.text)
            || is_first && author::is_argument(&prompt.text),
        transcript_bytes: transcript.map_or(0, |file| file.len()),
        has_stopped: false,
    });
    Ok(())
}

/// A file, a folder or an MCP resource that `@name` brings in, with no tool event.
fn mentioned(run: &HookRun<'_>, name: &str) -> Option<Input> {
    let path = run.places.expand(&run.chat.cwd, name);
    if !path.exists() {
        return name.contains(':').then(|| Input::new(Channel::Tool, "").named(format!("@{name}")));
    }
    let text = disk::read_text(&path).ok().flatten().unwrap_or_default();
    Some(Input::new(Channel::Repository, text).named(path.to_string_lossy()))
}

/// Decides on the turn's prompts, and then takes in the agent's reply, so that poison is still
/// known when the person repeats it.
pub(super) fn stop(run: &mut HookRun<'_>, turn: Option<&str>, stop: &Stop) -> Result<()> {
    stop.scheduled.iter().try_for_each(|prompt| run.state.hand_on(prompt))?;
    run.with_turns(|run, turns| {
        if !turns.began(turn) {
            run.state.unmark(&run.chat)?;
        }
        turns.is_open = false;
        for _ in 0..LOOKS_AT_STOP {
            settle(run, turns, |held| held.has_stopped)?;
            if turns.held.is_empty() || run.outage.is_some() {
                break;
            }
            std::thread::sleep(BETWEEN_LOOKS);
        }
        // A client that keeps no history will not begin to.
        let history = composer::file(run.chat.client, &run.places, run.chat.transcript.as_deref());
        if !history.is_some_and(|file| file.exists()) {
            settle(run, turns, |_| true)?;
        }
        turns.held.iter_mut().for_each(|held| held.has_stopped = true);
        run.reply.notices.extend(news::line(&mut turns.news));
        Ok(())
    })?;
    if !stop.reply.is_empty() {
        run.observe(&Input::new(Channel::Assistant, &stop.reply))?;
    }
    Ok(())
}
