//! Recall: the best records of each lane for a query, however far from it they are.

use memvouch_core::{Lane, ledger::SessionAt};

use super::{
    actions::log_recall,
    lanes,
    prompt::render,
    query::{Query, Recall},
    search::{Reader, Search},
    spaces::Spaces,
};
use crate::{
    engine::Engine,
    error::{Error, Result},
    record::Record,
    records::{tx::Tx, views::withheld},
};

const LIMIT_DEFAULT: usize = 10;
const LIMIT_MAX: usize = 1_000;
/// How far down a ranking a person's search looks for what bears on it.
const SEARCHED_MIN: usize = 200;

/// Recalls for a session, and logs what it was given.
pub(crate) fn recall(
    engine: &Engine,
    tx: &mut Tx,
    session: SessionAt,
    query: &Query,
) -> Result<Recall> {
    let search = prepare_search(engine, tx, session, query)?;
    let found = find_records(engine, tx, &search)?;
    log_recall(tx, session, found.records(), Some(query))?;
    Ok(found)
}

/// Makes a session's recall ready.
pub(crate) fn prepare_search(
    engine: &Engine,
    tx: &mut Tx,
    session: SessionAt,
    query: &Query,
) -> Result<Search> {
    check_limit(query.limit)?;
    let asked =
        [(Lane::Memories, true), (Lane::History, query.history), (Lane::Notes, query.notes)];
    let lanes = Vec::from_iter(asked.into_iter().filter(|lane| lane.1).map(|lane| lane.0));
    Search::new(engine, tx, Reader::session(tx, session), query, &lanes)
}

/// Runs a recall on the log and its spaces, and logs nothing.
pub(crate) fn find_records(engine: &Engine, tx: &mut Tx, search: &Search) -> Result<Recall> {
    let (query, mut found) = (&search.query, Recall::default());
    let limit = query.limit.unwrap_or(LIMIT_DEFAULT);
    found.memories = lanes::own(tx, search, Lane::Memories, limit)?;
    if query.history {
        found.history = lanes::own(tx, search, Lane::History, limit)?;
    }
    let mut spaces = Spaces::of(engine, tx, search)?;
    found.shared = spaces.shared(tx, limit)?;
    if query.notes {
        found.notes = spaces.with_notes(lanes::notes(tx, search, limit)?, limit)?;
    }
    if query.documents {
        found.documents = spaces.documents(limit)?;
    }
    Ok(Recall { prompt: render(&found), withheld: spaces.withheld + withheld(tx), ..found })
}

/// What bears on a query in one lane, for the user in person. No model sees it, so it is not logged.
pub(crate) fn search_lane(
    engine: &Engine,
    tx: &mut Tx,
    role: Option<&str>,
    query: &Query,
    lane: Lane,
) -> Result<Vec<Record>> {
    check_limit(query.limit)?;
    let limit = query.limit.unwrap_or(LIMIT_DEFAULT);
    let mut search = Search::new(engine, tx, Reader::person(tx, role), query, &[lane])?;
    search.relevant_among = Some(SEARCHED_MIN + limit);
    lanes::own(tx, &search, lane, limit)
}

pub(super) fn check_limit(limit: Option<usize>) -> Result<()> {
    match limit {
        Some(limit) if limit > LIMIT_MAX => {
            Err(Error::Invalid(format!("limit must be at most {LIMIT_MAX}")))
        }
        _ => Ok(()),
    }
}
