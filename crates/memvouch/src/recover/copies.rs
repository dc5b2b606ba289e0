//! Keeping what a user has put in spaces in step with its originals.

use std::collections::{BTreeMap, BTreeSet};

use memvouch_core::{
    Lane, Status,
    event::Cause,
    ledger::{RecordAt, Step},
    spaces::Spaced,
};
use memvouch_journal::Log;

use crate::{
    engine::Cascade,
    error::Result,
    records::{links::is_live, tx::Tx},
    write::share::sharer_of,
};

/// The copies that are to be erased, in each space.
pub(super) type Withdrawn = BTreeMap<Log, BTreeSet<RecordAt>>;

/// Tells each space what has become of the originals in a user's log.
pub(super) fn tell_spaces(cascade: &mut Cascade<'_>, log: &Log) -> Result<Withdrawn> {
    let tx = cascade.tx(log)?;
    let mut news: BTreeMap<String, BTreeMap<_, Step>> = BTreeMap::new();
    for (entry, space) in tx.untold() {
        news.entry(space.to_owned()).or_default().insert(entry.id(), *entry.last());
    }
    let mut withdrawn = Withdrawn::new();
    for (name, steps) in news {
        let space = Log::Space(log.tenant().to_owned(), name.clone());
        let Some(tx) = cascade.sound_tx(&space)? else { continue };
        for copy in tx.records.places() {
            let original = tx[copy].extra().shared_from.as_ref();
            if let Some(step) = original.and_then(|(_, id)| steps.get(id))
                && follow_original(tx, copy, step)?
            {
                withdrawn.entry(space.clone()).or_default().insert(copy);
            }
        }
        let live = tx.records.iter().filter(|entry| is_live(entry.status(tx.now)));
        let live =
            BTreeSet::from_iter(live.filter_map(|it| Some(it.extra().shared_from.as_ref()?.1)));
        let tx = cascade.tx(log)?;
        for (id, Step { state, cause, .. }) in steps {
            // An original that is erased changes no more, and is needed only as a live copy's parent.
            tx.space(
                match state.status == Status::Erased
                    && !(cause == Cause::Swept && live.contains(&id))
                {
                    true => Spaced::Uncopied(id, name.clone()),
                    false => Spaced::Copied(id, name.clone(), state.status),
                },
            )?;
        }
    }
    Ok(withdrawn)
}

/// Has a copy follow its original's last step. Returns whether it is to be erased.
fn follow_original(tx: &mut Tx, copy: RecordAt, step: &Step) -> Result<bool> {
    let (id, status) = (tx[copy].id(), tx[copy].status(tx.now));
    let is_approved = tx[copy].lane() == Lane::Shared && status == Status::Active;
    match (step.state.status, step.cause) {
        _ if status == Status::Erased => {}
        (_, Cause::Swept) => {}
        (Status::Erased, _) => return Ok(true),
        (Status::Active | Status::Superseded, _) if is_approved => {
            let is_outdated = step.state.status == Status::Superseded;
            if is_outdated != tx.spaces.outdated.contains(&id) {
                tx.space(Spaced::Outdated(id, is_outdated))?;
            }
        }
        (Status::Active | Status::Pending, _) => {}
        // The members' word does not hang on a proposal that its own user had no use for.
        (Status::Rejected, _) if is_approved => {}
        (
            Status::Disabled,
            Cause::Revoked | Cause::RolledBack | Cause::KeyCompromised | Cause::AskedToForget,
        )
        | (Status::Superseded | Status::Rejected | Status::Quarantined | Status::Expired, _) => {
            if is_live(status) {
                tx.set_status(copy, Status::Disabled, step.cause)?;
            }
        }
        (Status::Disabled, _) => return Ok(true),
    }
    Ok(false)
}

/// All that a user has put in any space. Their own log is not asked, since it may be damaged.
pub(super) fn all_copies(cascade: &mut Cascade<'_>, user: &str) -> Result<Withdrawn> {
    let mut withdrawn = Withdrawn::new();
    for space in cascade.all()?.into_iter().filter(|log| matches!(log, Log::Space(..))) {
        let Some(tx) = cascade.sound_tx(&space)? else { continue };
        let theirs = tx.records.rows().filter(|(_, entry)| {
            sharer_of(entry) == Some(user) && entry.state().status != Status::Erased
        });
        let theirs = BTreeSet::from_iter(theirs.map(|(copy, _)| copy));
        withdrawn.extend((!theirs.is_empty()).then_some((space, theirs)));
    }
    Ok(withdrawn)
}
