//! Where a journal's rows come from: the database, or a copy of one log.

use std::{collections::BTreeMap, sync::Arc};

use memvouch_core::event::BodyKind;
use memvouch_store::{BodyKey, BodyQuery, BodyRow, EventRow, LogId, Reader, TagRow};

use crate::{error::Result, log::Log, vault::Vault};

const EVENTS_PER_READ: usize = 4_096;

/// All the rows of one log at one instant. Nothing in them is checked yet.
#[derive(Default)]
pub struct Rows {
    pub(crate) events: Vec<EventRow>,
    pub(crate) bodies: BTreeMap<BodyKey, BodyRow>,
    pub(crate) tags: Vec<TagRow>,
}

impl Rows {
    /// Reads them.
    pub fn read(reader: &dyn Reader, log: &Log) -> Result<Self> {
        let id = log.id();
        let bodies = reader.bodies(&id, &BodyQuery::default())?.into_iter();
        Ok(Self {
            events: read_events(reader, &id, 0)?,
            bodies: bodies.map(|row| (row.key.clone(), row)).collect(),
            tags: reader.tags(&id)?,
        })
    }
}

pub(crate) fn read_events(reader: &dyn Reader, id: &LogId, mut from: u64) -> Result<Vec<EventRow>> {
    let mut rows = Vec::new();
    loop {
        let page = reader.events(id, from, EVENTS_PER_READ)?;
        let next = page.last().filter(|_| page.len() == EVENTS_PER_READ).map(|row| row.seq);
        rows.extend(page);
        match next.and_then(|seq| seq.checked_add(1)) {
            Some(next) if next > from => from = next,
            _ => return Ok(rows),
        }
    }
}

/// The rows of one log.
#[derive(Clone)]
pub(crate) struct Place {
    pub vault: Arc<Vault>,
    pub log: Log,
    pub id: LogId,
    /// What to read in place of the database.
    pub copy: Option<Arc<Rows>>,
}

impl Place {
    pub fn new(vault: Arc<Vault>, log: Log, copy: Option<Arc<Rows>>) -> Self {
        Self { vault, id: log.id(), log, copy }
    }

    pub fn events(&self, from: u64) -> Result<Vec<EventRow>> {
        match &self.copy {
            Some(rows) => Ok(rows.events.iter().filter(|row| row.seq >= from).cloned().collect()),
            None => read_events(&*self.vault.store, &self.id, from),
        }
    }

    pub fn last_event(&self) -> Result<Option<EventRow>> {
        match &self.copy {
            Some(rows) => Ok(rows.events.last().cloned()),
            None => Ok(self.vault.store.last_event(&self.id)?),
        }
    }

    pub fn bodies(&self, kind: BodyKind, role: Option<&str>, ids: &[u64]) -> Result<Vec<BodyRow>> {
        match &self.copy {
            _ if ids.is_empty() => Ok(Vec::new()),
            Some(rows) => {
                let key = |id: &u64| BodyKey { kind: kind.as_str().to_owned(), id: *id };
                Ok(ids.iter().filter_map(|id| rows.bodies.get(&key(id))).cloned().collect())
            }
            None => {
                let query = BodyQuery { kind: Some(kind.as_str()), role, ids: Some(ids) };
                Ok(self.vault.store.bodies(&self.id, &query)?)
            }
        }
    }
}
