//! Applies batches inside the caller's transaction.

use rusqlite::{Connection, OptionalExtension, params};

use super::read::last_event;
use crate::{Batch, BodyKey, Head, LogId, Result, StoreError, TagRow, check};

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
    if batch.keep_from > 0 {
        conn.prepare_cached("DELETE FROM events WHERE tenant = ?1 AND user_id = ?2 AND seq < ?3")?
            .execute(params![tenant, user, batch.keep_from.cast_signed()])?;
    }
    delete(conn, &batch.log, &batch.delete)?;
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
    for run in batch.tags.chunk_by(|a, b| a.key.kind == b.key.kind) {
        let number = tag_group(conn, &batch.log, &run[0].key.kind)?;
        let mut insert = conn.prepare_cached("INSERT OR IGNORE INTO tags VALUES (?1, ?2, ?3)")?;
        for TagRow { key, tag } in run {
            insert.execute([number, key.id.cast_signed(), tag.cast_signed()])?;
        }
    }
    Ok(Ok(()))
}

/// The number under which the log's tags of this kind are stored.
fn tag_group(conn: &Connection, log: &LogId, kind: &str) -> Result<i64> {
    let names = params![log.tenant, log.user, kind];
    let find = "SELECT number FROM tag_groups WHERE tenant = ?1 AND user_id = ?2 AND kind = ?3";
    let add = "INSERT INTO tag_groups (tenant, user_id, kind) VALUES (?1, ?2, ?3)";
    match conn.prepare_cached(find)?.query_row(names, |row| row.get(0)).optional()? {
        Some(number) => Ok(number),
        None => Ok(conn.prepare_cached(add)?.insert(names)?),
    }
}

fn delete(conn: &Connection, log: &LogId, keys: &[BodyKey]) -> Result<()> {
    if keys.is_empty() {
        return Ok(());
    }
    for sql in [
        "DELETE FROM bodies WHERE tenant = ?1 AND user_id = ?2 AND kind = ?3 AND id = ?4",
        "DELETE FROM tags WHERE id = ?4 AND number =
             (SELECT number FROM tag_groups WHERE tenant = ?1 AND user_id = ?2 AND kind = ?3)",
    ] {
        let mut delete = conn.prepare_cached(sql)?;
        for key in keys {
            delete.execute(params![log.tenant, log.user, key.kind, key.id.cast_signed()])?;
        }
    }
    conn.prepare_cached(
        "DELETE FROM tag_groups WHERE tenant = ?1 AND user_id = ?2
         AND NOT EXISTS (SELECT 1 FROM tags WHERE tags.number = tag_groups.number)",
    )?
    .execute([&log.tenant, &log.user])?;
    Ok(())
}

fn clear(conn: &Connection, log: &LogId) -> Result<()> {
    for sql in [
        "DELETE FROM events WHERE tenant = ?1 AND user_id = ?2",
        "DELETE FROM tags
         WHERE number IN (SELECT number FROM tag_groups WHERE tenant = ?1 AND user_id = ?2)",
        "DELETE FROM tag_groups WHERE tenant = ?1 AND user_id = ?2",
        "DELETE FROM bodies WHERE tenant = ?1 AND user_id = ?2",
    ] {
        conn.prepare_cached(sql)?.execute([&log.tenant, &log.user])?;
    }
    Ok(())
}
