//! Bringing a journal up to date before an operation.

use std::sync::Arc;

use memvouch_store::Head;

use crate::{
    checkpoint::Checkpoint,
    error::{Error, Result},
    follow::Caught,
    journal::Journal,
    rows::Rows,
};

/// Catches up with the store, and refuses a log that is altered, cut or older than it was.
pub(crate) fn refresh(journal: &mut Journal) -> Result<()> {
    let (vault, mut seen) = (Arc::clone(journal.vault()), None);
    vault.keys.keep_current()?;
    // Before the log, since a checkpoint may lag the log but never leads it.
    let mut known = Vec::from_iter(vault.checkpoints.read(&vault.keys, &journal.log)?);
    known.extend(journal.doubted.take());
    journal.discard();
    journal.now = vault.now();
    loop {
        let (before, epoch): (Head, _) = (journal.followed.head.clone(), journal.epoch());
        match journal.followed.catch_up(&journal.place, &known) {
            Ok(Caught::Up) => break,
            Ok(Caught::PastSeal) => {
                (journal.lately, journal.damaged) = Default::default();
                break;
            }
            Ok(Caught::Outrun) => {}
            // A restore rewrites the log too. Reading it anew tells that from tampering.
            Err(Error::Integrity(_)) if before.seq > 0 => {}
            Err(error) => {
                journal.reset();
                // A seal by another process takes rows from under a reader.
                let head = Some(vault.head_of(&journal.log)?);
                if !matches!(error, Error::Integrity(_)) || seen == head {
                    journal.doubted = known.pop();
                    return Err(error);
                }
                seen = head;
            }
        }
        known.extend(
            (before.seq > 0).then(|| Checkpoint::new(&vault.keys, &journal.log, epoch, &before)),
        );
        journal.reset();
    }
    journal.drop_replaced();
    Ok(())
}

/// Drops what it holds, and reads these rows, which replace the store's on commit.
pub(crate) fn start_over(journal: &mut Journal, rows: Rows) -> Result<()> {
    journal.reset();
    *journal = Journal::of_copy(journal.vault(), &journal.log, Arc::new(rows), &[])?;
    Ok(())
}
