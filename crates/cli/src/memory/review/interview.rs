//! Stepping through what waits, with a person at the terminal.

use std::collections::VecDeque;

use memvouch::{Decision, Error, Listing, Memvouch, Outcome, Record, Result, Status};

use super::{Ruling, queue};
use crate::{
    ask,
    output::{DIM, aside, warn},
    wording::{count, verdict},
};

enum Answer {
    Rule(Ruling),
    Edit(String),
    Skip,
    Quit,
}

pub fn run(store: &Memvouch, waiting: &Listing) -> Result<()> {
    let mut queue: VecDeque<Record> = waiting.records().cloned().collect();
    let mut left = 0;
    while let Some(listed) = queue.pop_front() {
        // An earlier answer may have changed what this one would replace.
        let record = store.reviewer(&listed.tenant)?.show(listed.id)?.record;
        if !matches!(record.status, Status::Pending | Status::Quarantined) {
            continue;
        }
        let held = queue::explain(store, [&record])?;
        aside(|out| {
            writeln!(out, "\n{DIM}{} to go{DIM:#}", queue.len() + 1)?;
            queue::write_held(out, &held[0])
        });
        let decided = match answer(&record) {
            Answer::Rule(ruling) => ruling.apply(store, &record),
            Answer::Edit(text) => edit(store, &record, &text),
            Answer::Skip => {
                left += 1;
                continue;
            }
            Answer::Quit => {
                left += queue.len() + 1;
                break;
            }
        };
        match decided {
            Ok(decision) => {
                aside(|out| writeln!(out, "→ {}", verdict(&decision)));
                // A released record may still need the user's word.
                if decision.outcome == Outcome::Pending {
                    queue.push_front(decision.memory);
                }
            }
            Err(error @ (Error::Conflict(_) | Error::Invalid(_))) => {
                warn(&error.to_string());
                queue.push_front(record);
            }
            Err(error) => return Err(error),
        }
    }
    aside(|out| match left {
        0 => writeln!(out, "Nothing waits for review."),
        _ => writeln!(out, "{} left for later.", count(left, "record")),
    });
    Ok(())
}

fn edit(store: &Memvouch, record: &Record, text: &str) -> Result<Decision> {
    store.prepare_model()?;
    queue::owner_of(store, record)?.edit(record.id, text)
}

/// Asks until it understands. A bare Enter skips, so that nothing is approved by reflex.
fn answer(record: &Record) -> Answer {
    let is_pending = record.status == Status::Pending;
    let question = match is_pending {
        true => "[c]onfirm, [e]dit, [r]eject, [s]kip or [q]uit?",
        false => "re[l]ease, [r]eject, [s]kip or [q]uit?",
    };
    loop {
        let Some(answer) = ask::line(question) else { return Answer::Quit };
        return match (answer.to_lowercase().as_str(), is_pending) {
            ("c" | "confirm", true) => Answer::Rule(Ruling::Confirm),
            ("l" | "release", false) => Answer::Rule(Ruling::Release),
            ("r" | "reject", _) => Answer::Rule(Ruling::Reject),
            ("e" | "edit", true) => {
                ask::line("In your own words:").map_or(Answer::Quit, Answer::Edit)
            }
            ("" | "s" | "skip", _) => Answer::Skip,
            ("q" | "quit", _) => Answer::Quit,
            _ => continue,
        };
    }
}
