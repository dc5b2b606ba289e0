//! Revoking: disabling all that descends from something, and blocking sources.

use std::collections::BTreeSet;

use memvouch_core::{
    Lane, Status,
    event::{Cause, Change, Moved, State},
    ledger::{Node, Reach, RecordAt, SourceAt},
};
use memvouch_journal::{Log, Run};
use memvouch_text::canonical;

use super::{
    report::{Report, finish, report},
    target::{Spread, Target, source_finders, sources_among, spread},
};
use crate::{
    engine::{Cascade, Engine},
    error::{Error, Result},
    records::{
        alike::Likeness,
        content::Text,
        documents::{chunks_of, version_in_use, versions_of},
        tx::Tx,
    },
};

pub(crate) fn revoke(engine: &Engine, tenant: &str, target: &Target, run: Run) -> Result<Report> {
    let report = engine.cascade_once(tenant, run, |cascade| {
        let spread = spread(cascade, target)?;
        revoke_all(cascade, &spread).and_then(|()| report(cascade).held_to_preview(engine))
    })?;
    finish(engine, tenant, report)
}

pub(crate) fn block(engine: &Engine, tenant: &str, source: &str, blocked: bool) -> Result<bool> {
    if source.trim().is_empty() {
        return Err(Error::Invalid("name a source to block".into()));
    }
    engine.write_once(&Log::within(tenant, None), |tx| block_in(tx, source, blocked))
}

pub(super) fn block_in(tx: &mut Tx, source: &str, blocked: bool) -> Result<bool> {
    let tagger = tx.tagger();
    let mut tags = source_finders(source).map(|finder| tagger.tag(finder)).to_vec();
    tags.retain(|tag| tx.blocked.contains(tag) != blocked);
    tags.iter().try_for_each(|tag| tx.append(Change::Blocked(*tag, blocked)))?;
    Ok(!tags.is_empty())
}

pub(super) fn revoke_all(cascade: &mut Cascade<'_>, spread: &Spread) -> Result<()> {
    spread.iter().try_for_each(|(log, (starts, reach))| revoke_in(cascade.tx(log)?, starts, reach))
}

pub(crate) fn revoke_in(tx: &mut Tx, starts: &[Node], reach: &Reach) -> Result<()> {
    let sources = sources_among(starts).into_iter().map(|source| tx[source].observed.id);
    let sources = sources.filter(|id| !tx.revoked_sources.contains(id)).map(Change::SourceRevoked);
    let sessions = reach.sessions.keys().map(|session| tx[*session].opened.id);
    let sessions = sessions.filter(|id| !tx.revoked_sessions.contains_key(id));
    for change in Vec::from_iter(sources.chain(sessions.map(Change::SessionRevoked))) {
        tx.append(change)?;
    }
    let mut were_active = Vec::new();
    for &record in reach.records.keys() {
        let last = *tx[record].last();
        let is_out = matches!(last.state.status, Status::Erased | Status::Rejected);
        if !is_out && last.cause != Cause::Revoked {
            were_active.extend((last.state.status == Status::Active).then_some(record));
            tx.set_status(record, Status::Disabled, Cause::Revoked)?;
        }
    }
    reinstate_before(tx, &were_active)?;
    sources_among(starts).into_iter().try_for_each(|source| reinstate_version(tx, source))
}

/// If a revoked source was the version of a document in use, brings back the last sound one.
fn reinstate_version(tx: &mut Tx, revoked: SourceAt) -> Result<()> {
    let name = tx.spaces.versions.get(&tx[revoked].observed.id).map(|version| version.name);
    let Some(name) = name.filter(|name| version_in_use(tx, *name).is_none()) else { return Ok(()) };
    let replaced = |version| chunks_of(tx, version, &[Status::Superseded]);
    let last = versions_of(tx, name).into_iter().map(replaced).rfind(|chunks| !chunks.is_empty());
    last.into_iter().flatten().try_for_each(|chunk| {
        let before = tx[chunk].steps.iter().nth_back(1).unwrap_or(tx[chunk].first()).state;
        tx.shift(chunk, before, Cause::Reinstated)
    })
}

/// Brings back what these records had superseded, looking past versions that are gone too.
pub(crate) fn reinstate_before(tx: &mut Tx, records: &[RecordAt]) -> Result<()> {
    let (mut seen, mut work) = (BTreeSet::from_iter(records.iter().copied()), records.to_vec());
    while let Some(record) = work.pop() {
        let mut replaced = tx[record].replaced.clone();
        replaced.retain(|earlier| seen.insert(*earlier));
        for earlier in replaced {
            let before = tx[earlier].steps.iter().nth_back(1).map(|step| step.state);
            match (tx[earlier].state().status, before) {
                (Status::Superseded, Some(before)) if before.status == Status::Active => {
                    reinstate(tx, earlier, before)?;
                }
                (Status::Disabled | Status::Erased, _) => work.push(earlier),
                _ => {}
            }
        }
    }
    Ok(())
}

/// Makes a record active again, unless a memory that was said later has taken its place.
pub(super) fn reinstate(tx: &mut Tx, record: RecordAt, state: State) -> Result<()> {
    let Some(text) = tx.text(record)? else { return Ok(()) };
    let is_memory =
        tx[record].lane_in(state) == Lane::Memories && state.status_at(tx.now) == Status::Active;
    let rivals = if is_memory { vouched_rivals(tx, record, &text)? } else { BTreeSet::new() };
    let entry = &tx[record];
    let (later, mut outranked): (BTreeSet<RecordAt>, _) =
        rivals.into_iter().partition(|rival| tx[*rival].said() > entry.said());
    if later.iter().any(|rival| entry.is_users_word() || tx[*rival].state().trust >= state.trust) {
        return Ok(());
    }
    outranked.retain(|_| entry.has_human_vouch());
    let newly = outranked.iter().filter(|rival| !entry.replaced.contains(rival));
    let replaces = newly.map(|rival| tx[*rival].id()).collect();
    // An edit or a keyed note shares no predicate with what it replaced.
    outranked.extend(entry.replaced.iter().filter(|r| tx[**r].state().status == Status::Active));

    let moved = Moved { replaces, ..Moved::new(entry.id(), state, Cause::Reinstated) };
    for rival in outranked {
        tx.set_status(rival, Status::Superseded, Cause::Replaced)?;
    }
    tx.append(Change::Moved(moved))
}

/// The user's active memories with the same wording, or the same subject and predicate. A verified
/// fact is there at the agent's whim, so it decides nothing here.
fn vouched_rivals(tx: &mut Tx, record: RecordAt, text: &Text) -> Result<BTreeSet<RecordAt>> {
    let role = tx.role_of(record).to_owned();
    let mut rivals = tx.memories_alike(&role, &Likeness::Wording(&canonical(&text.text)))?;
    if let Some((subject, predicate)) = text.slot() {
        rivals.extend(tx.memories_alike(&role, &Likeness::Slot(subject, predicate))?);
    }
    Ok(rivals.into_iter().filter(|rival| tx[*rival].is_users_word()).collect())
}
