//! Rolling back: appending the changes that make memory as it was.

use jiff::Timestamp;
use memvouch_core::{
    Status,
    event::{Cause, State},
    ledger::{Cut, Entry},
};
use memvouch_journal::{Log, Run};

use super::{
    forget::{Forgetting, settle_copies},
    report::{Report, finish, report, seen_by},
    revoke::reinstate,
    snapshot::Moment,
};
use crate::{engine::Engine, error::Result, records::tx::Tx};

pub(crate) fn rollback(
    engine: &Engine,
    log: &Log,
    role: Option<&str>,
    to: Timestamp,
    run: Run,
) -> Result<Report> {
    let to = Moment::of(engine, log.tenant(), to)?;
    let report = engine.cascade_once(log.tenant(), run, |cascade| {
        roll(cascade.tx(log)?, &to, role)?;
        settle_copies(cascade, log, Forgetting::Resembling)?;
        let report = report(cascade);
        seen_by(cascade, log.user(), report).held_to_preview(engine)
    })?;
    finish(engine, log.tenant(), report)
}

pub(crate) fn rollback_tenant(
    engine: &Engine,
    tenant: &str,
    to: Timestamp,
    run: Run,
) -> Result<Report> {
    let to = Moment::of(engine, tenant, to)?;
    let report = engine.cascade_once(tenant, run, |cascade| {
        for log in cascade.all()? {
            match cascade.tx(&log) {
                Err(memvouch_journal::Error::Integrity(_)) => drop(cascade.damaged.insert(log)),
                tx => roll(tx?, &to, None)?,
            }
        }
        report(cascade).held_to_preview(engine)
    })?;
    finish(engine, tenant, report)
}

/// What a rollback does to one record.
enum Undo {
    Disable,
    /// It was renewed since, or was pending until another rollback.
    Rewind(State),
    Reinstate(State),
}

fn undo(entry: &Entry, to: Cut, now: Timestamp) -> Option<Undo> {
    let (present, then) = (entry.state(), entry.step_at(to).map(|step| step.state));
    let barred = |cause| matches!(cause, Cause::Revoked | Cause::KeyCompromised);
    if entry.goes_at().is_some() {
        return None;
    }
    let mut since = entry.steps.iter().filter(|step| !to.includes(step));
    let was = then.map(|state| state.status);
    let came_later = entry.activation().is_some_and(|step| !to.includes(step));
    match (entry.status(now), then.filter(|state| state.status == Status::Active)) {
        (Status::Active, Some(then)) => (then != present).then_some(Undo::Rewind(then)),
        (Status::Superseded | Status::Disabled, Some(then)) => {
            let stays_out = barred(entry.last().cause) || since.any(|step| barred(step.cause));
            (!stays_out).then_some(Undo::Reinstate(then))
        }
        // One that was superseded then and is back now stays, unless its successor returns.
        (Status::Active, None) => (was != Some(Status::Superseded)).then_some(Undo::Disable),
        (Status::Superseded, None) => came_later.then_some(Undo::Disable),
        (Status::Pending, _) => (was != Some(Status::Pending)).then_some(Undo::Disable),
        (Status::Disabled, None) if since.all(|step| step.cause == Cause::RolledBack) => {
            then.filter(|then| then.status_at(now) == Status::Pending).map(Undo::Rewind)
        }
        _ => None,
    }
}

fn roll(tx: &mut Tx, to: &Moment, role: Option<&str>) -> Result<()> {
    let to = to.cut(tx);
    let in_scope = tx.records.rows().filter(|(record, _)| tx.is_in_role(*record, role));
    let work = in_scope.filter_map(|(record, entry)| Some((record, undo(entry, to, tx.now)?)));
    let mut work = Vec::from_iter(work);
    // What came later must be out of the way before anything returns.
    work.sort_by_key(|(_, undo)| matches!(undo, Undo::Reinstate(_)));
    work.into_iter().try_for_each(|(record, undo)| match undo {
        Undo::Disable => tx.set_status(record, Status::Disabled, Cause::RolledBack),
        Undo::Rewind(state) => tx.shift(record, state, Cause::RolledBack),
        Undo::Reinstate(state) => reinstate(tx, record, state),
    })
}
