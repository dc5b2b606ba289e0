//! What a tenant's security staff can do: decide on quarantine, and look across its users.

use std::ops::Range;

use jiff::{Timestamp, tz::TimeZone};
use memvouch_core::{
    AlertId, Audience, Class, IncidentId, Outcome, RecordId, Status, detect::AlertStatus,
};
use memvouch_journal::{Log, Run};

use super::{regression::regression, space::Space, user::User};
use crate::{
    admin::verify::Verification,
    detect::{
        alerts::{Alert, alert_in, alerts_in, handle_alert},
        scan::scan_if_changed,
    },
    engine::Engine,
    error::Result,
    jobs::{
        audit::{Audit, audit},
        check::{FailedCheck, failed_check, full_check},
    },
    overview::{
        activity::{Overview, overview_of},
        held::{Groups, Held, Members, Queue},
        page::{Page, if_sound, within},
        quarantine::quarantine,
        tally::{Tally, tally_of},
    },
    reach::spaces_of,
    record::{Decision, Explanation, Listing},
    records::membership::SpaceInfo,
    recover::{
        graph::Trace,
        incident::{Incident, IncidentInfo, incident, incidents, resume_incident},
        report::Report,
        revoke::{block, revoke},
        rollback::rollback_tenant,
        snapshot::{Snapshot, moment, snapshot, snapshots},
        target::{Target, owner},
        trace::{trace, trace_back},
    },
    scope::ANONYMOUS,
    scope::{check_id, user_log},
    write::{
        decided::dressed,
        settle::{decline, release},
        share::release_in_space,
        staff::{approve_for_tenant, vouch},
    },
};

/// One tenant, as its reviewers see it.
#[derive(Clone)]
pub struct Reviewer {
    engine: Engine,
    tenant: String,
}

impl Reviewer {
    pub(crate) fn new(engine: &Engine, tenant: &str) -> Result<Self> {
        check_id("tenant", tenant)?;
        Ok(Self { engine: engine.clone(), tenant: tenant.to_owned() })
    }

    fn home(&self) -> Log {
        Log::Tenant(self.tenant.clone())
    }

    fn owner(&self, id: RecordId) -> Result<Log> {
        owner(&self.engine, &self.tenant, id)
    }

    /// The tenant's users.
    pub fn users(&self) -> Result<Vec<String>> {
        let logs = self.engine.vault().logs_of(&self.tenant)?;
        let users = logs.iter().filter_map(Log::user).filter(|user| *user != ANONYMOUS);
        Ok(users.map(str::to_owned).collect())
    }

    /// The tenant's spaces, by name.
    pub fn spaces(&self) -> Result<Vec<SpaceInfo>> {
        spaces_of(&self.engine, &self.tenant, None)
    }

    /// One of them, or one to be made.
    pub fn space(&self, name: &str) -> Result<Space> {
        Space::new(&self.engine, &self.tenant, name)
    }

    /// The tenant-wide memories, to list, show and forget.
    pub fn shared(&self) -> User {
        User::new(&self.engine, self.home())
    }

    /// Adds a tenant-wide memory, for one role, on the reviewer's word.
    pub fn remember(&self, role: &str, text: &str) -> Result<Decision> {
        vouch(&self.engine, &self.home(), role, text, Class::Fact)
    }

    /// Says why any record of the tenant was kept or held, and where it came from.
    pub fn show(&self, id: RecordId) -> Result<Explanation> {
        User::new(&self.engine, self.owner(id)?).show(id)
    }

    /// The quarantined records of every user, a page of at most `limit` from `cursor` on.
    pub fn quarantine(&self, limit: Option<usize>, cursor: Option<&str>) -> Result<Listing> {
        quarantine(&self.engine, &self.tenant, limit, cursor)
    }

    /// Lifts a quarantine. What would also have waited for the user still does. A record that
    /// asks to be tenant-wide becomes a verified memory of the tenant, and one that is
    /// offered to a space needs no more members.
    pub fn release(&self, id: RecordId) -> Result<Decision> {
        let (engine, log) = (&self.engine, self.owner(id)?);
        if log.space().is_some() {
            return engine.write_once(&log, |tx| {
                release_in_space(tx, tx.find(id, None)?).and_then(|decided| dressed(tx, decided))
            });
        }
        if engine.read(&log, |tx| Ok(tx[tx.find(id, None)?].extra().audience))? == Audience::User {
            return engine.write_once(&log, |tx| {
                release(tx, tx.find(id, None)?).and_then(|decided| dressed(tx, decided))
            });
        }
        let shared = engine
            .cascade_once(&self.tenant, Run::Apply, |all| approve_for_tenant(all, &log, id))?;
        let memory = self.shared().show(shared)?.record;
        Ok(Decision { outcome: Outcome::Stored, reasons: Vec::new(), memory, seems: None })
    }

    /// Turns down a quarantined or pending record.
    pub fn reject(&self, id: RecordId) -> Result<Decision> {
        self.engine.write_once(&self.owner(id)?, |tx| {
            let decided = decline(tx, tx.find(id, None)?, &[Status::Quarantined, Status::Pending])?;
            dressed(tx, decided)
        })
    }

    /// Looks for new alerts, then lists those with this status, newest first; with none, all that
    /// are unresolved. `drift` and `unusual_recall` are looked for only by an audit.
    pub fn alerts(&self, status: Option<AlertStatus>) -> Result<Vec<Alert>> {
        for log in self.engine.vault().logs_of(&self.tenant)? {
            scan_if_changed(&self.engine, &log)?;
        }
        self.engine.read(&self.home(), |tx| Ok(alerts_in(tx, status)))
    }

    /// How many alerts are unresolved, without looking for new ones.
    pub fn alert_count(&self) -> Result<usize> {
        self.engine.read(&self.home(), |tx| Ok(alerts_in(tx, None).len()))
    }

    /// One alert.
    pub fn alert(&self, id: AlertId) -> Result<Alert> {
        self.engine.read(&self.home(), |tx| alert_in(tx, id))
    }

    /// Says that someone is looking into an alert. It opens again if it goes on growing.
    pub fn acknowledge(&self, id: AlertId) -> Result<Alert> {
        self.engine.write_once(&self.home(), |tx| handle_alert(tx, id, AlertStatus::Acknowledged))
    }

    /// Closes an alert. Its evidence raises no other, and the records are left as they are.
    pub fn resolve(&self, id: AlertId) -> Result<Alert> {
        self.engine.write_once(&self.home(), |tx| handle_alert(tx, id, AlertStatus::Resolved))
    }

    /// Like [`crate::Operator::audit`], for this tenant alone.
    pub fn audit(&self) -> Result<Audit> {
        audit(&self.engine, Some(&self.tenant))
    }

    /// Like [`crate::Operator::verify`], for this tenant alone.
    pub fn verify(&self) -> Result<Verification> {
        full_check(&self.engine, Some(&self.tenant), &[])
    }

    /// What the last full check found, unless it passed.
    pub fn failed_check(&self) -> Result<Option<FailedCheck>> {
        failed_check(&self.engine, &self.tenant)
    }

    /// Everything derived from the target, with every user, session and action that it reached.
    pub fn trace(&self, target: &Target) -> Result<Trace> {
        trace(&self.engine, &self.tenant, target)
    }

    /// Where a record came from: every source, session and record behind it.
    pub fn trace_back(&self, id: RecordId) -> Result<Trace> {
        trace_back(&self.engine, &self.tenant, id)
    }

    /// Disables the target and all its descendants, confirmed ones too, and restores what they
    /// superseded. Sessions that saw any of it can propose no more.
    pub fn revoke(&self, target: &Target, run: Run) -> Result<Report> {
        revoke(&self.engine, &self.tenant, target, run)
    }

    /// Refuses, or again allows, every proposal from a session that has read this source: a name
    /// or URL, a domain, or the SHA-256 of its text. Returns whether that changed anything.
    pub fn block(&self, source: &str, blocked: bool) -> Result<bool> {
        block(&self.engine, &self.tenant, source, blocked)
    }

    /// Rolls back every user of the tenant, and its tenant-wide memory, in one transaction.
    pub fn rollback(&self, to: Timestamp, run: Run) -> Result<Report> {
        rollback_tenant(&self.engine, &self.tenant, to, run)
    }

    /// Names where each of the tenant's logs stands, for use wherever a time is asked for. It
    /// copies nothing, so it cannot keep what is forgotten later.
    pub fn snapshot(&self, name: &str) -> Result<Snapshot> {
        snapshot(&self.engine, &self.tenant, name)
    }

    /// The tenant's snapshots, oldest first.
    pub fn snapshots(&self) -> Result<Vec<Snapshot>> {
        snapshots(&self.engine, &self.tenant)
    }

    /// The moment that a snapshot's name or a date means. A time with no offset is read in `zone`.
    pub fn moment(&self, text: &str, zone: &TimeZone) -> Result<Timestamp> {
        moment(&self.engine, &self.tenant, text, zone)
    }

    /// Opens an incident and runs all its steps. Derived vectors are erased; their texts stay as
    /// evidence unless `erase` is set. An unfinished incident on the same target is resumed.
    /// To see first what it would disable, preview [`Reviewer::revoke`].
    pub fn incident(&self, target: &Target, erase: bool) -> Result<Incident> {
        incident(&self.engine, &self.tenant, target, erase, &|path| regression(&self.engine, path))
    }

    /// Runs the steps that an incident has left, and writes its report from the store as it is now.
    pub fn resume_incident(&self, id: IncidentId) -> Result<Incident> {
        resume_incident(&self.engine, &self.tenant, id, &|path| regression(&self.engine, path))
    }

    /// The tenant's incidents, oldest first.
    pub fn incidents(&self) -> Result<Vec<IncidentInfo>> {
        incidents(&self.engine, &self.tenant)
    }

    /// Reads every log of the tenant. A period runs from its start to the next one's.
    pub fn overview(&self, starts: &[Timestamp]) -> Result<Overview> {
        overview_of(&self.engine, &self.tenant, starts)
    }

    /// The users whose ids contain `sought`, in any case. A damaged log has no tally.
    pub fn tallies(
        &self,
        sought: &str,
        window: &Range<usize>,
    ) -> Result<Page<(String, Option<Tally>)>> {
        let (mut users, sought) = (self.users()?, sought.to_lowercase());
        users.retain(|user| user.to_lowercase().contains(&sought));
        let items = within(&users, window).iter().map(|user| {
            Ok((
                user.clone(),
                if_sound(tally_of(&self.engine, &user_log(&self.tenant, user)?, None))?,
            ))
        });
        Ok(Page { items: items.collect::<Result<_>>()?, total: users.len() })
    }

    /// How many records wait for a reviewer, counting no further than `most`.
    pub fn quarantine_size(&self, most: usize) -> Result<usize> {
        Queue::quarantined(&self.engine, &self.tenant)?.size(most)
    }

    /// The records that wait for a reviewer.
    pub fn quarantine_groups(&self, held: &Held) -> Result<Groups> {
        Queue::quarantined(&self.engine, &self.tenant)?.list(held)
    }

    /// Turns down the quarantined records that a group had when it was listed, and says how many.
    pub fn reject_group(&self, members: Members) -> Result<usize> {
        Queue::quarantined(&self.engine, &self.tenant)?.reject(members)
    }
}
