//! Logging a record, whatever the gate made of it.

use std::collections::BTreeSet;

use jiff::Timestamp;
use memvouch_core::{
    Class, Outcome, Reason, RecordId, Status, Trust, days_after,
    event::{BodyKind, Cause, Change, Moved, Path, State, Written},
    gate::Quota,
    ledger::{RecordAt, SessionAt, lineage::seen_records},
};
use memvouch_journal::{body, keys::random_id};

use crate::{
    error::Result,
    records::{content::Text, tx::Tx},
};

/// A refusal for one of these keeps no text: it is a secret, forgotten, unvetted, or a flood.
const TEXT_NOT_KEPT: [Reason; 8] = [
    Reason::Malformed,
    Reason::Secret,
    Reason::Sensitive,
    Reason::TooLong,
    Reason::Forgotten,
    Reason::SourceNotAllowed,
    Reason::RateLimited,
    Reason::QuotaExceeded,
];

pub(crate) fn keeps_text(reasons: &[Reason]) -> bool {
    !reasons.iter().any(|reason| TEXT_NOT_KEPT.contains(reason))
}

/// A record with nothing filled in but its id, origin and state.
pub(crate) fn draft_of(
    tx: &Tx,
    session: SessionAt,
    path: Path,
    class: Class,
    state: State,
) -> Written {
    Written {
        id: RecordId(random_id()),
        session: tx.sessions[session].opened.id,
        path,
        class,
        lane: None,
        said_at: None,
        state,
        reasons: Vec::new(),
        turn: None,
        replaces: Vec::new(),
        extra: None,
    }
}

/// Logs a record with its text, and retires what it replaces if it is active.
pub(crate) fn write_record(tx: &mut Tx, written: Written, text: &Text) -> Result<RecordAt> {
    let (id, active) = (written.id, written.state.status == Status::Active);
    let replaces = if active { written.replaces.clone() } else { Vec::new() };
    let has_text = keeps_text(&written.reasons);
    tx.append(Change::Written(written))?;
    let record = tx.find(id, None)?;
    if has_text {
        let role = tx.role_of(record).to_owned();
        tx.keep(body(BodyKind::Text, id.0), &role, text)?;
    }
    supersede(tx, &replaces)?;
    Ok(record)
}

/// Gives a record these checked tags as well as those that it has.
pub(crate) fn add_tags(tx: &mut Tx, record: RecordAt, tags: &[String]) -> Result<()> {
    let Some(text) = tx.text(record)?.filter(|text| !text.has_tags(tags)) else { return Ok(()) };
    let tags = Vec::from_iter(BTreeSet::from_iter(text.tags.iter().chain(tags).cloned()));
    let (id, role) = (tx[record].id(), tx.role_of(record).to_owned());
    tx.keep(body(BodyKind::Text, id.0), &role, &Text { tags, ..Text::clone(&text) })
}

pub(crate) fn supersede(tx: &mut Tx, records: &[RecordId]) -> Result<()> {
    records
        .iter()
        .try_for_each(|id| tx.set_status(tx.find(*id, None)?, Status::Superseded, Cause::Replaced))
}

/// The state that an outcome gives. `stored` is the state if it is kept outright.
pub(crate) fn state_for(tx: &Tx, outcome: Outcome, stored: State, held_trust: Trust) -> State {
    let lapse = days_after(tx.now, tx.policy.expiry.pending_days);
    let expires_at = (outcome == Outcome::Pending).then_some(lapse);
    match outcome {
        Outcome::Stored => stored,
        _ => State { status: outcome.status(), trust: held_trust, expires_at },
    }
}

pub(crate) fn full_quotas(tx: &Tx) -> BTreeSet<Quota> {
    let sizes = Quota::sizes(&tx.policy).into_iter();
    sizes.filter(|(quota, size)| tx.is_full(*quota, *size, tx.now)).map(|q| q.0).collect()
}

/// Moves a record to a state, in place of others.
pub(crate) fn displace(tx: &mut Tx, moved: Moved, replaced: &[RecordAt]) -> Result<()> {
    let replaces = tx.ids(replaced);
    supersede(tx, &replaces)?;
    tx.append(Change::Moved(Moved { replaces, ..moved }))
}

/// The state of the user's words once stored.
pub(crate) fn vouched_state(tx: &Tx, explicit: bool, said_at: Timestamp) -> State {
    let end = tx.policy.expiry.stated_days.map(|days| days_after(said_at, days));
    let (trust, expires_at) = if explicit { (Trust::Verified, None) } else { (Trust::Stated, end) };
    State { status: Status::Active, trust, expires_at }
}

/// A verified fact's life runs from when the tool spoke, which the agent cannot choose.
pub(crate) fn fact_state(tx: &Tx, said_at: Timestamp) -> State {
    let end = days_after(said_at, tx.policy.expiry.verified_fact_days);
    State { status: Status::Active, trust: Trust::Verified, expires_at: Some(end) }
}

pub(crate) fn note_state(
    tx: &Tx,
    session: SessionAt,
    tick: u64,
    class: Class,
    trust: Trust,
    ttl_days: Option<u32>,
) -> State {
    let days = tx.policy.expiry.note_days.min(ttl_days.unwrap_or(u32::MAX));
    let mut end = days_after(tx.now, days);
    if class == Class::Summary {
        let inputs = seen_records(tx, session, tick).filter_map(|id| tx.records.by_id(id));
        end = inputs.filter_map(|input| input.state().expires_at).fold(end, Timestamp::min);
    }
    State { status: Status::Active, trust, expires_at: Some(end) }
}
