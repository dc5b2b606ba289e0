//! The outbox. A tenant's log holds its messages and every attempt, so a crash loses none, and
//! a server claims each attempt there before making it, so two never send at once.

use std::collections::HashSet;

use jiff::{SignedDuration, Timestamp};
use memvouch_core::{
    AlertId, IncidentId,
    detect::{Watched, minutes_before},
    ledger::{Attempts, Message, News},
    policy::Webhook,
};
use memvouch_journal::Log;

use super::webhook::{Event, INCIDENT_SEVERITY, Receiver, Subject};
use crate::{
    detect::alerts::{Unloggable, alert_in},
    engine::Engine,
    error::{Error, Result},
    records::tx::Tx,
    recover::incident::resume_incident,
    reply::reply,
};

/// Longer than an attempt can take.
const FIRST_WAIT: SignedDuration = SignedDuration::from_secs(30);

const WAIT_MAX: SignedDuration = SignedDuration::from_hours(1);

/// A message is given up when it is this old.
const LIFE_MINUTES: u32 = 7 * 24 * 60;

reply! {
    /// What one pass over the outbox did.
    #[derive(Default)]
    pub struct Delivery {
        /// How many messages webhooks accepted.
        pub sent: usize,
        /// How many are still to be sent.
        pub waiting: usize,
        /// Why some were not.
        pub problems: Vec<String>,
    }
}

fn next_attempt(attempts: &Attempts) -> Timestamp {
    let wait = (FIRST_WAIT * 2i32.pow(attempts.count.clamp(1, 10) - 1)).min(WAIT_MAX);
    attempts.last_at.checked_add(wait).unwrap_or(Timestamp::MAX)
}

/// The alert or incident that news is about.
fn topic(news: News) -> u64 {
    match news {
        News::Raised(id) | News::Updated(id) | News::Handled(id, _) => id.0,
        News::Incident(id) => id.0,
    }
}

/// The messages that a webhook wants and has not accepted, oldest first.
fn unsent<'a>(tx: &'a Tx, name: &str, webhook: &Webhook) -> Vec<&'a Message> {
    let (watch, from) = (&tx.watch, minutes_before(tx.now, LIFE_MINUTES));
    let severity = |news: News| match news {
        News::Raised(id) | News::Updated(id) | News::Handled(id, _) => {
            watch.alerts.by_id(id).map(|alarm| alarm.raised.severity)
        }
        News::Incident(_) => Some(INCIDENT_SEVERITY),
    };
    (watch.outbox.iter())
        .filter(|message| message.at >= from)
        .filter(|message| message.attempts.get(name).is_none_or(|attempts| !attempts.sent))
        .filter(|message| severity(message.news) >= Some(webhook.min_severity))
        .collect()
}

/// Claims the next message that is due. None overtakes another about the same alert.
fn claim_message(
    tx: &mut Tx,
    name: &str,
    webhook: &Webhook,
) -> Result<Option<(News, Timestamp, u64)>> {
    let mut topics = HashSet::new();
    let due = unsent(tx, name, webhook).into_iter().find(|message| {
        topics.insert(topic(message.news))
            && message.attempts.get(name).is_none_or(|tried| next_attempt(tried) <= tx.now)
    });
    let Some(&Message { news, at, tick, .. }) = due else { return Ok(None) };
    tx.note(Watched::Sending(tick, name.to_owned())).map(|()| Some((news, at, tick)))
}

/// One webhook's share of a pass. After its first failure nothing more is tried.
struct Post<'a> {
    engine: &'a Engine,
    name: &'a str,
    webhook: &'a Webhook,
    delivery: &'a mut Delivery,
}

/// The receiver, or why it is out of use for this pass.
type Line = std::result::Result<Receiver, String>;

impl Post<'_> {
    fn send_logged(&mut self, tenant: &str, line: &mut Line) -> Result<()> {
        let (engine, name, log) = (self.engine, self.name, Log::within(tenant, None));
        while let Ok(receiver) = line
            && let Some((news, at, tick)) =
                engine.write(&log, |b| claim_message(b, name, self.webhook))?
        {
            let (kind, subject, handled) = match news {
                News::Raised(id) => ("alert.raised".into(), self.alert(tenant, id)?, None),
                News::Updated(id) => ("alert.updated".into(), self.alert(tenant, id)?, None),
                News::Handled(id, status) => {
                    (format!("alert.{status}"), self.alert(tenant, id)?, Some(status))
                }
                News::Incident(id) => ("incident.opened".into(), self.incident(tenant, id)?, None),
            };
            let id = format!("msg_{:016x}_{tick}", topic(news));
            match receiver.send(&Event { id, name: kind, at, subject, handled }, engine.now()) {
                Ok(()) => {
                    engine.write(&log, |tx| tx.note(Watched::Sent(tick, name.to_owned())))?;
                    self.delivery.sent += 1;
                }
                Err(why) => *line = Err(why),
            }
        }
        self.delivery.waiting += engine.read(&log, |b| Ok(unsent(b, name, self.webhook).len()))?;
        Ok(())
    }

    fn alert(&self, tenant: &str, id: AlertId) -> Result<Subject> {
        self.engine.read_tenant(tenant, |tx| alert_in(tx, id).map(Subject::Alert))
    }

    fn incident(&self, tenant: &str, id: IncidentId) -> Result<Subject> {
        let notices = resume_incident(self.engine, tenant, id, &|_| Ok(String::new()))?.notices;
        Ok(Subject::Incident { id, tenant: tenant.to_owned(), notices })
    }

    fn send_unlogged(
        &mut self,
        receiver: &Receiver,
        wants: impl Fn(&String) -> bool,
    ) -> std::result::Result<(), String> {
        let unlogged = self.engine.memo::<Unloggable>();
        let due: Vec<_> = (unlogged.lock().iter())
            .filter(|(tenant, held)| wants(tenant) && !held.sent_to.contains(self.name))
            .filter(|(_, held)| held.alert.severity >= self.webhook.min_severity)
            .map(|(tenant, held)| (tenant.clone(), held.alert.clone()))
            .collect();
        for (tenant, alert) in due {
            let (id, at) = (format!("msg_{:016x}_0", alert.id.0), alert.raised_at);
            let (name, subject) = ("alert.raised".into(), Subject::Alert(alert));
            receiver.send(&Event { id, name, at, subject, handled: None }, self.engine.now())?;
            self.delivery.sent += 1;
            if let Some(held) = unlogged.lock().get_mut(&tenant) {
                held.sent_to.insert(self.name.to_owned());
            }
        }
        Ok(())
    }
}

/// Sends each of the policy's webhooks what is due. A failure is tried again by a later call.
pub(crate) fn deliver(engine: &Engine) -> Result<Delivery> {
    let (engine, mut delivery) = (engine.without_retry(), Delivery::default());
    for (name, webhook) in &engine.policy.webhooks {
        let wants =
            |tenant: &String| webhook.tenants.is_empty() || webhook.tenants.contains(tenant);
        let mut receiver = Receiver::new(webhook);
        let mut post = Post { engine: &engine, name, webhook, delivery: &mut delivery };
        receiver = receiver.and_then(|to| post.send_unlogged(&to, wants).map(|()| to));
        for tenant in engine.vault().store.tenants()?.into_iter().filter(wants) {
            match post.send_logged(&tenant, &mut receiver) {
                // The scan reports a broken log, in an alert that needs none.
                Err(Error::Integrity(_)) => {}
                sent => sent?,
            }
        }
        delivery.problems.extend(receiver.err().map(|why| format!("webhook {name}: {why}")));
    }
    Ok(delivery)
}
