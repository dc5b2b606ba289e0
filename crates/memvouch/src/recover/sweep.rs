//! The sweep: erasing what has outlived its retention period, a bounded step at a time.

use std::collections::{BTreeMap, HashSet};

use jiff::{SignedDuration, Timestamp};
use memvouch_core::{
    SessionId, Status,
    event::{BodyKind, Cause, Change, Strand},
    ledger::{Ancestry, RecordAt, SessionAt, lineage::ancestry},
};
use memvouch_journal::{Log, Run, body, inspect::mend};

use super::{
    asked::{due, erase_due},
    erase::{blank_answers, erase_all, erase_record, quotes_erased},
    forget::{Forgetting, settle_copies},
    prune::prune,
    report::{Report, finish, report, scrub},
};
use crate::{engine::Engine, error::Result, records::tx::Tx};

/// How far past its time something may be before an ordinary write sweeps its log.
const GRACE: SignedDuration = SignedDuration::from_hours(6);
const DAY: SignedDuration = SignedDuration::from_hours(24);
/// The most sessions, and the most records, that one step takes.
const STEP: usize = 256;

/// The time by which what has ended is past retention.
fn horizon(tx: &Tx) -> Timestamp {
    earlier(tx.now, SignedDuration::from_hours(24 * i64::from(tx.policy.expiry.retention_days)))
}

fn earlier(at: Timestamp, by: SignedDuration) -> Timestamp {
    at.checked_sub(by).unwrap_or(Timestamp::MIN)
}

/// Whether what has been read of a log calls for a step.
pub(super) fn is_overdue(tx: &mut Tx) -> Result<bool> {
    let by = earlier(horizon(tx), GRACE);
    Ok(ended(tx, by).next().is_some() || !due(tx).is_empty() || !tx.strands(Some(by))?.is_empty())
}

/// Takes one bounded step in one log. Returns whether it is still overdue.
pub(super) fn sweep_some(engine: &Engine, log: &Log) -> Result<bool> {
    let (erased, overdue) = engine.write(log, |tx| {
        let erased = step(tx, STEP)? > 0 || tx.staged().any(|c| matches!(c, Change::Erased(_)));
        Ok((erased, is_overdue(tx)?))
    })?;
    erased.then(|| scrub(engine));
    Ok(overdue)
}

/// Sweeps every log to its end, and deletes the rows that none accounts for.
pub(crate) fn sweep(engine: &Engine, run: Run) -> Result<Report> {
    let mut all = Report { applied: run == Run::Apply, ..Report::default() };
    for log in engine.vault().logs()? {
        let report = engine.cascade(log.tenant(), run, |cascade| {
            let Some(tx) = cascade.sound_tx(&log)? else { return Ok(report(cascade)) };
            let dropped = mend(tx)? + step(tx, usize::MAX)?;
            settle_copies(cascade, &log, Forgetting::Resembling)?;
            let report = report(cascade);
            Ok(Report { bodies_erased: report.bodies_erased + dropped, ..report })
        })?;
        all.absorb(if report.applied { report } else { finish(engine, log.tenant(), report)? });
    }
    all.remains = all.applied.then(|| scrub(engine)).flatten();
    Ok(all)
}

fn ended(tx: &Tx, by: Timestamp) -> impl Iterator<Item = RecordAt> {
    let ended = tx.records.rows().filter(move |(_, e)| e.ends_at().is_some_and(|end| end <= by));
    ended.map(|(record, _)| record)
}

/// Returns how many bodies went with whole strands.
fn step(tx: &mut Tx, limit: usize) -> Result<usize> {
    erase_due(tx)?;
    let (by, yesterday) = (horizon(tx), Strand::replies(earlier(tx.now, DAY)));
    let mut strands = tx.strands(None)?;
    let unswept = HashSet::<Strand>::from_iter(tx.strands(Some(by))?);
    let mut old = strands.clone();
    old.retain(|s| if let Strand::Replies(_) = s { *s < yesterday } else { unswept.contains(s) });
    old.truncate(limit);
    tx.load(old.iter().copied().filter(|strand| !matches!(strand, Strand::Trail(_))))?;

    let records = Vec::from_iter(ended(tx, by).take(limit));
    records.iter().try_for_each(|record| erase_record(tx, *record, Cause::Swept))?;
    if !records.is_empty() {
        tx.load(strands.iter().copied().filter(|s| matches!(s, Strand::Replies(_))))?;
        blank_answers(tx, quotes_erased)?;
    }

    let was_swept = |at: &RecordAt| tx[*at].last().cause == Cause::Swept && tx[*at].last().at <= by;
    let mut swept = Vec::from_iter(tx.records.places().filter(was_swept));
    swept.retain(|record| !tx.spaces.is_copied(tx[*record].id()));
    let is_session = |strand: &Strand| matches!(strand, Strand::Session(_));
    let is_idle = swept.is_empty() && !old.iter().any(is_session);
    let needed = if is_idle { Ancestry::default() } else { needed(tx)? };
    swept.retain(|record| !needed.records.contains(record));

    let mut dropped = BTreeMap::new();
    for strand in old {
        let known = match strand {
            Strand::Session(id) => sweep_session(tx, id, by, &needed)?,
            _ => Some(false),
        };
        dropped.extend(known.map(|known| (strand, known)));
    }
    let bodies = tx.bodies().filter(|(_, strand)| dropped.contains_key(strand)).count();
    strands.retain(|strand| !dropped.contains_key(strand));
    dropped.into_iter().try_for_each(|(strand, known)| tx.drop_strand(strand, known))?;
    prune(tx, &swept, &strands).map(|()| bodies)
}

/// All that the proposals which still have their words, or a copy in a space, came from. It is
/// read as it is found.
fn needed(tx: &mut Tx) -> Result<Ancestry> {
    let derived = tx.records.iter().filter(|entry| entry.written.path.is_derived());
    let live =
        derived.filter(|it| it.state().status != Status::Erased || tx.spaces.is_copied(it.id()));
    let starts = Vec::from_iter(live.map(|entry| (entry.session, entry.first().tick)));
    let mut read = HashSet::<SessionAt>::new();
    loop {
        let found = ancestry(tx, starts.iter().copied(), |_| true);
        let unread = found.sessions.keys().filter(|s| !tx[**s].whole && read.insert(**s));
        let unread = Vec::from_iter(unread.map(|s| Strand::Session(tx[*s].opened.id)));
        if unread.is_empty() {
            return Ok(found);
        }
        tx.load(unread)?;
    }
}

/// Erases a session's old queries and digests; or, if all of it can go, what it has on record, and
/// says whether it must be known as dropped.
fn sweep_session(
    tx: &mut Tx,
    id: SessionId,
    by: Timestamp,
    needed: &Ancestry,
) -> Result<Option<bool>> {
    let Some(place) = tx.sessions.find(id) else { return Ok(Some(false)) };
    let session = &tx[place];
    let sources = session.sources.iter().map(|source| &tx[*source]);
    let prints = sources.clone().map(|s| (s.at, body(BodyKind::Prints, s.observed.id.0)));
    let calls = session.actions.iter().map(|a| (tx[*a].at, body(BodyKind::Call, tx[*a].id.0)));
    let asked = sources.clone().map(|s| (s.at, body(BodyKind::Question, s.observed.id.0)));
    let timed = prints.chain(asked).chain(calls);
    let times = timed.clone().map(|(at, _)| at).chain(session.proposed_at.iter().copied());
    let next = times.chain([session.at]).filter(|at| *at > by).min();

    if next.is_some() || needed.sessions.contains_key(&place) {
        let (old, until) = (timed.filter(|(at, _)| *at <= by), next.unwrap_or(tx.now));
        let old = old.map(|(_, id)| id).collect();
        erase_all(tx, old)?;
        tx.append_to(Strand::Session(id), Change::Tended(until))?;
        return Ok(None);
    }
    let turns = sources.filter(|source| !source.pinned && !source.observed.channel.is_untrusted());
    let task = (!session.pinned).then_some(body(BodyKind::Task, id.0));
    let on_record = turns.map(|s| body(BodyKind::Origin, s.observed.id.0)).chain(task).collect();
    let known = session.opened.conversation.is_some();
    erase_all(tx, on_record).map(|()| Some(known))
}
