//! Rolling back: appending the changes that make memory as it was.

use jiff::Timestamp;
use memvouch_core::{
    Status,
    event::{Cause, State},
    ledger::Entry,
};

use super::Report;
use crate::{Result, Reviewer, Run, User, book::Book};

impl User {
    /// Disables what came after `to`, and restores what it superseded. It never undoes a forget,
    /// a revoke, a quarantine, an expiry or a taint. Rolling back to just before a rollback brings
    /// back the records that were active.
    pub fn rollback(&self, to: Timestamp, run: Run) -> Result<Report> {
        let report = self.engine.cascade_once(&self.log.tenant, run, |cascade| {
            cascade.book(&self.log.user)?.rollback(to, self.role.as_deref())?;
            Ok(cascade.report())
        })?;
        self.engine.finish(&self.log.tenant, report)
    }
}

impl Reviewer {
    /// Rolls back every user of the tenant, and its tenant-wide memory, in one transaction.
    pub fn rollback(&self, to: Timestamp, run: Run) -> Result<Report> {
        let report = self.engine.cascade_once(&self.tenant, run, |cascade| {
            for user in cascade.users()? {
                cascade.sound_book(&user)?.map(|book| book.rollback(to, None)).transpose()?;
            }
            Ok(cascade.report())
        })?;
        self.engine.finish(&self.tenant, report)
    }
}

/// What a rollback does to one record.
enum Undo {
    Disable,
    /// It was renewed since.
    Rewind(State),
    Reinstate(State),
}

fn undo(entry: &Entry, to: Timestamp, now: Timestamp) -> Option<Undo> {
    let (present, then) = (entry.state(), entry.step_at(to).map(|step| step.state));
    let barred = |cause| matches!(cause, Cause::Revoked | Cause::KeyCompromised);
    let was = then.map(|state| state.status);
    let came_later = entry.activation().is_some_and(|step| step.at > to);
    match (entry.status(now), then.filter(|state| state.status == Status::Active)) {
        (Status::Active, Some(then)) => (then != present).then_some(Undo::Rewind(then)),
        (Status::Superseded | Status::Disabled, Some(then)) => {
            let stays_out = barred(entry.last().cause)
                || entry.steps.iter().any(|s| s.at > to && barred(s.cause));
            (!stays_out).then_some(Undo::Reinstate(then))
        }
        // One that was superseded then and is back now stays, unless its successor returns.
        (Status::Active, None) => (was != Some(Status::Superseded)).then_some(Undo::Disable),
        (Status::Superseded, None) => came_later.then_some(Undo::Disable),
        (Status::Pending, _) => (was != Some(Status::Pending)).then_some(Undo::Disable),
        _ => None,
    }
}

impl Book {
    fn rollback(&mut self, to: Timestamp, role: Option<&str>) -> Result<()> {
        let entries = self.ledger.records.iter().enumerate();
        let in_scope =
            entries.filter(|(record, _)| role.is_none_or(|role| self.role_of(*record) == role));
        let mut work: Vec<(usize, Undo)> = in_scope
            .filter_map(|(record, entry)| Some((record, undo(entry, to, self.now)?)))
            .collect();
        // What came later must be out of the way before anything returns.
        work.sort_by_key(|(_, undo)| matches!(undo, Undo::Reinstate(_)));
        work.into_iter().try_for_each(|(record, undo)| match undo {
            Undo::Disable => self.set_status(record, Status::Disabled, Cause::RolledBack),
            Undo::Rewind(state) => self.shift(record, state, Cause::RolledBack),
            Undo::Reinstate(state) => self.reinstate(record, state),
        })
    }
}
