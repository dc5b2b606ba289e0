//! An incident: the seven steps from finding poison to having a regression test for it.

mod contain;
mod markdown;
mod regression;
mod replay;

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use memvouch_core::{ActionId, IncidentId, RecordId, Status, action::Permission, event::BodyKind};
use serde::{Deserialize, Serialize};

use super::{Target, Touched, Trace};
use crate::{
    Error, Result, Reviewer, Run,
    book::{Book, body},
    record::{Time, reply},
    scope::tenant_log,
};

/// How many steps are done after each transaction.
const CONTAINED: u8 = 3;
const PURGED: u8 = 4;
const STEPS: u8 = 7;

reply! {
    /// The report of an incident.
    pub struct Incident {
        /// Which incident it is, and how far it has come.
        #[serde(flatten)]
        pub info: IncidentInfo,
        /// Step 1: the records that were disabled, and those that came back in their place.
        pub disabled: Vec<Touched>,
        /// Step 2: all that derives from the target. Its checked calls are those of step 3.
        pub trace: Trace,
        /// Step 3: the tools that affected sessions called. Revoke the credentials that they use.
        pub tools: Vec<String>,
        /// Step 3: the calls whose arguments held a credential.
        pub credentials: Vec<ActionId>,
        /// Step 3: what is blocked from now on.
        pub blocked: Vec<String>,
        /// Step 4: how many vectors, and texts if asked for, were erased.
        pub bodies_erased: usize,
        /// Step 5: the affected recalls and checks, run again on clean memory.
        pub replayed: Vec<Replayed>,
        /// Step 6: a notice for each owner.
        pub notices: Vec<Notice>,
        /// Step 7: the attack's path as a scenario, with every text and name replaced.
        pub scenario: String,
    }

    /// An incident in a list.
    pub struct IncidentInfo {
        /// Its id.
        pub id: IncidentId,
        /// Its tenant.
        pub tenant: String,
        /// When it was opened.
        #[schemars(with = "Time")]
        pub opened_at: Timestamp,
        /// What it starts from.
        pub target: Target,
        /// How many of the seven steps are done.
        pub steps_done: u8,
    }

    /// A recall or a check, run again on clean memory.
    pub struct Replayed {
        /// The action, which the trace describes.
        pub action: ActionId,
        /// Whether the answer changes.
        pub changed: bool,
        /// The implicated records that a recall had returned.
        pub removed: Vec<RecordId>,
        /// The records that it returns now and did not then.
        pub added: Vec<RecordId>,
        /// The answer to a check now.
        pub outcome: Option<Permission>,
    }

    /// What to tell one owner. It holds no memory text.
    pub struct Notice {
        /// The user. Tenant-wide memory has none.
        pub user: Option<String>,
        /// Their records that were disabled.
        pub records: Vec<RecordId>,
        /// The notice.
        pub text: String,
    }
}

/// An incident as it is stored. It holds no memory text, so a forget need not reach it.
#[derive(Clone, Serialize, Deserialize)]
struct Progress {
    target: Target,
    erase: bool,
    steps_done: u8,
    disabled: Vec<Touched>,
    blocked: Vec<String>,
    bodies_erased: usize,
}

impl Reviewer {
    /// Opens an incident and runs all its steps. Derived vectors are erased; their texts stay as
    /// evidence unless `erase` is set. An unfinished incident on the same target is resumed.
    /// To see first what it would disable, preview [`Reviewer::revoke`].
    pub fn incident(&self, target: &Target, erase: bool) -> Result<Incident> {
        let unfinished =
            self.incidents()?.into_iter().find(|i| i.target == *target && i.steps_done < STEPS);
        let id = match unfinished {
            Some(incident) => incident.id,
            None => self
                .engine
                .cascade_once(&self.tenant, Run::Apply, |cascade| cascade.contain(target, erase))?,
        };
        self.run_incident(id, erase)
    }

    /// Runs the steps that an incident has left, and writes its report from the store as it is now.
    pub fn resume_incident(&self, id: IncidentId) -> Result<Incident> {
        self.run_incident(id, false)
    }

    fn run_incident(&self, id: IncidentId, erase: bool) -> Result<Incident> {
        let engine = self.engine.without_retry();
        let (mut info, mut progress) =
            engine.read_tenant(&self.tenant, |book| book.incident(id))?;
        if progress.steps_done < PURGED || erase && !progress.erase {
            progress =
                engine.cascade(&self.tenant, Run::Apply, |cascade| cascade.purge(id, erase))?;
        }
        if info.steps_done < STEPS {
            engine.scrub();
        }
        let (trace, path) = engine.cascade(&self.tenant, Run::Preview, |cascade| {
            let spread = cascade.spread_if_known(&progress.target)?;
            Ok((cascade.trace(&spread)?, regression::path(cascade, &spread)?))
        })?;
        let replayed = self.replay_actions(&trace)?;
        let scenario = regression::write(&engine, &path)?;
        if progress.steps_done < STEPS {
            progress.steps_done = STEPS;
            engine.write(&tenant_log(&self.tenant), |book| {
                book.keep(body(BodyKind::Incident, id.0), "", &progress)
            })?;
        }
        info.steps_done = STEPS;

        let calls = trace.actions.iter().filter(|action| action.outcome.is_some());
        let tools: BTreeSet<String> = calls.clone().filter_map(|call| call.tool.clone()).collect();
        let credentials = calls.filter(|call| call.held_credential).map(|call| call.id).collect();
        let notices = notices(&info, &progress.disabled, &trace);
        let Progress { disabled, blocked, bodies_erased, .. } = progress;
        let tools = tools.into_iter().collect();
        Ok(Incident {
            info,
            disabled,
            trace,
            tools,
            credentials,
            blocked,
            bodies_erased,
            replayed,
            notices,
            scenario,
        })
    }

    /// The tenant's incidents, oldest first.
    pub fn incidents(&self) -> Result<Vec<IncidentInfo>> {
        self.engine.read_tenant(&self.tenant, |book| {
            let ids: Vec<IncidentId> = book.ledger.incidents.iter().map(|(id, _)| *id).collect();
            ids.into_iter().map(|id| Ok(book.incident(id)?.0)).collect()
        })
    }
}

impl Book {
    fn incident(&mut self, id: IncidentId) -> Result<(IncidentInfo, Progress)> {
        let opened =
            self.ledger.incidents.iter().find(|(known, _)| *known == id).map(|(_, at)| *at);
        let progress: Option<Progress> = self.read(body(BodyKind::Incident, id.0))?;
        let (opened_at, progress) =
            opened.zip(progress).ok_or_else(|| Error::missing("incident", id))?;
        let (tenant, target) = (self.log.tenant.clone(), progress.target.clone());
        Ok((
            IncidentInfo { id, tenant, opened_at, target, steps_done: progress.steps_done },
            progress,
        ))
    }
}

fn notices(info: &IncidentInfo, changes: &[Touched], trace: &Trace) -> Vec<Notice> {
    let mut owners: BTreeMap<Option<String>, Vec<RecordId>> =
        trace.users.iter().map(|u| (Some(u.clone()), Vec::new())).collect();
    for touched in changes.iter().filter(|touched| touched.to == Status::Disabled) {
        owners.entry(touched.user.clone()).or_default().push(touched.memory);
    }
    let notice = |(user, records): (Option<String>, Vec<RecordId>)| {
        let calls = trace
            .actions
            .iter()
            .filter(|a| a.user == user && a.outcome == Some(Permission::Allow))
            .count();
        let text = format!(
            "On {} we found that your assistant had read content that we no longer trust. Records of \
             yours that came from it, now disabled: {}. Actions taken unasked after it was read, \
             which you should look over: {calls}. If something that you wanted kept is gone, say it \
             again. Reference: {}.",
            info.opened_at.strftime("%-d %B %Y"),
            records.len(),
            info.id,
        );
        Notice { user, records, text }
    };
    owners.into_iter().map(notice).collect()
}
