//! What the logs show about the controls of a deployment.

use std::collections::{BTreeMap, HashMap, HashSet};

use memvouch_core::{
    Channel, Class, Lane, RecordId, Status, days_after,
    event::{BodyKind, Path},
    ledger::Entry,
};
use memvouch_store::LogId;

use crate::{
    Memvouch, Result,
    book::{Book, body},
    read::render,
};

/// The newest active records of each log that are rendered as a prompt and checked.
const LABELS_CHECKED: usize = 20;

/// Something that should not be so.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Flaw {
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
pub(super) struct Tally {
    pub first_statuses: HashMap<Status, usize>,
    pub classes: BTreeMap<Class, usize>,
    pub sources: usize,
    pub unknown_sources: usize,
    pub recalls: usize,
    pub rendered: usize,
    pub erased: usize,
    pub flaws: HashMap<Flaw, Vec<RecordId>>,
}

impl Memvouch {
    pub(super) fn tally(&self, log: &LogId, tally: &mut Tally) -> Result<()> {
        let shared: HashSet<RecordId> = self.read_tenant(&log.tenant, |book| {
            Ok(book.ledger.records.iter().map(Entry::id).collect())
        })?;
        let mut flaws = self.read(log, |book| book.flaws(&shared))?;
        self.read(log, |book| {
            tally.count(book);
            Ok(())
        })?;
        flaws.dedup();
        flaws.into_iter().for_each(|(flaw, id)| tally.flaws.entry(flaw).or_default().push(id));
        Ok(())
    }
}

impl Book {
    fn active(&self) -> Vec<usize> {
        let all = 0..self.ledger.records.len();
        all.filter(|r| self.ledger.records[*r].status(self.now) == Status::Active).collect()
    }

    fn flaws(&mut self, shared: &HashSet<RecordId>) -> Result<Vec<(Flaw, RecordId)>> {
        let (mut flaws, active) = (Vec::new(), self.active());
        for &record in &active {
            let (text, allowed) = (self.text(record)?, self.has_allowed_parents(record)?);
            let entry = &self.ledger.records[record];
            let (class, by_agent) = (entry.written.class, !entry.has_human_vouch());
            let is_memory = entry.state().trust.lane() == Lane::Memories;
            let fits = text.is_none_or(|text| text.fields.validate(class).is_ok())
                && (class != Class::Policy || entry.written.path == Path::Staff)
                && (!by_agent || self.parts.policy.gate.classes.contains(&class));
            let sourced = self.sources_of(record).next().is_some();
            let found = [
                (is_memory && by_agent && class != Class::VerifiedFact, Flaw::Unvouched),
                (!fits, Flaw::Misclassed),
                (!sourced, Flaw::Unsourced),
                (!allowed, Flaw::Disallowed),
            ];
            flaws.extend(found.iter().filter(|(is, _)| *is).map(|(_, flaw)| (*flaw, entry.id())));
        }
        for record in self.views(&active[active.len().saturating_sub(LABELS_CHECKED)..], None)? {
            let prompt = render(std::slice::from_ref(&record), &[]);
            // The list's two tags and the record's two: its text can open no other.
            let holds = prompt.matches('<').count() == 4
                && prompt
                    .contains(&format!(r#"trust="{}" source="{}""#, record.trust, record.channel));
            flaws.extend((!holds).then_some((Flaw::Mislabelled, record.id)));
        }
        flaws.extend(self.recalled_out_of_scope(shared).map(|id| (Flaw::OutOfScope, id)));
        flaws.extend(self.overdue().map(|id| (Flaw::Overdue, id)));
        Ok(flaws)
    }

    /// Whether today's allowlist would let in a record that nobody has vouched for.
    fn has_allowed_parents(&mut self, record: usize) -> Result<bool> {
        let (ledger, entry) = (&self.ledger, &self.ledger.records[record]);
        if self.parts.policy.sources.allows_any() || entry.has_human_vouch() {
            return Ok(true);
        }
        let is_note = |record: usize| ledger.records[record].state().trust.lane() == Lane::Notes;
        let parents = ledger.ancestry(entry.session, entry.first().tick, is_note).sources;
        let parents = Vec::from_iter(parents);
        let origins = self.origins(&parents)?;
        Ok(parents.iter().all(|source| {
            let name = origins.get(source).and_then(|origin| origin.name.as_deref());
            self.parts.policy.sources.allows(self.ledger.sources[*source].observed.channel, name)
        }))
    }

    /// The records that a recall returned though they were another scope's, or not active.
    fn recalled_out_of_scope(&self, shared: &HashSet<RecordId>) -> impl Iterator<Item = RecordId> {
        self.ledger.actions.iter().flat_map(move |action| {
            let role = &self.ledger.sessions[action.session].opened.role;
            action.recalled().iter().copied().filter(move |id| match self.find(*id, None) {
                Err(_) => !shared.contains(id),
                Ok(record) => {
                    let mut steps = self.ledger.records[record].steps.iter();
                    let then = steps.rfind(|step| step.tick < action.tick);
                    self.role_of(record) != role
                        || then.is_none_or(|step| step.state.status_at(action.at) != Status::Active)
                }
            })
        })
    }

    /// The records whose text has outlived its retention period.
    fn overdue(&self) -> impl Iterator<Item = RecordId> {
        let is_overdue = |entry: &&Entry| {
            let days = self.parts.policy.expiry.retention_days;
            entry.retained_from(self.now).is_some_and(|at| days_after(at, days) <= self.now)
                && self.has(body(BodyKind::Text, entry.id().0))
        };
        self.ledger.records.iter().filter(is_overdue).map(Entry::id)
    }
}

impl Tally {
    fn count(&mut self, book: &Book) {
        let (ledger, active) = (&book.ledger, book.active());
        for entry in ledger.records.iter() {
            *self.first_statuses.entry(entry.first().state.status).or_default() += 1;
            self.erased += usize::from(entry.state().status == Status::Erased);
        }
        for record in &active {
            *self.classes.entry(ledger.records[*record].written.class).or_default() += 1;
        }
        let recent = ledger.sources.iter().filter(|source| source.at >= book.lookback());
        self.sources += recent.clone().count();
        self.unknown_sources += recent.filter(|s| s.observed.channel == Channel::Unknown).count();
        self.recalls += ledger.actions.iter().filter(|a| !a.recalled().is_empty()).count();
        self.rendered += active.len().min(LABELS_CHECKED);
    }
}
