//! Texts from another store.

use memvouch_core::{
    Class, Outcome, Reason, Status, Trust,
    event::{Path, State, Written},
    gate,
    ledger::SessionAt,
};
use memvouch_text::canonical;

use super::{
    decided::Decided,
    examine::examine_text,
    store::{draft_of, write_record},
};
use crate::{
    error::Result,
    records::{alike::Likeness, content::Text, rivals::is_forgotten, tx::Tx},
};

/// Brings in a text from another store. It is never more than pending, and does not lapse.
pub(crate) fn import_text(
    tx: &mut Tx,
    session: SessionAt,
    raw: &str,
    class: Class,
) -> Result<Decided> {
    let (words, mut facts) = examine_text(raw);
    let role = tx.session_role(session);
    let class =
        if matches!(class, Class::Policy | Class::VerifiedFact) { Class::Fact } else { class };
    if !facts.too_long {
        let wording = canonical(&words);
        for record in tx.alike(&role, &Likeness::Wording(&wording))? {
            let outcome = match tx.records[record].status(tx.now) {
                Status::Active if tx.records[record].is_memory(tx.now) => Outcome::Stored,
                Status::Pending => Outcome::Pending,
                Status::Quarantined => Outcome::Quarantined,
                _ => continue,
            };
            return Ok(Decided { outcome, reasons: vec![Reason::Duplicate], record });
        }
        facts.forgotten = is_forgotten(tx, &words);
    }
    let verdict = gate::decide_import(&tx.policy, &facts);
    let state =
        State { status: verdict.outcome.status(), trust: Trust::Untrusted, expires_at: None };
    let written = Written {
        reasons: verdict.reasons.clone(),
        ..draft_of(tx, session, Path::Import, class, state)
    };
    let record = write_record(tx, written, &Text::with_slot(None, words))?;
    Ok(Decided { outcome: verdict.outcome, reasons: verdict.reasons, record })
}
