//! Why a record was kept or held, and what has become of it.

use memvouch_core::{
    RecordId, Status, Trust,
    event::{Cause, Path},
    ledger::{RecordAt, lineage::seen_records},
};

use super::{provenance::source_refs, rivals::terms_of, tx::Tx, views::view};
use crate::{
    error::Result,
    record::{Explanation, Transition},
};

/// Every state that a record has had, with the tick at which each began.
pub(crate) fn transitions(tx: &mut Tx, record: RecordAt) -> Result<Vec<(u64, Transition)>> {
    let text = tx.text(record)?.map(|text| text.text.clone()).unwrap_or_default();
    let entry = &tx.records[record];
    let transition = |step: &memvouch_core::ledger::Step| Transition {
        memory: entry.id(),
        at: step.at,
        cause: step.cause,
        status: step.state.status,
        trust: step.state.trust,
        expires_at: step.state.expires_at,
        text: text.clone(),
    };
    Ok(entry.steps.iter().map(|step| (step.tick, transition(step))).collect())
}

pub(crate) fn explain(tx: &mut Tx, place: RecordAt) -> Result<Explanation> {
    let mut record = view(tx, place)?;
    if tx[place].is_open_answer(tx.now) {
        let terms = terms_of(tx, place)?;
        (record.digest, record.replaces) = (Some(terms.digest), tx.ids(&terms.replaces));
    }
    let history = transitions(tx, place)?.into_iter().map(|(_, transition)| transition).collect();
    let (ledger, entry) = (&*tx, &tx.records[place]);
    let (path, extra) = (entry.written.path, entry.extra().clone());
    let mut recalled: Vec<RecordId> = Vec::new();
    if path.is_derived() {
        recalled.extend(seen_records(ledger, entry.session, entry.first().tick));
        recalled.sort_unstable();
        recalled.dedup();
    }

    let origin = match (path, entry.first().state.trust) {
        (Path::Statement, _) => "The user typed it.",
        _ if extra.forgets.is_some() => "The user asked to have something forgotten.",
        (Path::Request, _) => "The user asked for it to be remembered.",
        (Path::Staff, _) => "The operator or a reviewer vouches for it.",
        (Path::Host, _) => "The host gave it as a fact of its own.",
        (Path::Shared, _) => "A member, or their agent, put it in this space.",
        (Path::Indexed, _) => "It is part of an indexed document, and nobody vouches for it.",
        (Path::Import, _) => "It was imported, and nobody here vouched for it.",
        _ if extra.is_answer => "The user's answer, with the agent's question.",
        (Path::Proposal, Trust::Verified) => "An authoritative tool said exactly this.",
        (Path::Proposal, Trust::Inferred) => "The agent wrote it, having read nothing untrusted.",
        (Path::Proposal, _) => "The agent wrote it after reading untrusted text.",
    };
    let mut why = vec![origin.to_owned()];
    let first = entry.first().state.status;
    let reasons: Vec<&str> = record.reasons.iter().map(|reason| reason.explain()).collect();
    match (first, reasons.is_empty()) {
        (_, true) => {}
        (Status::Active, false) => why.push(format!("It was kept; {}.", reasons.join("; "))),
        (Status::Rejected, false) => why.push(format!("It was refused: {}.", reasons.join("; "))),
        (_, false) => why.push(format!("It was held: {}.", reasons.join("; "))),
    }
    why.extend(entry.steps[1..].last().and_then(|step| since(step.cause)).map(str::to_owned));
    let copied = extra.copied_from.and_then(|id| ledger.sources.find(id));
    let copied_from = source_refs(tx, copied.as_slice())?.pop();
    Ok(Explanation {
        record,
        path,
        why,
        recalled,
        copied_from,
        contradicts: extra.contradicts,
        history,
    })
}

/// What last happened to a record, in plain words.
fn since(cause: Cause) -> Option<&'static str> {
    Some(match cause {
        Cause::Renewed => "The user has said it again since.",
        Cause::Confirmed => "The user has confirmed its exact text.",
        Cause::Edited => "It is a new version of an earlier record.",
        Cause::Released => "A reviewer has released it from quarantine.",
        Cause::Declined => "A person has turned it down.",
        Cause::Replaced => "A later version has replaced it.",
        Cause::Dropped => "The agent has deleted it.",
        Cause::Chosen => "The user has chosen it over a record that it conflicts with.",
        Cause::Prevailed => "It stands in place of something that the user said earlier.",
        Cause::Consolidated => "It is a summary that took the place of older notes.",
        Cause::Reinstated => "What had replaced or disabled it has been undone.",
        Cause::Revoked => "It, or something that it came from, has been revoked.",
        Cause::RolledBack => "A rollback has undone what happened to it.",
        Cause::KeyCompromised => "It was signed with a key that is compromised.",
        Cause::Forgotten => "It has been forgotten.",
        Cause::AskedToForget => "The user asked to have it forgotten, and it is soon to be erased.",
        Cause::Swept => "Its text was erased when its retention period ended.",
        _ => return None,
    })
}
