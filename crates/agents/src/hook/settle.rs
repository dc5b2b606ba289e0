//! Taking in held prompts, once it is known who wrote them.

use memvouch::{Channel, Error, Input, Result};

use super::{
    author::{self, Author, Evidence},
    news,
    run::HookRun,
    turns::{Held, Turns},
};
use crate::composer;

/// Takes in what can be decided, in order. The wait for evidence is over for those that `is_last`
/// names.
pub(super) fn settle(
    run: &mut HookRun<'_>,
    turns: &mut Turns,
    is_last: impl Fn(&Held) -> bool,
) -> Result<()> {
    while let Some(held) = turns.held.first() {
        let evidence = Evidence::gather(&run.places, turns, held);
        let author = evidence.author(run.chat.client, held, is_last(held), run.hook.assume_typed);
        let Some(author) = author else { break };
        if evidence.follows_unseen {
            run.state.unmark(&run.chat)?;
        }
        for input in inputs(held, author, &evidence) {
            match run.observe(&input) {
                Ok(Some(observation)) => {
                    turns.news.extend(news::changes(&observation));
                    run.reply.notices.extend(news::held_back(&observation, run.hook.setup));
                }
                Ok(None) => return Ok(()),
                // It would be refused again, and hold up all that follow it.
                Err(Error::Invalid(cause)) => {
                    run.state.unmark(&run.chat)?;
                    run.reply.notices.push(format!("Memvouch could not read a prompt: {cause}"));
                }
                Err(error) => return Err(error),
            }
        }
        turns.read_to = turns.read_to.max(evidence.entry);
        turns.held.remove(0);
        turns.typed += usize::from(author != Author::Program);
    }
    Ok(())
}

/// The pastes come first: what is typed beside them may be copied from them.
fn inputs(held: &Held, author: Author, evidence: &Evidence) -> Vec<Input> {
    if author == Author::Program {
        return vec![Input::new(Channel::Agent, &held.text)];
    }
    let mut typed = Input::typed(&evidence.words.own);
    (typed.said_at, typed.unproven) = (Some(held.at), author == Author::Unproven);
    let pasted = evidence.words.pasted.iter().map(|paste| Input::new(Channel::Pasted, paste));
    pasted.chain([typed]).collect()
}

/// Brings the log up to date in the middle of a turn. Whatever the model may have read that the
/// log lacks, the session counts as tainted for.
pub(super) fn catch_up(run: &mut HookRun<'_>, turn: Option<&str>) -> Result<()> {
    if !run.state.is_clean(&run.chat) {
        return Ok(());
    }
    run.with_turns(|run, turns| {
        settle(run, turns, |_| false)?;
        let unread = author::unread(&run.places, turns);
        let is_known = unread.iter().all(|(_, entry)| composer::is_command(&entry.text));
        if turns.began(turn) && turns.held.is_empty() && is_known {
            Ok(())
        } else {
            run.state.unmark(&run.chat)
        }
    })
}
