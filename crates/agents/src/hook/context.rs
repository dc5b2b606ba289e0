//! What a hook tells the model of the person.

use memvouch::{ContextQuery, Result};

use super::run::HookRun;

/// The profile takes half of it. A token is at most four bytes, so either block stays well within
/// the 10,000 characters that Claude Code takes.
const START_TOKENS: usize = 2_000;

pub(super) fn for_start(run: &mut HookRun<'_>) -> Result<()> {
    give(run, ContextQuery::default().within(START_TOKENS))
}

/// `recent` is how many of the session's typed turns the model still has.
pub(super) fn for_prompt(
    run: &mut HookRun<'_>,
    words: &str,
    recent: usize,
    with_profile: bool,
) -> Result<()> {
    let mut query = ContextQuery::new(words);
    (query.recent, query.profile) = (Some(recent), with_profile);
    give(run, query)
}

fn give(run: &mut HookRun<'_>, mut query: ContextQuery) -> Result<()> {
    query.timezone = (run.hook.timezone)();
    let block = run.with_session(|session| session.context(&query))?;
    run.reply.context.extend(block.map(|block| block.prompt));
    Ok(())
}
