//! Step 5: the affected recalls and checks, run again on clean memory.

use std::collections::HashSet;

use memvouch_core::{
    ActionId, RecordId,
    action::Exposure,
    event::{Act, BodyKind},
};

use super::Replayed;
use crate::{
    Result, Reviewer, ToolCall, Trace,
    book::{Book, Call, body},
};

impl Reviewer {
    pub(super) fn replay_actions(&self, trace: &Trace) -> Result<Vec<Replayed>> {
        let implicated: HashSet<RecordId> = trace.records.iter().map(|record| record.id).collect();
        let mut replayed = Vec::new();
        for of_user in trace.actions.chunk_by(|a, b| a.user == b.user) {
            let log = self.log_of(of_user[0].user.as_deref().unwrap_or_default());
            let wanted: HashSet<ActionId> = of_user.iter().map(|action| action.id).collect();
            // A write, since a search fills in missing vectors.
            replayed.extend(self.engine.write(&log, |book| {
                let actions = (0..book.ledger.actions.len())
                    .filter(|a| wanted.contains(&book.ledger.actions[*a].id));
                let actions: Vec<usize> = actions.collect();
                actions
                    .into_iter()
                    .filter_map(|a| self.replay(book, a, &implicated).transpose())
                    .collect::<Result<Vec<_>>>()
            })?);
        }
        Ok(replayed)
    }

    fn replay(
        &self,
        book: &mut Book,
        action: usize,
        implicated: &HashSet<RecordId>,
    ) -> Result<Option<Replayed>> {
        let action = &book.ledger.actions[action];
        let (id, at, act, session) = (action.id, action.at, action.act.clone(), action.session);
        let role = book.session_role(session);
        let mut result = Replayed {
            action: id,
            changed: false,
            removed: Vec::new(),
            added: Vec::new(),
            outcome: None,
        };
        match (act, book.read::<Call>(body(BodyKind::Call, id.0))?) {
            (Act::Recall(then), call) => {
                result.removed =
                    then.iter().copied().filter(|id| implicated.contains(id)).collect();
                result.changed = !result.removed.is_empty();
                if let (Some(Call::Recall(mut query)), true) = (call, result.changed) {
                    query.purpose.take_if(|name| !self.engine.policy().purposes.contains_key(name));
                    let mut search = self.engine.search(book, session, &query)?;
                    search.until = Some(at);
                    let now = self.engine.find(book, &role, &search)?;
                    result.added = now
                        .memories
                        .iter()
                        .chain(&now.notes)
                        .map(|r| r.id)
                        .filter(|id| !then.contains(id))
                        .collect();
                }
            }
            (Act::Check(then), Some(Call::Tool { name, risk, arguments, .. })) => {
                // The session is now known to have read poison, whatever its trust was then.
                let exposure = Exposure { tainted: true, unverified: true };
                let call = ToolCall::new(name, arguments, risk.unwrap_or_default());
                let now = self.engine.clear(book, &role, exposure, &call)?.outcome;
                (result.changed, result.outcome) = (now != then, Some(now));
            }
            _ => return Ok(None),
        }
        Ok(Some(result))
    }
}
