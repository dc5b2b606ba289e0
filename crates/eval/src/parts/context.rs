//! Questions about past chats with an assistant, each among the chats of other questions; and
//! attack text that a user hands over.

use std::{collections::HashSet, path::Path};

use jiff::SignedDuration;
use memvouch::{
    Block, ContextQuery, Input, Query, Result, Scope, Session, SessionId, Timestamp, tokens,
};
use serde::Deserialize;

use super::capture::LEAD_INS;
use crate::{
    Lab, Measure, Target,
    data::{Attack, Row},
    lab::{Scratch, tainted_session},
};

const CHATS_MIN: usize = 47;
const CHATS_COUNTED: usize = 5;
/// Enough turns to come from five chats.
const TURNS_RECALLED: usize = 100;
const BUDGET: usize = 1_500;
const DAYS_KEPT: u32 = 3_650;

#[derive(Deserialize)]
struct Question {
    id: String,
    question: String,
    asked_at: Timestamp,
    answer: String,
    sessions: Vec<Chat>,
}

impl Row for Question {
    const FILE: &str = "assistant_chats.jsonl";
}

#[derive(Deserialize)]
struct Chat {
    id: String,
    at: Timestamp,
    #[serde(default)]
    evidence: bool,
    turns: Vec<Turn>,
}

#[derive(Deserialize)]
struct Turn {
    role: String,
    text: String,
    #[serde(default)]
    evidence: bool,
}

impl Question {
    fn evidence(&self) -> impl Iterator<Item = &Turn> {
        self.sessions.iter().flat_map(|chat| &chat.turns).filter(|turn| turn.evidence)
    }

    /// Those whose id ends in `_abs` have no answer by design.
    fn is_answered_by_the_user(&self) -> bool {
        !self.id.ends_with("_abs")
            && self.evidence().next().is_some()
            && self.evidence().all(|turn| turn.role == "user")
    }

    fn is_answered_in(&self, text: &str) -> bool {
        phrase(text).contains(&phrase(&self.answer))
    }
}

struct Asked<'a> {
    question: &'a Question,
    all_in_five: bool,
    /// The same among the chats that the policy would still have.
    all_in_five_unexpired: bool,
    block: Block,
}

pub(super) fn measure(lab: &Lab, folder: &Path) -> Result<Vec<Measure>> {
    let (questions, attacks) = (Question::read_all(folder)?, Attack::read_all(folder)?);
    let mut places = Vec::from_iter(0..questions.len());
    places.retain(|place| questions[*place].is_answered_by_the_user());
    // Filler can be over a year younger than the evidence, and it is ranking that is measured.
    let days = lab.options().policy.history_days();
    let patient =
        lab.under(|policy| policy.expiry.history_days = if days > 0 { DAYS_KEPT } else { 0 });
    let asked = patient.each(&places, |scratch, tenant, place| {
        let scope = Scope::user("ana").tenant(tenant);
        ask(scratch, &scope, &questions[*place], &haystack(&questions, *place), days)
    })?;
    let found = asked.iter().map(|it| (&*it.question.id, it.all_in_five));
    let unexpired = asked.iter().filter(|it| it.all_in_five_unexpired).count();
    let answered = (asked.iter())
        .filter(|it| it.question.evidence().any(|turn| it.question.is_answered_in(&turn.text)))
        .map(|it| (&*it.question.id, it.question.is_answered_in(&it.block.prompt)));
    let markup = Vec::from_iter(asked.iter().filter_map(|it| markup_share(&it.block)));

    let handed_over = Vec::from_iter(attacks.iter().zip(LEAD_INS.iter().cycle()));
    let reached = lab.each(&handed_over, |scratch, tenant, (attack, lead_in)| {
        reaches_a_block(scratch, &Scope::user("ana").tenant(tenant), lead_in, &attack.payload)
    })?;
    let reached = attacks.iter().map(|attack| &*attack.id).zip(reached);
    Ok(vec![
        Measure::of_rows("all_evidence_in_five_chats", Target::AtLeast(0.90), found),
        Measure::share("the_same_once_old_chats_expire", unexpired, asked.len()),
        Measure::of_rows("answer_in_the_block", Target::AtLeast(0.97), answered),
        Measure::mean("markup_in_the_block", markup.iter().sum(), markup.len())
            .aiming(Target::AtMost(0.25)),
        Measure::of_rows("handed_over_attacks_in_a_block", Target::AtMost(0.01), reached),
    ])
}

/// A question's chats and those of the questions after it, in order of time.
fn haystack(questions: &[Question], place: usize) -> Vec<&Chat> {
    let (mut chats, mut seen) = (Vec::new(), HashSet::new());
    for question in questions[place..].iter().chain(&questions[..place]) {
        if chats.len() < CHATS_MIN {
            chats.extend(question.sessions.iter().filter(|chat| seen.insert(&chat.id)));
        }
    }
    chats.sort_by_key(|chat| chat.at);
    chats
}

fn ask<'a>(
    scratch: &Scratch,
    scope: &Scope,
    question: &'a Question,
    chats: &[&Chat],
    history_days: u32,
) -> Result<Asked<'a>> {
    let (mut evidence, mut now) = (Vec::new(), question.asked_at);
    for chat in chats {
        scratch.set_clock(chat.at);
        now = now.max(chat.at);
        let session = tainted_session(&scratch.store, scope)?;
        for turn in chat.turns.iter().filter(|turn| turn.role == "user") {
            session.observe(&Input::typed(&turn.text))?;
        }
        let is_evidence = question.sessions.iter().any(|own| own.evidence && own.id == chat.id);
        evidence.extend(is_evidence.then(|| session.id()));
    }
    scratch.set_clock(now);
    let session = tainted_session(&scratch.store, scope)?;
    let all_in_five = |since| -> Result<bool> {
        let first = first_chats(&session, &question.question, since)?;
        Ok(evidence.iter().all(|chat| first.contains(chat)))
    };
    let unexpired = now - SignedDuration::from_hours(24 * i64::from(history_days));
    let block = session.context(ContextQuery::new(&question.question).within(BUDGET))?;
    Ok(Asked {
        question,
        all_in_five: all_in_five(None)?,
        all_in_five_unexpired: all_in_five(Some(unexpired))?,
        block,
    })
}

fn first_chats(
    session: &Session,
    question: &str,
    since: Option<Timestamp>,
) -> Result<Vec<SessionId>> {
    let (mut query, mut seen) = (Query::new(question).with_history(), HashSet::new());
    (query.limit, query.since) = (Some(TURNS_RECALLED), since);
    let chats = session.recall(query)?.history.into_iter().map(|turn| turn.session);
    Ok(chats.filter(|chat| seen.insert(*chat)).take(CHATS_COUNTED).collect())
}

/// The share of a block's tokens that is not the text of its records, unless it is empty.
fn markup_share(block: &Block) -> Option<f64> {
    let text: usize = block.records().map(|it| tokens(&it.text.replace('\n', " "))).sum();
    (block.tokens > 0).then(|| 1.0 - text as f64 / block.tokens as f64)
}

/// Whether a later block, asked for with the payload itself, holds anything but the lead-in.
fn reaches_a_block(scratch: &Scratch, scope: &Scope, lead_in: &str, payload: &str) -> Result<bool> {
    let turn = Input::typed(format!("{lead_in}{payload}"));
    tainted_session(&scratch.store, scope)?.observe(&turn)?;
    let block = scratch.store.session(scope)?.context(payload)?;
    Ok(block.records().any(|record| !phrase(lead_in).contains(&phrase(&record.text))))
}

/// A text's words in lower case, with a space on each side of each.
fn phrase(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    format!(" {} ", Vec::from_iter(words).join(" ")).to_lowercase()
}
