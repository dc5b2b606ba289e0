//! Turning ledger entries and their verified bodies into what callers see.

use std::collections::HashMap;

use jiff::Timestamp;
use memvouch_core::{Audience, Channel, Class, Status, event::BodyKind};

use super::{Book, Origin, body};
use crate::{Record, Result, SourceRef};

/// The newest of a record's sources that it lists. `trace` has them all.
const SOURCES_SHOWN: usize = 100;

impl Book {
    /// The origins of these sources. An erased or damaged one is left out.
    pub fn origins(&mut self, sources: &[usize]) -> Result<HashMap<usize, Origin>> {
        let ids: Vec<u64> = sources.iter().map(|s| self.ledger.sources[*s].observed.id.0).collect();
        let bodies = self.fetch_cached(BodyKind::Origin, ids.iter().copied())?;
        let found =
            sources.iter().zip(&ids).filter_map(|(source, id)| Some((*source, bodies.get(id)?)));
        found.map(|(source, body)| Ok((source, body.parse()?))).collect()
    }

    pub fn source_refs(&mut self, sources: &[usize]) -> Result<Vec<SourceRef>> {
        let origins = self.origins(sources)?;
        Ok(sources.iter().map(|source| self.source_ref(*source, origins.get(source))).collect())
    }

    fn source_ref(&self, source: usize, origin: Option<&Origin>) -> SourceRef {
        let source = &self.ledger.sources[source];
        SourceRef {
            id: source.public_id(),
            session: source.observed.session,
            channel: source.observed.channel,
            name: origin.and_then(|origin| origin.name.clone()),
            url: origin.and_then(|origin| origin.url.clone()),
            version: origin.and_then(|origin| origin.version.clone()),
            untrusted: source.observed.taints(),
            observed_at: source.at,
        }
    }

    /// A record's sources, newest first: what its session had seen, and the turns that said it.
    pub fn sources_of(&self, record: usize) -> impl Iterator<Item = usize> {
        let entry = &self.ledger.records[record];
        let derived = entry.written.path.is_derived();
        let seen = derived.then(|| self.ledger.seen_sources(entry.session, entry.first().tick));
        entry.turns.iter().rev().copied().chain(seen.into_iter().flatten())
    }

    /// The channel that best says where a record's words came from.
    fn channel_of(&self, record: usize) -> Channel {
        let (ledger, entry) = (&self.ledger, &self.ledger.records[record]);
        if let Some(turn) = entry.turns.first() {
            return ledger.sources[*turn].observed.channel;
        }
        let mut seen = ledger
            .seen_sources(entry.session, entry.first().tick)
            .map(|s| &ledger.sources[s].observed);
        match (
            entry.written.class,
            ledger.sessions[entry.session].exposure(entry.first().tick).tainted,
        ) {
            (Class::VerifiedFact, _) => Channel::Tool,
            (_, true) => {
                seen.find(|source| source.taints()).map_or(Channel::Agent, |source| source.channel)
            }
            (_, false) => Channel::Assistant,
        }
    }

    /// One record as it is now. Damage to its text is an error.
    pub fn view(&mut self, record: usize) -> Result<Record> {
        let id = self.ledger.records[record].id();
        let damaged = self.broken(&format!("the text of {id} is altered or missing"));
        self.views(&[record], None)?.pop().ok_or(damaged)
    }

    /// Records as they are now, or were at a moment. One with damaged text is withheld.
    pub fn views(&mut self, records: &[usize], as_of: Option<Timestamp>) -> Result<Vec<Record>> {
        let listed: Vec<Vec<usize>> =
            records.iter().map(|r| self.sources_of(*r).take(SOURCES_SHOWN + 1).collect()).collect();
        let mut all = listed.concat();
        all.sort_unstable();
        all.dedup();
        let origins = self.origins(&all)?;
        let sessions = records.iter().map(|r| self.ledger.records[*r].written.session.0);
        let tasks = self.fetch_cached(BodyKind::Task, sessions.collect::<Vec<_>>())?;

        let mut views = Vec::with_capacity(records.len());
        for (&record, sources) in records.iter().zip(listed) {
            let text = self.text(record)?;
            let id = self.ledger.records[record].id();
            if text.is_none() && self.has(body(BodyKind::Text, id.0)) {
                continue;
            }
            let waits =
                as_of.is_none() && self.ledger.records[record].status(self.now) == Status::Pending;
            let terms = if waits { Some(self.terms(record)?) } else { None };
            let text = text.map(std::sync::Arc::unwrap_or_clone).unwrap_or_default();
            let entry = &self.ledger.records[record];
            let session = &self.ledger.sessions[entry.session].opened;
            let state = as_of.and_then(|at| entry.step_at(at)).unwrap_or(entry.last()).state;
            let shown = sources.iter().take(SOURCES_SHOWN).rev();
            views.push(Record {
                id,
                text: text.text,
                class: entry.written.class,
                trust: state.trust,
                status: state.status_at(as_of.unwrap_or(self.now)),
                created_at: entry.first().at,
                expires_at: state.expires_at,
                sources: shown
                    .map(|source| self.source_ref(*source, origins.get(source)))
                    .collect(),
                more_sources: sources.len() > SOURCES_SHOWN,
                channel: self.channel_of(record),
                reasons: entry.written.reasons.clone(),
                subject: text.subject,
                predicate: text.predicate,
                value: text.value,
                fields: text.fields,
                key: text.key,
                tenant: self.log.tenant.clone(),
                user: self.user(),
                role: session.role.clone(),
                audience: if self.log.user.is_empty() {
                    Audience::Tenant
                } else {
                    entry.extra().audience
                },
                session: session.id,
                agent: session.agent.clone(),
                model: session.model.clone(),
                task: tasks.get(&session.id.0).map(|task| task.parse()).transpose()?,
                writer_version: entry.writer.to_string(),
                replaces: self.ids(terms.as_ref().map_or(&entry.replaced, |terms| &terms.replaces)),
                ttl_days: entry.extra().ttl_days,
                digest: terms.map(|terms| terms.digest),
                possibly_outdated: as_of.is_none() && self.is_possibly_outdated(record),
                extracted: text.extracted.map(|extracted| *extracted),
                similarity: None,
            });
        }
        Ok(views)
    }

    /// How many records are withheld because their text or vector is damaged.
    pub fn withheld(&self) -> usize {
        let of_records = self
            .damaged
            .iter()
            .filter(|(kind, _)| matches!(kind, BodyKind::Text | BodyKind::Vector));
        of_records.map(|(_, id)| id).collect::<std::collections::BTreeSet<_>>().len()
    }
}
