//! Tracing: the provenance graph below a source, session or record, or above a record.

use std::collections::BTreeSet;

use memvouch_core::{
    RecordId,
    event::{Act, BodyKind},
    ledger::{
        ActionAt, Ledger, Node, Reach, RecordAt, SessionAt, SourceAt,
        lineage::{actions_within, ancestry},
    },
};
use memvouch_journal::{Log, Run};
use serde_json::Value;

use super::{
    graph::{Trace, TracedAction, TracedRecord, TracedSession, TracedSource},
    report::damaged_users,
    target::{Spread, Target, owner, sources_among, spread},
};
use crate::{
    engine::{Cascade, Engine},
    error::{Error, Result},
    read::actions::LoggedCall,
    records::{provenance::source_refs, tx::Tx},
};

pub(crate) fn trace(engine: &Engine, tenant: &str, target: &Target) -> Result<Trace> {
    engine.cascade(tenant, Run::Preview, |cascade| {
        let spread = spread(cascade, target)?;
        trace_of(cascade, &spread)
    })
}

pub(crate) fn trace_back(engine: &Engine, tenant: &str, start: RecordId) -> Result<Trace> {
    let (mut trace, mut work, mut seen) = (Trace::default(), vec![start], BTreeSet::from([start]));
    while let Some(id) = work.pop() {
        let log = match owner(engine, tenant, id) {
            // An ancestor in another log may have been swept long ago.
            Err(Error::NotFound(_)) if id != start => continue,
            log => log?,
        };
        let (part, elsewhere) = engine.read(&log, |tx| above(tx, id))?;
        work.extend(elsewhere.into_iter().filter(|id| seen.insert(*id)));
        trace.absorb(part);
    }
    Ok(trace)
}

/// Every session that is still known, with what it read, asked and called.
pub(crate) fn activity(engine: &Engine, log: &Log, role: Option<&str>) -> Result<Trace> {
    engine.read(log, |tx| {
        tx.load_all()?;
        let (mut trace, mut sessions) = (Trace::default(), Vec::from_iter(tx.sessions.places()));
        sessions.retain(|session| role.is_none_or(|role| tx[*session].opened.role == role));
        sessions.sort_by_key(|session| tx[*session].tick);
        let entries = || sessions.iter().map(|session| &tx[*session]);
        let sources = entries().flat_map(|s| if s.whole { &s.sources } else { &s.turns });
        let sources = Vec::from_iter(sources.copied());
        let actions = Vec::from_iter(entries().flat_map(|session| &session.actions).copied());
        for source in sources.iter().map(|source| &tx[*source].observed) {
            trace.link(source.id, source.session);
        }
        add_nodes(tx, &sources, &sessions, &[], &mut trace)?;
        add_actions(tx, &actions, &mut trace).map(|()| trace)
    })
}

pub(super) fn trace_of(cascade: &mut Cascade<'_>, spread: &Spread) -> Result<Trace> {
    let mut trace = Trace { damaged_users: damaged_users(cascade), ..Trace::default() };
    for (log, (starts, reach)) in spread {
        below(cascade.tx(log)?, starts, reach, &mut trace)?;
    }
    Ok(trace)
}

fn node_id(ledger: &Ledger, node: Node) -> String {
    match node {
        Node::Source(source) | Node::Turn(source) => ledger[source].observed.id.to_string(),
        Node::Session(session) => ledger[session].opened.id.to_string(),
        Node::Record(record) => ledger[record].id().to_string(),
        Node::Shared(id) => id.to_string(),
    }
}

fn below(tx: &mut Tx, starts: &[Node], reach: &Reach, trace: &mut Trace) -> Result<()> {
    let mut sessions = Vec::from_iter(reach.sessions.keys().copied());
    sessions.sort_by_key(|session| tx[*session].tick);
    let records = Vec::from_iter(reach.records.keys().copied());
    add_nodes(tx, &sources_among(starts), &sessions, &records, trace)?;
    for session in sessions {
        let via = reach.sessions[&session].1;
        via.into_iter().for_each(|via| trace.link(node_id(tx, via), tx[session].opened.id));
    }
    for (&record, via) in &reach.records {
        let original = tx[record].extra().shared_from.as_ref().map(|(_, id)| id.to_string());
        let from = via.map(|via| node_id(tx, via)).or(original);
        from.into_iter().for_each(|from| trace.link(from, tx[record].id()));
    }
    let actions = actions_within(tx, reach);
    add_actions(tx, &actions, trace)
}

/// A record's ancestry within its log, and its ancestors in other logs.
fn above(tx: &mut Tx, id: RecordId) -> Result<(Trace, Vec<RecordId>)> {
    tx.load_all()?;
    let (record, mut trace, mut elsewhere) = (tx.find(id, None)?, Trace::default(), Vec::new());
    let entry = &tx[record];
    let start = entry.written.path.is_derived().then_some((entry.session, entry.first().tick));
    let mut above = ancestry(tx, start, |_| true);
    above.records.insert(record);
    above.sources.extend(&entry.turns);

    for entry in above.records.iter().map(|record| &tx[*record]) {
        entry.turns.iter().for_each(|turn| trace.link(tx[*turn].observed.id, entry.id()));
        if entry.written.path.is_derived() {
            trace.link(entry.written.session, entry.id());
        }
        if let Some((_, original)) = entry.extra().shared_from {
            trace.link(original, entry.id());
            elsewhere.push(original);
        }
    }
    for (&place, &tick) in &above.sessions {
        let (session, id) = (&tx[place], tx[place].opened.id);
        let parent = session.parent.filter(|(_, since)| *since <= tick);
        parent.into_iter().for_each(|(parent, _)| trace.link(tx[parent].opened.id, id));
        let sources = session.sources.iter().map(|s| &tx[*s]).filter(|s| s.tick <= tick);
        sources.for_each(|source| trace.link(source.observed.id, id));
        let actions = session.actions.iter().map(|a| &tx[*a]).filter(|a| a.tick <= tick);
        for recalled in actions.flat_map(|action| action.recalled()) {
            trace.link(recalled, id);
            elsewhere.extend(tx.records.find(*recalled).is_none().then_some(*recalled));
        }
    }
    let (sources, records) = (Vec::from_iter(above.sources), Vec::from_iter(above.records));
    add_nodes(tx, &sources, &Vec::from_iter(above.sessions.into_keys()), &records, &mut trace)?;
    Ok((trace, elsewhere))
}

fn add_actions(tx: &mut Tx, actions: &[ActionAt], trace: &mut Trace) -> Result<()> {
    let ids = Vec::from_iter(actions.iter().map(|action| tx[*action].id.0));
    let calls = tx.fetch(BodyKind::Call, None, ids)?;
    for action in actions.iter().map(|action| &tx[*action]) {
        let (kind, outcome) = match action.act {
            Act::Recall(_) => ("recall", None),
            Act::Check(outcome) => ("check", Some(outcome)),
            Act::Denial => ("denial", None),
        };
        let (query, tool, risk, arguments, held_credential) =
            match calls.get(&action.id.0).map(|call| call.parse()).transpose()? {
                Some(LoggedCall::Recall(query)) => {
                    (Some(query.query), None, None, Value::Null, false)
                }
                Some(LoggedCall::Tool { name, risk, arguments, secret }) => {
                    (None, Some(name), risk, arguments, secret)
                }
                None => (None, None, None, Value::Null, false),
            };
        let session = tx[action.session].opened.id;
        trace.link(session, action.id);
        trace.actions.push(TracedAction {
            id: action.id,
            user: tx.user(),
            session,
            kind: kind.to_owned(),
            at: action.at,
            query,
            recalled: action.recalled().to_vec(),
            tool,
            arguments,
            risk,
            outcome,
            held_credential,
        });
    }
    Ok(())
}

fn add_nodes(
    tx: &mut Tx,
    sources: &[SourceAt],
    sessions: &[SessionAt],
    records: &[RecordAt],
    trace: &mut Trace,
) -> Result<()> {
    trace.users.extend(tx.user());
    for (&place, source) in sources.iter().zip(source_refs(tx, sources)?) {
        let id = tx[place].observed.id;
        let (node, revoked) = (id.to_string(), tx.revoked_sources.contains(&id));
        trace.sources.push(TracedSource { node, user: tx.user(), revoked, source });
    }
    for session in sessions.iter().map(|session| &tx[*session]) {
        let (id, user, opened_at) = (session.opened.id, tx.user(), session.at);
        let (role, agent) = (session.opened.role.clone(), session.opened.agent.clone());
        trace.sessions.push(TracedSession { id, user, role, agent, opened_at });
    }
    for &record in records {
        let text = tx.text(record)?.map(|text| text.text.clone()).unwrap_or_default();
        let entry = &tx[record];
        trace.records.push(TracedRecord {
            id: entry.id(),
            user: tx.user(),
            space: tx.log.space().map(str::to_owned),
            text,
            class: entry.written.class,
            trust: entry.state().trust,
            status: entry.status(tx.now),
            created_at: entry.first().at,
        });
    }
    Ok(())
}
