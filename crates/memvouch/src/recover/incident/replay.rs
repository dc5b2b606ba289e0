//! Step 5: the affected recalls and checks, run again on clean memory.

use std::collections::HashSet;

use memvouch_core::{
    RecordId,
    action::{Exposure, check},
    event::{Act, BodyKind},
};
use memvouch_journal::{Log, body};

use super::reported::Replayed;
use crate::{
    engine::Engine,
    error::Result,
    read::{
        actions::LoggedCall,
        recall::{find_records, prepare_search},
    },
    records::tx::Tx,
    recover::graph::{Trace, TracedAction},
};

pub(super) fn replay_actions(
    engine: &Engine,
    tenant: &str,
    trace: &Trace,
) -> Result<Vec<Replayed>> {
    let implicated = HashSet::from_iter(trace.records.iter().map(|record| record.id));
    let mut replayed = Vec::new();
    for of_user in trace.actions.chunk_by(|a, b| a.user == b.user) {
        // A write, since a search fills in missing vectors.
        replayed.extend(engine.write(&Log::within(tenant, of_user[0].user.as_deref()), |tx| {
            tx.load_all()?;
            let each = of_user.iter().map(|action| replay(engine, tx, action, &implicated));
            each.filter_map(Result::transpose).collect::<Result<Vec<_>>>()
        })?);
    }
    Ok(replayed)
}

fn replay(
    engine: &Engine,
    tx: &mut Tx,
    traced: &TracedAction,
    implicated: &HashSet<RecordId>,
) -> Result<Option<Replayed>> {
    let Some(action) = tx.actions.by_id(traced.id) else { return Ok(None) };
    let (act, session, (removed, added)) = (action.act.clone(), action.session, Default::default());
    let mut result = Replayed { action: traced.id, changed: false, removed, added, outcome: None };
    match (act, tx.read::<LoggedCall>(body(BodyKind::Call, traced.id.0))?) {
        (Act::Recall(then), call) => {
            result.removed = then.iter().copied().filter(|id| implicated.contains(id)).collect();
            result.changed = !result.removed.is_empty();
            if let (Some(LoggedCall::Recall(mut query)), true) = (call, result.changed) {
                query.purpose.take_if(|name| !engine.policy.purposes.contains_key(name));
                let mut search = prepare_search(engine, tx, session, &query)?;
                search.as_of = Some(traced.at);
                let now = find_records(engine, tx, &search)?;
                let now = now.records().map(|record| record.id);
                result.added = now.filter(|id| !then.contains(id)).collect();
            }
        }
        (Act::Check(then), Some(LoggedCall::Tool { risk, .. })) => {
            // The session is now known to have read poison, whatever its trust was then.
            let now = check(risk.unwrap_or_default(), Exposure { tainted: true, unverified: true });
            (result.changed, result.outcome) = (now.outcome != then, Some(now.outcome));
        }
        _ => return Ok(None),
    }
    Ok(Some(result))
}
