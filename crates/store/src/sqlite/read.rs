//! The queries behind [`Reader`]. Each is one statement, so it sees one instant.

use rusqlite::{Connection, Params, Row, params};

use crate::{
    BodyKey, BodyQuery, BodyRow, EventRow, LogId, Reader, Result, StoreError, TagRow, check,
};

/// Lends a connection for one read.
pub(super) trait Lend {
    fn lend<T>(&self, read: impl FnOnce(&Connection) -> Result<T>) -> Result<T>;
}

/// Implements [`Reader`] for a type that implements [`Lend`].
macro_rules! reader {
    ($lender:ty) => {
        impl Reader for $lender {
            fn tenants(&self) -> Result<Vec<String>> {
                self.lend(|conn| names(conn, &in_any_table("tenant", "1"), []))
            }

            fn users(&self, tenant: &str) -> Result<Vec<String>> {
                self.lend(|conn| names(conn, &in_any_table("user_id", "tenant = ?1"), [tenant]))
            }

            fn events(&self, log: &LogId, from: u64, limit: usize) -> Result<Vec<EventRow>> {
                self.lend(|conn| events(conn, log, from, limit))
            }

            fn last_event(&self, log: &LogId) -> Result<Option<EventRow>> {
                self.lend(|conn| last_event(conn, log))
            }

            fn bodies(&self, log: &LogId, query: &BodyQuery<'_>) -> Result<Vec<BodyRow>> {
                self.lend(|conn| bodies(conn, log, query))
            }

            fn tags(&self, log: &LogId) -> Result<Vec<TagRow>> {
                self.lend(|conn| tags(conn, log))
            }

            fn tagged(&self, tenant: &str, tag: u64) -> Result<Vec<String>> {
                let groups = distinct("number", "tags", "tag = ?2");
                let sql = format!(
                    "SELECT user_id FROM ({groups}) CROSS JOIN tag_groups ON number = name
                     WHERE tenant = ?1"
                );
                self.lend(|conn| names(conn, &sql, params![tenant, tag.cast_signed()]))
            }

            fn keys_tagged(&self, log: &LogId, tag: u64) -> Result<Vec<BodyKey>> {
                let sql = "SELECT kind, id
                           FROM tag_groups CROSS JOIN tags INDEXED BY tags_by_tag USING (number)
                           WHERE tenant = ?1 AND user_id = ?2 AND tag = ?3";
                let params = params![log.tenant, log.user, tag.cast_signed()];
                self.lend(|conn| select(conn, sql, params, key))
            }
        }
    };
}
reader!(super::Sqlite);
reader!(super::Snapshot);

/// Selects a column's distinct values with one index seek each, where DISTINCT would visit rows.
fn distinct(column: &str, table: &str, filter: &str) -> String {
    let next = format!("SELECT min({column}) FROM {table} WHERE {filter}");
    format!(
        "SELECT name FROM (WITH RECURSIVE walk(name) AS (
             SELECT ({next})
             UNION ALL SELECT ({next} AND {column} > name) FROM walk WHERE name IS NOT NULL
         ) SELECT name FROM walk WHERE name IS NOT NULL)"
    )
}

fn in_any_table(column: &str, filter: &str) -> String {
    ["events", "bodies", "tag_groups"]
        .map(|table| distinct(column, table, filter))
        .join(" UNION ALL ")
}

fn names(conn: &Connection, sql: &str, params: impl Params) -> Result<Vec<String>> {
    select(conn, sql, params, |row| text(row, 0)).map(check::sorted)
}

fn events(conn: &Connection, log: &LogId, from: u64, limit: usize) -> Result<Vec<EventRow>> {
    let Some(floor) = check::floor(from) else { return Ok(Vec::new()) };
    // The rows are counted here because SQLite prepares a statement anew when LIMIT is bound.
    conn.prepare_cached(
        "SELECT seq, key_id, agent, payload, mac FROM events
         WHERE tenant = ?1 AND user_id = ?2 AND seq >= ?3 ORDER BY seq",
    )?
    .query_and_then(params![log.tenant, log.user, floor], event)?
    .take(limit)
    .collect()
}

pub(super) fn last_event(conn: &Connection, log: &LogId) -> Result<Option<EventRow>> {
    let sql = "SELECT seq, key_id, agent, payload, mac FROM events
               WHERE tenant = ?1 AND user_id = ?2 ORDER BY seq DESC LIMIT 1";
    Ok(select(conn, sql, [&log.tenant, &log.user], event)?.pop())
}

fn bodies(conn: &Connection, log: &LogId, query: &BodyQuery<'_>) -> Result<Vec<BodyRow>> {
    const IN_LOG: &str = "tenant = ?1 AND user_id = ?2";
    let kind = match query.kind {
        Some(_) => "kind = ?3".to_owned(),
        // Naming every kind lets the index reach the ids.
        None => format!("kind IN ({})", distinct("kind", "bodies", IN_LOG)),
    };
    let id = match query.ids {
        Some(_) => "id IN (SELECT value FROM json_each(?5))",
        None => "?5 IS NULL",
    };
    let ids = query.ids.map(|ids| {
        let ids: Vec<String> = ids.iter().map(|id| id.cast_signed().to_string()).collect();
        format!("[{}]", ids.join(","))
    });
    // Ids are random, so the rows are read in the order of the file and not of the index.
    let sql = format!(
        "SELECT kind, id, role, sealed FROM bodies
         WHERE rowid IN (SELECT rowid FROM bodies WHERE {IN_LOG} AND {kind} AND {id})
           AND (?4 IS NULL OR role = ?4)"
    );
    select(conn, &sql, params![log.tenant, log.user, query.kind, query.role, ids], |row| {
        Ok(BodyRow { key: key(row)?, role: text(row, 2)?, sealed: row.get(3)? })
    })
}

fn tags(conn: &Connection, log: &LogId) -> Result<Vec<TagRow>> {
    let sql = "SELECT kind, id, tag FROM tag_groups CROSS JOIN tags USING (number)
               WHERE tenant = ?1 AND user_id = ?2";
    select(conn, sql, [&log.tenant, &log.user], |row| {
        Ok(TagRow { key: key(row)?, tag: row.get::<_, i64>(2)?.cast_unsigned() })
    })
}

fn select<T>(
    conn: &Connection,
    sql: &str,
    params: impl Params,
    decode: impl Fn(&Row<'_>) -> Result<T>,
) -> Result<Vec<T>> {
    conn.prepare_cached(sql)?.query_and_then(params, decode)?.collect()
}

fn event(row: &Row<'_>) -> Result<EventRow> {
    Ok(EventRow {
        seq: check::seq(row.get(0)?)?,
        key_id: text(row, 1)?,
        agent: text(row, 2)?,
        payload: text(row, 3)?,
        mac: row.get(4)?,
    })
}

fn key(row: &Row<'_>) -> Result<BodyKey> {
    Ok(BodyKey { kind: text(row, 0)?, id: row.get::<_, i64>(1)?.cast_unsigned() })
}

/// Invalid UTF-8 comes back altered, so that the signature check can name the row.
fn text(row: &Row<'_>, column: usize) -> Result<String> {
    let bytes = row.get_ref(column)?.as_bytes().map_err(|e| StoreError::Corrupt(e.to_string()))?;
    Ok(str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes).into(), Into::into))
}
