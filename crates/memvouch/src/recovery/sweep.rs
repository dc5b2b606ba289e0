//! The sweep: erasing what has outlived its retention period, and rows that no log accounts for.

use jiff::Timestamp;
use memvouch_core::{
    Status, days_after,
    event::{BodyId, BodyKind, Cause, Change},
};

use super::Report;
use crate::{
    Operator, Result, Run,
    book::{Answer, Book, body},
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
        let store = std::sync::Arc::clone(&self.parts.store);
        let rows = self.inspect(&*store)?;
        let strays = rows.strays.len();
        if strays > 0 || !rows.missing_tags.is_empty() {
            self.append(Change::Swept)?;
            rows.strays.into_iter().for_each(|key| self.untag(key));
            self.add_tags(rows.missing_tags);
        }

        let (now, days) = (self.now, self.parts.policy.expiry.retention_days);
        let is_old = |at: Timestamp| days_after(at, days) <= now;
        let mut swept = false;
        for record in 0..self.ledger.records.len() {
            let entry = &self.ledger.records[record];
            let ended = match entry.status(now) {
                Status::Expired => entry.state().expires_at,
                Status::Rejected => Some(entry.last().at),
                _ => None,
            };
            if ended.is_some_and(is_old) && self.has(body(BodyKind::Text, entry.id().0)) {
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
}
