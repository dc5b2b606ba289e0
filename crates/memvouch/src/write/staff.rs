//! Memories on the word of the operator or a reviewer.

use memvouch_core::{
    Channel, Class, Outcome, Reason, RecordId, Status, Trust,
    event::{BodyKind, Cause, Change, Extra, Path, Strand, Written},
    ledger::SessionAt,
};
use memvouch_journal::{Log, body};
use memvouch_text::Finding;

use super::{
    decided::{Decided, conclude_one},
    examine::examine_text,
    observe::{Input, add_source},
    sessions::open_own_session,
    settle::expect_status,
    store::{draft_of, state_for, vouched_state, write_record},
};
use crate::{
    engine::{Cascade, Engine},
    error::{Error, Result},
    record::Decision,
    records::{content::Text, rivals::twins_of, tx::Tx, views::view},
    scope::check_id,
};

/// Only secrets and length are refused: a rule for all users reads just like the claims that the screen looks for.
fn write_as_staff(
    tx: &mut Tx,
    session: SessionAt,
    text: &str,
    draft: impl FnOnce(Written) -> Written,
) -> Result<Decided> {
    let (words, facts) = examine_text(text);
    if words.is_empty() {
        return Err(Error::Invalid("text is empty".into()));
    }
    let role = tx.session_role(session);
    let reasons: Vec<Reason> = [
        (facts.findings.contains(&Finding::Secret), Reason::Secret),
        (facts.too_long, Reason::TooLong),
    ]
    .into_iter()
    .filter_map(|(applies, reason)| applies.then_some(reason))
    .collect();
    let outcome = if reasons.is_empty() { Outcome::Stored } else { Outcome::Rejected };
    let state = state_for(tx, outcome, vouched_state(tx, true, tx.now), Trust::Verified);
    let mut written = draft(Written {
        reasons: reasons.clone(),
        ..draft_of(tx, session, Path::Staff, Class::Policy, state)
    });
    if outcome == Outcome::Stored && written.extra.is_none() {
        let twins = twins_of(tx, &role, &words)?;
        let same = twins.iter().find(|twin| tx.records[**twin].written.class == written.class);
        if let Some(&record) = same {
            return Ok(Decided { outcome, reasons: vec![Reason::Duplicate], record });
        }
    }
    let turn = add_source(tx, session, &Input::new(Channel::System, ""), "")?;
    written.turn = Some(tx.sources[turn].observed.id);
    Ok(Decided {
        outcome,
        reasons,
        record: write_record(tx, written, &Text::with_slot(None, words))?,
    })
}

/// Writes a staff memory of this class.
pub(crate) fn vouch(
    engine: &Engine,
    log: &Log,
    role: &str,
    text: &str,
    class: Class,
) -> Result<Decision> {
    check_id("role", role)?;
    // A user's recall cannot embed for the tenant, so this one needs its model now.
    engine.embedder()?.embed("")?;
    engine.write_once(log, |tx| {
        let session = open_own_session(tx, role)?;
        let decided = write_as_staff(tx, session, text, |written| Written { class, ..written })?;
        conclude_one(engine, tx, decided)
    })
}

/// Moves a user's quarantined record to the tenant's log, with its vector.
pub(crate) fn approve_for_tenant(
    cascade: &mut Cascade<'_>,
    log: &Log,
    id: RecordId,
) -> Result<RecordId> {
    let tx = cascade.tx(log)?;
    let record = tx.find(id, None)?;
    expect_status(tx, record, &[Status::Quarantined])?;
    let (seen, model) = (view(tx, record)?, tx[record].model.clone());
    let vector = tx.require(BodyKind::Vector, &[id.0])?.remove(&id.0);
    tx.set_status(record, Status::Superseded, Cause::Released)?;

    let shared = cascade.home_tx()?;
    let session = open_own_session(shared, &seen.role)?;
    let extra = Extra { shared_from: seen.user.map(|user| (user, id)), ..Extra::default() };
    let draft = |written| Written { class: seen.class, extra: Some(Box::new(extra)), ..written };
    let record = write_as_staff(shared, session, &seen.text, draft)?.record;
    let new = shared[record].id();
    if let Some((model, vector)) = model.zip(vector) {
        shared.journal.keep(
            Strand::Records,
            body(BodyKind::Vector, new.0),
            &seen.role,
            vector.bytes(),
        )?;
        shared.append(Change::Embedded(model.to_string(), vec![new]))?;
    }
    Ok(new)
}
