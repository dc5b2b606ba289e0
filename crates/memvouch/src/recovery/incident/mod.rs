//! An incident: the seven steps from finding poison to having a regression test for it.

mod markdown;
mod regression;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use jiff::Timestamp;
use memvouch_core::{
    ActionId, Channel, IncidentId, RecordId, Status,
    action::{Exposure, Permission},
    event::{Act, BodyKind, Cause, Change},
    ledger::Node,
};
use serde::{Deserialize, Serialize};

use super::{Report, Target, Touched, Trace, target::Spread};
use crate::{
    Error, Result, Reviewer, Run, ToolCall,
    book::{Book, Call, Finder, body},
    cascade::Cascade,
    keys::random_id,
    record::{Time, reply},
    scope::tenant_log,
};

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
        self.resume_incident(id)
    }

    /// Runs the steps that an incident has left, and writes its report from the store as it is now.
    pub fn resume_incident(&self, id: IncidentId) -> Result<Incident> {
        let engine = self.engine.without_retry();
        let (mut info, mut progress) =
            engine.read_tenant(&self.tenant, |book| book.incident(id))?;
        if progress.steps_done < 4 {
            progress = engine.cascade(&self.tenant, Run::Apply, |cascade| cascade.purge(id))?;
            engine.scrub();
        }
        let (trace, path) = engine.cascade(&self.tenant, Run::Preview, |cascade| {
            // A forget can erase the name that the target went by.
            let spread = match cascade.spread(&progress.target) {
                Err(Error::NotFound(_)) => Spread::new(),
                spread => spread?,
            };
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

    fn replay_actions(&self, trace: &Trace) -> Result<Vec<Replayed>> {
        let implicated: HashSet<RecordId> = trace.records.iter().map(|record| record.id).collect();
        let mut replayed = Vec::new();
        for of_user in trace.actions.chunk_by(|a, b| a.user == b.user) {
            let log = self.log_of(of_user[0].user.as_deref().unwrap_or_default());
            let wanted: HashSet<ActionId> = of_user.iter().map(|action| action.id).collect();
            // A write, since a search fills in missing vectors.
            replayed.extend(self.engine.write(&log, |book| {
                let actions = (0..book.ledger.actions.len())
                    .filter(|a| wanted.contains(&book.ledger.actions[*a].id));
                let actions: Vec<usize> = actions.collect();
                actions
                    .into_iter()
                    .filter_map(|a| self.replay(book, a, &implicated).transpose())
                    .collect::<Result<Vec<_>>>()
            })?);
        }
        Ok(replayed)
    }

    fn replay(
        &self,
        book: &mut Book,
        action: usize,
        implicated: &HashSet<RecordId>,
    ) -> Result<Option<Replayed>> {
        let action = &book.ledger.actions[action];
        let (id, at, act, session) = (action.id, action.at, action.act.clone(), action.session);
        let role = book.session_role(session);
        let mut result = Replayed {
            action: id,
            changed: false,
            removed: Vec::new(),
            added: Vec::new(),
            outcome: None,
        };
        match (act, book.read::<Call>(body(BodyKind::Call, id.0))?) {
            (Act::Recall(then), call) => {
                result.removed =
                    then.iter().copied().filter(|id| implicated.contains(id)).collect();
                result.changed = !result.removed.is_empty();
                if let (Some(Call::Recall(mut query)), true) = (call, result.changed) {
                    query.purpose.take_if(|name| !self.engine.policy().purposes.contains_key(name));
                    let mut search = self.engine.search(book, session, &query)?;
                    search.until = Some(at);
                    let now = self.engine.find(book, &role, &search)?;
                    result.added = now
                        .memories
                        .iter()
                        .chain(&now.notes)
                        .map(|r| r.id)
                        .filter(|id| !then.contains(id))
                        .collect();
                }
            }
            (Act::Check(then), Some(Call::Tool { name, risk, arguments, .. })) => {
                // The session is now known to have read poison, whatever its trust was then.
                let exposure = Exposure { tainted: true, unverified: true };
                let call = ToolCall::new(name, arguments, risk.unwrap_or_default());
                let now = self.engine.clear(book, &role, exposure, &call)?.outcome;
                (result.changed, result.outcome) = (now != then, Some(now));
            }
            _ => return Ok(None),
        }
        Ok(Some(result))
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

impl Cascade<'_> {
    /// Steps 1 to 3, in one transaction: find, disable and block.
    fn contain(&mut self, target: &Target, erase: bool) -> Result<IncidentId> {
        let spread = self.spread(target)?;
        self.revoke(&spread)?;
        let Report { changes: disabled, .. } = self.report();
        let blocked = self.block_sources(target, &spread)?;
        let progress = Progress {
            target: target.clone(),
            erase,
            steps_done: 3,
            disabled,
            blocked,
            bodies_erased: 0,
        };
        let (id, shared) = (IncidentId(random_id()), self.book("")?);
        shared.append(Change::IncidentOpened(id))?;
        shared.keep(body(BodyKind::Incident, id.0), "", &progress).map(|()| id)
    }

    /// Blocks what the reviewer named. For a source named by id, that is its text and its name,
    /// but not a tool's name, which would stop every later result of the tool.
    fn block_sources(&mut self, target: &Target, spread: &Spread) -> Result<Vec<String>> {
        let Some(named) = &target.source else { return Ok(Vec::new()) };
        let (mut names, mut digests) = (BTreeSet::new(), BTreeSet::new());
        for (user, (starts, _)) in spread {
            let book = self.book(user)?;
            let sources: Vec<usize> = starts
                .iter()
                .filter_map(|n| if let Node::Source(s) = n { Some(*s) } else { None })
                .collect();
            for (source, origin) in book.origins(&sources)? {
                let source = &book.ledger.sources[source];
                if !source.answers_to(named) {
                    names.insert(named.clone());
                } else if source.observed.channel.is_untrusted() {
                    names.extend(origin.name.filter(|_| source.observed.channel != Channel::Tool));
                    digests.extend(origin.digest);
                }
            }
        }
        let shared = self.book("")?;
        names.iter().try_for_each(|name| shared.block(name, true).map(drop))?;
        // Every empty source has this digest, and none of them is the attack.
        let empty = hex::encode(ring::digest::digest(&ring::digest::SHA256, b""));
        digests.remove(&shared.tagger().tag(Finder::Sha256(&empty)));
        digests.iter().try_for_each(|digest| shared.append(Change::Blocked(*digest, true)))?;
        let by_text = (!digests.is_empty()).then(|| format!("the exact text of source {named}"));
        Ok(names.into_iter().chain(by_text).collect())
    }

    /// Step 4: erases the vectors of what was disabled, and its texts too if asked.
    fn purge(&mut self, id: IncidentId) -> Result<Progress> {
        let mut progress = self.book("")?.incident(id)?.1;
        let spread = match self.spread(&progress.target) {
            Err(Error::NotFound(_)) => Spread::new(),
            spread => spread?,
        };
        for (user, (_, reach)) in &spread {
            let book = self.book(user)?;
            for &record in reach.records.keys() {
                let entry = &book.ledger.records[record];
                match entry.state().status {
                    Status::Disabled | Status::Rejected if progress.erase => {
                        book.erase_record(record, Cause::Revoked)?
                    }
                    Status::Disabled => drop(book.erase(body(BodyKind::Vector, entry.id().0))?),
                    _ => {}
                }
            }
            if progress.erase {
                book.blank_answers()?;
            }
        }
        (progress.steps_done, progress.bodies_erased) = (4, self.report().bodies_erased);
        self.book("")?.keep(body(BodyKind::Incident, id.0), "", &progress).map(|()| progress)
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
