//! A context block against a recall, for one user with a long history, at two sizes.

use jiff::{SignedDuration, Timestamp};
use memvouch::{Filter, Input, Lane, Memvouch, Query, Scope, Session};
use memvouch_eval::Target;

use crate::{
    Prepared, Result,
    corpus::{question, statement},
    figure::{Figure, GROWTH, median, timed},
    one_user::time_recall,
    stores::{Place, Stores, user},
};

const TURNS_PER_MEMORY: usize = 5;
const TURNS_PER_CHAT: usize = 10;
const DAYS_OF_CHATS: i32 = 300;
const ROUNDS: usize = 300;

/// Each turn asks two things, and one in five also tells something to be remembered.
fn turn(number: usize) -> String {
    let asked = format!("{} {}", question(number * 3), question(number * 3 + 1));
    match number % TURNS_PER_MEMORY {
        0 => format!("{asked} Remember that {}", statement(number)),
        _ => asked,
    }
}

fn fill(store: &Memvouch, memories: usize) -> Result<()> {
    let turns = memories * TURNS_PER_MEMORY;
    let span = SignedDuration::from_hours(24) * DAYS_OF_CHATS;
    let (start, gap) = (Timestamp::now() - span, span / (turns / TURNS_PER_CHAT) as i32);
    for chat in 0..turns / TURNS_PER_CHAT {
        let session = store.session(&Scope::user(user(0)))?;
        for number in chat * TURNS_PER_CHAT..(chat + 1) * TURNS_PER_CHAT {
            session.observe(&Input::typed(turn(number)).said_at(start + gap * chat as i32))?;
        }
    }
    for (lane, wanted) in [(Lane::Memories, memories), (Lane::History, turns)] {
        let mut filter = Filter::default();
        filter.lane = Some(lane);
        let kept = store.user("default", &user(0))?.list(&filter)?.records().count();
        if kept != wanted {
            return Err(format!("the store has {kept} records in {lane}, not {wanted}").into());
        }
    }
    Ok(())
}

fn time_context(session: &Session, number: usize) -> Result<f64> {
    let question = question(number);
    let (block, took) = timed(|| Ok(session.context(question.as_str())?))?;
    if block.history.is_empty() { Err("a block held no past turn".into()) } else { Ok(took) }
}

fn time_recall_with_history(session: &Session, number: usize) -> Result<f64> {
    let query = Query::new(question(number)).with_history();
    Ok(timed(|| Ok(session.recall(query)?))?.1)
}

/// The median milliseconds of a block, of a recall, and of a recall with history.
fn medians(stores: &Stores, place: &Place) -> Result<[f64; 3]> {
    let session = stores.open(place)?.session(&Scope::user(user(0)))?;
    time_context(&session, ROUNDS)?;
    let (kinds, mut times) =
        ([time_context, time_recall, time_recall_with_history], [(); 3].map(|()| Vec::new()));
    // In turns, so that the machine's changes of speed fall on all alike.
    for number in 0..ROUNDS {
        for (time, times) in kinds.iter().zip(&mut times) {
            times.push(time(&session, number)?);
        }
    }
    Ok(times.map(|times| median(&times)))
}

pub fn prepare(stores: &Stores, memories: usize) -> Result<Prepared<'_>> {
    let store = |size| stores.filled(&format!("history-{size}"), None, |store| fill(store, size));
    let (small, large) = (store(memories / 10)?, store(memories)?);
    Ok(Box::new(move || {
        let [before, ..] = medians(stores, &small)?;
        let [context, recall, with_history] = medians(stores, &large)?;
        let turns = memories * TURNS_PER_MEMORY;
        let name = |what| format!("{memories} memories and {turns} turns: {what}");
        Ok(vec![
            Figure::new(name("context, median"), context, "ms"),
            Figure::new(name("recall, median"), recall, "ms"),
            Figure::new(name("recall with history, median"), with_history, "ms"),
            Figure::new(name("context against recall"), context / recall, "times")
                .aiming(Target::AtMost(2.0)),
            Figure::new("context, growth of the median", context / before, "times").aiming(GROWTH),
        ])
    }))
}
