//! An incident: the seven steps from finding poison to having a regression test for it.

mod contain;
pub(crate) mod hops;
mod markdown;
mod progress;
mod replay;
mod reported;

use std::collections::BTreeSet;

use memvouch_core::IncidentId;
use memvouch_journal::{Log, Run};

use super::{
    report::scrub,
    target::{Target, spread_if_known},
    trace::trace_of,
};
use crate::{engine::Engine, error::Result};
use hops::Hop;
use progress::{PURGED, Progress, STEPS};
pub use reported::{Incident, IncidentInfo, Notice, Replayed};

/// Writes an attack's path as a scenario. That takes a whole store to play it on.
type Scripter<'a> = &'a dyn Fn(&[Hop]) -> Result<String>;

pub(crate) fn incident(
    engine: &Engine,
    tenant: &str,
    target: &Target,
    erase: bool,
    script: Scripter<'_>,
) -> Result<Incident> {
    let known = incidents(engine, tenant)?;
    let id = match known.iter().find(|i| i.target == *target && i.steps_done < STEPS) {
        Some(unfinished) => unfinished.id,
        None => engine
            .cascade_once(tenant, Run::Apply, |c| contain::contain(engine, c, target, erase))?,
    };
    carry_on(&engine.without_retry(), tenant, id, erase, script)
}

pub(crate) fn resume_incident(
    engine: &Engine,
    tenant: &str,
    id: IncidentId,
    script: Scripter<'_>,
) -> Result<Incident> {
    carry_on(&engine.without_retry(), tenant, id, false, script)
}

pub(crate) fn incidents(engine: &Engine, tenant: &str) -> Result<Vec<IncidentInfo>> {
    engine.read_tenant(tenant, |tx| {
        tx.incidents.clone().into_iter().map(|(id, _)| Ok(Progress::read(tx, id)?.0)).collect()
    })
}

/// Runs the steps that are left, and writes the report from the store as it is now.
fn carry_on(
    engine: &Engine,
    tenant: &str,
    id: IncidentId,
    erase: bool,
    script: Scripter<'_>,
) -> Result<Incident> {
    let (mut info, mut progress) = engine.read_tenant(tenant, |tx| Progress::read(tx, id))?;
    if progress.steps_done < PURGED || erase && !progress.erase {
        progress = engine.cascade(tenant, Run::Apply, |c| contain::purge(c, id, erase))?;
    }
    if progress.steps_done < STEPS {
        scrub(engine);
    }
    let (trace, path) = engine.cascade(tenant, Run::Preview, |cascade| {
        let spread = spread_if_known(cascade, &progress.target)?;
        Ok((trace_of(cascade, &spread)?, hops::path(cascade, &spread)?))
    })?;
    let replayed = replay::replay_actions(engine, tenant, &trace)?;
    let scenario = script(&path)?;
    if progress.steps_done < STEPS {
        progress.steps_done = STEPS;
        engine.write(&Log::within(tenant, None), |tx| progress.keep(tx, id))?;
    }
    info.steps_done = STEPS;

    let calls = trace.actions.iter().filter(|action| action.outcome.is_some());
    let tools = BTreeSet::from_iter(calls.clone().filter_map(|call| call.tool.clone()));
    let Progress { disabled, blocked, bodies_erased, .. } = progress;
    Ok(Incident {
        tools: tools.into_iter().collect(),
        credentials: calls.filter(|call| call.held_credential).map(|call| call.id).collect(),
        notices: reported::notices(&info, &disabled, &trace),
        info,
        disabled,
        trace,
        blocked,
        bodies_erased,
        replayed,
        scenario,
    })
}
