//! Telling the person what became of their words.

use memvouch::{Decision, Observation, Outcome, Reason, reveal};

use crate::{diff::cut, setup::Setup};

const CHARS_SHOWN: usize = 60;
const CHANGES_SHOWN: usize = 3;

fn quoted(text: &str) -> String {
    format!("\"{}\"", cut(&reveal(text), CHARS_SHOWN))
}

fn is_new(decision: &&Decision) -> bool {
    !decision.reasons.contains(&Reason::Duplicate)
}

/// What a turn changed in memory, each in a few words.
pub(super) fn changes(observation: &Observation) -> Vec<String> {
    let stored =
        observation.decisions.iter().filter(is_new).filter(|d| d.outcome == Outcome::Stored);
    let remembered = stored.map(|decision| format!("remembered {}", quoted(&decision.memory.text)));
    remembered.collect()
}

/// The changes in one line, which leaves none to tell.
pub(super) fn line(changes: &mut Vec<String>) -> Option<String> {
    let mut changes = std::mem::take(changes);
    if changes.len() > CHANGES_SHOWN {
        let more = changes.split_off(CHANGES_SHOWN - 1).len();
        changes.push(format!("made {more} more changes"));
    }
    (!changes.is_empty()).then(|| format!("Memvouch {}.", changes.join("; ")))
}

/// A line for what waits, and one for what was refused.
pub(super) fn held_back(observation: &Observation, setup: &Setup) -> Vec<String> {
    let with = |outcomes: &'static [Outcome]| {
        observation.decisions.iter().filter(is_new).filter(|d| outcomes.contains(&d.outcome))
    };
    let mut pending = with(&[Outcome::Pending]);
    let waits = pending.next().map(|first| {
        let more = Some(pending.count()).filter(|more| *more > 0);
        let more = more.map(|more| format!(", with {more} more,")).unwrap_or_default();
        let (text, review) = (quoted(&first.memory.text), setup.review());
        format!("Memvouch: {text}{more} waits for you to confirm it ({review}).")
    });
    let refused = with(&[Outcome::Quarantined, Outcome::Rejected]).next().map(|first| {
        let why = first.reasons.first().map_or("", |reason| reason.explain());
        format!("Memvouch did not remember part of that prompt: {why}.")
    });
    waits.into_iter().chain(refused).collect()
}
