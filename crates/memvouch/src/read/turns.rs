//! The user's history as they see it in person: by turn, by chat or by period.

use std::cmp::Reverse;

use jiff::Timestamp;
use memvouch_core::{Lane, SessionId, Status, ledger::RecordAt};
use serde::{Deserialize, Serialize};

use super::{
    query::{Query, time_or_date},
    recall::check_limit,
    search::{Reader, Search, served},
};
use crate::{
    engine::Engine,
    error::{Error, Result},
    record::Record,
    records::{
        content::checked_tags,
        tx::Tx,
        views::{views, withheld},
    },
    reply::{Time, reply},
};

/// How many turns a search gives unless told, and how much further down its ranking it looks.
const FOUND_DEFAULT: usize = 20;
const SEARCHED_BEYOND: usize = 200;

/// Which past turns. With no field set, all of them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TurnFilter {
    /// Only those of one chat: the id of its session, or the host's own id for the conversation.
    pub chat: Option<String>,
    /// Only those said at this time or later.
    #[serde(deserialize_with = "time_or_date")]
    #[schemars(with = "Option<Time>")]
    pub since: Option<Timestamp>,
    /// Only those said before this time.
    #[serde(deserialize_with = "time_or_date")]
    #[schemars(with = "Option<Time>")]
    pub until: Option<Timestamp>,
    /// Only those that have all of these tags.
    pub tags: Vec<String>,
}

/// Which past turns to list or search.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct TurnQuery {
    /// Which turns.
    pub filter: TurnFilter,
    /// Only those that bear on these words, best first, in one page. Otherwise newest first.
    pub query: Option<String>,
    /// At most this many; if left out, all of a list and 20 of a search.
    pub limit: Option<usize>,
    /// Go on from the `next` of an earlier page.
    pub cursor: Option<String>,
}

reply! {
    /// Past turns. The `session` of each is its chat.
    #[derive(Default)]
    pub struct Turns {
        /// The turns.
        pub turns: Vec<Record>,
        /// The cursor of the next page, if there is one.
        pub next: Option<String>,
        /// How many records failed verification and are left out.
        pub withheld: usize,
    }
}

/// Lists or searches the turns that can be recalled.
pub(crate) fn list_turns(
    engine: &Engine,
    tx: &mut Tx,
    role: Option<&str>,
    wanted: &TurnQuery,
) -> Result<Turns> {
    if wanted.limit == Some(0) {
        return Err(Error::Invalid("limit must be at least 1".into()));
    }
    let mut turns = select(tx, role, &wanted.filter)?;
    if let Some(words) = wanted.query.as_deref().filter(|words| !words.trim().is_empty()) {
        let found = search_among(engine, tx, role, words, &turns, wanted.limit)?;
        return Ok(Turns { turns: found, next: None, withheld: withheld(tx) });
    }

    // The cursor is a moment and not a record, so that it outlives the erasure of a page.
    let moment = |turn: &RecordAt| (tx[*turn].said().0.as_nanosecond(), tx[*turn].first().tick);
    let from = wanted.cursor.as_deref().map(read_cursor).transpose()?;
    turns.retain(|turn| {
        tx[*turn].status(tx.now) == Status::Active && from.is_none_or(|from| moment(turn) <= from)
    });
    turns.sort_by_cached_key(|turn| Reverse(moment(turn)));
    let (page, rest) = turns.split_at(wanted.limit.unwrap_or(usize::MAX).min(turns.len()));
    let next = rest.first().map(moment).map(|(said, tick)| format!("{said}_{tick}"));
    let turns = views(tx, page, None)?;
    Ok(Turns { next, withheld: page.len() - turns.len(), turns })
}

/// The turns that pass a filter and still have their words, whatever their status.
pub(crate) fn turns_to_forget(
    tx: &mut Tx,
    role: Option<&str>,
    filter: &TurnFilter,
) -> Result<Vec<RecordAt>> {
    match select(tx, role, filter)? {
        // A mistyped id must not pass for an erasure.
        turns if turns.is_empty() && filter.chat.is_some() => {
            Err(Error::NotFound("no past turn of that chat matches".into()))
        }
        turns => Ok(turns),
    }
}

fn read_cursor(cursor: &str) -> Result<(i128, u64)> {
    let parts = cursor.split_once('_');
    let moment = parts.and_then(|(said, tick)| said.parse().ok().zip(tick.parse().ok()));
    moment.ok_or_else(|| Error::Invalid("cursor is not the `next` of an earlier page".into()))
}

/// In the order of the log.
fn select(tx: &mut Tx, role: Option<&str>, filter: &TurnFilter) -> Result<Vec<RecordAt>> {
    let chats = filter.chat.as_ref().map(|chat| {
        let digester = tx.digester("conversation");
        let named = tx.roles().into_iter().map(|role| digester.of(&[&role, chat]).0);
        Vec::from_iter(named.chain(chat.parse().map(|id: SessionId| id.0)))
    });
    let passing = tx.records.rows().filter(|(record, entry)| {
        entry.lane() == Lane::History
            && entry.state().status != Status::Erased
            && tx.is_in_role(*record, role)
            && chats.as_ref().is_none_or(|chats| chats.contains(&entry.written.session.0))
            && filter.since.is_none_or(|since| entry.said().0 >= since)
            && filter.until.is_none_or(|until| entry.said().0 < until)
    });
    let (passing, tags) = (Vec::from_iter(passing.map(|row| row.0)), checked_tags(&filter.tags)?);
    let mut turns = Vec::new();
    for turn in passing {
        if tags.is_empty() || tx.text(turn)?.is_some_and(|text| text.has_tags(&tags)) {
            turns.push(turn);
        }
    }
    Ok(turns)
}

fn search_among(
    engine: &Engine,
    tx: &mut Tx,
    role: Option<&str>,
    words: &str,
    turns: &[RecordAt],
    limit: Option<usize>,
) -> Result<Vec<Record>> {
    check_limit(limit)?;
    let (limit, query) = (limit.unwrap_or(FOUND_DEFAULT), Query::new(words));
    let mut search = Search::new(engine, tx, Reader::person(tx, role), &query, &[Lane::History])?;
    search.relevant_among = Some(limit + SEARCHED_BEYOND);
    let others = Vec::from_iter(tx.records.places().filter(|it| turns.binary_search(it).is_err()));
    let indexes = search.indexes(tx, Lane::History)?;
    let best = |found: &mut dyn Iterator<Item = _>| Vec::from_iter(found.take(limit));
    served(tx, &search.ranked(&indexes, Lane::History, &others, best))
}
