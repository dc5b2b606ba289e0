//! Taking back what a compromised key signed in one log.

use std::collections::{BTreeSet, HashMap, HashSet};

use jiff::Timestamp;
use memvouch_core::{
    RecordId, Status,
    event::{BodyKind, Cause, Change, Strand},
    ledger::{Entry, Step},
    spaces::Spaced,
};

use crate::{error::Result, records::tx::Tx, recover::revoke::reinstate_before};

#[derive(Default)]
struct Suspects {
    ticks: HashSet<u64>,
    /// The last tick at which the key wrote each record's text.
    texts: HashMap<RecordId, u64>,
    /// The members of a space who were last added under the key.
    joined: BTreeSet<String>,
}

impl Suspects {
    /// Whoever holds a key can lie about the time, so all that it signed counts from the log's
    /// first change at or after `from`, whichever key signed that.
    fn of(tx: &mut Tx, key_id: &str, from: Timestamp) -> Result<Self> {
        let mut first = tx.retired_keys.get(key_id).copied().unwrap_or(u64::MAX);
        for strand in tx.strands(None)? {
            let late = tx.changes(strand)?.into_iter().find(|logged| logged.stamp.at >= from);
            first = late.map_or(first, |logged| logged.stamp.tick.min(first));
        }
        let mut suspects = Self::default();
        for logged in tx.changes(Strand::Records)? {
            let is_suspect = logged.stamp.tick >= first && *logged.key == *key_id;
            match &logged.change {
                Change::Spaced(Spaced::Joined(user)) if is_suspect => {
                    _ = suspects.joined.insert(user.clone())
                }
                Change::Spaced(Spaced::Left(user)) => _ = suspects.joined.remove(user),
                _ => {}
            }
            if is_suspect {
                suspects.ticks.insert(logged.stamp.tick);
                if let Change::Kept((BodyKind::Text, id), _) = logged.change {
                    suspects.texts.insert(RecordId(id.0), logged.stamp.tick);
                }
            }
        }
        Ok(suspects)
    }

    /// Whether the key wrote or raised the record since a retirement last dealt with it.
    fn implicate(&self, entry: &Entry) -> bool {
        let dealt_with =
            |step: &&Step| step.cause == Cause::KeyCompromised && !self.ticks.contains(&step.tick);
        let since = entry.steps.iter().rfind(dealt_with).map_or(0, |step| step.tick);
        let raises = |step: &Step| {
            matches!(step.state.status, Status::Active | Status::Pending | Status::Quarantined)
                && step.tick > since
                && self.ticks.contains(&step.tick)
        };
        entry.steps.iter().any(raises) || self.texts.get(&entry.id()).is_some_and(|at| *at > since)
    }
}

/// Quarantines what the key wrote or raised since `from`, and undoes its tokens and members.
pub(super) fn retire_in(tx: &mut Tx, key_id: &str, from: Timestamp) -> Result<()> {
    let (suspects, before, mut were_active) =
        (Suspects::of(tx, key_id, from)?, tx.tick(), Vec::new());
    for record in tx.records.places() {
        let entry = &tx[record];
        let status = match entry.status(tx.now) {
            _ if !suspects.implicate(entry) => continue,
            Status::Active | Status::Pending | Status::Quarantined => Status::Quarantined,
            Status::Superseded | Status::Expired => Status::Disabled,
            Status::Disabled if entry.last().cause != Cause::Revoked => Status::Disabled,
            _ => continue,
        };
        were_active.extend((entry.state().status == Status::Active).then_some(record));
        tx.set_status(record, status, Cause::KeyCompromised)?;
    }
    reinstate_before(tx, &were_active)?;

    for user in &suspects.joined & &tx.spaces.members {
        tx.space(Spaced::Left(user))?;
    }
    let issued = tx.tokens.iter().filter(|t| !t.revoked && suspects.ticks.contains(&t.tick));
    for id in Vec::from_iter(issued.map(|token| token.grant.id)) {
        tx.append(Change::TokenRevoked(id))?;
    }
    if tx.tick() > before || tx.head_key() == key_id {
        tx.append(Change::KeyRetired(key_id.to_owned()))?;
    }
    Ok(())
}
