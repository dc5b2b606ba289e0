//! The things that a ledger lists.

use std::{
    fmt::Display,
    hash::Hash,
    ops::{Deref, DerefMut},
    sync::Arc,
};

use jiff::Timestamp;

use super::OutOfPlace;
use crate::{
    ActionId, Audience, Digest, IdMap, Lane, RecordId, Status,
    action::Exposure,
    event::{Act, Cause, Extra, Grant, Observed, Opened, Path, State, Written},
    gate::{Candidate, Quota},
};

/// A list in log order that can also be searched by id.
#[derive(Debug)]
pub struct Table<Id, Row> {
    rows: Vec<Row>,
    places: IdMap<Id, usize>,
}

impl<Id, Row> Default for Table<Id, Row> {
    fn default() -> Self {
        Self { rows: Vec::new(), places: IdMap::default() }
    }
}

impl<Id: Copy + Eq + Hash + Display, Row> Table<Id, Row> {
    /// The place of the row with this id.
    pub fn find(&self, id: Id) -> Option<usize> {
        self.places.get(&id).copied()
    }

    /// The row with this id.
    pub fn by_id(&self, id: Id) -> Option<&Row> {
        self.find(id).map(|place| &self.rows[place])
    }

    pub(super) fn place(&self, id: Id) -> Result<usize, OutOfPlace> {
        self.find(id).ok_or_else(|| OutOfPlace(id.to_string()))
    }

    pub(super) fn push(&mut self, id: Id, row: Row) -> Result<usize, OutOfPlace> {
        if self.places.insert(id, self.rows.len()).is_some() {
            return Err(OutOfPlace(id.to_string()));
        }
        self.rows.push(row);
        Ok(self.rows.len() - 1)
    }

    pub(super) fn update(&mut self, id: Id, change: impl FnOnce(&mut Row)) {
        if let Some(place) = self.find(id) {
            change(&mut self.rows[place]);
        }
    }
}

impl<Id, Row> Deref for Table<Id, Row> {
    type Target = [Row];

    fn deref(&self) -> &[Row] {
        &self.rows
    }
}

impl<Id, Row> DerefMut for Table<Id, Row> {
    fn deref_mut(&mut self) -> &mut [Row] {
        &mut self.rows
    }
}

/// One model context.
#[derive(Debug)]
pub struct Session {
    /// How it began.
    pub opened: Opened,
    /// When it began.
    pub at: Timestamp,
    /// The tick at which it began.
    pub tick: u64,
    /// The session that it continues.
    pub parent: Option<usize>,
    /// The sessions that continue it.
    pub children: Vec<usize>,
    /// Its own sources.
    pub sources: Vec<usize>,
    /// Its own recalls, checks and denials.
    pub actions: Vec<usize>,
    /// Its own proposals and imports.
    pub proposals: Vec<usize>,
    /// When it proposed, for the rate limit.
    pub proposed_at: Vec<Timestamp>,
    /// The parts of message lists that it has taken in.
    pub marks: Vec<Digest>,
    /// It or an ancestor has observed something.
    pub observed: bool,
    /// It or an ancestor has seen something since revoked.
    pub revoked: bool,
    /// The tick from which it is tainted.
    pub tainted_at: Option<u64>,
    /// The tick from which it has recalled something unverified.
    pub unverified_at: Option<u64>,
}

impl Session {
    pub(super) fn new(
        opened: Opened,
        at: Timestamp,
        tick: u64,
        parent: Option<(usize, &Self)>,
    ) -> Self {
        let inherited = parent.map(|(_, session)| session);
        Self {
            opened,
            at,
            tick,
            parent: parent.map(|(place, _)| place),
            children: Vec::new(),
            sources: Vec::new(),
            actions: Vec::new(),
            proposals: Vec::new(),
            proposed_at: Vec::new(),
            marks: Vec::new(),
            observed: inherited.is_some_and(|p| p.observed),
            revoked: inherited.is_some_and(|p| p.revoked),
            tainted_at: inherited.and_then(|p| p.tainted_at),
            unverified_at: inherited.and_then(|p| p.unverified_at),
        }
    }

    /// What it had taken in by a tick.
    pub fn exposure(&self, tick: u64) -> Exposure {
        let by = |since: Option<u64>| since.is_some_and(|since| since <= tick);
        Exposure { tainted: by(self.tainted_at), unverified: by(self.unverified_at) }
    }
}

/// One input to a session.
#[derive(Debug)]
pub struct Source {
    /// How it was observed.
    pub observed: Observed,
    /// Its session.
    pub session: usize,
    /// When it was observed.
    pub at: Timestamp,
    /// The tick at which it was observed.
    pub tick: u64,
    /// The memories that it made or renewed.
    pub captures: Vec<usize>,
    /// It has been revoked.
    pub revoked: bool,
}

impl Source {
    /// The id that callers know it by: the host's own, or else the engine's.
    pub fn public_id(&self) -> String {
        self.observed.label.clone().unwrap_or_else(|| self.observed.id.to_string())
    }

    /// Whether either of its ids is this one.
    pub fn answers_to(&self, id: &str) -> bool {
        self.observed.label.as_deref() == Some(id) || id.parse() == Ok(self.observed.id)
    }
}

/// One state in a record's history.
#[derive(Debug, Clone, Copy)]
pub struct Step {
    /// When it began.
    pub at: Timestamp,
    /// The tick at which it began.
    pub tick: u64,
    /// The state.
    pub state: State,
    /// What brought it about.
    pub cause: Cause,
}

impl Step {
    /// Whether someone said or accepted the record's words in this step.
    pub fn is_vouch(&self) -> bool {
        use Cause::{Confirmed, Released, Renewed, Written};
        self.state.status == Status::Active
            && matches!(self.cause, Written | Renewed | Confirmed | Released)
    }
}

/// All that the log says about one record.
#[derive(Debug)]
pub struct Entry {
    /// How it met the gate.
    pub written: Written,
    /// Its session.
    pub session: usize,
    /// The release that wrote it.
    pub writer: Arc<str>,
    /// Its history, oldest first. Never empty.
    pub steps: Vec<Step>,
    /// The typed turns that said it.
    pub turns: Vec<usize>,
    /// The records that it superseded.
    pub replaced: Vec<usize>,
    /// The model that made its vector.
    pub model: Option<Arc<str>>,
}

impl Entry {
    pub(super) fn new(written: Written, session: usize, writer: Arc<str>) -> Self {
        let (steps, turns, replaced) = (Vec::with_capacity(1), Vec::new(), Vec::new());
        Self { written, session, writer, steps, turns, replaced, model: None }
    }

    /// Its id.
    pub fn id(&self) -> RecordId {
        self.written.id
    }

    /// The step in which it was written.
    pub fn first(&self) -> &Step {
        &self.steps[0]
    }

    /// Its latest step.
    pub fn last(&self) -> &Step {
        &self.steps[self.steps.len() - 1]
    }

    /// Where it stands, leaving expiry aside.
    pub fn state(&self) -> State {
        self.last().state
    }

    /// Its status now.
    pub fn status(&self, now: Timestamp) -> Status {
        self.state().status_at(now)
    }

    /// Whether it is an active memory now.
    pub fn is_memory(&self, now: Timestamp) -> bool {
        self.status(now) == Status::Active && self.state().trust.lane() == Lane::Memories
    }

    /// When its retention period began, if it has: it expired or was refused, or it is a
    /// superseded note, which is kept no longer than it would have been otherwise.
    pub fn retained_from(&self, now: Timestamp) -> Option<Timestamp> {
        let state = self.state();
        match state.status_at(now) {
            Status::Expired => state.expires_at,
            Status::Superseded if state.trust.lane() == Lane::Notes => state.expires_at,
            Status::Rejected => Some(self.last().at),
            _ => None,
        }
    }

    /// The step that held at a moment, if the record existed then.
    pub fn step_at(&self, moment: Timestamp) -> Option<&Step> {
        self.steps.iter().rfind(|step| step.at <= moment)
    }

    /// The step in which it first became active. Ranking orders by this, since the agent
    /// chooses when a proposal is made but not when it is confirmed.
    pub fn activation(&self) -> Option<&Step> {
        self.steps.iter().find(|step| step.state.status == Status::Active)
    }

    /// Whether a person typed, confirmed or approved these very words.
    pub fn has_human_vouch(&self) -> bool {
        !self.written.path.is_derived()
            || !self.turns.is_empty()
            || self.steps.iter().any(|step| step.cause == Cause::Confirmed)
    }

    /// The parts that few records have.
    pub fn extra(&self) -> &Extra {
        static NONE: Extra = Extra {
            audience: Audience::User,
            ttl_days: None,
            copied_from: None,
            contradicts: Vec::new(),
            shared_from: None,
        };
        self.written.extra.as_deref().unwrap_or(&NONE)
    }

    /// The record as the gate saw it.
    pub fn candidate(&self) -> Candidate {
        let (class, Extra { audience, ttl_days, .. }) = (self.written.class, self.extra());
        if self.written.path.is_derived() {
            Candidate::Proposal { class, audience: *audience, ttl_days: *ttl_days }
        } else {
            Candidate::Capture
        }
    }

    /// The quota that it draws on, and until when.
    pub(super) fn quota(&self) -> Option<(Quota, Timestamp)> {
        let state = self.steps.last()?.state;
        let proposed = self.written.path == Path::Proposal;
        let quota = match state.status {
            Status::Active if state.trust.lane() == Lane::Notes => Quota::Notes,
            Status::Active if self.has_human_vouch() => Quota::Memories,
            Status::Active => Quota::VerifiedFacts,
            Status::Pending if proposed => Quota::PendingProposals,
            Status::Quarantined if proposed => Quota::QuarantinedProposals,
            _ => return None,
        };
        Some((quota, state.expires_at.unwrap_or(Timestamp::MAX)))
    }
}

/// A recall, a checked call or a denied call.
#[derive(Debug)]
pub struct Action {
    /// Its id.
    pub id: ActionId,
    /// What it was.
    pub act: Act,
    /// Its session.
    pub session: usize,
    /// When.
    pub at: Timestamp,
    /// The tick.
    pub tick: u64,
}

impl Action {
    /// The records that it recalled.
    pub fn recalled(&self) -> &[RecordId] {
        match &self.act {
            Act::Recall(records) => records,
            Act::Check(_) | Act::Denial => &[],
        }
    }
}

/// An issued token.
#[derive(Debug)]
pub struct Token {
    /// What it allows.
    pub grant: Grant,
    /// When it was issued.
    pub at: Timestamp,
    /// The tick at which it was issued.
    pub tick: u64,
    /// It has been revoked.
    pub revoked: bool,
}
