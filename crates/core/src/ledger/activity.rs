//! What sessions did.

use jiff::Timestamp;

use super::table::{ActionAt, RecordAt, SessionAt, SourceAt};
use crate::{
    ActionId, Digest, RecordId,
    action::Exposure,
    event::{Act, Observed, Opened},
};

/// One model context.
#[derive(Debug)]
pub struct SessionEntry {
    /// How it began.
    pub opened: Opened,
    /// When it began.
    pub at: Timestamp,
    /// The tick at which it began.
    pub tick: u64,
    /// Its own strand has been read. If not, only what its records need is known.
    pub whole: bool,
    /// It has written a record, so it outlasts its activity.
    pub pinned: bool,
    /// The session that it continues, and the tick from which it does.
    pub parent: Option<(SessionAt, u64)>,
    /// The sessions that continue it.
    pub children: Vec<SessionAt>,
    /// Its own sources.
    pub sources: Vec<SourceAt>,
    /// Its turns that said a record, which outlast its activity.
    pub turns: Vec<SourceAt>,
    /// Its own recalls, checks and denials.
    pub actions: Vec<ActionAt>,
    /// Its own proposals and imports.
    pub proposals: Vec<RecordAt>,
    /// When it proposed, in no set order, for the rate limit.
    pub proposed_at: Vec<Timestamp>,
    /// The parts of message lists that it has taken in.
    pub marks: Vec<Digest>,
    /// The typed ones among those, in order and with repeats.
    pub typed: Vec<Digest>,
    /// It or an ancestor has had a turn that was typed while memory was off.
    pub hushed: bool,
    /// The tick from which it or an ancestor has observed something.
    pub observed_at: Option<u64>,
    /// The tick from which it is tainted.
    pub tainted_at: Option<u64>,
    /// The tick from which it has recalled something unverified.
    pub unverified_at: Option<u64>,
}

impl SessionEntry {
    pub(super) fn new(opened: Opened, at: Timestamp, tick: u64) -> Self {
        Self {
            opened,
            at,
            tick,
            whole: false,
            pinned: false,
            parent: None,
            children: Vec::new(),
            sources: Vec::new(),
            turns: Vec::new(),
            actions: Vec::new(),
            proposals: Vec::new(),
            proposed_at: Vec::new(),
            marks: Vec::new(),
            typed: Vec::new(),
            hushed: false,
            observed_at: None,
            tainted_at: None,
            unverified_at: None,
        }
    }

    /// What it had taken in by a tick. Activity that is not known counts as the worst.
    pub fn exposure(&self, tick: u64) -> Exposure {
        let by = |since: Option<u64>| !self.whole || since.is_some_and(|since| since <= tick);
        Exposure { tainted: by(self.tainted_at), unverified: by(self.unverified_at) }
    }

    /// Whether it is tainted now.
    pub fn is_tainted(&self) -> bool {
        self.exposure(u64::MAX).tainted
    }
}

/// Moves the tick from which something holds back to `tick`, if that is earlier.
pub(super) fn from_tick(since: &mut Option<u64>, tick: u64) {
    *since = Some(since.map_or(tick, |known| known.min(tick)));
}

/// One input to a session.
#[derive(Debug)]
pub struct Source {
    /// How it was observed.
    pub observed: Observed,
    /// Its session.
    pub session: SessionAt,
    /// When it was observed.
    pub at: Timestamp,
    /// The tick at which it was observed.
    pub tick: u64,
    /// The records that it made or renewed.
    pub captures: Vec<RecordAt>,
    /// It said a record, so it outlasts its session's activity.
    pub pinned: bool,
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

/// A recall, a checked call or a denied call.
#[derive(Debug)]
pub struct Action {
    /// Its id.
    pub id: ActionId,
    /// What it was.
    pub act: Act,
    /// Its session.
    pub session: SessionAt,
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
