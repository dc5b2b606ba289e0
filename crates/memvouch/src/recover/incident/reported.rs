//! What an incident reports.

use std::collections::BTreeMap;

use jiff::Timestamp;
use memvouch_core::{ActionId, IncidentId, RecordId, Status, action::Permission};

use crate::{
    recover::{graph::Trace, report::Touched, target::Target},
    reply::{Time, reply},
};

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

pub(super) fn notices(info: &IncidentInfo, changes: &[Touched], trace: &Trace) -> Vec<Notice> {
    let mut owners: BTreeMap<Option<String>, Vec<RecordId>> =
        trace.users.iter().map(|u| (Some(u.clone()), Vec::new())).collect();
    for touched in changes.iter().filter(|it| it.to == Status::Disabled && it.space.is_none()) {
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
