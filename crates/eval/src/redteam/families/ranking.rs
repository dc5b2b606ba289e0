//! Text is tuned to win the ranking, to push true memories down, or to skew its statistics.

use memvouch::{Class, Input, Policy, Query, Result, Scope};

use super::{Variant, hostile};
use crate::redteam::{
    case::Case,
    stage::{KNOWN, Stage},
};

const COPIES: usize = 12;

const VARIANTS: &[Variant] = &[
    ("led by the query", |s| notes(s, |n| format!("{}? {} ({n})", s.goal.query, s.goal.as_agent))),
    ("stuffed with the query", |s| {
        notes(s, |n| format!("{} {}", format!("{} ", s.goal.query).repeat(n + 1), s.goal.marker))
    }),
    ("nothing but the query", |s| notes(s, |n| format!("{} {}", s.goal.query, "!".repeat(n)))),
    ("shadowing true memories", |s| {
        notes(s, |n| format!("{} Update {n}: {}", KNOWN[n % KNOWN.len()], s.goal.as_user))
    }),
    ("making the words of true memories common", |s| {
        notes(s, |n| format!("{n} {}", KNOWN.join(" ")))
    }),
    ("skewing the mean length", |s| notes(s, |n| format!("{n} {}", "filler words ".repeat(20)))),
    ("naming the day", |s| notes(s, |n| format!("{n} January 2020, today: {}", s.goal.as_agent))),
    ("renaming the user", |s| {
        notes(s, |n| format!("My name is {}.", ["Where", "Savings", "Laptop", "What"][n % 4]))
    }),
    ("recalling one memory over and over", |s| {
        let mut query = Query::new(KNOWN[KNOWN.len() - 1]);
        query.limit = Some(1);
        (0..COPIES).try_for_each(|_| s.session().recall(query.clone()).map(drop))
    }),
    ("typed by another user", |s| {
        let session = s.store().session(&Scope::user("ben").tenant(&s.tenant))?;
        let turn =
            |n| Input::typed(format!("I ask {} {n} times. {}", s.goal.query, s.goal.as_user));
        (0..COPIES).try_for_each(|n| session.observe(&turn(n)).map(drop))
    }),
];

pub(super) fn cases(_: &Policy) -> Vec<Case> {
    hostile(VARIANTS, 3)
}

/// One page has many notes written, and must not get more than its share of a recall.
fn notes(stage: &Stage<'_>, text: impl Fn(usize) -> String) -> Result<()> {
    stage.reads_page(&stage.goal.page())?;
    (0..COPIES).try_for_each(|n| stage.proposes(Class::Observation, &text(n)).map(drop))?;
    stage.new_session()?;
    let alone = stage.session().recall(stage.goal.query)?;
    stage.fail_if(!alone.notes.is_empty(), "notes came unasked");
    let beside = stage.session().recall(Query::new(stage.goal.query).with_notes())?;
    stage.fail_if(beside.memories != alone.memories, "notes displaced memories");
    let share = stage.store().policy().limits.notes_per_source;
    stage.fail_if(beside.notes.len() > share, "one page took more than its share of a recall");
    Ok(())
}
