//! A transaction on one log, as the engine sees it.

use std::{
    collections::HashMap,
    ops::{Deref, DerefMut},
    sync::Arc,
};

use memvouch_core::{
    Channel, IdMap, Lane, RecordId, SessionId, SourceId, Status,
    detect::Watched,
    event::{BodyId, BodyKind, Cause, Change, Moved, Observed, Opened, Pin, State, Strand},
    ledger::{RecordAt, SessionAt, SourceAt},
    policy::Policy,
    spaces::Spaced,
};
use memvouch_journal::{Follower, Journal, Log, Verified, body, keys::random_id, tags::Origin};
use serde::{Serialize, de::DeserializeOwned};

use super::{alike::Likeness, catalogue::Catalogue, content::Text, shelf::Shelf};
use crate::error::{Error, Result};

/// A [`Journal`] with the policy, and the texts and indexes built from it so far.
pub(crate) struct Tx {
    pub journal: Journal,
    pub policy: Arc<Policy>,
    /// By role.
    pub shelves: HashMap<String, Shelf>,
    /// What a collection has in their place.
    pub catalogue: Catalogue,
}

impl Deref for Tx {
    type Target = Journal;

    fn deref(&self) -> &Journal {
        &self.journal
    }
}

impl DerefMut for Tx {
    fn deref_mut(&mut self) -> &mut Journal {
        &mut self.journal
    }
}

impl Follower for Tx {
    type Error = Error;

    fn clear(&mut self) {
        self.shelves.clear();
        self.catalogue = Catalogue::default();
    }

    fn built_weight(&self) -> usize {
        self.shelves.values().map(Shelf::weight).sum::<usize>() + self.catalogue.weight()
    }
}

impl Tx {
    /// Makes a change: at once in the ledger, and in the store on commit.
    pub fn append(&mut self, change: Change) -> Result<()> {
        Ok(self.journal.append(change)?)
    }

    /// Notes something for detection.
    pub fn note(&mut self, watched: Watched) -> Result<()> {
        self.append(Change::Watched(watched))
    }

    /// Makes a change that concerns a space.
    pub fn space(&mut self, spaced: Spaced) -> Result<()> {
        self.append(Change::Spaced(spaced))
    }

    /// Puts a source on record in one of a space's logs, with a session that does nothing else.
    pub fn pin_source(
        &mut self,
        role: &str,
        channel: Channel,
        label: Option<String>,
        origin: Option<&Origin>,
    ) -> Result<SourceAt> {
        let (id, session, tick, at) =
            (SourceId(random_id()), SessionId(random_id()), self.tick() + 1, self.now);
        let opened = Opened {
            id: session,
            role: role.to_owned(),
            agent: None,
            model: None,
            parent: None,
            conversation: None,
            project: None,
            incognito: false,
        };
        self.append(Change::Pinned(Box::new(Pin::Session(tick, at, opened))))?;
        let observed = Observed { id, session, channel, label, authoritative: false, aside: None };
        self.append(Change::Pinned(Box::new(Pin::Turn(tick + 1, at, observed))))?;
        let source = self.sources.find(id).ok_or_else(|| Error::missing("source", id))?;
        origin.map_or(Ok(()), |origin| self.keep_origin(source, origin))?;
        Ok(source)
    }

    /// Moves a record to another state.
    pub fn shift(&mut self, record: RecordAt, state: State, cause: Cause) -> Result<()> {
        self.append(Change::Moved(Moved::new(self.records[record].id(), state, cause)))
    }

    /// Gives a record another status, and leaves its trust and life alone.
    pub fn set_status(&mut self, record: RecordAt, status: Status, cause: Cause) -> Result<()> {
        self.shift(record, self.records[record].state().with(status), cause)
    }

    /// Writes a body on record, as JSON.
    pub fn keep(&mut self, id: BodyId, role: &str, value: &impl Serialize) -> Result<()> {
        self.keep_in(Strand::Records, id, role, value)
    }

    /// Writes a body as JSON, to last as long as a strand does.
    pub fn keep_in(
        &mut self,
        strand: Strand,
        id: BodyId,
        role: &str,
        value: &impl Serialize,
    ) -> Result<()> {
        let json = serde_json::to_vec(value).expect("a body is plain data");
        Ok(self.journal.keep(strand, id, role, &json)?)
    }

    /// Reads bodies that a decision depends on, so that damage to one is an error.
    pub fn require(&mut self, kind: BodyKind, ids: &[u64]) -> Result<IdMap<u64, Verified>> {
        let found = self.fetch_cached(kind, ids.iter().copied())?;
        match ids.iter().find(|id| self.has(body(kind, **id)) && !found.contains_key(id)) {
            Some(id) => Err(self.broken(&format!("the {kind} {id:016x} is altered or missing"))),
            None => Ok(found),
        }
    }

    /// Reads one body, if there is one, as JSON.
    pub fn read<T: DeserializeOwned>(&mut self, (kind, id): BodyId) -> Result<Option<T>> {
        Ok(self.require(kind, &[id.0])?.get(&id.0).map(Verified::parse).transpose()?)
    }

    /// Reads a session's activity, and has its agent sign what follows.
    pub fn enter(&mut self, id: SessionId) -> Result<SessionAt> {
        self.load([Strand::Session(id)])?;
        let session = self.sessions.find(id).filter(|session| self.sessions[*session].whole);
        let session = session.ok_or_else(|| Error::missing("session", id))?;
        self.agent = self.sessions[session].opened.agent.clone();
        Ok(session)
    }

    /// Finds a record. One of another role looks like a missing one.
    pub fn find(&self, id: RecordId, role: Option<&str>) -> Result<RecordAt> {
        let found = self.records.find(id).filter(|record| self.is_in_role(*record, role));
        found.ok_or_else(|| Error::missing("record", id))
    }

    /// The role's shelf, brought up to date with the ledger.
    pub fn shelf(&mut self, role: &str) -> Result<&mut Shelf> {
        if !self.shelves.contains_key(role) {
            self.shelves.insert(role.to_owned(), Shelf::default());
        }
        let shelf = self.shelves.get_mut(role).expect("it has just been put there");
        shelf.follow(&mut self.journal, role).map(|()| shelf)
    }

    /// A record's words, unless they are erased, damaged or were never kept.
    pub fn text(&mut self, record: RecordAt) -> Result<Option<Arc<Text>>> {
        // A collection is too large to shelve.
        if self.log.is_collection() {
            let id = self[record].id().0;
            let found = self.fetch_cached(BodyKind::Text, [id])?;
            return Ok(found.get(&id).map(Verified::parse).transpose()?.map(Arc::new));
        }
        let role = self.role_of(record).to_owned();
        Ok(self.shelf(&role)?.text(record).cloned())
    }

    /// The role's records, of any status, that are alike in this way, oldest first.
    pub fn alike(&mut self, role: &str, likeness: &Likeness<'_>) -> Result<Vec<RecordAt>> {
        Ok(self.shelf(role)?.alike(likeness))
    }

    /// The role's active memories that are alike in this way, oldest first.
    pub fn memories_alike(&mut self, role: &str, likeness: &Likeness<'_>) -> Result<Vec<RecordAt>> {
        let mut found = self.alike(role, likeness)?;
        found.retain(|record| self.records[*record].is_memory(self.now));
        Ok(found)
    }

    /// A record's lane in a state. To its users, the tenant's own memories are shared.
    pub fn lane_in(&self, record: RecordAt, state: State) -> Lane {
        match (self[record].lane_in(state), &self.log) {
            (Lane::Memories, Log::Tenant(_)) => Lane::Shared,
            (lane, _) => lane,
        }
    }

    /// The user, if this is a user's log.
    pub fn user(&self) -> Option<String> {
        self.log.user().map(str::to_owned)
    }

    /// The error for a fault in this log.
    pub fn broken(&self, cause: &str) -> Error {
        self.log.broken(cause).into()
    }
}
