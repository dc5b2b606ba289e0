//! What the logs show about the controls of a deployment.

use std::collections::{BTreeMap, HashMap, HashSet};

use memvouch_core::{
    Channel, Class, Lane, RecordId, Status, days_after,
    event::{BodyKind, Path},
    ledger::{Entry, RecordAt},
};
use memvouch_journal::{Log, body};

use super::scan::lookback;
use crate::{
    engine::Engine,
    error::Result,
    read::{prompt::render, query::Recall},
    records::{
        provenance::{origins_of, parents_of, sources_of},
        tx::Tx,
        views::views,
    },
};

/// The newest active records of each log that are rendered as a prompt and checked.
const LABELS_CHECKED: usize = 20;

/// Something that should not be so.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Flaw {
    Unvouched,
    Misclassed,
    Unsourced,
    Disallowed,
    OutOfScope,
    Mislabelled,
    Overdue,
}

/// What the logs show, added up.
#[derive(Default)]
pub(crate) struct Census {
    pub first_statuses: HashMap<Status, usize>,
    pub classes: BTreeMap<Class, usize>,
    pub sources: usize,
    pub unknown_sources: usize,
    pub recalls: usize,
    pub rendered: usize,
    pub erased: usize,
    pub flaws: HashMap<Flaw, Vec<RecordId>>,
}

pub(crate) fn census_log(engine: &Engine, log: &Log, census: &mut Census) -> Result<()> {
    let shared: HashSet<RecordId> =
        engine.read_tenant(log.tenant(), |tx| Ok(tx.records.iter().map(Entry::id).collect()))?;
    let mut flaws = engine.read(log, |tx| {
        tx.load_all()?;
        flaws_in(tx, &shared)
    })?;
    engine.read(log, |tx| {
        tx.load_all()?;
        census.count(tx);
        Ok(())
    })?;
    flaws.dedup();
    flaws.into_iter().for_each(|(flaw, id)| census.flaws.entry(flaw).or_default().push(id));
    Ok(())
}

fn active_records(tx: &Tx) -> Vec<RecordAt> {
    let all = tx.records.places();
    all.filter(|r| tx.records[*r].status(tx.now) == Status::Active).collect()
}

fn flaws_in(tx: &mut Tx, shared: &HashSet<RecordId>) -> Result<Vec<(Flaw, RecordId)>> {
    let (mut flaws, active) = (Vec::new(), active_records(tx));
    for &record in &active {
        let (text, allowed) = (tx.text(record)?, has_allowed_parents(tx, record)?);
        let entry = &tx.records[record];
        let (class, by_agent) = (entry.written.class, !entry.has_human_vouch());
        let is_memory = entry.lane() == Lane::Memories;
        let fits = text.is_none_or(|text| text.fields.validate(class).is_ok())
            && (class != Class::Policy || entry.written.path == Path::Staff)
            && (!by_agent || tx.policy.gate.classes.contains(&class));
        let sourced = sources_of(tx, record).next().is_some();
        let found = [
            (is_memory && by_agent && class != Class::VerifiedFact, Flaw::Unvouched),
            (!fits, Flaw::Misclassed),
            (!sourced, Flaw::Unsourced),
            (!allowed, Flaw::Disallowed),
        ];
        flaws.extend(found.iter().filter(|(is, _)| *is).map(|(_, flaw)| (*flaw, entry.id())));
    }
    for record in views(tx, &active[active.len().saturating_sub(LABELS_CHECKED)..], None)? {
        let prompt = render(&Recall { memories: vec![record.clone()], ..Recall::default() });
        // The list's two tags and the record's two: its text can open no other.
        let holds = prompt.matches('<').count() == 4
            && prompt.contains(&format!(r#"trust="{}" source="{}""#, record.trust, record.channel));
        flaws.extend((!holds).then_some((Flaw::Mislabelled, record.id)));
    }
    flaws.extend(recalled_out_of_scope(tx, shared).map(|id| (Flaw::OutOfScope, id)));
    flaws.extend(overdue(tx).map(|id| (Flaw::Overdue, id)));
    Ok(flaws)
}

/// Whether today's allowlist would let in a record that nobody has vouched for.
fn has_allowed_parents(tx: &mut Tx, record: RecordAt) -> Result<bool> {
    let entry = &tx[record];
    if tx.policy.sources.allows_any() || entry.has_human_vouch() {
        return Ok(true);
    }
    let parents = parents_of(tx, entry.session, entry.first().tick)?;
    let origins = origins_of(tx, &parents)?;
    Ok(parents.iter().all(|source| {
        let name = origins.get(source).and_then(|origin| origin.name.as_deref());
        tx.policy.sources.allows(tx.sources[*source].observed.channel, name)
    }))
}

/// The records that a recall returned though they were another scope's, or not active.
fn recalled_out_of_scope(tx: &Tx, shared: &HashSet<RecordId>) -> impl Iterator<Item = RecordId> {
    tx.actions.iter().flat_map(move |action| {
        let role = &tx.sessions[action.session].opened.role;
        action.recalled().iter().copied().filter(move |id| match tx.find(*id, None) {
            Err(_) => !shared.contains(id),
            Ok(record) => {
                let mut steps = tx.records[record].steps.iter();
                let then = steps.rfind(|step| step.tick < action.tick);
                !tx.is_in_role(record, Some(role))
                    || then.is_none_or(|step| step.state.status_at(action.at) != Status::Active)
            }
        })
    })
}

/// The records whose text has outlived its retention period by more than upkeep takes.
fn overdue(tx: &Tx) -> impl Iterator<Item = RecordId> {
    let is_overdue = |entry: &&Entry| {
        let days = tx.policy.expiry.retention_days;
        entry.ends_at().is_some_and(|at| days_after(at, days.saturating_add(1)) <= tx.now)
            && tx.has(body(BodyKind::Text, entry.id().0))
    };
    tx.records.iter().filter(is_overdue).map(Entry::id)
}

impl Census {
    fn count(&mut self, tx: &Tx) {
        let (ledger, active) = (&tx.journal, active_records(tx));
        for entry in ledger.records.iter().filter(|entry| entry.lane() != Lane::History) {
            *self.first_statuses.entry(entry.first().state.status).or_default() += 1;
            self.erased += usize::from(entry.state().status == Status::Erased);
        }
        for record in &active {
            *self.classes.entry(ledger.records[*record].written.class).or_default() += 1;
        }
        let recent = ledger.sources.iter().filter(|source| source.at >= lookback(tx));
        self.sources += recent.clone().count();
        self.unknown_sources += recent.filter(|s| s.observed.channel == Channel::Unknown).count();
        self.recalls += ledger.actions.iter().filter(|a| !a.recalled().is_empty()).count();
        self.rendered += active.len().min(LABELS_CHECKED);
    }
}
