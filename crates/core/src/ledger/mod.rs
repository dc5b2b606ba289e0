//! The state of one log: what its changes add up to. Nothing else is ever believed.
//!
//! Sessions, sources, records and actions refer to each other by their place in the ledger's
//! lists. Each change has a *tick*, its place in the log, which orders them whatever the clock did.

mod entries;
mod lineage;
mod watch;

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    sync::Arc,
};

use jiff::Timestamp;

use crate::{
    Commitment, Digest, IdMap, IncidentId, Lane, Reason, RecordId, SessionId, SourceId, Status,
    TokenId, Trust,
    event::{Act, Acted, BodyId, Cause, Change, Grant, Moved, Observed, Opened, Path, Written},
    gate::Quota,
};
pub use entries::{Action, Entry, Session, Source, Step, Table, Token};
pub use lineage::{Ancestry, Node, Reach};
pub use watch::{Alarm, Attempts, Lease, Message, News, Watch};

/// A signed change names something that the log never introduced, or introduces it twice.
#[derive(Debug, thiserror::Error)]
#[error("{0} is out of place in the log")]
pub struct OutOfPlace(String);

/// What one log's changes add up to.
#[derive(Debug, Default)]
pub struct Ledger {
    /// The tick of the last change.
    pub tick: u64,
    /// Rises with each restore.
    pub epoch: u64,
    /// The sessions.
    pub sessions: Table<SessionId, Session>,
    /// The sources.
    pub sources: Table<SourceId, Source>,
    /// The records.
    pub records: Table<RecordId, Entry>,
    /// The recalls, checks and denials.
    pub actions: Vec<Action>,
    /// Every record in the order that it changed, for caches to follow.
    pub touched: Vec<usize>,
    /// The commitment to every body that should exist.
    pub bodies: IdMap<BodyId, Commitment>,
    /// The digests of forgotten texts, with when each was last forgotten.
    pub tombstones: HashMap<Digest, Timestamp>,
    /// When the whole user was last forgotten.
    pub cleared_at: Option<Timestamp>,
    /// The session of each of the host's conversation ids.
    pub conversations: HashMap<Digest, usize>,
    /// The actions that recalled each record, the tenant's included.
    pub recalls: IdMap<RecordId, Vec<usize>>,
    /// The digests of blocked source names, domains and texts.
    pub blocked: HashSet<Digest>,
    /// Named moments.
    pub snapshots: BTreeMap<String, Timestamp>,
    /// Incidents, with when each was opened.
    pub incidents: Vec<(IncidentId, Timestamp)>,
    /// The tokens.
    pub tokens: Table<TokenId, Token>,
    /// The compromised keys that have been dealt with in this log, and at which tick.
    pub retired_keys: HashMap<String, u64>,
    /// The embedding model's setting and id.
    pub model: Option<(String, String)>,
    /// Alerts, conflicts and the rest of detection's state.
    pub watch: Watch,
    /// The records that draw on each quota, by when they stop doing so.
    quotas: HashMap<Quota, BTreeSet<(Timestamp, usize)>>,
}

impl Ledger {
    /// Adds one change, made at `at` by the release `writer`.
    pub fn apply(&mut self, at: Timestamp, writer: &Arc<str>, change: Change) -> Applied {
        self.tick += 1;
        match change {
            Change::Kept(body, commitment) => _ = self.bodies.insert(body, commitment),
            Change::Erased(body) => _ = self.bodies.remove(&body),
            Change::Tombstone(digest, at) => _ = self.tombstones.insert(digest, at),
            Change::Cleared(at) => self.cleared_at = Some(at),
            Change::Opened(opened) => self.open(at, opened)?,
            Change::Observed(observed) => self.observe(at, observed)?,
            Change::Marked(session, marks) => {
                let session = self.sessions.place(session)?;
                self.sessions[session].marks.extend(marks);
            }
            Change::Written(written) => self.write(at, writer, written)?,
            Change::Repeated(session, _) => {
                let session = self.sessions.place(session)?;
                self.sessions[session].proposed_at.push(at);
            }
            Change::Moved(moved) => self.shift(at, moved)?,
            Change::Embedded(model, records) => {
                let model: Arc<str> = model.into();
                for record in records {
                    let record = self.records.place(record)?;
                    self.records[record].model = Some(Arc::clone(&model));
                    self.touched.push(record);
                }
            }
            Change::Acted(acted) => self.act(at, acted)?,
            // A restore carries removals over even when the backup never had their subject.
            Change::SourceRevoked(id) => self.sources.update(id, |source| source.revoked = true),
            Change::SessionRevoked(id) => self.sessions.update(id, |s| s.revoked = true),
            Change::TokenRevoked(id) => self.tokens.update(id, |token| token.revoked = true),
            Change::Blocked(digest, true) => _ = self.blocked.insert(digest),
            Change::Blocked(digest, false) => _ = self.blocked.remove(&digest),
            Change::Snapshot(name) => _ = self.snapshots.insert(name, at),
            Change::IncidentOpened(id) => {
                self.incidents.push((id, at));
                self.watch.post(News::Incident(id), at, self.tick);
            }
            Change::Watched(watched) => self.note(at, watched)?,
            Change::TokenIssued(grant) => self.issue(at, grant)?,
            Change::Restored(epoch) => {
                self.epoch = epoch;
                // What they read after the backup was taken is unknown, and so untrusted.
                self.sessions.iter_mut().for_each(|s| _ = s.tainted_at.get_or_insert(self.tick));
            }
            Change::KeyRetired(key) => _ = self.retired_keys.insert(key, self.tick),
            Change::ModelChosen(setting, id) => self.model = Some((setting, id)),
            Change::KeyAdopted | Change::Swept => {}
        }
        Ok(())
    }

    /// Whether `size` or more records draw on the quota now.
    pub fn is_full(&self, quota: Quota, size: usize, now: Timestamp) -> bool {
        let Some(drawing) = self.quotas.get(&quota) else { return size == 0 };
        drawing.len() >= size && drawing.range((now, usize::MAX)..).take(size).count() == size
    }

    fn open(&mut self, at: Timestamp, opened: Opened) -> Applied {
        let parent = opened.parent.map(|id| self.sessions.place(id)).transpose()?;
        let conversation = opened.conversation;
        let session = Session::new(opened, at, self.tick, parent.map(|p| (p, &self.sessions[p])));
        let place = self.sessions.push(session.opened.id, session)?;
        if let Some(parent) = parent {
            self.sessions[parent].children.push(place);
        }
        self.conversations.extend(conversation.map(|digest| (digest, place)));
        Ok(())
    }

    fn observe(&mut self, at: Timestamp, observed: Observed) -> Applied {
        let (tick, place) = (self.tick, self.sessions.place(observed.session)?);
        let session = &mut self.sessions[place];
        session.observed = true;
        if observed.taints() {
            session.tainted_at.get_or_insert(tick);
        }
        let id = observed.id;
        let source =
            Source { observed, session: place, at, tick, captures: Vec::new(), revoked: false };
        session.sources.push(self.sources.push(id, source)?);
        Ok(())
    }

    fn write(&mut self, at: Timestamp, writer: &Arc<str>, written: Written) -> Applied {
        let session = self.sessions.place(written.session)?;
        let (id, state, turn) = (written.id, written.state, written.turn);
        let replaces =
            if state.status == Status::Active { written.replaces.clone() } else { vec![] };
        let is_derived = written.path.is_derived();
        // A refused flood must not keep the window shut for ever.
        let counts =
            written.path == Path::Proposal && !written.reasons.contains(&Reason::RateLimited);
        let place = self.records.push(id, Entry::new(written, session, Arc::clone(writer)))?;
        if is_derived {
            self.sessions[session].proposals.push(place);
        }
        if counts {
            self.sessions[session].proposed_at.push(at);
        }
        self.shift(at, Moved { id, state, cause: Cause::Written, turn, replaces })
    }

    fn shift(&mut self, at: Timestamp, moved: Moved) -> Applied {
        let Some(place) = self.records.find(moved.id) else { return Ok(()) };
        let replaces: Result<Vec<_>, _> =
            moved.replaces.iter().map(|id| self.records.place(*id)).collect();
        let turn = moved.turn.map(|id| self.sources.place(id)).transpose()?;
        let entry = &mut self.records[place];
        if let Some((quota, until)) = entry.quota() {
            self.quotas.entry(quota).or_default().remove(&(until, place));
        }
        entry.steps.push(Step { at, tick: self.tick, state: moved.state, cause: moved.cause });
        entry.replaced.extend(replaces?);
        if let Some((quota, until)) = entry.quota() {
            self.quotas.entry(quota).or_default().insert((until, place));
        }
        if let Some(turn) = turn {
            entry.turns.push(turn);
            self.sources[turn].captures.push(place);
        }
        self.touched.push(place);
        Ok(())
    }

    fn act(&mut self, at: Timestamp, acted: Acted) -> Applied {
        let (tick, place) = (self.tick, self.sessions.place(acted.session)?);
        let session = &mut self.sessions[place];
        if let Act::Recall(records) = &acted.act {
            for id in records {
                self.recalls.entry(*id).or_default().push(self.actions.len());
                // A record of another log is the tenant's, and those are all verified.
                let Some(record) = self.records.find(*id) else { continue };
                let trust = self.records[record].state().trust;
                if trust < Trust::Verified {
                    session.unverified_at.get_or_insert(tick);
                }
                if trust.lane() == Lane::Notes {
                    session.tainted_at.get_or_insert(tick);
                }
            }
        }
        session.actions.push(self.actions.len());
        self.actions.push(Action { id: acted.id, act: acted.act, session: place, at, tick });
        Ok(())
    }

    fn issue(&mut self, at: Timestamp, grant: Grant) -> Applied {
        let token = Token { grant, at, tick: self.tick, revoked: false };
        self.tokens.push(token.grant.id, token).map(drop)
    }
}

type Applied = Result<(), OutOfPlace>;
