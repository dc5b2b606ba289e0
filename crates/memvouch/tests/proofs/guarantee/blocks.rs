//! What the guarantee covers of history and of a context block.

use memvouch::{ContextQuery, Memvouch, Query, Record, Timestamp, TurnQuery};

use super::{Essence, USER, essence, words};
use crate::support::Acts;

type Turn = (Timestamp, Essence);

fn dated(turns: &[Record]) -> Vec<Turn> {
    turns.iter().map(|turn| (turn.said_at, essence(turn))).collect()
}

pub fn turns(store: &Memvouch) -> Vec<Turn> {
    dated(&store.of(USER).turns(&TurnQuery::default()).unwrap().turns)
}

/// For each query, the turns that it recalls and the user's part of its block, byte for byte.
pub fn told(store: &Memvouch) -> Vec<(Vec<Turn>, String)> {
    let session = store.chat(USER);
    let answer = |(place, words): (usize, &&str)| {
        let mut query = ContextQuery::new(*words).within([1_000, 250, 120][place % 3]);
        query.notes = place % 2 == 0;
        query.purpose = (place == 5).then(|| "high_impact".into());
        let prompt = session.context(query).unwrap().prompt;
        let others = ["<shared>", "<notes>"].iter().filter_map(|tag| prompt.find(tag)).min();
        let recalled = session.recall(Query::new(*words).with_history()).unwrap().history;
        (dated(&recalled), prompt[..others.unwrap_or(prompt.len())].to_owned())
    };
    words::QUERIES.iter().enumerate().map(answer).collect()
}
