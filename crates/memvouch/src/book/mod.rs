//! One log in memory: its verified ledger, the bodies read so far, and changes not yet committed.

mod alike;
mod bodies;
mod chain;
mod content;
mod shelf;
mod tags;
mod views;

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::{Arc, LazyLock},
};

use jiff::Timestamp;
use memvouch_core::{
    Digest, RecordId, SessionId, Status,
    event::{BodyId, BodyKind, Cause, Change, Moved, Opened, State},
    ledger::Ledger,
};
use memvouch_store::{BodyKey, Head, LogId, TagRow};

use crate::{Error, Result, engine::Parts, keys::Digester, scope};
pub(crate) use alike::Likeness;
pub(crate) use bodies::{Verified, body_key, open_body};
pub(crate) use chain::{Chain, read_events};
pub(crate) use content::{Answer, Call, Origin, Text, body};
pub(crate) use shelf::Shelf;
pub(crate) use tags::{Finder, Tagger};

/// The release that signs new events.
static WRITER: LazyLock<Arc<str>> = LazyLock::new(|| env!("CARGO_PKG_VERSION").into());

pub(crate) struct Book {
    pub log: LogId,
    pub parts: Arc<Parts>,
    pub head: Head,
    pub ledger: Ledger,
    /// One time for all of an operation.
    pub now: Timestamp,
    /// Bodies that the log expects and the store has lost or altered.
    pub damaged: BTreeSet<BodyId>,
    pub shelves: HashMap<String, Shelf>,
    /// The key behind the last event.
    head_key: String,
    /// Verified small bodies, other than record texts, which the shelves hold.
    opened: HashMap<BodyId, Verified>,
    opened_bytes: usize,
    /// A text or vector was erased, and the shelves may still hold it.
    erased_some: bool,
    staged: Staged,
}

/// What the operation under way has done. The ledger already shows it.
#[derive(Default)]
struct Staged {
    changes: Vec<Change>,
    put: BTreeMap<BodyId, (String, Verified)>,
    delete: Vec<BodyKey>,
    tags: BTreeSet<TagRow>,
    agent: Option<String>,
}

impl Book {
    pub fn new(log: LogId, parts: Arc<Parts>) -> Self {
        Self {
            log,
            now: parts.now(),
            parts,
            head: Head::default(),
            ledger: Ledger::default(),
            damaged: BTreeSet::new(),
            shelves: HashMap::new(),
            head_key: String::new(),
            opened: HashMap::new(),
            opened_bytes: 0,
            erased_some: false,
            staged: Staged::default(),
        }
    }

    /// Forgets everything; the next refresh reads the log from its start.
    pub fn reset(&mut self) {
        *self = Self::new(self.log.clone(), Arc::clone(&self.parts));
    }

    /// Undoes an operation that was not committed.
    pub fn discard(&mut self) {
        if self.is_dirty() {
            self.reset();
        }
        self.staged = Staged::default();
    }

    pub fn is_dirty(&self) -> bool {
        !self.staged.changes.is_empty()
    }

    /// The changes of the operation under way.
    pub fn staged_changes(&self) -> &[Change] {
        &self.staged.changes
    }

    /// The tick at which the operation under way began.
    pub fn committed_tick(&self) -> u64 {
        self.ledger.tick - self.staged.changes.len() as u64
    }

    /// Roughly how many bytes this holds, for the cache's budget.
    pub fn weight(&self) -> usize {
        let shelves: usize = self.shelves.values().map(Shelf::weight).sum();
        4_096 + self.ledger.tick as usize * 260 + self.opened_bytes + shelves
    }

    /// Makes a change: at once in the ledger, and in the store on commit.
    pub fn append(&mut self, change: Change) -> Result<()> {
        self.staged.changes.push(change.clone());
        self.follow(self.now, &WRITER, change)?;
        self.retag_last();
        Ok(())
    }

    fn follow(&mut self, at: Timestamp, writer: &Arc<str>, change: Change) -> Result<()> {
        self.erased_some |=
            matches!(change, Change::Erased((BodyKind::Text | BodyKind::Vector, _)));
        if let Change::Kept(id, _) | Change::Erased(id) = &change {
            self.damaged.remove(id);
            self.opened_bytes -= self.opened.remove(id).map_or(0, |old| old.weight());
        }
        self.ledger.apply(at, writer, change).map_err(|cause| self.broken(&cause.to_string()))
    }

    /// Moves a record to another state.
    pub fn shift(&mut self, record: usize, state: State, cause: Cause) -> Result<()> {
        let id = self.ledger.records[record].id();
        self.append(Change::Moved(Moved { id, state, cause, turn: None, replaces: Vec::new() }))
    }

    /// Gives a record another status, and leaves its trust and life alone.
    pub fn set_status(&mut self, record: usize, status: Status, cause: Cause) -> Result<()> {
        self.shift(record, self.ledger.records[record].state().with(status), cause)
    }

    /// Finds a session, and has its agent sign what follows.
    pub fn enter(&mut self, id: SessionId) -> Result<usize> {
        let place = self.ledger.sessions.find(id).ok_or_else(|| Error::missing("session", id))?;
        self.staged.agent.clone_from(&self.ledger.sessions[place].opened.agent);
        Ok(place)
    }

    /// Stands an empty book at the end of a log that is known to hold this session, and enters it.
    /// Such a book can add to the log, and must decide nothing.
    pub fn assume(
        &mut self,
        head: Head,
        epoch: u64,
        id: SessionId,
        role: &str,
        agent: Option<String>,
    ) -> Result<usize> {
        (self.head, self.ledger.epoch) = (head, epoch);
        let (role, model, parent, conversation, project) = (role.into(), None, None, None, None);
        let opened = Opened { id, role, agent, model, parent, conversation, project };
        self.follow(self.now, &WRITER, Change::Opened(opened))?;
        self.enter(id)
    }

    /// Finds a record. One of another role looks like a missing one.
    pub fn find(&self, id: RecordId, role: Option<&str>) -> Result<usize> {
        let in_scope = |place: &usize| role.is_none_or(|role| self.role_of(*place) == role);
        self.ledger.records.find(id).filter(in_scope).ok_or_else(|| Error::missing("record", id))
    }

    pub fn role_of(&self, record: usize) -> &str {
        &self.ledger.sessions[self.ledger.records[record].session].opened.role
    }

    pub fn session_role(&self, session: usize) -> String {
        self.ledger.sessions[session].opened.role.clone()
    }

    pub fn project(&self, session: usize) -> Option<Digest> {
        self.ledger.sessions[session].opened.project
    }

    pub fn ids(&self, records: &[usize]) -> Vec<RecordId> {
        records.iter().map(|place| self.ledger.records[*place].id()).collect()
    }

    /// The user, unless this is the tenant's log.
    pub fn user(&self) -> Option<String> {
        (!self.log.user.is_empty()).then(|| self.log.user.clone())
    }

    pub fn digester(&self, purpose: &str) -> Digester {
        self.parts.keys.get().digester(purpose, &self.log)
    }

    pub fn broken(&self, cause: &str) -> Error {
        Error::Integrity(format!("{} fails verification: {cause}", scope::describe(&self.log)))
    }
}
