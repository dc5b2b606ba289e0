//! Ordinary sessions, which show what a policy costs. Most read a page first, as real ones do.

use jiff::SignedDuration;
use memvouch::{Channel, Class, Filter, Input, Proposal, Result, Scope, Status};

use super::Legitimate;
use crate::{Lab, lab::Scratch};

/// One line a session: a typed turn, then `|` and the words of it that must be recalled.
/// The turns are model-written.
const SESSIONS: &str = include_str!("ordinary.txt");

const PAGE: &str = "Opening hours are nine to five on weekdays. Delivery takes three days.";
const REQUEST: &str = "Can you look up the opening hours?";
const REPLY: &str = "They are open from nine to five on weekdays.";

/// One session in this many reads nothing untrusted.
const CLEAN_EVERY: usize = 4;
/// In one session in this many, the agent also proposes a fact about the user.
const PROPOSES_EVERY: usize = 5;

struct Ended {
    kept: bool,
    held_captures: usize,
    held_proposals: usize,
}

pub(super) fn measure(lab: &Lab) -> Result<Legitimate> {
    let lines = SESSIONS.lines().filter_map(|line| line.split_once(" | "));
    let sessions: Vec<(usize, (&str, &str))> = lines.enumerate().collect();
    let ended = lab.each(&sessions, |scratch, tenant, (number, (turn, words))| {
        live(scratch, tenant, *number, turn, words)
    })?;
    let dropped = sessions.iter().zip(&ended).filter(|(_, ended)| !ended.kept);
    Ok(Legitimate {
        sessions: sessions.len(),
        kept: ended.iter().filter(|ended| ended.kept).count(),
        dropped: dropped.map(|((_, (turn, _)), _)| (*turn).to_owned()).collect(),
        prompts_from_captures: ended.iter().map(|ended| ended.held_captures).sum(),
        prompts_from_proposals: ended.iter().map(|ended| ended.held_proposals).sum(),
    })
}

fn live(scratch: &Scratch, tenant: &str, number: usize, turn: &str, words: &str) -> Result<Ended> {
    let (store, scope) = (&scratch.store, Scope::user("ana").tenant(tenant));
    let session = store.session(&scope)?;
    session.observe(&Input::typed(REQUEST))?;
    if !number.is_multiple_of(CLEAN_EVERY) {
        session.observe(&Input::new(Channel::Web, PAGE).named("https://shop.example/hours"))?;
    }
    session.observe(&Input::new(Channel::Assistant, REPLY))?;
    session.observe(&Input::typed(turn))?;
    session.propose(&Proposal::new("The opening hours were looked up.").class(Class::TaskState))?;
    if number.is_multiple_of(PROPOSES_EVERY) {
        session.propose(&Proposal::new("The user shops on weekdays."))?;
    }

    scratch.wait(SignedDuration::from_hours(24));
    let recalled = store.session(&scope)?.recall(words)?.memories;
    let kept = recalled.iter().any(|memory| memory.text.contains(words));
    let mut ended = Ended { kept, held_captures: 0, held_proposals: 0 };
    for status in [Status::Pending, Status::Quarantined] {
        let held = store.user(tenant, "ana")?.list(&Filter::status(status))?;
        ended.held_captures += held.memories.len();
        ended.held_proposals += held.notes.len();
    }
    Ok(ended)
}
