//! Sweeping as part of ordinary use: a log that is written to, and a daily tour of all the rest.

use std::collections::HashSet;

use jiff::{SignedDuration, Timestamp};
use memvouch_core::event::{Change, Strand};
use memvouch_journal::{Depth, Log};

use super::sweep::{is_overdue, sweep_some};
use crate::{
    engine::Engine,
    error::{Error, Result},
};

const LOOK_EVERY: SignedDuration = SignedDuration::from_mins(10);
const TOUR_EVERY: SignedDuration = SignedDuration::from_hours(24);
const LOGS_PER_STEP: usize = 16;

/// The logs in which this process has lately found nothing due. The store's stands for the tour.
#[derive(Default)]
struct Tidy {
    since: Timestamp,
    logs: HashSet<Log>,
}

/// Sweeps a little after a write, if anything is due.
pub(crate) fn tend(engine: &Engine, log: &Log) -> Result<()> {
    let (engine, tidy) = (&engine.without_retry(), engine.memo::<Tidy>());
    {
        let (mut tidy, now) = (tidy.lock(), engine.now());
        if now.duration_since(tidy.since).abs() >= LOOK_EVERY {
            *tidy = Tidy { since: now, logs: HashSet::new() };
        }
        if !tidy.logs.insert(log.clone()) {
            return Ok(());
        }
    }
    if engine.logs.read(log, Depth::End, is_overdue)? && sweep_some(engine, log)? {
        tidy.lock().logs.remove(log);
    }
    let tours = tidy.lock().logs.insert(Log::Store);
    if tours && tour(engine)? {
        tidy.lock().logs.remove(&Log::Store);
    }
    Ok(())
}

/// Takes the tour's next step, if one is due, and returns whether it has further to go. The store's
/// own log says how far it has come, so any process can.
pub(crate) fn tour(engine: &Engine) -> Result<bool> {
    let from = match engine.read(&Log::Store, |tx| Ok(tx.tour.clone()))? {
        Some((_, Some(from))) => from,
        Some((at, None)) if engine.now().duration_since(at) >= TOUR_EVERY => Default::default(),
        _ => return Ok(false),
    };
    let mut logs = logs_from(engine, &from)?;
    let mut next = logs.split_off(logs.len().min(LOGS_PER_STEP)).into_iter().next();
    for log in logs {
        match sweep_some(engine, &log) {
            // One damaged log must not keep the rest from being swept.
            Ok(false) | Err(Error::Integrity(_)) => {}
            overdue => {
                next = overdue.map(|_| Some(log))?;
                break;
            }
        }
    }
    let next = next.map(|log| log.id()).map(|id| (id.tenant, id.user));
    engine.write(&Log::Store, |tx| {
        if next.is_none() {
            let steps = tx.changes(Strand::Records)?.into_iter();
            let steps = steps.filter(|logged| matches!(logged.change, Change::Toured(_)));
            tx.prune(steps.map(|logged| logged.stamp.tick).collect(), &[], &[]);
        }
        tx.append(Change::Toured(next.clone()))
    })?;
    Ok(next.is_some())
}

/// The logs from one on, in order: more than a step's worth, if there are so many.
fn logs_from(engine: &Engine, (tenant, user): &(String, String)) -> Result<Vec<Log>> {
    let (mut tenants, mut logs) = (engine.vault().store.tenants()?, Vec::new());
    tenants.sort_unstable();
    for next in tenants.iter().filter(|next| *next >= tenant) {
        let mut more = engine.vault().logs_of(next)?;
        more.retain(|log| next != tenant || log.id().user >= *user);
        more.sort_by_cached_key(Log::id);
        logs.extend(more);
        if logs.len() > LOGS_PER_STEP {
            break;
        }
    }
    Ok(logs)
}
