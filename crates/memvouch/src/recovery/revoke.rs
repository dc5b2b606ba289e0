//! Revoking: disabling all that descends from something, and blocking sources.

use std::collections::BTreeSet;

use memvouch_core::{
    Class, Lane, Status,
    event::{Cause, Change, Moved, State},
    ledger::{Node, Reach},
};

use super::{
    Report, Target,
    target::{Spread, source_finders, sources_among},
};
use crate::{
    Error, Result, Reviewer, Run,
    book::{Book, Likeness, Text},
    cascade::Cascade,
    scope::tenant_log,
};

impl Reviewer {
    /// Disables the target and all its descendants, confirmed ones too, and restores what they
    /// superseded. Sessions that saw any of it can propose no more.
    pub fn revoke(&self, target: &Target, run: Run) -> Result<Report> {
        let report = self.engine.cascade_once(&self.tenant, run, |cascade| {
            let spread = cascade.spread(target)?;
            cascade.revoke(&spread)?;
            Ok(cascade.report())
        })?;
        self.engine.finish(&self.tenant, report)
    }

    /// Refuses, or again allows, every proposal from a session that has read this source: a name
    /// or URL, a domain, or the SHA-256 of its text. Returns whether that changed anything.
    pub fn block(&self, source: &str, blocked: bool) -> Result<bool> {
        if source.trim().is_empty() {
            return Err(Error::Invalid("name a source to block".into()));
        }
        self.engine.write_once(&tenant_log(&self.tenant), |book| book.block(source, blocked))
    }
}

impl Cascade<'_> {
    pub(super) fn revoke(&mut self, spread: &Spread) -> Result<()> {
        spread.iter().try_for_each(|(user, (starts, reach))| self.book(user)?.revoke(starts, reach))
    }
}

impl Book {
    pub(super) fn block(&mut self, source: &str, blocked: bool) -> Result<bool> {
        let tagger = self.tagger();
        let mut tags = source_finders(source).map(|finder| tagger.tag(finder)).to_vec();
        tags.retain(|tag| self.ledger.blocked.contains(tag) != blocked);
        tags.iter().try_for_each(|tag| self.append(Change::Blocked(*tag, blocked)))?;
        Ok(!tags.is_empty())
    }

    pub(super) fn revoke(&mut self, starts: &[Node], reach: &Reach) -> Result<()> {
        for source in sources_among(starts) {
            if !self.ledger.sources[source].revoked {
                self.append(Change::SourceRevoked(self.ledger.sources[source].observed.id))?;
            }
        }
        for &session in reach.sessions.keys() {
            if !self.ledger.sessions[session].revoked {
                self.append(Change::SessionRevoked(self.ledger.sessions[session].opened.id))?;
            }
        }
        let mut were_active = Vec::new();
        for &record in reach.records.keys() {
            let last = *self.ledger.records[record].last();
            if !matches!(last.state.status, Status::Erased | Status::Rejected)
                && last.cause != Cause::Revoked
            {
                were_active.extend((last.state.status == Status::Active).then_some(record));
                self.set_status(record, Status::Disabled, Cause::Revoked)?;
            }
        }
        self.reinstate_before(&were_active)
    }

    /// Brings back what these records had superseded, looking past versions that are gone too.
    pub(super) fn reinstate_before(&mut self, records: &[usize]) -> Result<()> {
        let mut seen: BTreeSet<usize> = records.iter().copied().collect();
        let mut work = records.to_vec();
        while let Some(record) = work.pop() {
            let mut replaced = self.ledger.records[record].replaced.clone();
            replaced.retain(|earlier| seen.insert(*earlier));
            for earlier in replaced {
                let entry = &self.ledger.records[earlier];
                let before = entry.steps.iter().nth_back(1).map(|step| step.state);
                match (entry.state().status, before) {
                    (Status::Superseded, Some(before)) if before.status == Status::Active => {
                        self.reinstate(earlier, before)?;
                    }
                    (Status::Disabled | Status::Erased, _) => work.push(earlier),
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// Makes a record active again, unless a later memory has taken its place since.
    pub(super) fn reinstate(&mut self, record: usize, state: State) -> Result<()> {
        let Some(text) = self.text(record)? else { return Ok(()) };
        let is_memory =
            state.trust.lane() == Lane::Memories && state.status_at(self.now) == Status::Active;
        let rivals = if is_memory { self.vouched_rivals(record, &text)? } else { Vec::new() };
        let (records, entry) = (&self.ledger.records, &self.ledger.records[record]);
        let since = |record: usize| records[record].activation().map(|step| step.tick);
        let (later, mut outranked): (Vec<usize>, Vec<usize>) =
            rivals.into_iter().partition(|rival| since(*rival) > since(record));
        if later.iter().any(|rival| records[*rival].state().trust >= state.trust) {
            return Ok(());
        }
        outranked.retain(|rival| {
            entry.has_human_vouch() && records[*rival].state().trust <= state.trust
        });
        let newly: Vec<usize> =
            outranked.iter().copied().filter(|rival| !entry.replaced.contains(rival)).collect();
        // An edit or a keyed note shares no predicate with what it replaced.
        let is_back = |earlier: &usize| records[*earlier].state().status == Status::Active;
        outranked.extend(entry.replaced.iter().copied().filter(is_back));
        outranked.sort_unstable();
        outranked.dedup();

        let (id, cause, replaces) = (entry.id(), Cause::Reinstated, self.ids(&newly));
        self.supersede(&self.ids(&outranked))?;
        self.append(Change::Moved(Moved { id, state, cause, turn: None, replaces }))
    }

    /// The active memories with the same wording, or the same subject and predicate.
    fn vouched_rivals(&mut self, record: usize, text: &Text) -> Result<Vec<usize>> {
        let role = self.role_of(record).to_owned();
        let mut rivals = self.twins(&role, &text.text)?;
        if let Some((subject, predicate)) = text.slot() {
            rivals.extend(self.memories_alike(&role, &Likeness::Slot(subject, predicate))?);
        }
        // A verified fact is there at the agent's whim, so it decides nothing here.
        rivals.retain(|rival| {
            let entry = &self.ledger.records[*rival];
            entry.has_human_vouch() && entry.written.class != Class::Policy
        });
        rivals.sort_unstable();
        rivals.dedup();
        Ok(rivals)
    }
}
