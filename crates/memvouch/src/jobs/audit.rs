//! The audit: verify, look for every kind of alert, and grade the deployment's controls.

use jiff::Timestamp;

use super::check::full_check;
use crate::{
    admin::verify::Fault,
    detect::{
        alerts::{Alert, Unloggable, alerts_in},
        census::{Census, census_log},
        controls::{Control, Grade, graded},
        entailment::compare,
        scan::scan,
        survey::{Behind, survey, survey_tenant},
    },
    engine::Engine,
    error::{Error, Result},
    reply::{Time, reply},
};

reply! {
    /// What an audit found.
    pub struct Audit {
        /// Whether it ran to its end with no fault, no unresolved alert and no failed control.
        pub ok: bool,
        /// When it began.
        #[schemars(with = "Time")]
        pub at: Timestamp,
        /// The six controls.
        pub controls: Vec<Control>,
        /// Every unresolved alert, the most severe first.
        pub alerts: Vec<Alert>,
        /// What fails verification, zombies included.
        pub faults: Vec<Fault>,
        /// Why some checks could not run.
        pub problems: Vec<String>,
    }
}

/// Audits one tenant, or the whole store.
pub(crate) fn audit(engine: &Engine, tenant: Option<&str>) -> Result<Audit> {
    let (engine, faults) = (&engine.without_retry(), full_check(engine, tenant, &[])?.faults);
    let mut tenants =
        tenant.map_or_else(|| engine.vault().store.tenants(), |t| Ok(vec![t.to_owned()]))?;
    let (at, mut problems, mut census) = (engine.now(), Vec::new(), Census::default());
    // A tenant whose rows were all deleted is known only by its checkpoints.
    tenants.extend(faults.iter().map(|fault| fault.tenant.clone().unwrap_or_default()));
    tenants.sort_unstable();
    tenants.dedup();

    let mut alerts = Vec::new();
    for tenant in tenants {
        let mut spread = Behind::new();
        for log in engine.vault().logs_of(&tenant)? {
            if log.space().is_some() {
                tolerate(&mut problems, scan(engine, &log));
                continue;
            }
            let caught_up = std::iter::from_fn(|| compare(engine, &log).transpose())
                .try_for_each(|linked| linked.map(drop));
            let scanned = scan(engine, &log).map(drop);
            let surveyed = survey(engine, &log, &mut spread).map(drop);
            for done in [caught_up, scanned, surveyed, census_log(engine, &log, &mut census)] {
                tolerate(&mut problems, done);
            }
        }
        tolerate(&mut problems, survey_tenant(engine, &tenant, spread));
        alerts.extend(unresolved(engine, &tenant)?);
    }
    alerts.sort_by_key(|alert| std::cmp::Reverse((alert.severity, alert.updated_at)));

    let controls = graded(&census, &engine.policy, &faults);
    let sound = faults.is_empty() && alerts.is_empty() && problems.is_empty();
    let ok = sound && controls.iter().all(|control| control.grade != Grade::Fail);
    Ok(Audit { ok, at, controls, alerts, faults, problems })
}

fn unresolved(engine: &Engine, tenant: &str) -> Result<Vec<Alert>> {
    let logged = engine.read_tenant(tenant, |tx| Ok(alerts_in(tx, None)));
    let mut unlogged = engine.memo::<Unloggable>().lock_arc();
    match logged {
        Err(Error::Integrity(_)) => {
            Ok(Vec::from_iter(unlogged.get(tenant).map(|held| held.alert.clone())))
        }
        logged => logged.inspect(|_| _ = unlogged.remove(tenant)),
    }
}

/// Notes a failure once, and lets the rest of the work go on.
pub(crate) fn tolerate<T>(problems: &mut Vec<String>, result: Result<T>) -> Option<T> {
    let problem = result.as_ref().err().map(ToString::to_string);
    problems.extend(problem.filter(|problem| !problems.contains(problem)));
    result.ok()
}
