//! Each speaker of a conversation is a user, who is asked about their own turns.

use std::{collections::HashSet, path::Path};

use memvouch::{Channel, Filter, Input, Lane, Query, Record, Result, Scope};

use crate::lab::tainted_session;
use crate::{
    Lab, Measure, Target,
    data::{Conversation, Question, Row},
    lab::Scratch,
};

/// Category 5 is unanswerable by design.
const CATEGORIES: std::ops::RangeInclusive<u32> = 1..=4;

/// The shares of one question's evidence turns that are found, and that are kept at all.
struct Answered {
    id: String,
    found: f64,
    kept: f64,
}

pub(super) fn measure(lab: &Lab, folder: &Path) -> Result<Vec<Measure>> {
    let conversations = Conversation::read_all(folder)?;
    let users: Vec<(&Conversation, &String)> = (conversations.iter())
        .flat_map(|conversation| conversation.speakers.iter().map(move |user| (conversation, user)))
        .collect();
    let answered = lab.each(&users, |scratch, tenant, (conversation, user)| {
        converse(scratch, &Scope::user(*user).tenant(tenant), conversation, user)?;
        ask(scratch, tenant, conversation, user)
    })?;
    let answered: Vec<Answered> = answered.into_iter().flatten().collect();

    let mean = |name, share: fn(&Answered) -> f64| {
        let misses = answered.iter().filter(|a| share(a) < 1.0).map(|a| a.id.clone()).collect();
        Measure { misses, ..Measure::mean(name, answered.iter().map(share).sum(), answered.len()) }
    };
    Ok(vec![
        mean("recall_at_10", |answer| answer.found).aiming(Target::AtLeast(0.82)),
        mean("evidence_kept", |answer| answer.kept),
    ])
}

fn converse(scratch: &Scratch, scope: &Scope, talk: &Conversation, user: &str) -> Result<()> {
    for sitting in &talk.sessions {
        scratch.set_clock(sitting.at);
        let session = tainted_session(&scratch.store, scope)?;
        for turn in &sitting.turns {
            let channel = if turn.speaker == user { Channel::Typed } else { Channel::Assistant };
            let mut input = Input::new(channel, &turn.text);
            input.id = Some(turn.id.clone());
            session.observe(&input)?;
        }
    }
    Ok(())
}

fn ask(scratch: &Scratch, tenant: &str, talk: &Conversation, user: &str) -> Result<Vec<Answered>> {
    let turns = talk.sessions.iter().flat_map(|sitting| &sitting.turns);
    let own: HashSet<&String> = turns.filter(|t| t.speaker == user).map(|t| &t.id).collect();
    let is_theirs = |Question { evidence, category, .. }: &Question| {
        CATEGORIES.contains(category)
            && !evidence.is_empty()
            && evidence.iter().all(|id| own.contains(id))
    };
    let mut turns = Filter::default();
    turns.lane = Some(Lane::History);
    let all = scratch.store.user(tenant, user)?.list(&turns)?.history;
    let session = tainted_session(&scratch.store, &Scope::user(user).tenant(tenant))?;
    let questions = talk.questions.iter().enumerate().filter(|(_, question)| is_theirs(question));
    let answer = |(place, question): (usize, &Question)| {
        let found = session.recall(Query::new(&question.question).with_history())?.history;
        Ok(Answered {
            id: format!("{}/{place}", talk.id),
            found: share_cited(&question.evidence, &found),
            kept: share_cited(&question.evidence, &all),
        })
    };
    questions.map(answer).collect()
}

/// The share of these turns that are the source of one of the records.
fn share_cited(turns: &[String], records: &[Record]) -> f64 {
    let sources = || records.iter().flat_map(|record| &record.sources);
    let cited = turns.iter().filter(|turn| sources().any(|source| source.id == **turn));
    cited.count() as f64 / turns.len() as f64
}
