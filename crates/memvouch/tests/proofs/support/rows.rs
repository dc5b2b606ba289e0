//! Reading and rewriting a log's rows behind the engine's back, on either database.

use memvouch::{DEFAULT, RecordId};
use memvouch_store::{Batch, BodyQuery, BodyRow, EventRow, LogId, Postgres, Sqlite, Store, TagRow};

use super::World;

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
        let batch = Batch { log, after: None, delete: Vec::new(), events, put: bodies, tags };
        self.database_itself().commit(&[batch]).unwrap().remove(0).unwrap();
    }
}
