//! Taking things out of a space: a shared record, a document, or all of it.

use std::collections::{BTreeMap, BTreeSet};

use memvouch_core::{RecordId, Status, event::Cause, ledger::SourceAt, spaces::Spaced};
use memvouch_journal::{Log, Run};

use super::{
    erase::{blank_answers, erase_record},
    forget::{Forgetting, settle_copies, withdraw},
    report::{Report, finish, report, seen_by},
};
use crate::{
    engine::Engine,
    error::{Error, Result},
    records::{
        documents::{name_digest, versions_of},
        membership::rules_for,
        tx::Tx,
    },
    write::share::sharer_of,
};

/// Erases a space's record, and the notes that resemble it among those that came of it. A member can
/// withdraw only their own, and can do so after they have left.
pub(crate) fn withdraw_one(
    engine: &Engine,
    space: &Log,
    member: Option<&str>,
    id: RecordId,
    run: Run,
) -> Result<Report> {
    let done = engine.cascade_once(space.tenant(), run, |cascade| {
        let tx = cascade.tx(space)?;
        let own = tx.records.find(id).filter(|record| sharer_of(&tx[*record]) == member);
        let record = match own {
            Some(record) => record,
            None => rules_for(tx, member).and_then(|_| tx.find(id, None))?,
        };
        if member.is_some() && own.is_none() {
            return Err(Error::Forbidden(format!("only its sharer or staff can withdraw {id}")));
        }
        let copies = BTreeMap::from([(space.clone(), BTreeSet::from([record]))]);
        let kept = withdraw(cascade, copies, Forgetting::Resembling)?;
        let report = Report { kept, ..report(cascade) };
        seen_by(cascade, member, report).held_to_preview(engine)
    })?;
    finish(engine, space.tenant(), done)
}

/// Has the copies of a user's records follow their originals.
pub(crate) fn update_copies(engine: &Engine, log: &Log) -> Result<()> {
    let done = engine.cascade(log.tenant(), Run::Apply, |cascade| {
        settle_copies(cascade, log, Forgetting::Resembling).map(|_| report(cascade))
    })?;
    finish(engine, log.tenant(), done).map(drop)
}

/// Erases every version of a document. What came of it stays, and can still be traced and revoked.
pub(crate) fn remove_document(
    engine: &Engine,
    space: &Log,
    name: &str,
    run: Run,
) -> Result<Report> {
    let done = engine.cascade_once(space.tenant(), run, |cascade| {
        rules_for(cascade.tx(space)?, None)?;
        let tx = cascade.tx(&space.collection())?;
        match erase_versions(tx, &versions_of(tx, name_digest(tx, name)))? {
            0 => Err(Error::missing("document", format!("{name:?}"))),
            _ => report(cascade).held_to_preview(engine),
        }
    })?;
    finish(engine, space.tenant(), done)
}

/// Erases all that a space holds, and ends every membership.
pub(crate) fn delete_space(engine: &Engine, space: &Log, run: Run) -> Result<Report> {
    let done = engine.cascade_once(space.tenant(), run, |cascade| {
        let tx = cascade.tx(space)?;
        rules_for(tx, None)?;
        tx.space(Spaced::Closed)?;
        for log in [space.clone(), space.collection()] {
            let tx = cascade.tx(&log)?;
            erase_versions(tx, &Vec::from_iter(tx.sources.places()))?;
        }
        report(cascade).held_to_preview(engine)
    })?;
    finish(engine, space.tenant(), done)
}

/// Erases the records of these sources, and counts them. Their retention then takes the sources.
fn erase_versions(tx: &mut Tx, sources: &[SourceAt]) -> Result<usize> {
    let mut records = Vec::from_iter(sources.iter().flat_map(|it| &tx[*it].captures).copied());
    records.retain(|record| tx[*record].state().status != Status::Erased);
    records.iter().try_for_each(|record| erase_record(tx, *record, Cause::Swept))?;
    if !records.is_empty() {
        tx.load_all()?;
        blank_answers(tx, |_, answer| answer.may_quote())?;
    }
    Ok(records.len())
}
