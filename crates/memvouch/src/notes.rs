//! Notes that an agent files under keys, as a key-value store or a folder of files needs.
//! They pass the gate like any proposal, and reading one taints like any recall.

use memvouch_core::{Lane, Status, event::Cause};
use serde::{Deserialize, Serialize};

use crate::{
    Query, Record, Result, Session,
    book::{Book, Likeness},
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

impl Session {
    /// Reads active keyed notes. If it returns any, the session is tainted.
    pub fn read_notes(&self, wanted: &NoteQuery) -> Result<Vec<Record>> {
        self.engine.write(&self.log, |book| {
            let session = book.enter(self.id())?;
            let mut found = book.keyed_notes(session, wanted.key.as_deref())?;
            if let Some(prefix) = &wanted.prefix {
                let shelf = book.shelf(&book.session_role(session))?;
                let key = |record: usize| shelf.text(record).and_then(|text| text.key.as_deref());
                found.retain(|record| key(*record).is_some_and(|key| key.starts_with(prefix)));
            }
            if found.is_empty() {
                return Ok(Vec::new());
            }
            let limit = wanted.limit.unwrap_or(usize::MAX);
            let notes = match &wanted.query {
                Some(query) => {
                    let query = Query::new(query).with_notes();
                    self.engine.rank_notes(book, session, &query, &found, limit)?
                }
                None => book.views(&found[..limit.min(found.len())], None)?,
            };
            book.log_recall(session, notes.iter())?;
            Ok(notes)
        })
    }

    /// Retires the note with this key, and says whether there was one. Its text stays in the
    /// history until the user forgets it.
    pub fn drop_note(&self, key: &str) -> Result<bool> {
        self.write(|book, session| {
            let found = book.keyed_notes(session, Some(key))?;
            for record in &found {
                book.set_status(*record, Status::Superseded, Cause::Dropped)?;
            }
            Ok(!found.is_empty())
        })
    }
}

impl Book {
    /// The active notes of the session's role and project that have this key, or any key.
    pub fn keyed_notes(&mut self, session: usize, key: Option<&str>) -> Result<Vec<usize>> {
        let role = self.session_role(session);
        let mut found = match key {
            Some(key) => self.alike(&role, &Likeness::Key(key))?,
            None => {
                let keyed = self.shelf(&role)?.texts().filter(|(_, text)| text.key.is_some());
                keyed.map(|(record, _)| record).collect()
            }
        };
        found.retain(|record| {
            let entry = &self.ledger.records[*record];
            entry.status(self.now) == Status::Active
                && entry.state().trust.lane() == Lane::Notes
                && self.project(entry.session) == self.project(session)
        });
        found.sort_unstable();
        Ok(found)
    }
}
