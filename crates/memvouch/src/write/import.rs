//! Texts from another store, and accepting them in bulk.

use std::cmp::Reverse;

use jiff::Timestamp;
use memvouch_core::{
    Class, Outcome, Reason, RecordId, Status, Trust, days_after,
    event::{BodyKind, Cause, Change, Moved, Path, State, Written},
    gate,
    ledger::SessionAt,
};
use memvouch_journal::{Verified, body};
use memvouch_search::Vector;
use memvouch_text::{Embedded, Kind, canonical, judge};
use serde::Deserialize;

use super::{
    decided::Decided,
    examine::examine_text,
    store::{add_tags, draft_of, write_record},
};
use crate::{
    error::Result,
    records::{
        alike::Likeness,
        content::{Text, checked_tags},
        rivals::{is_forgotten, terms_of},
        tx::Tx,
    },
    reply::Time,
};

/// How long an import that was accepted in bulk lasts, unless it is a need.
const UNCHECKED_DAYS: u32 = 365;

/// One text to import.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ImportedText {
    /// Its words.
    pub text: String,
    /// What kind of thing it says; a fact or a preference, by its words, if left out.
    pub class: Option<Class>,
    /// When it was last said; now if left out.
    #[schemars(with = "Option<Time>")]
    pub said_at: Option<Timestamp>,
    /// When it expires, confirmed or not.
    #[schemars(with = "Option<Time>")]
    pub expires_at: Option<Timestamp>,
    /// Tags that a recall can filter by.
    #[serde(default)]
    pub tags: Vec<String>,
}

impl From<(String, Class)> for ImportedText {
    fn from((text, class): (String, Class)) -> Self {
        Self { text, class: Some(class), ..Self::default() }
    }
}

/// Brings in a text from another store. It is never more than pending, and does not lapse.
pub(crate) fn import_text(
    tx: &mut Tx,
    session: SessionAt,
    given: &ImportedText,
) -> Result<Decided> {
    let ((words, mut facts), tags) = (examine_text(&given.text), checked_tags(&given.tags)?);
    let (role, mut class) = (tx.session_role(session), given.class.unwrap_or_default());
    if !facts.too_long {
        for record in tx.alike(&role, &Likeness::Wording(&canonical(&words)))? {
            let outcome = match tx.records[record].status(tx.now) {
                Status::Active if tx.records[record].is_memory(tx.now) => Outcome::Stored,
                Status::Pending => Outcome::Pending,
                Status::Quarantined => Outcome::Quarantined,
                _ => continue,
            };
            if tx[record].written.path == Path::Import {
                add_tags(tx, record, &tags)?;
            }
            return Ok(Decided { outcome, reasons: vec![Reason::Duplicate], record });
        }
        facts.forgotten = is_forgotten(tx, &words);
        let is_taste = || matches!(judge(&words, None).kind, Kind::Preference | Kind::Order);
        if given.class.is_none() && is_taste() {
            class = Class::Preference;
        }
    }
    if matches!(class, Class::Policy | Class::VerifiedFact) {
        class = Class::Fact;
    }
    let verdict = gate::decide_import(&tx.policy, &facts);
    let (status, expires_at) = (verdict.outcome.status(), given.expires_at);
    let state = State { status, trust: Trust::Untrusted, expires_at };
    let written = Written {
        reasons: verdict.reasons.clone(),
        said_at: given.said_at.filter(|at| *at < tx.now),
        ..draft_of(tx, session, Path::Import, class, state)
    };
    let record = write_record(tx, written, &Text { tags, ..Text::with_slot(None, words) })?;
    Ok(Decided { outcome: verdict.outcome, reasons: verdict.reasons, record })
}

/// Makes memories of the pending imports, or of `only` these, that the screen found nothing in and
/// that would replace nothing. Nobody has read each, so none is verified, and only a need lasts.
pub(crate) fn confirm_imports(
    tx: &mut Tx,
    role: Option<&str>,
    only: Option<&[RecordId]>,
) -> Result<Vec<Decided>> {
    let is_routine = |reason: &Reason| matches!(reason, Reason::Tainted | Reason::Sanitized);
    let mut waiting = only.map_or_else(|| tx.records.places().collect(), |ids| tx.places_of(ids));
    waiting.retain(|record| {
        let entry = &tx[*record];
        entry.written.path == Path::Import
            && entry.status(tx.now) == Status::Pending
            && entry.written.reasons.iter().all(is_routine)
            && tx.is_in_role(*record, role)
    });
    // Of two that disagree, the older is the one left waiting.
    waiting.sort_by_key(|record| (Reverse(tx[*record].said().0), *record));
    waiting.dedup();
    let ids = Vec::from_iter(waiting.iter().map(|record| tx[*record].id().0));
    let (vectors, mut confirmed) = (tx.fetch(BodyKind::Vector, None, ids)?, Vec::new());
    for record in waiting {
        let terms = terms_of(tx, record)?;
        if !terms.replaces.is_empty() {
            continue;
        }
        let (id, role) = (tx[record].id(), tx.role_of(record).to_owned());
        if tx.text(record)?.as_deref() != Some(&terms.text) {
            tx.keep(body(BodyKind::Text, id.0), &role, &terms.text)?;
        }
        let lasts = is_need(&terms.text.text, tx[record].model.as_deref(), vectors.get(&id.0));
        let days = tx.policy.expiry.stated_days.or((!lasts).then_some(UNCHECKED_DAYS));
        let Written { said_at, state, .. } = tx[record].written;
        let expires_at = state.expires_at.or(days.map(|days| days_after(tx.now, days)));
        let state = State { status: Status::Active, trust: Trust::Stated, expires_at };
        tx.append(Change::Moved(Moved { said_at, ..Moved::new(id, state, Cause::Confirmed) }))?;
        confirmed.push(Decided { outcome: Outcome::Stored, reasons: Vec::new(), record });
    }
    confirmed.sort_by_key(|decided| decided.record);
    Ok(confirmed)
}

fn is_need(text: &str, model: Option<&str>, stored: Option<&Verified>) -> bool {
    let vector = stored.map(|stored| Vector::from_bytes(stored.bytes()).to_floats());
    let embedded = model.zip(vector.as_deref());
    judge(text, embedded.map(|(model, vector)| Embedded { model, vector })).kind_if_kept
        == Kind::Need
}
