//! The ledger, and how each change adds to it.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    ops::Index,
    sync::Arc,
};

use jiff::Timestamp;

use super::{
    activity::{Action, SessionEntry, Source, from_tick},
    entries::{Entry, Step, Token},
    spaces::Spaces,
    table::{ActionAt, Applied, OutOfPlace, RecordAt, SessionAt, SourceAt, Table, TokenAt},
    watch::{News, Watch},
};
use crate::{
    ActionId, Digest, IdMap, IncidentId, Lane, Reason, RecordId, SessionId, SourceId, Status,
    TokenId, Trust,
    detect::Watched,
    event::{
        Act, Acted, BodyKind, Cause, Change, Choices, Moved, Observed, Opened, Path, Pin, Written,
    },
    gate::Quota,
};

/// When a change was made, and by which release.
#[derive(Debug, Clone, PartialEq)]
pub struct Stamp {
    /// Its place in the log.
    pub tick: u64,
    /// Its time.
    pub at: Timestamp,
    /// The release.
    pub writer: Arc<str>,
}

/// What one log's changes add up to.
#[derive(Debug, Default)]
pub struct Ledger {
    /// The ticks at which the log was put back from a backup.
    pub restores: Vec<u64>,
    /// The sessions.
    pub sessions: Table<SessionId, SessionAt, SessionEntry>,
    /// The sources.
    pub sources: Table<SourceId, SourceAt, Source>,
    /// The records.
    pub records: Table<RecordId, RecordAt, Entry>,
    /// The recalls, checks and denials.
    pub actions: Table<ActionId, ActionAt, Action>,
    /// Every record in the order that it changed, for caches to follow.
    pub touched: Vec<RecordAt>,
    /// The digests of forgotten texts, with when each was last forgotten.
    pub tombstones: HashMap<Digest, Timestamp>,
    /// When the whole user was last forgotten, and at which tick.
    pub cleared: Option<(Timestamp, u64)>,
    /// For each role, the marks of the turns typed in message lists, and who had each last.
    pub typed: HashMap<String, IdMap<Digest, SessionId>>,
    /// What the user has chosen, and when, oldest first.
    pub choices: Vec<(Timestamp, Choices)>,
    /// The digests of the turns that were typed while memory was off.
    pub typed_while_off: HashSet<Digest>,
    /// The actions that recalled each record, those of other logs included, oldest first.
    pub recalls: IdMap<RecordId, Vec<ActionAt>>,
    /// The revoked sources.
    pub revoked_sources: HashSet<SourceId>,
    /// The sessions that saw something since revoked, with the tick of the revoke.
    pub revoked_sessions: HashMap<SessionId, u64>,
    /// The digests of blocked source names, domains and texts.
    pub blocked: HashSet<Digest>,
    /// Named moments.
    pub snapshots: BTreeMap<String, Timestamp>,
    /// Incidents, with when each was opened.
    pub incidents: Vec<(IncidentId, Timestamp)>,
    /// The tokens.
    pub tokens: Table<TokenId, TokenAt, Token>,
    /// The compromised keys that have been dealt with in this log, and at which tick.
    pub retired_keys: HashMap<String, u64>,
    /// The embedding model's setting and id.
    pub model: Option<(String, String)>,
    /// When the tour of the store's logs last moved, and the log that it is to go on from.
    pub tour: Option<(Timestamp, Option<(String, String)>)>,
    /// Alerts, conflicts and the rest of detection's state.
    pub watch: Watch,
    /// Members, documents, and what a user has put in spaces.
    pub spaces: Spaces,
    /// The records that draw on each quota, by when they stop doing so.
    quotas: HashMap<Quota, BTreeSet<(Timestamp, RecordAt)>>,
}

macro_rules! index {
    ($($place:ty => $table:ident: $row:ty,)+) => {$(
        impl Index<$place> for Ledger {
            type Output = $row;

            fn index(&self, place: $place) -> &$row {
                &self.$table[place]
            }
        }
    )+};
}

index! {
    RecordAt => records: Entry,
    SessionAt => sessions: SessionEntry,
    SourceAt => sources: Source,
    ActionAt => actions: Action,
}

impl Ledger {
    /// Adds one change.
    pub fn apply(&mut self, stamp: &Stamp, change: Change) -> Result<(), OutOfPlace> {
        let Stamp { tick, at, .. } = *stamp;
        match change {
            Change::Kept((BodyKind::Text, id), _) => {
                if let Some(record) = self.records.find(RecordId(id.0)) {
                    self.records[record].worded_at = tick;
                    self.touched.push(record);
                }
            }
            Change::Tombstone(digest, at) => _ = self.tombstones.insert(digest, at),
            Change::Cleared(at) => self.cleared = Some((at, tick)),
            Change::Opened(opened) => self.open(at, tick, opened)?,
            Change::Continued(session, parent) => {
                self.inherit(self.sessions.place(session)?, parent, tick);
            }
            Change::Observed(observed) => self.observe(at, tick, observed)?,
            Change::Pinned(pin) => self.pin(*pin)?,
            Change::Marked(session, marks) => self.session(session)?.marks.extend(marks),
            Change::Typed(session, marks) => self.session(session)?.typed.extend(marks),
            Change::Known(role, session, marks) => {
                let known = self.typed.entry(role).or_default();
                known.extend(marks.into_iter().map(|mark| (mark, session)));
            }
            Change::Chose(at, choices) => self.choices.push((at, choices)),
            Change::TypedWhileOff(turn, true) => _ = self.typed_while_off.insert(turn),
            Change::TypedWhileOff(turn, false) => _ = self.typed_while_off.remove(&turn),
            Change::Hushed(session) => self.session(session)?.hushed = true,
            Change::Written(written) => self.write(stamp, written)?,
            Change::Repeated(session, _) => self.session(session)?.proposed_at.push(at),
            Change::Moved(moved) => self.shift(at, tick, moved),
            Change::Widened(id) => {
                if let Some(record) = self.records.find(id) {
                    self.records[record].every_role = true;
                    self.touched.push(record);
                }
            }
            Change::Embedded(model, records) => {
                let known = self.records.iter().rev().take(4).find_map(|e| e.model.clone());
                let model = known.filter(|known| **known == model).unwrap_or_else(|| model.into());
                for record in self.places_of(&records) {
                    self.records[record].model = Some(Arc::clone(&model));
                    self.touched.push(record);
                }
            }
            Change::Acted(acted) => self.act(at, tick, acted)?,
            Change::SourceRevoked(id) => _ = self.revoked_sources.insert(id),
            Change::SessionRevoked(id) => _ = self.revoked_sessions.entry(id).or_insert(tick),
            Change::TokenRevoked(id) => {
                // A restore carries removals over even when the backup never had their subject.
                self.tokens.find(id).into_iter().for_each(|t| self.tokens[t].revoked = true);
            }
            Change::TokenIssued(grant) => {
                self.tokens.push(grant.id, Token { grant, at, tick, revoked: false })?;
            }
            Change::Blocked(digest, true) => _ = self.blocked.insert(digest),
            Change::Blocked(digest, false) => _ = self.blocked.remove(&digest),
            Change::Snapshot(name) => _ = self.snapshots.insert(name, at),
            Change::IncidentOpened(id) => {
                self.incidents.push((id, at));
                self.watch.post(News::Incident(id), at, tick);
            }
            Change::Watched(watched) => {
                if let Watched::Extracted(id) = watched {
                    self.touched.extend(self.records.find(id));
                }
                self.watch.note(&self.records, at, tick, watched)?;
            }
            Change::Spaced(spaced) => self.spaces.note(spaced),
            Change::KeyRetired(key) => _ = self.retired_keys.insert(key, tick),
            Change::ModelChosen(setting, id) => {
                self.model = Some((setting, id));
                self.tour.get_or_insert((at, None));
            }
            Change::Toured(next) => self.tour = Some((at, next)),
            Change::Kept(..) | Change::Erased(_) | Change::Tended(_) | Change::Trail(..) => {}
            Change::Restored(_) | Change::KeyAdopted | Change::Swept => {}
        }
        Ok(())
    }

    /// Notes a restore. What a session read after the backup was taken is unknown, so it taints.
    pub fn restored(&mut self, tick: u64) {
        self.restores.push(tick);
        for session in self.sessions.places() {
            from_tick(&mut self.sessions[session].tainted_at, tick);
        }
    }

    /// What must go on record before this change, so that its record outlasts their activity.
    pub fn pins_for(&self, change: &Change) -> Vec<Change> {
        let (writer, turn) = match change {
            Change::Written(written) => (self.sessions.find(written.session), written.turn),
            Change::Moved(moved) => (None, moved.turn),
            _ => return Vec::new(),
        };
        let turn = turn.and_then(|id| self.sources.by_id(id)).filter(|source| !source.pinned);
        let sessions = BTreeSet::from_iter(writer.into_iter().chain(turn.map(|t| t.session)));
        let sessions = sessions.into_iter().map(|session| &self[session]).filter(|s| !s.pinned);
        (sessions.map(|s| Pin::Session(s.tick, s.at, s.opened.clone())))
            .chain(turn.map(|turn| Pin::Turn(turn.tick, turn.at, turn.observed.clone())))
            .map(|pin| Change::Pinned(Box::new(pin)))
            .collect()
    }

    /// Whether `size` or more records draw on the quota now.
    pub fn is_full(&self, quota: Quota, size: usize, now: Timestamp) -> bool {
        let Some(drawing) = self.quotas.get(&quota) else { return size == 0 };
        let last = RecordAt::from(usize::MAX);
        drawing.len() >= size && drawing.range((now, last)..).take(size).count() == size
    }

    /// The records whose status has changed since a space that has a copy was last told of it.
    pub fn untold(&self) -> impl Iterator<Item = (&Entry, &str)> {
        self.spaces.copies.iter().filter_map(|((id, space), told)| {
            let entry = self.records.by_id(*id).filter(|entry| entry.state().status != *told)?;
            Some((entry, space.as_str()))
        })
    }

    /// The role of the session that wrote a record.
    pub fn role_of(&self, record: RecordAt) -> &str {
        &self[self[record].session].opened.role
    }

    /// Whether a record reaches this role, if one is given.
    pub fn is_in_role(&self, record: RecordAt, role: Option<&str>) -> bool {
        role.is_none_or(|role| self[record].every_role || self.role_of(record) == role)
    }

    /// The role that the bodies of all these records are stored under, if it is this one.
    pub fn sole_role<'a>(
        &self,
        role: &'a str,
        mut records: impl Iterator<Item = RecordAt>,
    ) -> Option<&'a str> {
        records.all(|record| self.role_of(record) == role).then_some(role)
    }

    /// A session's role.
    pub fn session_role(&self, session: SessionAt) -> String {
        self[session].opened.role.clone()
    }

    /// A session's project.
    pub fn project(&self, session: SessionAt) -> Option<Digest> {
        self[session].opened.project
    }

    /// The project that a record stays with. A memory has none, unless it is about one.
    pub fn home_of(&self, record: RecordAt) -> Option<Digest> {
        let entry = &self[record];
        let stays = entry.lane() != Lane::Memories || entry.extra().in_project;
        self.project(entry.session).filter(|_| stays)
    }

    /// The role of every session that is known.
    pub fn roles(&self) -> BTreeSet<String> {
        self.sessions.iter().map(|session| session.opened.role.clone()).collect()
    }

    /// The ids of these records.
    pub fn ids(&self, records: &[RecordAt]) -> Vec<RecordId> {
        records.iter().map(|record| self[*record].id()).collect()
    }

    /// The places of those of these records that are here. One that was swept long ago is not.
    pub fn places_of(&self, ids: &[RecordId]) -> Vec<RecordAt> {
        ids.iter().filter_map(|id| self.records.find(*id)).collect()
    }

    fn session(&mut self, id: SessionId) -> Result<&mut SessionEntry, OutOfPlace> {
        self.sessions.place(id).map(|session| &mut self.sessions[session])
    }

    /// A session may be met in its own strand and on record, in either order.
    fn meet(&mut self, at: Timestamp, tick: u64, opened: Opened) -> Result<SessionAt, OutOfPlace> {
        match self.sessions.find(opened.id) {
            Some(known) => Ok(known),
            None => self.sessions.push(opened.id, SessionEntry::new(opened, at, tick)),
        }
    }

    fn open(&mut self, at: Timestamp, tick: u64, opened: Opened) -> Applied {
        let place = self.meet(at, tick, opened.clone())?;
        let (session, parent) = (&mut self.sessions[place], opened.parent);
        (session.opened, session.at, session.tick, session.whole) = (opened, at, tick, true);
        session.tainted_at = self.restores.iter().copied().find(|restore| *restore > tick);
        parent.into_iter().for_each(|parent| self.inherit(place, parent, tick));
        Ok(())
    }

    fn inherit(&mut self, child: SessionAt, parent: SessionId, tick: u64) {
        let Some(parent) = self.sessions.find(parent).filter(|p| self[*p].whole) else {
            // Its parent's activity has been dropped, so what it inherits is unknown.
            let session = &mut self.sessions[child];
            from_tick(&mut session.observed_at, tick);
            return from_tick(&mut session.tainted_at, tick);
        };
        self.sessions[parent].children.push(child);
        let from = &self[parent];
        let inherited = [from.observed_at, from.tainted_at, from.unverified_at];
        let hushed = from.hushed;
        let session = &mut self.sessions[child];
        session.parent = Some((parent, tick));
        session.hushed |= hushed;
        let own = [&mut session.observed_at, &mut session.tainted_at, &mut session.unverified_at];
        for (own, inherited) in own.into_iter().zip(inherited) {
            if inherited.is_some_and(|since| since <= tick) {
                from_tick(own, tick);
            }
        }
    }

    fn source(
        &mut self,
        at: Timestamp,
        tick: u64,
        observed: Observed,
    ) -> Result<SourceAt, OutOfPlace> {
        let (id, session) = (observed.id, self.sessions.place(observed.session)?);
        let source = Source { observed, session, at, tick, captures: Vec::new(), pinned: false };
        self.sources.find(id).map_or_else(|| self.sources.push(id, source), Ok)
    }

    fn observe(&mut self, at: Timestamp, tick: u64, observed: Observed) -> Applied {
        let taints = observed.taints();
        let source = self.source(at, tick, observed)?;
        let session = &mut self.sessions[self.sources[source].session];
        session.sources.push(source);
        from_tick(&mut session.observed_at, tick);
        if taints {
            from_tick(&mut session.tainted_at, tick);
        }
        Ok(())
    }

    fn pin(&mut self, pin: Pin) -> Applied {
        match pin {
            Pin::Session(tick, at, opened) => {
                let session = self.meet(at, tick, opened)?;
                self.sessions[session].pinned = true;
            }
            Pin::Turn(tick, at, observed) => {
                let turn = self.source(at, tick, observed)?;
                self.sources[turn].pinned = true;
                self.sessions[self.sources[turn].session].turns.push(turn);
            }
        }
        Ok(())
    }

    fn write(&mut self, stamp: &Stamp, written: Written) -> Applied {
        let session = self.sessions.place(written.session)?;
        let Written { id, state, turn, said_at, path, .. } = written;
        let replaces =
            if state.status == Status::Active { written.replaces.clone() } else { vec![] };
        // A refused flood must not keep the window shut for ever.
        let counts = path == Path::Proposal && !written.reasons.contains(&Reason::RateLimited);
        let entry = Entry::new(written, session, Arc::clone(&stamp.writer));
        let place = self.records.push(id, entry)?;
        self.sessions[session].proposals.extend(path.is_derived().then_some(place));
        self.sessions[session].proposed_at.extend(counts.then_some(stamp.at));
        let moved = Moved { turn, replaces, said_at, ..Moved::new(id, state, Cause::Written) };
        self.shift(stamp.at, stamp.tick, moved);
        Ok(())
    }

    fn shift(&mut self, at: Timestamp, tick: u64, moved: Moved) {
        let Some(place) = self.records.find(moved.id) else { return };
        let replaces = self.places_of(&moved.replaces);
        let entry = &mut self.records[place];
        if let Some((quota, until)) = entry.quota() {
            self.quotas.entry(quota).or_default().remove(&(until, place));
        }
        let Moved { state, cause, said_at, .. } = moved;
        entry.steps.push(Step { at, tick, said_at: said_at.unwrap_or(at), state, cause });
        entry.replaced.extend(replaces);
        if let Some((quota, until)) = entry.quota() {
            self.quotas.entry(quota).or_default().insert((until, place));
        }
        if let Some(turn) = moved.turn.and_then(|id| self.sources.find(id)) {
            entry.turns.push(turn);
            self.sources[turn].captures.push(place);
        }
        self.touched.push(place);
    }

    fn act(&mut self, at: Timestamp, tick: u64, acted: Acted) -> Applied {
        let Acted { id, session, act, weakest } = acted;
        let session = self.sessions.place(session)?;
        // A recall that does not say how far it can be trusted is not trusted.
        let weakest = match &act {
            Act::Recall(records) if !records.is_empty() => weakest.unwrap_or(Trust::Untrusted),
            _ => Trust::Verified,
        };
        let place = self.actions.push(id, Action { id, act, session, at, tick })?;
        for record in self.actions[place].recalled() {
            let recalls = self.recalls.entry(*record).or_default();
            recalls.insert(recalls.partition_point(|a| self.actions[*a].tick < tick), place);
        }
        let session = &mut self.sessions[session];
        session.actions.push(place);
        if weakest < Trust::Verified {
            from_tick(&mut session.unverified_at, tick);
        }
        if weakest < Trust::Stated {
            from_tick(&mut session.tainted_at, tick);
        }
        Ok(())
    }
}
