//! The calls behind [`Reader`], each one round trip to a function in `v1_reads.sql`.

use postgres::fallible_iterator::FallibleIterator;
use postgres::types::{FromSql, ToSql, Type};
use postgres::{Client, Row};

use crate::{
    BodyKey, BodyQuery, BodyRow, EventRow, LogId, Reader, Result, StoreError, TagRow, check,
};

pub(super) type Param<'a> = (&'a (dyn ToSql + Sync), Type);

/// Lends a connection for one read.
pub(super) trait Lend {
    fn lend<T>(&self, read: impl FnOnce(&mut Client) -> Result<T>) -> Result<T>;
}

/// Implements [`Reader`] for a type that implements [`Lend`].
macro_rules! reader {
    ($lender:ty) => {
        impl Reader for $lender {
            fn tenants(&self) -> Result<Vec<String>> {
                names(self, "SELECT * FROM memvouch.list_tenants()", &[])
            }

            fn users(&self, tenant: &str) -> Result<Vec<String>> {
                names(self, "SELECT * FROM memvouch.list_users($1)", &[(&tenant, Type::TEXT)])
            }

            fn events(&self, log: &LogId, from: u64, limit: usize) -> Result<Vec<EventRow>> {
                events(self, log, from, limit)
            }

            fn last_event(&self, log: &LogId) -> Result<Option<EventRow>> {
                let sql = "SELECT seq, key_id, agent, payload, mac
                           FROM memvouch.read_last_event($1, $2)";
                Ok(select(self, sql, &in_log(log, &[]), event)?.pop())
            }

            fn bodies(&self, log: &LogId, query: &BodyQuery<'_>) -> Result<Vec<BodyRow>> {
                bodies(self, log, query)
            }

            fn tags(&self, log: &LogId) -> Result<Vec<TagRow>> {
                let sql = "SELECT kind, id, tag FROM memvouch.read_tags($1, $2)";
                select(self, sql, &in_log(log, &[]), |row| {
                    Ok(TagRow { key: key(row)?, tag: get::<i64>(row, 2)?.cast_unsigned() })
                })
            }

            fn tagged(&self, tenant: &str, tag: u64) -> Result<Vec<String>> {
                let sql = "SELECT * FROM memvouch.list_tagged($1, $2)";
                names(self, sql, &[(&tenant, Type::TEXT), (&tag.cast_signed(), Type::INT8)])
            }

            fn keys_tagged(&self, log: &LogId, tag: u64) -> Result<Vec<BodyKey>> {
                let sql = "SELECT kind, id FROM memvouch.read_tagged($1, $2, $3)";
                select(self, sql, &in_log(log, &[(&tag.cast_signed(), Type::INT8)]), key)
            }
        }
    };
}
reader!(super::Postgres);
reader!(super::Snapshot);

fn names(lender: &impl Lend, sql: &str, params: &[Param<'_>]) -> Result<Vec<String>> {
    select(lender, sql, params, |row| get(row, 0)).map(check::sorted)
}

fn events(lender: &impl Lend, log: &LogId, from: u64, limit: usize) -> Result<Vec<EventRow>> {
    let Some(floor) = check::floor(from) else { return Ok(Vec::new()) };
    let limit = i64::try_from(limit).unwrap_or(i64::MAX);
    let sql = "SELECT seq, key_id, agent, payload, mac FROM memvouch.read_events($1, $2, $3, $4)";
    select(lender, sql, &in_log(log, &[(&floor, Type::INT8), (&limit, Type::INT8)]), event)
}

fn bodies(lender: &impl Lend, log: &LogId, query: &BodyQuery<'_>) -> Result<Vec<BodyRow>> {
    let ids: Option<Vec<i64>> =
        query.ids.map(|ids| ids.iter().map(|id| id.cast_signed()).collect());
    let filters: [Param<'_>; 3] =
        [(&query.kind, Type::TEXT), (&query.role, Type::TEXT), (&ids, Type::INT8_ARRAY)];
    let sql = "SELECT kind, id, role, sealed FROM memvouch.read_bodies($1, $2, $3, $4, $5)";
    select(lender, sql, &in_log(log, &filters), |row| {
        Ok(BodyRow { key: key(row)?, role: get(row, 2)?, sealed: get(row, 3)? })
    })
}

fn in_log<'a>(log: &'a LogId, rest: &[Param<'a>]) -> Vec<Param<'a>> {
    let scope: [Param<'a>; 2] = [(&log.tenant, Type::TEXT), (&log.user, Type::TEXT)];
    [&scope, rest].concat()
}

fn select<T>(
    lender: &impl Lend,
    sql: &str,
    params: &[Param<'_>],
    decode: impl Fn(&Row) -> Result<T>,
) -> Result<Vec<T>> {
    lender.lend(|client| {
        let rows = client.query_typed_raw(sql, params.iter().cloned())?;
        rows.iterator().map(|row| decode(&row?)).collect()
    })
}

fn event(row: &Row) -> Result<EventRow> {
    Ok(EventRow {
        seq: check::seq(get(row, 0)?)?,
        key_id: get(row, 1)?,
        agent: get(row, 2)?,
        payload: get(row, 3)?,
        mac: get(row, 4)?,
    })
}

fn key(row: &Row) -> Result<BodyKey> {
    Ok(BodyKey { kind: get(row, 0)?, id: get::<i64>(row, 1)?.cast_unsigned() })
}

fn get<'a, T: FromSql<'a>>(row: &'a Row, column: usize) -> Result<T> {
    row.try_get(column).map_err(|error| StoreError::Corrupt(super::error::describe(&error)))
}
