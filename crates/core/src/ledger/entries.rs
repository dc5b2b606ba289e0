//! What is on record.

use std::sync::Arc;

use jiff::Timestamp;

use super::table::{RecordAt, SessionAt, SourceAt};
use crate::{
    Audience, Class, Lane, RecordId, Status, Trust, Voucher,
    event::{Cause, Extra, Grant, Path, State, Written},
    gate::{Candidate, Quota},
};

/// A moment of one log.
#[derive(Debug, Clone, Copy)]
pub struct Cut {
    /// Its time, by which expiry is judged.
    pub at: Timestamp,
    /// Its place, if it is a snapshot's. That holds whatever the clock did.
    pub tick: Option<u64>,
}

impl Cut {
    /// Whether a step had been taken by then.
    pub fn includes(self, step: &Step) -> bool {
        self.tick.map_or(step.at <= self.at, |tick| step.tick <= tick)
    }
}

/// One state in a record's history.
#[derive(Debug, Clone, Copy)]
pub struct Step {
    /// When it began.
    pub at: Timestamp,
    /// The tick at which it began.
    pub tick: u64,
    /// When the words were said, which a saved log can put earlier.
    pub said_at: Timestamp,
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
    pub session: SessionAt,
    /// The release that wrote it.
    pub writer: Arc<str>,
    /// Its history, oldest first. Never empty.
    pub steps: Vec<Step>,
    /// The typed turns that said it.
    pub turns: Vec<SourceAt>,
    /// The records that it superseded.
    pub replaced: Vec<RecordAt>,
    /// It reaches every role, and not only its session's.
    pub every_role: bool,
    /// The model that made its vector.
    pub model: Option<Arc<str>>,
    /// The tick at which its text was last written, as far as this ledger has seen.
    pub worded_at: u64,
}

impl Entry {
    pub(super) fn new(written: Written, session: SessionAt, writer: Arc<str>) -> Self {
        let (steps, turns, replaced) = (Vec::with_capacity(1), Vec::new(), Vec::new());
        Self {
            written,
            session,
            writer,
            steps,
            turns,
            replaced,
            every_role: false,
            model: None,
            worded_at: 0,
        }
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

    /// Its lane in a state. Only between notes and memories does a record move, with its trust.
    pub fn lane_in(&self, state: State) -> Lane {
        self.written.lane.unwrap_or(state.trust.lane())
    }

    /// Its lane.
    pub fn lane(&self) -> Lane {
        self.lane_in(self.state())
    }

    /// Whether it is an active memory now.
    pub fn is_memory(&self, now: Timestamp) -> bool {
        self.status(now) == Status::Active && self.lane() == Lane::Memories
    }

    /// Whether it is a note of the user's short answer to a question, which they can confirm.
    pub fn is_open_answer(&self, now: Timestamp) -> bool {
        self.extra().is_answer && self.status(now) == Status::Active && self.lane() == Lane::Notes
    }

    /// When its retention period begins or began. What awaits a reviewer, is evidence or lasts has
    /// no such time.
    pub fn ends_at(&self) -> Option<Timestamp> {
        let last = self.last();
        match (last.state.status, last.cause) {
            (Status::Rejected, _) => Some(last.at),
            (Status::Quarantined | Status::Erased, _) => None,
            (_, Cause::Revoked | Cause::KeyCompromised) => None,
            _ => last.state.expires_at,
        }
    }

    /// When it is to be erased, if the user has asked in a chat to have it forgotten.
    pub fn goes_at(&self) -> Option<Timestamp> {
        let mut out = self.steps.iter().rev().take_while(|it| it.state.status == Status::Disabled);
        out.find(|step| step.cause == Cause::AskedToForget)?.state.expires_at
    }

    /// When it was last said or confirmed, and at which tick; or else when it was written.
    pub fn said(&self) -> (Timestamp, u64) {
        let step = self.steps.iter().rfind(|step| step.is_vouch()).unwrap_or(self.first());
        (step.said_at, step.tick)
    }

    /// Whether it is the user's own word, and not a tool's, the host's or the operator's.
    pub fn is_users_word(&self) -> bool {
        self.has_human_vouch()
            && self.written.class != Class::Policy
            && self.written.path != Path::Host
    }

    /// Whose word it rests on in a state. Nobody vouches for a note.
    pub fn voucher(&self, state: State) -> Option<Voucher> {
        (state.trust >= Trust::Stated).then(|| match self.written.path {
            Path::Staff => Voucher::Operator,
            Path::Shared => Voucher::User,
            Path::Import if state.trust == Trust::Stated && self.turns.is_empty() => {
                Voucher::Import
            }
            _ if self.is_users_word() => Voucher::User,
            _ => Voucher::Host,
        })
    }

    /// The step that held at a moment, if the record existed then.
    pub fn step_at(&self, moment: Cut) -> Option<&Step> {
        self.steps.iter().rfind(|step| moment.includes(step))
    }

    /// The step in which it first became active. Ranking orders by this, since the agent
    /// chooses when a proposal is made but not when it is confirmed.
    pub fn activation(&self) -> Option<&Step> {
        self.steps.iter().find(|step| step.state.status == Status::Active)
    }

    /// Whether a person typed, confirmed or approved these very words.
    pub fn has_human_vouch(&self) -> bool {
        if let Path::Shared | Path::Indexed = self.written.path {
            return self.lane() == Lane::Shared;
        }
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
            edits: None,
            forgets: None,
            in_project: false,
            of_turn: false,
            is_answer: false,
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
            Status::Active if self.lane() == Lane::Notes => Quota::Notes,
            Status::Active if self.lane() != Lane::Memories => return None,
            Status::Active if self.has_human_vouch() => Quota::Memories,
            Status::Active => Quota::VerifiedFacts,
            Status::Pending if proposed => Quota::PendingProposals,
            Status::Quarantined if proposed => Quota::QuarantinedProposals,
            _ => return None,
        };
        Some((quota, state.expires_at.unwrap_or(Timestamp::MAX)))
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
