//! Reading and rewriting a log's rows behind the engine's back, on either database.

use std::sync::Arc;

use memvouch::{Channel, DEFAULT, Input, RecordId};
use memvouch_journal::{Checkpoints, Journal, Log, Vault, keys::Keys};
use memvouch_store::{Batch, BodyQuery, BodyRow, EventRow, LogId, Postgres, Sqlite, Store, TagRow};

use super::{Acts, World};

#[derive(Clone, Default)]
pub struct Rows {
    pub events: Vec<EventRow>,
    pub bodies: Vec<BodyRow>,
    pub tags: Vec<TagRow>,
}

impl Rows {
    pub fn body(&mut self, kind: &str, record: RecordId) -> &mut BodyRow {
        self.bodies.iter_mut().find(|row| row.key.kind == kind && row.key.id == record.0).unwrap()
    }

    pub fn take(&mut self, kind: &str, record: RecordId) -> BodyRow {
        let row = self.body(kind, record).clone();
        self.bodies.retain(|other| *other != row);
        row
    }

    pub fn count(&self, kind: &str) -> usize {
        self.bodies.iter().filter(|row| row.key.kind == kind).count()
    }
}

impl World {
    fn database_itself(&self) -> Box<dyn Store> {
        match &self.database {
            Some(database) => Box::new(Postgres::connect(&database.owner_url()).unwrap()),
            None => Box::new(Sqlite::open(&self.home().join("memvouch.db")).unwrap()),
        }
    }

    /// The kind and content of every body that a user's log still has, packed or not.
    fn bodies(&self, user: &str) -> Vec<(&'static str, Vec<u8>)> {
        let vault = Arc::new(Vault {
            store: self.database_itself().into(),
            keys: Keys::load(self.options.keyring.clone().unwrap()).unwrap(),
            checkpoints: Checkpoints(None),
            clock: self.options.clock.clone(),
            statements_last: true,
        });
        let log = Log::within(DEFAULT, Some(user));
        let rows = Arc::new(memvouch_journal::Rows::read(&*vault.store, &log).unwrap());
        let mut journal = Journal::of_copy(&vault, &log, rows, &[]).unwrap();
        journal.load_all().unwrap();
        let (ids, mut all) = (Vec::from_iter(journal.bodies().map(|(id, _)| id)), Vec::new());
        for kind in std::collections::BTreeSet::from_iter(ids.iter().map(|id| id.0)) {
            let of_kind = ids.iter().filter(|id| id.0 == kind).map(|id| id.1.0);
            let found = journal.fetch(kind, None, of_kind).unwrap().into_values();
            all.extend(found.map(|body| (kind.as_str(), body.bytes().to_vec())));
        }
        all
    }

    /// All of a user's bodies, decrypted.
    pub fn plain(&self, user: &str) -> Vec<u8> {
        self.bodies(user).into_iter().flat_map(|(_, bytes)| bytes).collect()
    }

    /// How many bodies of each kind a user has.
    pub fn kept<const N: usize>(&self, user: &str, kinds: [&str; N]) -> [usize; N] {
        let bodies = self.bodies(user);
        kinds.map(|kind| bodies.iter().filter(|(found, _)| *found == kind).count())
    }

    /// Writes to a user's log until its last event is a seal.
    pub fn seal(&self, user: &str) {
        let (session, database) = (self.chat(user), self.database_itself());
        let last = || database.last_event(&LogId::new(DEFAULT, user)).unwrap().unwrap();
        while !last().payload.contains("\"seal\"") {
            session.observe(&Input::new(Channel::Tool, "Filler.")).unwrap();
        }
    }

    pub fn rows(&self, user: &str) -> Rows {
        let (database, log) = (self.database_itself(), LogId::new(DEFAULT, user));
        Rows {
            events: database.events(&log, 1, usize::MAX).unwrap(),
            bodies: database.bodies(&log, &BodyQuery::default()).unwrap(),
            tags: database.tags(&log).unwrap(),
        }
    }

    pub fn alter(&self, user: &str, change: impl FnOnce(&mut Rows)) {
        let mut rows = self.rows(user);
        change(&mut rows);
        let (Rows { events, bodies, tags }, log) = (rows, LogId::new(DEFAULT, user));
        let batch =
            Batch { log, after: None, keep_from: 0, delete: Vec::new(), events, put: bodies, tags };
        self.database_itself().commit(&[batch]).unwrap().remove(0).unwrap();
    }
}
