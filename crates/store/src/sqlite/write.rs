//! Applies batches inside the caller's transaction.
//!
//! `secure_delete` zeroes a deleted row, but not the copies that SQLite left behind when it moved
//! that row between pages. So rows of `bodies` never move: new ones go at the end, and a deleted
//! one is overwritten with as many zeros, which SQLite does in place.

use rusqlite::{Connection, params};

use super::read::last_event;
use crate::{Batch, BodyKey, Head, LogId, Result, StoreError, TagRow, check};

/// Fewer blank rows than this are not worth a rewrite.
const BLANKS_TO_COMPACT: i64 = 1000;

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
        blank(conn, &batch.log, key)?;
        conn.prepare_cached(
            "DELETE FROM tags WHERE tenant = ?1 AND user_id = ?2 AND kind = ?3 AND id = ?4",
        )?
        .execute(params![tenant, user, key.kind, key.id.cast_signed()])?;
    }
    for event in &batch.events {
        let seq = event.seq.cast_signed();
        conn.prepare_cached("INSERT INTO events VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)")?.execute(
            params![tenant, user, seq, event.key_id, event.agent, event.payload, event.mac],
        )?;
    }
    for body in &batch.put {
        blank(conn, &batch.log, &body.key)?;
        let id = body.key.id.cast_signed();
        conn.prepare_cached("INSERT INTO bodies VALUES (?1, ?2, ?3, ?4, ?5, 1, ?6)")?
            .execute(params![tenant, user, body.key.kind, id, body.role, body.sealed])?;
    }
    for TagRow { key, tag } in &batch.tags {
        conn.prepare_cached("INSERT OR IGNORE INTO tags VALUES (?1, ?2, ?3, ?4, ?5)")?
            .execute(params![tenant, user, key.kind, key.id.cast_signed(), tag.cast_signed()])?;
    }
    Ok(Ok(()))
}

fn blank(conn: &Connection, log: &LogId, key: &BodyKey) -> Result<()> {
    conn.prepare_cached(
        "UPDATE bodies SET live = 0, sealed = zeroblob(length(sealed))
         WHERE live = 1 AND tenant = ?1 AND user_id = ?2 AND kind = ?3 AND id = ?4",
    )?
    .execute(params![log.tenant, log.user, key.kind, key.id.cast_signed()])?;
    Ok(())
}

fn clear(conn: &Connection, log: &LogId) -> Result<()> {
    for sql in [
        "DELETE FROM events WHERE tenant = ?1 AND user_id = ?2",
        "DELETE FROM tags WHERE tenant = ?1 AND user_id = ?2",
        "UPDATE bodies SET live = 0, sealed = zeroblob(length(sealed))
         WHERE live = 1 AND tenant = ?1 AND user_id = ?2",
    ] {
        conn.prepare_cached(sql)?.execute([&log.tenant, &log.user])?;
    }
    Ok(())
}

/// Gives the space of blank rows back once they outnumber the live ones, so that the rewrite
/// costs a constant amount for each deletion. Whole pages are freed, and so zeroed.
pub(super) fn compact(conn: &Connection) -> Result<()> {
    let (blanks, rows): (i64, i64) = conn.query_row(
        "SELECT count(*), (SELECT coalesce(max(rowid), 0) FROM bodies) FROM bodies WHERE live = 0",
        [],
        |row| row.try_into(),
    )?;
    if blanks >= BLANKS_TO_COMPACT && blanks > rows / 2 {
        conn.execute_batch(
            "CREATE TABLE kept AS SELECT * FROM bodies WHERE live = 1;
             DELETE FROM bodies;
             INSERT INTO bodies SELECT * FROM kept;
             DROP TABLE kept",
        )?;
    }
    Ok(())
}
