//! The sweep: erasing what has outlived its retention period, and rows that no log accounts for.

use std::sync::Arc;

use jiff::Timestamp;
use memvouch_core::{
    Status, days_after,
    event::{BodyId, BodyKind, Cause, Change},
    ledger::Entry,
};
use memvouch_store::BodyQuery;

use super::{
    Report,
    verify::{Rows, body_id},
};
use crate::{
    Operator, Result, Run,
    book::{Answer, Book, body, open_body},
};

/// How long a reply is kept for retries.
const ANSWER_DAYS: u32 = 1;

impl Operator {
    /// Erases lapsed, rejected and expired records, logged queries and source digests that are
    /// older than the policy's retention period. It also deletes the zombies that `verify` names.
    pub fn sweep(&self, run: Run) -> Result<Report> {
        let engine = &self.engine;
        let mut all = Report { applied: run == Run::Apply, ..Report::default() };
        for log in engine.logs()? {
            let report = engine.cascade(&log.tenant, run, |cascade| {
                let strays = cascade.sound_book(&log.user)?.map(Book::sweep).transpose()?;
                let report = cascade.report();
                Ok(Report { bodies_erased: report.bodies_erased + strays.unwrap_or(0), ..report })
            })?;
            all.absorb(if report.applied { report } else { engine.finish(&log.tenant, report)? });
        }
        all.remains = all.applied.then(|| engine.scrub()).flatten();
        Ok(all)
    }
}

impl Book {
    /// Returns how many stray rows it deleted.
    fn sweep(&mut self) -> Result<usize> {
        let strays = self.mend_rows()?;
        let (now, days) = (self.now, self.parts.policy.expiry.retention_days);
        let is_old = |at: Timestamp| days_after(at, days) <= now;
        let mut swept = false;
        for record in 0..self.ledger.records.len() {
            let entry = &self.ledger.records[record];
            if ended(entry).is_some_and(is_old) && self.has(body(BodyKind::Text, entry.id().0)) {
                self.erase_record(record, Cause::Swept)?;
                swept = true;
            }
        }

        let calls = self
            .ledger
            .actions
            .iter()
            .filter(|a| is_old(a.at))
            .map(|a| body(BodyKind::Call, a.id.0));
        let sources = self.ledger.sources.iter().filter(|source| is_old(source.at));
        let mut old: Vec<BodyId> =
            calls.chain(sources.map(|s| body(BodyKind::Prints, s.observed.id.0))).collect();
        for (id, answer) in self.fetch(BodyKind::Answer, None, self.bodies_of(BodyKind::Answer))? {
            let stale = days_after(answer.parse::<Answer>()?.at, ANSWER_DAYS) <= now;
            old.extend(stale.then_some(body(BodyKind::Answer, id)));
        }
        old.into_iter().try_for_each(|id| self.erase(id).map(drop))?;
        if swept {
            self.blank_answers()?;
        }
        Ok(strays)
    }

    /// Deletes the rows that the log does not account for, and puts back lost index entries.
    fn mend_rows(&mut self) -> Result<usize> {
        let (store, keys) = (Arc::clone(&self.parts.store), self.parts.keys.get());
        let Rows { strays, missing_tags, .. } = self.inspect(&*store)?;
        if !strays.is_empty() || !missing_tags.is_empty() {
            self.append(Change::Swept)?;
        }
        for key in &strays {
            self.untag(key.clone());
            // Rows are deleted by key, so a sound body under a stray tag's is written again.
            let Some(id) = body_id(key).filter(|id| self.has(*id)) else { continue };
            let query = BodyQuery { kind: Some(&key.kind), role: None, ids: Some(&[key.id]) };
            for mut row in store.bodies(&self.log, &query)? {
                if let Some(body) = open_body(&keys, &self.log, &mut row, self.ledger.bodies[&id]) {
                    self.put_back(id, row.role, body);
                }
            }
        }
        self.add_tags(missing_tags);
        Ok(strays.len())
    }
}

/// When a record's life ends or ended. What awaits a reviewer or is evidence has no such time.
fn ended(entry: &Entry) -> Option<Timestamp> {
    let last = entry.last();
    match (last.state.status, last.cause) {
        (Status::Rejected, _) => Some(last.at),
        (Status::Quarantined, _) | (_, Cause::Revoked | Cause::KeyCompromised) => None,
        _ => last.state.expires_at,
    }
}
