//! Applies batches inside the caller's transaction.

use rusqlite::{Connection, params};

use super::read::last_event;
use crate::{Batch, Head, LogId, Result, StoreError, TagRow, check};

/// Applies the batch, or says why not and writes nothing. The outer error ends the transaction.
pub(super) fn apply(conn: &Connection, batch: &Batch) -> Result<Result<()>> {
    if let Err(refusal) = check::batch(batch) {
        return Ok(Err(refusal));
    }
    let LogId { tenant, user } = &batch.log;
    match &batch.after {
        None => clear(conn, &batch.log)?,
        Some(after) => match last_event(conn, &batch.log) {
            Ok(last) => {
                let head = last.map(|last| Head { seq: last.seq, mac: last.mac });
                if head.unwrap_or_default() != *after {
                    return Ok(Err(StoreError::Conflict));
                }
            }
            Err(damage @ StoreError::Corrupt(_)) if !conn.is_autocommit() => {
                return Ok(Err(damage));
            }
            Err(error) => return Err(error),
        },
    }
    for key in &batch.delete {
        for sql in [
            "DELETE FROM bodies WHERE tenant = ?1 AND user_id = ?2 AND kind = ?3 AND id = ?4",
            "DELETE FROM tags WHERE tenant = ?1 AND user_id = ?2 AND kind = ?3 AND id = ?4",
        ] {
            conn.prepare_cached(sql)?.execute(params![
                tenant,
                user,
                key.kind,
                key.id.cast_signed()
            ])?;
        }
    }
    for event in &batch.events {
        let seq = event.seq.cast_signed();
        conn.prepare_cached("INSERT INTO events VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)")?.execute(
            params![tenant, user, seq, event.key_id, event.agent, event.payload, event.mac],
        )?;
    }
    for body in &batch.put {
        let id = body.key.id.cast_signed();
        conn.prepare_cached("REPLACE INTO bodies VALUES (?1, ?2, ?3, ?4, ?5, ?6)")?
            .execute(params![tenant, user, body.key.kind, id, body.role, body.sealed])?;
    }
    for TagRow { key, tag } in &batch.tags {
        conn.prepare_cached("INSERT OR IGNORE INTO tags VALUES (?1, ?2, ?3, ?4, ?5)")?
            .execute(params![tenant, user, key.kind, key.id.cast_signed(), tag.cast_signed()])?;
    }
    Ok(Ok(()))
}

fn clear(conn: &Connection, log: &LogId) -> Result<()> {
    for sql in [
        "DELETE FROM events WHERE tenant = ?1 AND user_id = ?2",
        "DELETE FROM tags WHERE tenant = ?1 AND user_id = ?2",
        "DELETE FROM bodies WHERE tenant = ?1 AND user_id = ?2",
    ] {
        conn.prepare_cached(sql)?.execute([&log.tenant, &log.user])?;
    }
    Ok(())
}
