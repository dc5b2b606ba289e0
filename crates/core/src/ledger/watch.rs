//! What detection's changes add up to: alerts, the outbox, the audit's lease, and conflicts.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;

use super::{
    entries::Entry,
    table::{AlertAt, Applied, ConflictAt, RecordAt, Table},
};
use crate::{
    AlertId, ConflictId, Digest, IncidentId, RecordId,
    detect::{AlertKind, AlertStatus, EVIDENCE_MAX, Link, Raised, Watched},
};

/// Detection's part of a ledger.
#[derive(Debug, Default)]
pub struct Watch {
    /// A tenant's alerts.
    pub alerts: Table<AlertId, AlertAt, Alarm>,
    /// A tenant's messages for webhooks, oldest first.
    pub outbox: Vec<Message>,
    /// The store's last scheduled audit.
    pub audit: Option<Lease>,
    /// The pairs of records that conflict.
    pub links: Table<ConflictId, ConflictAt, Link>,
    /// The conflicts that the user has settled.
    pub settled: HashSet<ConflictId>,
    /// The entailment model has seen the memories that were active by this tick.
    pub compared: u64,
    /// The records that the extractor has seen.
    pub extracted: HashSet<RecordAt>,
    latest: HashMap<(String, AlertKind), AlertAt>,
    /// For each record, its rivals and the links to them.
    linked: HashMap<RecordAt, Vec<(RecordAt, ConflictId)>>,
}

/// All that the log says about one alert.
#[derive(Debug)]
pub struct Alarm {
    /// What it is about, with its evidence so far.
    pub raised: Raised,
    /// Where it stands.
    pub status: AlertStatus,
    /// When it was raised.
    pub raised_at: Timestamp,
    /// When it last changed.
    pub updated_at: Timestamp,
    /// When webhooks were last told of its evidence.
    pub notified_at: Timestamp,
    /// How far the resolved alerts before it reach.
    after: u64,
}

/// Something that webhooks are to be told.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum News {
    /// An alert was raised.
    Raised(AlertId),
    /// An alert gained evidence.
    Updated(AlertId),
    /// A reviewer took up or resolved an alert.
    Handled(AlertId, AlertStatus),
    /// An incident was opened.
    Incident(IncidentId),
}

/// One message of the outbox.
#[derive(Debug)]
pub struct Message {
    /// What it tells.
    pub news: News,
    /// When that happened.
    pub at: Timestamp,
    /// The tick at which it happened, which names the message.
    pub tick: u64,
    /// How it has fared with each webhook that was tried.
    pub attempts: HashMap<String, Attempts>,
}

/// How a message has fared with one webhook.
#[derive(Debug, Clone, Copy)]
pub struct Attempts {
    /// How often it was tried.
    pub count: u32,
    /// When it was last tried.
    pub last_at: Timestamp,
    /// It was accepted.
    pub sent: bool,
}

/// A server's claim to run the scheduled audit.
#[derive(Debug, Clone, Copy)]
pub struct Lease {
    /// When it began.
    pub at: Timestamp,
    /// The digest of its policy.
    pub policy: Digest,
    /// It finished.
    pub ended: bool,
}

impl Watch {
    /// The user's newest alert of this kind.
    pub fn latest(&self, user: &str, kind: AlertKind) -> Option<&Alarm> {
        self.latest.get(&(user.to_owned(), kind)).map(|place| &self.alerts[*place])
    }

    /// How far the user's resolved alerts of this kind reach.
    pub fn resolved(&self, user: &str, kind: AlertKind) -> u64 {
        self.latest(user, kind).map_or(0, |alarm| match alarm.status {
            AlertStatus::Resolved => alarm.raised.through,
            AlertStatus::Open | AlertStatus::Acknowledged => alarm.after,
        })
    }

    /// The records that this one has ever been in conflict with.
    pub fn rivals(&self, record: RecordAt) -> impl Iterator<Item = RecordAt> {
        self.linked.get(&record).into_iter().flatten().map(|(rival, _)| *rival)
    }

    /// The records that this one is in an unsettled conflict with.
    pub fn open_rivals(&self, record: RecordAt) -> impl Iterator<Item = RecordAt> {
        let linked = self.linked.get(&record).into_iter().flatten();
        linked.filter(|(_, link)| !self.settled.contains(link)).map(|(rival, _)| *rival)
    }

    pub(super) fn post(&mut self, news: News, at: Timestamp, tick: u64) {
        self.outbox.push(Message { news, at, tick, attempts: HashMap::new() });
    }

    pub(super) fn note(
        &mut self,
        records: &Table<RecordId, RecordAt, Entry>,
        at: Timestamp,
        tick: u64,
        watched: Watched,
    ) -> Applied {
        match watched {
            Watched::Raised(raised) => self.raise(at, tick, *raised)?,
            Watched::Handled(id, status) => {
                let place = self.alerts.place(id)?;
                (self.alerts[place].status, self.alerts[place].updated_at) = (status, at);
                self.post(News::Handled(id, status), at, tick);
            }
            Watched::Sending(tick, webhook) => {
                if let Some(attempts) = self.attempts(tick, webhook, at) {
                    (attempts.count, attempts.last_at) = (attempts.count + 1, at);
                }
            }
            Watched::Sent(tick, webhook) => {
                if let Some(attempts) = self.attempts(tick, webhook, at) {
                    attempts.sent = true;
                }
            }
            Watched::AuditBegan(policy) => self.audit = Some(Lease { at, policy, ended: false }),
            Watched::AuditEnded => self.audit.iter_mut().for_each(|lease| lease.ended = true),
            Watched::Linked(link) => {
                let [Some(a), Some(b)] = link.pair.map(|id| records.find(id)) else {
                    return Ok(());
                };
                self.links.push(link.id(), link)?;
                self.linked.entry(a).or_default().push((b, link.id()));
                self.linked.entry(b).or_default().push((a, link.id()));
            }
            Watched::Settled(id) => _ = self.settled.insert(id),
            Watched::Compared(tick) => self.compared = self.compared.max(tick),
            Watched::Extracted(id) => self.extracted.extend(records.find(id)),
        }
        Ok(())
    }

    fn raise(&mut self, at: Timestamp, tick: u64, raised: Raised) -> Applied {
        let (id, notifies) = (raised.id, raised.notifies);
        let Some(place) = self.alerts.find(id) else {
            let (group, status) = ((raised.user.clone(), raised.kind), AlertStatus::Open);
            let after = self.resolved(&group.0, group.1);
            let alarm =
                Alarm { raised, status, raised_at: at, updated_at: at, notified_at: at, after };
            self.latest.insert(group, self.alerts.push(id, alarm)?);
            self.post(News::Raised(id), at, tick);
            return Ok(());
        };
        let alarm = &mut self.alerts[place];
        let known = &mut alarm.raised;
        keep_newest(&mut known.memories, raised.memories);
        keep_newest(&mut known.sources, raised.sources);
        keep_newest(&mut known.actions, raised.actions);
        if raised.measured >= known.measured {
            (known.measured, known.threshold) = (raised.measured, raised.threshold);
        }
        (known.through, alarm.updated_at) = (raised.through, at);
        if notifies {
            (alarm.status, alarm.notified_at) = (AlertStatus::Open, at);
            self.post(News::Updated(id), at, tick);
        }
        Ok(())
    }

    fn attempts(&mut self, tick: u64, webhook: String, at: Timestamp) -> Option<&mut Attempts> {
        let place = self.outbox.binary_search_by_key(&tick, |message| message.tick).ok()?;
        let untried = Attempts { count: 0, last_at: at, sent: false };
        Some(self.outbox[place].attempts.entry(webhook).or_insert(untried))
    }
}

fn keep_newest<T>(known: &mut Vec<T>, new: Vec<T>) {
    known.extend(new);
    known.drain(..known.len().saturating_sub(EVIDENCE_MAX));
}
