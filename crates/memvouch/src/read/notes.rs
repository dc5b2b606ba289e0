//! Notes that an agent files under keys, as a key-value store or a folder of files needs.
//! They pass the gate like any proposal, and reading one taints like any recall.

use memvouch_core::{
    Lane,
    ledger::{RecordAt, SessionAt},
};
use serde::{Deserialize, Serialize};

use super::{
    actions::log_recall,
    query::Query,
    search::{Reader, Search, served},
};
use crate::{
    engine::Engine,
    error::Result,
    record::Record,
    records::{rivals::keyed_notes, tx::Tx, views::views},
    write::choices::is_shut,
};

/// Which keyed notes to read. With no field set, all of them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct NoteQuery {
    /// Only the note with this key.
    pub key: Option<String>,
    /// Only notes whose key starts with this.
    pub prefix: Option<String>,
    /// Best match for these words first, instead of oldest first.
    pub query: Option<String>,
    /// At most this many.
    pub limit: Option<usize>,
}

pub(crate) fn read_notes(
    engine: &Engine,
    tx: &mut Tx,
    session: SessionAt,
    wanted: &NoteQuery,
) -> Result<Vec<Record>> {
    let mut found = keyed_notes(tx, session, wanted.key.as_deref())?;
    if let Some(prefix) = &wanted.prefix {
        let shelf = tx.shelf(&tx.session_role(session))?;
        let key = |record: RecordAt| shelf.text(record).and_then(|text| text.key.as_deref());
        found.retain(|record| key(*record).is_some_and(|key| key.starts_with(prefix)));
    }
    if found.is_empty() || is_shut(tx, session) {
        return Ok(Vec::new());
    }
    let limit = wanted.limit.unwrap_or(usize::MAX);
    let notes = match &wanted.query {
        Some(query) => {
            let reader = Reader::session(tx, session);
            let search = Search::new(engine, tx, reader, &Query::new(query), &[Lane::Notes])?;
            let best = search.ranked(&search.indexes(tx, Lane::Notes)?, Lane::Notes, &[], |all| {
                Vec::from_iter(all.filter(|it| found.binary_search(&it.record).is_ok()).take(limit))
            });
            served(tx, &best)?
        }
        None => views(tx, &found[..limit.min(found.len())], None)?,
    };
    log_recall(tx, session, notes.iter(), None).map(|()| notes)
}
