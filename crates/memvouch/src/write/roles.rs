//! What is added outside any session reaches every role.

use memvouch_core::{
    Status,
    event::{Cause, Change, Moved},
    ledger::RecordAt,
};

use super::store::displace;
use crate::{
    error::Result,
    records::{
        rivals::{displaced_by, roles_of, twins_of},
        tx::Tx,
    },
};

/// Lets a record reach every role. A memory takes the place of its rivals and repeats in each.
pub(crate) fn widen(tx: &mut Tx, record: RecordAt) -> Result<()> {
    let id = tx[record].id();
    if tx[record].every_role || tx[record].state().status == Status::Rejected {
        return Ok(());
    }
    tx.append(Change::Widened(id))?;
    let Some(text) = tx.text(record)?.filter(|_| tx[record].is_memory(tx.now)) else {
        return Ok(());
    };
    let mut replaced = displaced_by(tx, record, &text)?;
    for role in roles_of(tx, record) {
        replaced.extend(twins_of(tx, &role, &text.text)?);
    }
    replaced.retain(|other| *other != record && tx[*other].is_users_word());
    replaced.retain(|_| tx[record].is_users_word());
    replaced.sort_unstable();
    replaced.dedup();
    if replaced.is_empty() {
        return Ok(());
    }
    displace(tx, Moved::new(id, tx[record].state(), Cause::Prevailed), &replaced)
}
