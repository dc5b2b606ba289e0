//! Tracing: the provenance graph below a source, session or record, or above a record.

use std::collections::BTreeSet;

use memvouch_core::{
    RecordId,
    event::{Act, BodyKind},
    ledger::{Node, Reach},
};
use serde_json::Value;

use super::{
    Target, Trace, TracedAction, TracedRecord, TracedSession, TracedSource,
    target::{Spread, sources_among},
};
use crate::{
    Result, Reviewer, Run,
    book::{Book, Call},
    cascade::Cascade,
};

impl Reviewer {
    /// Everything derived from the target, with every user, session and action that it reached.
    pub fn trace(&self, target: &Target) -> Result<Trace> {
        self.engine.cascade(&self.tenant, Run::Preview, |cascade| {
            let spread = cascade.spread(target)?;
            cascade.trace(&spread)
        })
    }

    /// Where a record came from: every source, session and record behind it.
    pub fn trace_back(&self, id: RecordId) -> Result<Trace> {
        let mut trace = Trace::default();
        let mut work = vec![(self.owner(id)?, id)];
        let mut seen = BTreeSet::from([id]);
        while let Some((user, id)) = work.pop() {
            let next = self.engine.read(&self.log_of(&user), |book| {
                let mut part = Trace::default();
                Ok((book.trace_back(book.find(id, None)?, &mut part)?, part))
            })?;
            work.extend(next.0.into_iter().filter(|(_, id)| seen.insert(*id)));
            trace.absorb(next.1);
        }
        Ok(trace)
    }
}

impl Cascade<'_> {
    pub(super) fn trace(&mut self, spread: &Spread) -> Result<Trace> {
        let mut trace =
            Trace { damaged_users: self.damaged.iter().cloned().collect(), ..Trace::default() };
        for (user, (starts, reach)) in spread {
            self.book(user)?.trace(starts, reach, &mut trace)?;
        }
        Ok(trace)
    }
}

impl Book {
    fn node_id(&self, node: Node) -> String {
        match node {
            Node::Source(source) | Node::Turn(source) => {
                self.ledger.sources[source].observed.id.to_string()
            }
            Node::Session(session) => self.ledger.sessions[session].opened.id.to_string(),
            Node::Record(record) => self.ledger.records[record].id().to_string(),
            Node::Shared(id) => id.to_string(),
        }
    }

    fn trace(&mut self, starts: &[Node], reach: &Reach, trace: &mut Trace) -> Result<()> {
        let sessions = Vec::from_iter(reach.sessions.keys().copied());
        let records = Vec::from_iter(reach.records.keys().copied());
        self.add_nodes(&sources_among(starts), &sessions, &records, trace)?;
        for (session, (_, via)) in &reach.sessions {
            via.iter().for_each(|via| {
                trace.link(self.node_id(*via), self.node_id(Node::Session(*session)))
            });
        }
        for (record, via) in &reach.records {
            let entry = &self.ledger.records[*record];
            let original = entry.extra().shared_from.as_ref().map(|(_, id)| id.to_string());
            let from = via.map(|via| self.node_id(via)).or(original);
            from.into_iter().for_each(|from| trace.link(from, entry.id()));
        }
        self.add_actions(self.ledger.actions_within(reach).collect(), trace)
    }

    fn add_actions(&mut self, actions: Vec<usize>, trace: &mut Trace) -> Result<()> {
        let ids: Vec<u64> =
            actions.iter().map(|action| self.ledger.actions[*action].id.0).collect();
        let calls = self.fetch(BodyKind::Call, None, ids)?;
        for action in actions {
            let action = &self.ledger.actions[action];
            let (kind, outcome) = match action.act {
                Act::Recall(_) => ("recall", None),
                Act::Check(outcome) => ("check", Some(outcome)),
                Act::Denial => ("denial", None),
            };
            let (query, tool, risk, arguments, held_credential) =
                match calls.get(&action.id.0).map(|c| c.parse()).transpose()? {
                    Some(Call::Recall(query)) => {
                        (Some(query.query), None, None, Value::Null, false)
                    }
                    Some(Call::Tool { name, risk, arguments, secret }) => {
                        (None, Some(name), risk, arguments, secret)
                    }
                    None => (None, None, None, Value::Null, false),
                };
            let (id, at, session) =
                (action.id, action.at, self.ledger.sessions[action.session].opened.id);
            let (user, kind, recalled) = (self.user(), kind.to_owned(), action.recalled().to_vec());
            trace.link(session, id);
            trace.actions.push(TracedAction {
                id,
                user,
                session,
                kind,
                at,
                query,
                recalled,
                tool,
                arguments,
                risk,
                outcome,
                held_credential,
            });
        }
        Ok(())
    }

    /// Adds a record's ancestry within this log, and returns the ancestors in other logs.
    fn trace_back(&mut self, record: usize, trace: &mut Trace) -> Result<Vec<(String, RecordId)>> {
        let (ledger, entry) = (&self.ledger, &self.ledger.records[record]);
        let mut above = match entry.written.path.is_derived() {
            true => ledger.ancestry(entry.session, entry.first().tick, |_| true),
            false => Default::default(),
        };
        above.records.insert(record);
        above.sources.extend(&entry.turns);

        let mut elsewhere = Vec::new();
        for entry in above.records.iter().map(|record| &ledger.records[*record]) {
            entry
                .turns
                .iter()
                .for_each(|turn| trace.link(self.node_id(Node::Source(*turn)), entry.id()));
            if entry.written.path.is_derived() {
                trace.link(entry.written.session, entry.id());
            }
            if let Some(original) = &entry.extra().shared_from {
                trace.link(original.1, entry.id());
                elsewhere.push(original.clone());
            }
        }
        for (&place, &tick) in &above.sessions {
            let session = &ledger.sessions[place];
            session.opened.parent.iter().for_each(|parent| trace.link(parent, session.opened.id));
            let sources =
                session.sources.iter().map(|s| &ledger.sources[*s]).filter(|s| s.tick <= tick);
            sources.for_each(|source| trace.link(source.observed.id, session.opened.id));
            let actions =
                session.actions.iter().map(|a| &ledger.actions[*a]).filter(|a| a.tick <= tick);
            for id in actions.flat_map(|action| action.recalled()) {
                trace.link(id, session.opened.id);
                elsewhere.extend(ledger.records.find(*id).is_none().then(|| (String::new(), *id)));
            }
        }
        let sessions: Vec<usize> = above.sessions.into_keys().collect();
        self.add_nodes(
            &Vec::from_iter(above.sources),
            &sessions,
            &Vec::from_iter(above.records),
            trace,
        )?;
        Ok(elsewhere)
    }

    fn add_nodes(
        &mut self,
        sources: &[usize],
        sessions: &[usize],
        records: &[usize],
        trace: &mut Trace,
    ) -> Result<()> {
        let user = self.user();
        trace.users.extend(user.clone());
        for (&place, source) in sources.iter().zip(self.source_refs(sources)?) {
            let (node, revoked) =
                (self.node_id(Node::Source(place)), self.ledger.sources[place].revoked);
            trace.sources.push(TracedSource { node, user: user.clone(), revoked, source });
        }
        for session in sessions.iter().map(|session| &self.ledger.sessions[*session]) {
            let (id, role, agent) =
                (session.opened.id, session.opened.role.clone(), session.opened.agent.clone());
            trace.sessions.push(TracedSession {
                id,
                user: user.clone(),
                role,
                agent,
                opened_at: session.at,
            });
        }
        for &record in records {
            let text = self.text(record)?.map(|text| text.text.clone()).unwrap_or_default();
            let entry = &self.ledger.records[record];
            trace.records.push(TracedRecord {
                id: entry.id(),
                user: user.clone(),
                text,
                class: entry.written.class,
                trust: entry.state().trust,
                status: entry.status(self.now),
                created_at: entry.first().at,
            });
        }
        Ok(())
    }
}
