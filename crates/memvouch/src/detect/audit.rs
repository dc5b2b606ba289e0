//! The audit: verify, look for every kind of alert, and grade the deployment's controls.

use std::collections::BTreeMap;

use jiff::Timestamp;
use memvouch_store::LogId;

use super::{Alert, Control, Grade, survey::Spread, tally::Tally, tolerate};
use crate::{
    Error, Fault, Memvouch, Operator, Result, Reviewer,
    record::{Time, reply},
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

impl Operator {
    /// Audits the whole store. It raises alerts, and leaves them in the outbox.
    pub fn audit(&self) -> Result<Audit> {
        let tenants = self.engine.parts.store.tenants()?;
        self.engine.without_retry().audit(tenants, self.verify(&[])?.faults)
    }
}

impl Reviewer {
    /// Like [`Operator::audit`], for this tenant alone.
    pub fn audit(&self) -> Result<Audit> {
        self.engine.without_retry().audit(vec![self.tenant.clone()], self.verify()?.faults)
    }
}

impl Memvouch {
    fn audit(&self, mut tenants: Vec<String>, faults: Vec<Fault>) -> Result<Audit> {
        let (at, mut problems, mut tally) = (self.now(), Vec::new(), Tally::default());
        let mut damaged: BTreeMap<LogId, Vec<_>> = BTreeMap::new();
        for fault in &faults {
            let [tenant, user] = [&fault.tenant, &fault.user].map(|id| id.as_deref().unwrap_or(""));
            damaged.entry(LogId::new(tenant, user)).or_default().push(fault.memory);
        }
        // A tenant whose rows were all deleted is known only by its checkpoints.
        tenants.extend(damaged.keys().map(|log| log.tenant.clone()));
        tenants.sort_unstable();
        tenants.dedup();
        for (log, records) in damaged {
            self.raise(&log, &[self.damage(records)])?;
        }

        let mut alerts = Vec::new();
        for tenant in tenants {
            let mut spread = Spread::new();
            for user in self.parts.store.users(&tenant)? {
                let log = LogId::new(&tenant, &user);
                let caught_up = std::iter::from_fn(|| self.compare(&log).transpose())
                    .try_for_each(|linked| linked.map(drop));
                let scanned = self.scan(&log).map(drop);
                let surveyed = self.survey(&log, &mut spread).map(drop);
                for done in [caught_up, scanned, surveyed, self.tally(&log, &mut tally)] {
                    tolerate(&mut problems, done);
                }
            }
            tolerate(&mut problems, self.survey_tenant(&tenant, spread));
            alerts.extend(self.unresolved(&tenant)?);
        }
        alerts.sort_by_key(|alert| std::cmp::Reverse((alert.severity, alert.updated_at)));

        let controls = tally.grade(&self.parts.policy, &faults);
        let sound = faults.is_empty() && alerts.is_empty() && problems.is_empty();
        let ok = sound && controls.iter().all(|control| control.grade != Grade::Fail);
        Ok(Audit { ok, at, controls, alerts, faults, problems })
    }

    fn unresolved(&self, tenant: &str) -> Result<Vec<Alert>> {
        let logged = self.read_tenant(tenant, |book| Ok(book.alerts(None)));
        let mut unlogged = self.parts.watcher.unlogged.lock();
        match logged {
            Err(Error::Integrity(_)) => {
                Ok(Vec::from_iter(unlogged.get(tenant).map(|held| held.alert.clone())))
            }
            logged => logged.inspect(|_| _ = unlogged.remove(tenant)),
        }
    }
}
