//! Revoking: disabling all that descends from something, and blocking sources.

use std::collections::BTreeSet;

use memvouch_core::{
    Class, Status,
    event::{Cause, Change, State},
    ledger::{Node, Reach},
};

use super::{
    Report, Target,
    target::{Spread, source_finders},
};
use crate::{
    Result, Reviewer, Run,
    book::{Book, Likeness},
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
        for start in starts {
            if let Node::Source(source) = *start
                && !self.ledger.sources[source].revoked
            {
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
            for earlier in self.ledger.records[record].replaced.clone() {
                let steps = &self.ledger.records[earlier].steps;
                match (seen.insert(earlier), &steps[..]) {
                    (true, [.., before, last]) if last.state.status == Status::Superseded => {
                        if before.state.status == Status::Active {
                            self.reinstate(earlier, before.state)?;
                        }
                    }
                    (true, [.., last]) if last.state.status == Status::Disabled => {
                        work.push(earlier)
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// Makes a record active again, unless a later memory has taken its place since.
    pub(super) fn reinstate(&mut self, record: usize, state: State) -> Result<()> {
        let Some(text) = self.text(record)? else { return Ok(()) };
        let role = self.role_of(record).to_owned();
        let mut others = Vec::new();
        if state.trust.lane() == memvouch_core::Lane::Memories
            && state.status_at(self.now) == Status::Active
        {
            others = self.twins(&role, &text.text)?;
            if let Some((subject, predicate)) = text.slot() {
                others.extend(self.memories_alike(&role, &Likeness::Slot(subject, predicate))?);
            }
        }
        let records = &self.ledger.records;
        let since = |record: usize| records[record].activation().map(|step| step.tick);
        // A verified fact is there at the agent's whim, so it decides nothing here.
        others.retain(|other| {
            records[*other].has_human_vouch() && records[*other].written.class != Class::Policy
        });
        let (later, earlier): (BTreeSet<usize>, BTreeSet<usize>) =
            others.iter().partition(|o| since(**o) > since(record));
        if later.iter().any(|other| records[*other].state().trust >= state.trust) {
            return Ok(());
        }
        let outranked =
            earlier.into_iter().filter(|other| records[*other].state().trust <= state.trust);
        let outranked: Vec<usize> =
            outranked.filter(|_| records[record].has_human_vouch()).collect();
        self.supersede(&self.ids(&outranked))?;
        self.shift(record, state, Cause::Reinstated)
    }
}
