//! What people do with records: confirm, decline, release, remember and edit.

use memvouch_core::{
    Class, Digest, Lane, Outcome, Reason, RecordId, Status, Trust, days_after,
    event::{BodyKind, Cause, Moved, Path, State},
    gate,
    ledger::RecordAt,
};
use memvouch_journal::body;
use serde::{Deserialize, Serialize};

use super::{
    capture::{Saying, Statement, capture_statement},
    decided::Decided,
    forgetting::grant_request,
    history::add_accepted,
    judged::{Judged, embed_sentences},
    observe::{Input, add_source},
    sessions::open_own_session_in,
    store::{displace, fact_state, note_state, state_for, vouched_state},
};
use crate::{
    engine::Engine,
    error::{Error, Result},
    record::Record,
    records::{
        content::Text,
        provenance::load_writers,
        rivals::{EDITABLE, displaced_by, kept_text, keyed_notes, terms_of, twins_of},
        tx::Tx,
    },
};

pub(crate) fn expect_status(tx: &Tx, record: RecordAt, allowed: &[Status]) -> Result<()> {
    let (id, status) = (tx.records[record].id(), tx.records[record].status(tx.now));
    if allowed.contains(&status) {
        return Ok(());
    }
    let allowed: Vec<&str> = allowed.iter().map(|status| status.as_str()).collect();
    let hint = if status == Status::Quarantined { ": only a reviewer can release it" } else { "" };
    Err(Error::Conflict(format!("{id} is {status}, not {}{hint}", allowed.join(" or "))))
}

/// Makes a pending record a verified memory, if it is still just what the user was shown.
pub(crate) fn confirm(
    tx: &mut Tx,
    record: RecordAt,
    text: &str,
    digest: Option<Digest>,
) -> Result<Decided> {
    if !tx[record].is_open_answer(tx.now) {
        expect_status(tx, record, &[Status::Pending])?;
    }
    let terms = terms_of(tx, record)?;
    let entry = &tx.records[record];
    let id = entry.id();
    if terms.text.text != text {
        return Err(Error::Conflict(format!("that is not the exact text of {id}")));
    }
    // Without a digest, the user saw at most what the decision first said.
    let as_first_shown = || match entry.extra().forgets {
        Some(_) => true,
        None => tx.ids(&terms.replaces) == entry.written.replaces,
    };
    if !digest.map_or_else(as_first_shown, |digest| digest == terms.digest) {
        return Err(Error::Conflict(format!(
            "{id} is no longer as it was shown: show it again, and confirm with its digest"
        )));
    }
    if let Some(forgets) = entry.extra().forgets {
        grant_request(tx, record, forgets)?;
        return Ok(Decided {
            outcome: Outcome::Stored,
            reasons: vec![Reason::AsksToForget],
            record,
        });
    }
    // A life that the agent asked for counts only if the user saw it.
    let ttl_days = digest.and(entry.extra().ttl_days);
    let own_end = entry.written.state.expires_at.filter(|_| entry.written.path == Path::Import);
    let expires_at = ttl_days.map(|days| days_after(tx.now, days)).or(own_end);
    let role = tx.role_of(record).to_owned();
    if tx.text(record)?.as_deref() != Some(&terms.text) {
        tx.keep(body(BodyKind::Text, id.0), &role, &terms.text)?;
    }
    let state = State { status: Status::Active, trust: Trust::Verified, expires_at };
    activate(tx, record, &terms.text, state, Cause::Confirmed)?;
    Ok(Decided { outcome: Outcome::Stored, reasons: Vec::new(), record })
}

/// Turns down a record that is held with one of these statuses.
pub(crate) fn decline(tx: &mut Tx, record: RecordAt, held: &[Status]) -> Result<Decided> {
    expect_status(tx, record, held)?;
    tx.set_status(record, Status::Rejected, Cause::Declined)?;
    let reasons = tx.records[record].written.reasons.clone();
    Ok(Decided { outcome: Outcome::Rejected, reasons, record })
}

/// Lifts a quarantine. The record goes where the gate's later rows would have put it.
pub(crate) fn release(tx: &mut Tx, record: RecordAt) -> Result<Decided> {
    expect_status(tx, record, &[Status::Quarantined])?;
    let words = kept_text(tx, record)?;
    load_writers(tx, &[record])?;
    let entry = &tx.records[record];
    let (written, trust) = (entry.written.clone(), entry.first().state.trust);
    if entry.last().cause == Cause::KeyCompromised {
        return release_suspect(tx, record, words);
    }
    let mut outcome =
        gate::after_release(entry.candidate(), trust == Trust::Untrusted, &written.reasons);
    if written.path == Path::Import {
        outcome = Outcome::Pending;
    }
    let stored = match (written.path.is_derived(), written.class) {
        (false, _) => vouched_state(tx, written.path != Path::Statement, tx.now),
        (true, Class::VerifiedFact) => fact_state(tx, entry.first().at),
        (true, class) => {
            note_state(tx, entry.session, entry.first().tick, class, trust, entry.extra().ttl_days)
        }
    };
    let state = state_for(tx, outcome, stored, trust);
    if outcome == Outcome::Stored && !written.path.is_derived() {
        let text = Text::derived(words, &tx.policy.capture.single_valued);
        activate(tx, record, &text, state, Cause::Released)?;
    } else {
        let key = tx.text(record)?.and_then(|text| text.key.clone());
        let filed = match key.filter(|_| outcome == Outcome::Stored) {
            Some(key) => keyed_notes(tx, tx.records[record].session, Some(&key))?,
            None => Vec::new(),
        };
        displace(tx, Moved::new(written.id, state, Cause::Released), &filed)?;
    }
    Ok(Decided { outcome, reasons: written.reasons, record })
}

/// What a stolen key signed proves nothing, so the user must vouch again for a memory.
fn release_suspect(tx: &mut Tx, record: RecordAt, words: String) -> Result<Decided> {
    let entry = &tx.records[record];
    let (state, reasons) = (entry.state(), entry.written.reasons.clone());
    let is_note = entry.activation().is_some() && state.trust < Trust::Stated;
    let by_staff = entry.written.path == Path::Staff;
    let outcome = if is_note || by_staff { Outcome::Stored } else { Outcome::Pending };
    let trust = if by_staff { state.trust } else { Trust::Untrusted };
    let state =
        state_for(tx, outcome, State { status: Status::Active, trust, ..state }, state.trust);
    if by_staff {
        activate(tx, record, &Text::with_slot(None, words), state, Cause::Released)?;
    } else {
        tx.shift(record, state, Cause::Released)?;
    }
    Ok(Decided { outcome, reasons, record })
}

/// Makes a held record a memory, in place of those that it supersedes or repeats.
fn activate(tx: &mut Tx, record: RecordAt, text: &Text, state: State, cause: Cause) -> Result<()> {
    if tx[record].lane() == Lane::History {
        return tx.shift(record, tx[record].first().state, cause);
    }
    let role = tx.role_of(record).to_owned();
    let mut replaced = displaced_by(tx, record, text)?;
    let twins = twins_of(tx, &role, &text.text)?.into_iter();
    replaced.extend(twins.filter(|twin| {
        tx.home_of(*twin) == tx.home_of(record)
            && tx[*twin].state().trust <= state.trust
            && tx[*twin].written.class != Class::Policy
    }));
    replaced.sort_unstable();
    replaced.dedup();
    let is_first = tx[record].activation().is_none();
    let said_at = tx[record].written.said_at.filter(|_| tx[record].written.path == Path::Import);
    displace(tx, Moved { said_at, ..Moved::new(tx[record].id(), state, cause) }, &replaced)?;
    if is_first { add_accepted(tx, record, text) } else { Ok(()) }
}

/// The user's own request to remember all of `text`.
pub(crate) fn remember(engine: &Engine, tx: &mut Tx, role: &str, text: &str) -> Result<Decided> {
    request(engine, tx, role, text, None)
}

/// A new version of a record, in the user's own words. The old one stays until the new is stored.
pub(crate) fn edit(engine: &Engine, tx: &mut Tx, record: RecordAt, text: &str) -> Result<Decided> {
    expect_status(tx, record, &EDITABLE)?;
    if tx[record].lane() == Lane::History || tx[record].extra().forgets.is_some() {
        return Err(Error::Conflict(format!("{} is no memory or note", tx[record].id())));
    }
    let role = tx.role_of(record).to_owned();
    request(engine, tx, &role, text, Some(record))
}

fn request(
    engine: &Engine,
    tx: &mut Tx,
    role: &str,
    text: &str,
    edits: Option<RecordAt>,
) -> Result<Decided> {
    if edits.is_some_and(|it| tx[it].written.class == Class::Policy) || tx.log.user().is_none() {
        return Err(Error::Forbidden(
            "operators alone write policy and tenant-wide memories".into(),
        ));
    }
    let mut judged = Judged::screened(text, true);
    if judged.text.is_empty() {
        return Err(Error::Invalid("text is empty".into()));
    }
    embed_sentences(engine, tx, [&mut judged])?;
    let judgement = judged.judgement();
    let home = edits.and_then(|edited| tx.home_of(edited));
    let session = open_own_session_in(tx, role, home)?;
    let turn = add_source(tx, session, &Input::typed(""), "")?;
    let saying = Saying { turn, said_at: None, is_now: true, is_long: false, edits, copies: None };
    let (kind, in_project) = (judgement.kind_if_kept, home.is_some());
    let edited = edits.map(|edited| tx.text(edited)).transpose()?.flatten();
    let statement = Statement {
        slot: judgement.slot(&judged.text, &tx.policy.capture.single_valued),
        changed: judged.changes(tx, role, kind, saying.standpoint(tx, in_project))?,
        judged,
        kind,
        in_project,
        lapses_at: None,
        tags: edited.map(|text| text.tags.clone()).unwrap_or_default(),
        of_turn: false,
        is_unread: false,
    };
    capture_statement(tx, saying, statement)
}

/// The user's word that a pending record is right.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Confirmation {
    /// The record.
    pub memory: RecordId,
    /// Its exact text, as the user saw it.
    pub text: String,
    /// Its digest, if the whole record was shown. Only then does its `ttl_days` apply.
    #[serde(default)]
    pub digest: Option<Digest>,
}

impl Confirmation {
    /// Confirms a record by its exact text.
    pub fn new(memory: RecordId, text: impl Into<String>) -> Self {
        Self { memory, text: text.into(), digest: None }
    }

    /// Confirms a record just as it was shown.
    pub fn of(record: &Record) -> Self {
        Self { memory: record.id, text: record.text.clone(), digest: record.digest }
    }
}
