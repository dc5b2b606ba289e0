//! Reading format 1, whose changes name no strand. The log's next commit seals them as format 2.

use std::collections::HashSet;

use jiff::Timestamp;
use memvouch_core::{
    ActionId, Channel, IdMap, RecordId, SourceId, Status, Trust, days_after,
    event::{Act, BodyId, BodyKind, Change, Moved, State, Strand, Written},
    ledger::{Ledger, OutOfPlace},
};

use crate::chain::Logged;

/// The life that format 1 gave by default to what a user said.
const STATED_DAYS: u32 = 365;

/// Sorts the changes of one log into strands, and adds what format 2 stores with them.
#[derive(Default)]
pub(crate) struct Router {
    pub ledger: Ledger,
    statements_last: bool,
    lifted: HashSet<(RecordId, Timestamp)>,
    answers: IdMap<BodyId, Strand>,
}

impl Router {
    pub fn new(statements_last: bool) -> Box<Self> {
        Box::new(Self { statements_last, ..Self::default() })
    }

    pub fn route(&mut self, mut logged: Logged) -> Result<Vec<(Strand, Logged)>, OutOfPlace> {
        let (at, mut added) = (logged.stamp.at, self.ledger.pins_for(&logged.change));
        let mut strand = logged.change.strand();
        match &mut logged.change {
            Change::Kept(id, _) | Change::Erased(id) => strand = self.strand_of(*id, at),
            Change::Written(Written { id, state, .. }) | Change::Moved(Moved { id, state, .. }) => {
                self.lift(*id, state, at);
            }
            Change::Acted(acted) => {
                if let Act::Recall(ids) = &acted.act {
                    // A record of another log was the tenant's, and those were all verified.
                    let own = ids.iter().filter_map(|id| self.ledger.records.by_id(*id));
                    acted.weakest = own.map(|e| e.state().trust).min().or(Some(Trust::Verified));
                }
            }
            Change::Marked(id, marks) => {
                let role = self.ledger.sessions.by_id(*id).map(|s| s.opened.role.clone());
                added.extend(role.map(|role| Change::Known(role, *id, marks.clone())));
            }
            _ => {}
        }
        let added = added.into_iter().map(|change| Logged { change, ..logged.clone() });
        let mut routed = Vec::from_iter(added.map(|logged| (Strand::Records, logged)));
        routed.push((strand, logged));
        for (_, logged) in &routed {
            self.ledger.apply(&logged.stamp, logged.change.clone())?;
        }
        Ok(routed)
    }

    fn strand_of(&mut self, id: BodyId, at: Timestamp) -> Strand {
        let source = self.ledger.sources.by_id(SourceId(id.1.0)).map(|source| &source.observed);
        let session = match id.0 {
            BodyKind::Answer => return *self.answers.entry(id).or_insert(Strand::replies(at)),
            BodyKind::Origin => source.filter(|s| s.channel != Channel::Typed).map(|s| s.session),
            BodyKind::Prints => source.map(|source| source.session),
            BodyKind::Call => {
                let action = self.ledger.actions.by_id(ActionId(id.1.0));
                action.map(|action| self.ledger[action.session].opened.id)
            }
            _ => None,
        };
        session.map_or(Strand::Records, Strand::Session)
    }

    fn lift(&mut self, id: RecordId, state: &mut State, at: Timestamp) {
        let Some(end) = state.expires_at.filter(|_| self.statements_last) else { return };
        let is_stated = (state.trust, state.status) == (Trust::Stated, Status::Active);
        if is_stated && end == days_after(at, STATED_DAYS) {
            self.lifted.insert((id, end));
        }
        state.expires_at.take_if(|end| self.lifted.contains(&(id, *end)));
    }
}
