//! Turning ledger entries and their verified bodies into what callers see.

use std::{collections::BTreeSet, sync::Arc};

use memvouch_core::{
    Audience, Status,
    event::BodyKind,
    ledger::{Cut, Entry, RecordAt, SourceAt},
};
use memvouch_journal::{body, tags::Origin};

use super::{
    links::is_possibly_outdated,
    provenance::{channel_of, load_writers, origins_of, source_ref, sources_of},
    rivals::terms_of,
    tx::Tx,
};
use crate::{
    error::Result,
    record::{Citation, Record, Sharing},
};

/// The newest of a record's sources that it lists. `trace` has them all.
const SOURCES_SHOWN: usize = 100;

/// One record as it is now. Damage to its text is an error.
pub(crate) fn view(tx: &mut Tx, record: RecordAt) -> Result<Record> {
    let id = tx.records[record].id();
    let damaged = tx.broken(&format!("the text of {id} is altered or missing"));
    views(tx, &[record], None)?.pop().ok_or(damaged)
}

/// Records as they are now, or were at a moment. One with damaged text is withheld.
pub(crate) fn views(tx: &mut Tx, records: &[RecordAt], as_of: Option<Cut>) -> Result<Vec<Record>> {
    load_writers(tx, records)?;
    let listed: Vec<Vec<SourceAt>> =
        records.iter().map(|r| sources_of(tx, *r).take(SOURCES_SHOWN + 1).collect()).collect();
    let mut all = listed.concat();
    all.sort_unstable();
    all.dedup();
    let origins = origins_of(tx, &all)?;
    let sessions = Vec::from_iter(records.iter().map(|r| tx[*r].written.session.0));
    let tasks = tx.fetch_cached(BodyKind::Task, sessions)?;

    let mut found = Vec::with_capacity(records.len());
    for (&record, sources) in records.iter().zip(listed) {
        let text = tx.text(record)?;
        let id = tx.records[record].id();
        if text.is_none() && tx.has(body(BodyKind::Text, id.0)) {
            continue;
        }
        let waits = as_of.is_none() && tx.records[record].status(tx.now) == Status::Pending;
        let terms = if waits { Some(terms_of(tx, record)?) } else { None };
        let text = text.map(Arc::unwrap_or_clone).unwrap_or_default();
        let entry = &tx.records[record];
        let session = &tx.sessions[entry.session].opened;
        let state = as_of.and_then(|at| entry.step_at(at)).unwrap_or(entry.last()).state;
        let shown = sources.iter().take(SOURCES_SHOWN).rev();
        let origin = entry.turns.first().and_then(|source| origins.get(source));
        found.push(Record {
            space: tx.log.space().map(str::to_owned),
            sharing: sharing_of(tx, entry),
            document: text.place.map(|place| citation(origin.cloned().unwrap_or_default(), place)),
            id,
            text: text.text,
            class: entry.written.class,
            trust: state.trust,
            vouched_by: entry.voucher(state),
            lane: tx.lane_in(record, state),
            status: state.status_at(as_of.map_or(tx.now, |cut| cut.at)),
            created_at: entry.first().at,
            said_at: entry.said().0,
            expires_at: state.expires_at,
            sources: shown.map(|source| source_ref(tx, *source, origins.get(source))).collect(),
            more_sources: sources.len() > SOURCES_SHOWN,
            channel: channel_of(tx, record),
            reasons: entry.written.reasons.clone(),
            subject: text.subject,
            predicate: text.predicate,
            value: text.value,
            fields: text.fields,
            key: text.key,
            kind: text.kind,
            tags: text.tags,
            tenant: tx.log.tenant().to_owned(),
            user: tx.user(),
            role: session.role.clone(),
            every_role: entry.every_role,
            audience: if tx.log == tx.log.above() {
                Audience::Tenant
            } else {
                entry.extra().audience
            },
            session: session.id,
            agent: session.agent.clone(),
            model: session.model.clone(),
            task: tasks.get(&session.id.0).map(|task| task.parse()).transpose()?,
            writer_version: entry.writer.to_string(),
            replaces: tx.ids(terms.as_ref().map_or(&entry.replaced, |terms| &terms.replaces)),
            ttl_days: entry.extra().ttl_days,
            digest: terms.map(|terms| terms.digest),
            possibly_outdated: as_of.is_none() && is_possibly_outdated(tx, record),
            extracted: text.extracted.map(|extracted| *extracted),
            similarity: None,
        });
    }
    Ok(found)
}

fn sharing_of(tx: &Tx, entry: &Entry) -> Option<Sharing> {
    let (by, _) = entry.extra().shared_from.clone()?;
    let approvers = tx.spaces.approvers.get(&entry.id()).into_iter().flatten();
    let (approved_by, approvals) =
        (approvers.cloned().collect(), tx.spaces.rules.as_ref()?.approvals);
    Some(Sharing { by, approved_by, approvals, differs_from: Vec::new() })
}

fn citation(Origin { name, version, writer, .. }: Origin, place: String) -> Citation {
    Citation { name: name.unwrap_or_default(), version, writer: writer.unwrap_or_default(), place }
}

/// How many records are withheld because their text or vector is damaged.
pub(crate) fn withheld(tx: &Tx) -> usize {
    let of_records = tx
        .damaged
        .iter()
        .filter(|(kind, _)| matches!(kind, BodyKind::Text | BodyKind::Vector | BodyKind::Sketch));
    of_records.map(|(_, id)| id).collect::<BTreeSet<_>>().len()
}
