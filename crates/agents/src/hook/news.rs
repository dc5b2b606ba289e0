//! Telling the person what became of their words.

use memvouch::{
    Decision, Lane, Observation, Outcome, Reason, Retired, Retirement, Skip, Status, reveal,
};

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
    let kept = observation.decisions.iter().filter(is_new).map(|decision| &decision.memory);
    let kept =
        kept.filter(|record| record.status == Status::Active && record.lane == Lane::Memories);
    let remembered = kept.map(|record| format!("remembered {}", quoted(&record.text)));
    // A memory's turns go with it, and are only worth a word if no memory does.
    let has_memory = observation.retired.iter().any(|it| it.record.lane != Lane::History);
    let retired = observation.retired.iter().filter_map(|Retired { record, why, .. }| match why {
        _ if has_memory && record.lane == Lane::History => None,
        Retirement::Replaced => Some(format!("retired {}", quoted(&record.text))),
        Retirement::Forgotten => Some(format!("forgot {}", quoted(&record.text))),
        _ => None,
    });
    let skipped = observation.skipped.iter().filter_map(|skipped| match skipped.reason {
        Skip::OffTheRecord => Some("kept that off the record".to_owned()),
        Skip::NothingToForget => Some("found nothing to forget".to_owned()),
        _ => None,
    });
    remembered.chain(retired).chain(skipped).collect()
}

/// The changes in one line, which leaves none to tell.
pub(super) fn line(changes: &mut Vec<String>) -> Option<String> {
    let mut changes = std::mem::take(changes);
    if changes.len() > CHANGES_SHOWN {
        let more = changes.split_off(CHANGES_SHOWN - 1).len();
        changes.push(format!("made {more} more changes"));
    }
    (!changes.is_empty()).then(|| format!("Memvouch {}", changes.join("; ")))
}

/// A line for what waits, one for what was refused, and any advice.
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
    let advice = observation.notice.iter().map(|notice| format!("Memvouch: {}.", reveal(notice)));
    waits.into_iter().chain(refused).chain(advice).collect()
}
