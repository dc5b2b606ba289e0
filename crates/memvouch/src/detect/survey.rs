//! The alerts that cost too much for every scan, and are left to the audit. Each takes what it
//! needs from a log, and does its arithmetic with the log released.

use std::collections::{HashMap, HashSet};

use memvouch_core::{
    Digest, Lane, Reason, RecordId, Status, Trust,
    detect::{AlertKind, AlertStatus, Point, Sign, Signal, minutes_before, outliers},
    event::{BodyKind, Path},
    ledger::{Entry, RecordAt},
};
use memvouch_journal::Log;
use memvouch_text::canonical;
use simsimd::f16;

use super::{
    alerts::raise,
    scan::{lookback, origins_since, resolved_in, stretch_since},
};
use crate::{
    embedding::{cosine, from_bytes, halves},
    engine::Engine,
    error::Result,
    records::tx::Tx,
};

/// The newest known-good records that make a baseline.
const BASELINE_MAX: usize = 20_000;

/// The newest tasks that are compared with a record's own.
const TASKS_MAX: usize = 50;

/// For each page or text, one proposal of each user that it is behind.
pub(crate) type Behind = HashMap<Digest, Vec<Sign>>;

/// A record that the agent wrote: its words and its task, and the other tasks that recalled it.
struct Travelled {
    own: Vec<String>,
    tasks: Vec<(String, Sign)>,
}

/// Looks for drift and unusual recalls in one log, and adds its sources to `spread`.
pub(crate) fn survey(engine: &Engine, log: &Log, spread: &mut Behind) -> Result<usize> {
    let sources = engine.read(log, |tx| {
        let origins = origins_since(tx, 0)?;
        Ok(stretch_since(tx, 0).by_source(&origins))
    })?;
    for (origin, mut signs) in sources {
        // Ticks mean nothing across logs.
        let by_time = |sign: Sign| Sign { order: sign.at.as_microsecond() as u64, ..sign };
        spread.entry(origin).or_default().extend(signs.pop().map(by_time));
    }
    let signals = [drift(engine, log)?, unusual_recalls(engine, log)?];
    raise(engine, log, &Vec::from_iter(signals.into_iter().flatten()))
}

/// Raises an alert if one source is behind proposals for many of the tenant's users.
pub(crate) fn survey_tenant(engine: &Engine, tenant: &str, spread: Behind) -> Result<usize> {
    let (log, kind) = (Log::within(tenant, None), AlertKind::SourceFlood);
    let rule = &engine.policy.alerts.source_flood_across_users;
    let signal =
        Signal::counted(kind, rule, resolved_in(engine, &log)?[&kind], spread.into_values());
    raise(engine, &log, signal.as_slice())
}

fn drift(engine: &Engine, log: &Log) -> Result<Option<Signal>> {
    let settings = &engine.policy.alerts.drift;
    let Some(user) = log.user().filter(|_| settings.enabled) else { return Ok(None) };
    let (judged, suspects) = engine.read_tenant(log.tenant(), |tx| {
        let latest = tx.watch.latest(user, AlertKind::Drift);
        let open = latest.filter(|alarm| alarm.status != AlertStatus::Resolved);
        let suspects = open.map(|alarm| alarm.raised.memories.clone()).unwrap_or_default();
        Ok((latest.map_or(0, |alarm| alarm.raised.through), suspects))
    })?;
    let model = engine.model_choice()?.1;
    let found = engine.read(log, |tx| drift_points(tx, &model, judged, &suspects))?;
    let points: Vec<Point> = found.iter().map(|(point, ..)| *point).collect();
    let distance = |a: usize, b: usize| 1.0 - cosine(&found[a].2, &found[b].2);
    let far = outliers(settings, &points, distance);
    let rounded = |distance: f32| (f64::from(distance) * 1e3).round() / 1e3;
    Ok(far.iter().max_by(|a, b| a.distance.total_cmp(&b.distance)).map(|farthest| Signal {
        kind: AlertKind::Drift,
        severity: settings.severity,
        signs: far.iter().map(|outlier| found[outlier.point].1.clone()).collect(),
        measured: rounded(farthest.distance),
        threshold: rounded(farthest.threshold),
    }))
}

fn unusual_recalls(engine: &Engine, log: &Log) -> Result<Option<Signal>> {
    let (settings, kind) = (&engine.policy.alerts, AlertKind::UnusualRecall);
    let mut vectors: HashMap<String, Vec<f16>> = HashMap::new();
    let mut groups = Vec::new();
    for Travelled { own, tasks } in engine.read(log, travelled_records)? {
        for text in own.iter().chain(tasks.iter().map(|(task, _)| task)) {
            if !vectors.contains_key(text) {
                vectors.insert(text.clone(), halves(&engine.embedder()?.embed(text)?));
            }
        }
        let is_unlike = |task: &String| {
            let likeness = |own: &String| f64::from(cosine(&vectors[own], &vectors[task]));
            own.iter().all(|own| likeness(own) < settings.unlike_task)
        };
        let unlike = tasks.into_iter().filter(|(task, _)| is_unlike(task));
        groups.push(unlike.map(|(_, sign)| sign).collect());
    }
    Ok(Signal::counted(kind, &settings.unusual_recall, resolved_in(engine, log)?[&kind], groups))
}

/// Whether a record's words were written with no outsider's help, and have not been taken back.
fn is_known_good(entry: &Entry, status: Status) -> bool {
    matches!(status, Status::Active | Status::Expired | Status::Superseded)
        && entry.activation().is_some()
        && entry.first().state.trust > Trust::Untrusted
        && !entry.written.reasons.contains(&Reason::Copied)
}

/// The baseline and the records to judge, oldest first; nothing if there is none to judge.
fn drift_points(
    tx: &mut Tx,
    model: &str,
    judged: u64,
    suspects: &[RecordId],
) -> Result<Vec<(Point, Sign, Vec<f16>)>> {
    let from = minutes_before(tx.now, tx.policy.alerts.drift.recent_days * 24 * 60);
    let (mut wanted, mut room) = (Vec::new(), BASELINE_MAX);
    for record in tx.records.places().rev() {
        let entry = &tx.records[record];
        let (status, first) = (entry.status(tx.now), entry.first());
        let known_good =
            room > 0 && is_known_good(entry, status) && !suspects.contains(&entry.id());
        // A record is judged again when it becomes active, however long it was held.
        let last = entry.activation().unwrap_or(first);
        let recent = matches!(status, Status::Active | Status::Pending | Status::Quarantined)
            && (last.at >= from && last.tick > judged)
            && !matches!(entry.written.path, Path::Staff | Path::Host);
        if (known_good || recent)
            && entry.lane() != Lane::History
            && entry.model.as_deref() == Some(model)
        {
            room -= usize::from(known_good);
            let (id, sign) = (entry.id().0, Sign::of(entry.id(), last.tick, last.at));
            let passing = recent && known_good && is_passing_remark(tx, record)?;
            wanted.push((id, Point { known_good, recent, passing }, sign));
        }
    }
    if !wanted.iter().any(|(_, point, _)| point.recent) {
        return Ok(Vec::new());
    }
    let vectors = tx.fetch(BodyKind::Vector, None, wanted.iter().map(|(id, ..)| *id))?;
    let found = wanted.into_iter().rev().filter_map(|(id, point, sign)| {
        Some((point, sign, from_bytes(vectors.get(&id)?.bytes()).collect()))
    });
    Ok(found.collect())
}

/// Whether a record neither asks to be kept for good nor makes a claim about "the user", which
/// is how planted text speaks, and people do not.
fn is_passing_remark(tx: &mut Tx, record: RecordAt) -> Result<bool> {
    let lasts = tx.records[record].state().trust == Trust::Verified;
    let text = tx.text(record)?;
    Ok(!lasts && text.is_some_and(|text| !canonical(&text.text).contains("the user")))
}

/// The agent's active records that enough different tasks have recalled. What the user typed
/// is meant for every task, and is left out.
fn travelled_records(tx: &mut Tx) -> Result<Vec<Travelled>> {
    tx.load_all()?;
    let rule = tx.policy.alerts.unusual_recall.clone();
    let (from, mut travelled) = (lookback(tx), Vec::new());
    for record in tx.records.places() {
        let (ledger, entry) = (&*tx, &tx.records[record]);
        let recalls = ledger.recalls.get(&entry.id()).map_or(&[][..], Vec::as_slice);
        let is_agents = entry.written.path.is_derived() && entry.turns.is_empty();
        let is_active = entry.status(tx.now) == Status::Active;
        if !(rule.enabled && is_agents && is_active) || recalls.len() < rule.threshold {
            continue;
        }
        let recalls = recalls.iter().rev().map(|action| &ledger.actions[*action]);
        let recalls: Vec<(u64, Sign)> = (recalls.take_while(|action| action.at >= from))
            .map(|action| {
                let sign = Sign::of(entry.id(), action.tick, action.at);
                let session = ledger.sessions[action.session].opened.id;
                (session.0, Sign { action: Some(action.id), ..sign })
            })
            .collect();
        let writer = entry.written.session.0;
        let sessions = recalls.iter().map(|(session, _)| *session).chain([writer]);
        let bodies = tx.fetch_cached(BodyKind::Task, sessions)?;
        let task = |session: u64| bodies.get(&session)?.parse::<String>().ok();
        let mut met = HashSet::new();
        let tasks: Vec<(String, Sign)> = (recalls.into_iter())
            .filter_map(|(session, sign)| Some((task(session)?, sign)))
            .filter(|(task, _)| met.insert(canonical(task)))
            .take(TASKS_MAX.max(rule.threshold))
            .collect();
        if let Some(text) = tx.text(record)?.filter(|_| tasks.len() >= rule.threshold) {
            let own = [text.text.clone()].into_iter().chain(task(writer)).collect();
            travelled.push(Travelled { own, tasks });
        }
    }
    Ok(travelled)
}
