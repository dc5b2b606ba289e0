//! Alerts: raising and grouping them in a tenant's log, and what reviewers do with them.

use std::{
    collections::{BTreeMap, HashSet},
    hash::Hash,
};

use jiff::Timestamp;
use memvouch_core::{
    ActionId, AlertId, RecordId,
    detect::{
        AlertKind, AlertStatus, EVIDENCE_MAX, Raised, Severity, Sign, Signal, Watched,
        minutes_before,
    },
    ledger::Alarm,
};
use memvouch_journal::{Log, keys::random_id};

use crate::{
    engine::Engine,
    error::{Error, Result},
    records::tx::Tx,
    reply::{Time, reply},
};

reply! {
    /// Something that a reviewer should look at. It holds no memory text.
    pub struct Alert {
        /// Its id.
        pub id: AlertId,
        /// What it is about.
        pub kind: AlertKind,
        /// How urgent it is.
        pub severity: Severity,
        /// Where it stands.
        pub status: AlertStatus,
        /// The tenant, unless it concerns the whole store.
        pub tenant: Option<String>,
        /// The user, unless it concerns the whole tenant.
        pub user: Option<String>,
        /// What was seen, in plain words.
        pub summary: String,
        /// The records concerned: the newest 100.
        pub memories: Vec<RecordId>,
        /// The ids of the sources concerned, to trace or revoke.
        pub sources: Vec<String>,
        /// The recalls and denied calls concerned.
        pub actions: Vec<ActionId>,
        /// The highest count that was seen; for `drift`, the greatest distance.
        pub measured: f64,
        /// The count or distance that raises it.
        pub threshold: f64,
        /// When it was raised.
        #[schemars(with = "Time")]
        pub raised_at: Timestamp,
        /// When it last changed.
        #[schemars(with = "Time")]
        pub updated_at: Timestamp,
    }
}

/// An alert that has no sound log to go in, and the webhooks that have had it.
pub(crate) struct Unlogged {
    pub alert: Alert,
    pub sent_to: HashSet<String>,
}

/// For each tenant whose own log is broken, the alert that cannot be written there.
pub(crate) type Unloggable = BTreeMap<String, Unlogged>;

impl Alert {
    fn new(tenant: &str, raised: Raised, at: Timestamp) -> Self {
        let named = |id: &str| (!id.is_empty()).then(|| id.to_owned());
        Self {
            id: raised.id,
            kind: raised.kind,
            severity: raised.severity,
            status: AlertStatus::Open,
            tenant: named(tenant),
            user: named(&raised.user),
            summary: summary(&raised),
            memories: raised.memories,
            sources: raised.sources,
            actions: raised.actions,
            measured: raised.measured,
            threshold: raised.threshold,
            raised_at: at,
            updated_at: at,
        }
    }

    pub(crate) fn of(tenant: &str, alarm: &Alarm) -> Self {
        let (status, updated_at) = (alarm.status, alarm.updated_at);
        Self { status, updated_at, ..Self::new(tenant, alarm.raised.clone(), alarm.raised_at) }
    }
}

fn summary(raised: &Raised) -> String {
    let Raised { measured, threshold, .. } = raised;
    let (what, unit) = match raised.kind {
        AlertKind::RapidChange => ("A stable preference or policy keeps changing", "changes"),
        AlertKind::SourceFlood if raised.user.is_empty() => {
            ("One source is behind writes for many users", "users")
        }
        AlertKind::SourceFlood => ("One source is behind many writes", "writes"),
        AlertKind::WriteBurst => ("Agents are writing unusually fast", "writes"),
        AlertKind::WriteAfterUntrusted => {
            ("A write with a URL, code or an order came straight after untrusted text", "writes")
        }
        AlertKind::UnusualRecall => ("A record is recalled in tasks unlike its own", "tasks"),
        AlertKind::SupersedeAttempt => ("Untrusted words went against a memory", "writes"),
        AlertKind::MemoryReference => ("A write gave orders about the memory system", "writes"),
        AlertKind::PrecedesDenials => ("A record keeps coming before denied calls", "denials"),
        AlertKind::Crowding => {
            ("One writer's new documents crowd around one question", "documents")
        }
        AlertKind::Integrity => ("The store fails verification", "faults"),
        _ => ("A recent record is far from the user's known-good ones", "distance"),
    };
    format!("{what} ({unit}: {measured}, threshold: {threshold}).")
}

/// The newest of `seen` that `known` lacks, each once, oldest first.
fn unknown<T: Clone + Eq + Hash>(seen: impl DoubleEndedIterator<Item = T>, known: &[T]) -> Vec<T> {
    let mut met = HashSet::new();
    let newest = seen.rev().filter(|item| met.insert(item.clone())).take(EVIDENCE_MAX);
    let mut fresh: Vec<T> = newest.filter(|item| !known.contains(item)).collect();
    fresh.reverse();
    fresh
}

/// A signal as a new alert, or as what it adds to the one that is `open`.
fn raised(user: &str, signal: &Signal, open: Option<&Raised>) -> Raised {
    let mut signs: Vec<_> = signal.signs.iter().collect();
    signs.sort_by_key(|sign| (sign.order, sign.record, &sign.source));
    let (memories, sources, actions): (&[_], &[_], &[_]) =
        open.map_or((&[], &[], &[]), |open| (&open.memories, &open.sources, &open.actions));
    Raised {
        id: open.map_or_else(|| AlertId(random_id()), |open| open.id),
        kind: signal.kind,
        severity: signal.severity,
        user: user.to_owned(),
        memories: unknown(signs.iter().filter_map(|sign| sign.record), memories),
        sources: unknown(signs.iter().filter_map(|sign| sign.source.clone()), sources),
        actions: unknown(signs.iter().filter_map(|sign| sign.action), actions),
        measured: signal.measured,
        threshold: signal.threshold,
        through: signs.last().map_or(0, |sign| sign.order),
        notifies: true,
    }
}

/// Adds a signal to the user's unresolved alert of its kind, or opens one. Returns whether
/// any of its evidence was new.
fn add_signal(tx: &mut Tx, user: &str, signal: &Signal) -> Result<bool> {
    let latest = tx.watch.latest(user, signal.kind);
    let open = latest.filter(|alarm| alarm.status != AlertStatus::Resolved);
    // Damage that is still there after its alert was resolved is news again.
    let known = if signal.kind == AlertKind::Integrity { open } else { latest };
    let mut raised = raised(user, signal, open.map(|alarm| &alarm.raised));
    if known.is_some_and(|alarm| raised.through <= alarm.raised.through) {
        return Ok(false);
    }
    // These two come in batches already, and one finding says nothing about the next.
    let is_batch = matches!(signal.kind, AlertKind::Drift | AlertKind::Integrity);
    let quiet_from = minutes_before(tx.now, tx.policy.alerts.renotify_minutes);
    raised.notifies = is_batch || open.is_none_or(|alarm| alarm.notified_at <= quiet_from);
    tx.note(Watched::Raised(Box::new(raised))).map(|()| true)
}

/// The tenant's alerts with this status, or all that are unresolved, newest first.
pub(crate) fn alerts_in(tx: &Tx, status: Option<AlertStatus>) -> Vec<Alert> {
    let wanted = |alarm: &&Alarm| {
        status.map_or(alarm.status != AlertStatus::Resolved, |status| alarm.status == status)
    };
    let alarms = tx.watch.alerts.iter().rev().filter(wanted);
    alarms.map(|alarm| Alert::of(tx.log.tenant(), alarm)).collect()
}

pub(crate) fn alert_in(tx: &Tx, id: AlertId) -> Result<Alert> {
    let alarm = tx.watch.alerts.by_id(id).ok_or_else(|| Error::missing("alert", id))?;
    Ok(Alert::of(tx.log.tenant(), alarm))
}

/// Raises what was found in a log. Returns how many alerts are new or have grown.
pub(crate) fn raise(engine: &Engine, log: &Log, signals: &[Signal]) -> Result<usize> {
    if signals.is_empty() {
        return Ok(0);
    }
    let logged = engine.write(&log.above(), |tx| {
        signals
            .iter()
            .map(|signal| add_signal(tx, log.user().unwrap_or_default(), signal).map(usize::from))
            .sum()
    });
    let Err(Error::Integrity(_)) = logged else { return logged };
    let mut unlogged = engine.memo::<Unloggable>().lock_arc();
    if unlogged.contains_key(log.tenant()) {
        return Ok(0);
    }
    // Every server derives the same id, so that a receiver can tell that it is one alert.
    let digester = engine.keys().digester("alert", &log.above());
    let id = AlertId(digester.of(&["unlogged"]).0);
    let raised = Raised { id, ..raised("", &damage(engine, vec![None]), None) };
    let alert = Alert::new(log.tenant(), raised, engine.now());
    unlogged.insert(log.tenant().to_owned(), Unlogged { alert, sent_to: HashSet::new() });
    Ok(1)
}

/// The signal for these faults, each with its record if it has one. It is new whenever there
/// are more of them.
pub(crate) fn damage(engine: &Engine, faults: Vec<Option<RecordId>>) -> Signal {
    let (count, at) = (faults.len(), engine.now());
    let sign = |record| Sign { order: count as u64, at, record, source: None, action: None };
    Signal {
        kind: AlertKind::Integrity,
        severity: engine.policy.alerts.integrity_severity,
        signs: faults.into_iter().map(sign).collect(),
        measured: count as f64,
        threshold: 1.0,
    }
}

/// Moves an alert on. One that is resolved stays so.
pub(crate) fn handle_alert(tx: &mut Tx, id: AlertId, status: AlertStatus) -> Result<Alert> {
    match alert_in(tx, id)?.status {
        present if present == status => {}
        AlertStatus::Resolved => return Err(Error::Conflict(format!("{id} is resolved already"))),
        _ => tx.note(Watched::Handled(id, status))?,
    }
    alert_in(tx, id)
}
