//! The work that no request waits for, done a round at a time by whoever calls.

use std::{
    collections::{BTreeSet, HashMap, VecDeque},
    time::{Duration, Instant},
};

use jiff::{SignedDuration, Timestamp};
use memvouch_core::{Digest, detect::Watched, ledger::Lease};
use memvouch_journal::Log;

use super::{
    audit::{Audit, audit, tolerate},
    isolated::{consolidate::consolidate, extract::extract},
    outbox::{Delivery, deliver},
    upkeep::tell_all,
};
use crate::{
    detect::{entailment::compare, scan::scan},
    engine::Engine,
    error::{Error, Result},
    recover::tend::tour,
    reply::reply,
};

/// Logs checked in one round for other processes' writes.
const POLLED_PER_ROUND: usize = 500;

/// Each model's share of a round, so that a backlog does not keep alerts waiting.
const TURN: Duration = Duration::from_secs(5);

/// How long a model that has failed is left alone.
const REST: SignedDuration = SignedDuration::from_mins(1);

/// After this long, an audit that has not ended is taken to have died with its server.
const LEASE: SignedDuration = SignedDuration::from_hours(2);

const DAY: i64 = 24 * 60 * 60;

reply! {
    /// What one round of maintenance did.
    #[derive(Default)]
    pub struct Maintenance {
        /// How many alerts were raised or grew, apart from the audit's.
        pub alerts: usize,
        /// How many conflicts the entailment model found.
        pub conflicts: usize,
        /// How many memories the extractor saw.
        pub extracted: usize,
        /// How many summaries consolidation stored.
        pub summaries: usize,
        /// Whether a model has work left for the next round.
        pub behind: bool,
        /// What was sent to webhooks.
        pub delivery: Delivery,
        /// The audit, if it was due and this call ran it.
        pub audit: Option<Audit>,
        /// All that went wrong, the delivery's and the audit's included. It holds no memory text.
        pub problems: Vec<String>,
    }
}

/// What a process carries from one round to the next.
#[derive(Default)]
struct Rounds {
    /// Where each log ended when it was last tended.
    heads: HashMap<Log, u64>,
    /// The logs still to poll in this sweep.
    to_poll: Vec<Log>,
    /// The store has been audited under this process's policy.
    policy_audited: bool,
    entailment: Backlog,
    extractor: Backlog,
}

/// The logs that one model has still to see, which take turns.
#[derive(Default)]
struct Backlog {
    logs: VecDeque<Log>,
    failed_at: Option<Timestamp>,
}

impl Backlog {
    /// Takes in the changed logs, and works for a turn. `step` does a piece of the work on a log,
    /// and says how much came of it, or nothing if none was left. Returns the sum.
    fn work(
        &mut self,
        changed: &BTreeSet<Log>,
        now: Timestamp,
        done: &mut Maintenance,
        step: impl Fn(&Log) -> Result<Option<usize>>,
    ) -> usize {
        self.logs.retain(|log| !changed.contains(log));
        self.logs.extend(changed.iter().cloned());
        let (started, mut total) = (Instant::now(), 0);
        while self.failed_at.is_none_or(|at| now.duration_since(at).abs() >= REST)
            && let Some(log) = self.logs.pop_front()
        {
            match step(&log) {
                // A broken log has its alert, and trying again would not mend it.
                Ok(None) | Err(Error::Integrity(_)) => continue,
                Ok(Some(count)) => total += count,
                Err(error) => {
                    done.problems.push(error.to_string());
                    self.failed_at = Some(now);
                }
            }
            self.logs.push_back(log);
            if started.elapsed() >= TURN {
                done.behind = true;
                break;
            }
        }
        total
    }
}

/// The logs that this process has written to, and those of the next few that others have.
/// The first round polls them all.
fn changed_logs(engine: &Engine, rounds: &mut Rounds) -> Result<BTreeSet<Log>> {
    if rounds.to_poll.is_empty() {
        rounds.to_poll = engine.vault().logs()?;
    }
    let polled = if rounds.heads.is_empty() { usize::MAX } else { POLLED_PER_ROUND };
    let polled = rounds.to_poll.split_off(rounds.to_poll.len().saturating_sub(polled));
    let mut heads = Vec::new();
    for log in polled {
        heads.push((engine.vault().head_of(&log)?, log));
    }
    let mut changed = BTreeSet::from_iter(engine.written.lock().drain());
    for (head, log) in heads {
        if rounds.heads.insert(log.clone(), head) != Some(head) {
            changed.insert(log);
        }
    }
    Ok(changed)
}

/// Takes on the audit if it is due and no other server has.
fn lease_audit(engine: &Engine, rounds: &mut Rounds) -> Result<bool> {
    let policy = &engine.policy;
    let digest = engine.keys().digester("policy", &Log::Store).of(&[&policy.to_toml()]);
    // Once is enough: servers with different policies must not take turns for ever.
    let new_policy = (!rounds.policy_audited).then_some(digest);
    let leased = engine.write(&Log::Store, |tx| {
        let last = tx.watch.audit;
        let due = last.is_none_or(|l| is_due(l, tx.now, policy.alerts.audit_hour, new_policy));
        due.then(|| tx.note(Watched::AuditBegan(digest))).transpose().map(|_| due)
    })?;
    rounds.policy_audited = true;
    Ok(leased)
}

fn is_due(last: Lease, now: Timestamp, hour: u32, new_policy: Option<Digest>) -> bool {
    let night = |at: Timestamp| (at.as_second() - i64::from(hour) * 3_600).div_euclid(DAY);
    let is_running = !last.ended && now.duration_since(last.at) < LEASE;
    new_policy.is_some_and(|policy| policy != last.policy)
        || !is_running && (!last.ended || night(now) > night(last.at))
}

/// Does one round.
pub(crate) fn maintain(engine: &Engine) -> Result<Maintenance> {
    let (engine, mut done) = (&engine.without_retry(), Maintenance::default());
    let mut rounds = engine.memo::<Rounds>().lock_arc();
    let changed = changed_logs(engine, &mut rounds)?;
    for log in &changed {
        done.alerts += tolerate(&mut done.problems, scan(engine, log)).unwrap_or(0);
    }
    // Before the slow work, which an alert should not wait for.
    done.delivery = deliver(engine)?;
    done.conflicts =
        rounds.entailment.work(&changed, engine.now(), &mut done, |log| compare(engine, log));
    done.extracted =
        rounds.extractor.work(&changed, engine.now(), &mut done, |log| extract(engine, log));
    let started = Instant::now();
    while tolerate(&mut done.problems, tour(engine)) == Some(true) && started.elapsed() < TURN {}
    tell_all(engine);
    if tolerate(&mut done.problems, lease_audit(engine, &mut rounds)) == Some(true) {
        run_nightly(engine, &mut done)?;
    }
    done.problems.extend(done.delivery.problems.clone());
    Ok(done)
}

fn run_nightly(engine: &Engine, done: &mut Maintenance) -> Result<()> {
    let audit = audit(engine, None)?;
    done.problems.extend(audit.problems.clone());
    done.audit = Some(audit);
    let earlier = done.delivery.clone();
    done.delivery = deliver(engine)?;
    done.delivery.sent += earlier.sent;
    done.delivery.problems.extend(earlier.problems);
    done.delivery.problems.dedup();
    if engine.policy.models.consolidator.is_some() {
        for log in engine.vault().logs()?.into_iter().filter(|log| log.user().is_some()) {
            let merged = consolidate(engine, &log, None);
            let model_failed = matches!(merged, Err(Error::Model(_)));
            done.summaries += tolerate(&mut done.problems, merged).map_or(0, |m| m.stored());
            if model_failed {
                break;
            }
        }
    }
    engine.write(&Log::Store, |tx| tx.note(Watched::AuditEnded))
}
