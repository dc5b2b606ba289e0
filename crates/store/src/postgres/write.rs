//! Sends batches to `memvouch.write` in `v1_writes.sql`, as columns.

use std::collections::BTreeMap;

use postgres::Client;
use postgres::types::Type;

use super::read::Param;
use crate::{Batch, Result, StoreError, check};

/// The server finds each batch's rows by scanning the call's arrays, so calls are kept short.
const CALL_BATCHES_MAX: usize = 128;

/// A call takes no more batches once it holds this much.
const CALL_BYTES_MAX: usize = 16 << 20;

/// How a call comes by the locks on its logs.
#[derive(Clone, Copy)]
pub(super) enum Locking {
    /// The caller's transaction has them.
    Held,
    /// It waits for them.
    Wait,
    /// It waits for other commits, and passes over tenants that are fenced.
    Skip,
}

/// Whether the batches fit one statement, which needs no transaction around it.
pub(super) fn is_one_call(batches: &[Batch]) -> bool {
    call_len(batches) == batches.len()
}

fn call_len(batches: &[Batch]) -> usize {
    let (mut bytes, mut drops) = (0, false);
    let has_room = |batch: &&Batch| {
        let before = bytes;
        bytes += batch.events.iter().map(|event| event.payload.len()).sum::<usize>();
        bytes += batch.put.iter().map(|body| body.sealed.len()).sum::<usize>();
        // A call drops events last, which must not reach a log that a later batch has replaced.
        let in_order = !drops || batch.after.is_some();
        drops |= batch.keep_from > 0 && batch.after.is_some();
        before < CALL_BYTES_MAX && in_order
    };
    batches.iter().take(CALL_BATCHES_MAX).take_while(has_room).count()
}

/// Locks the batches' logs until the caller's transaction ends.
pub(super) fn lock<'a>(
    client: &mut Client,
    batches: impl Iterator<Item = &'a Batch>,
) -> Result<()> {
    let (tenants, users): (Vec<&str>, Vec<&str>) = batches
        .filter(|batch| check::batch(batch).is_ok())
        .map(|batch| (batch.log.tenant.as_str(), batch.log.user.as_str()))
        .unzip();
    if !tenants.is_empty() {
        let logs: [Param<'_>; 2] = [(&tenants, Type::TEXT_ARRAY), (&users, Type::TEXT_ARRAY)];
        client.query_typed("SELECT memvouch.lock_logs($1, $2)", &logs)?;
    }
    Ok(())
}

/// Gives one result for each batch. Unless their locks are held, they must fit one call.
pub(super) fn apply(
    client: &mut Client,
    mut batches: &[Batch],
    locking: Locking,
) -> Result<Vec<Result<()>>> {
    let mut results = Vec::with_capacity(batches.len());
    while !batches.is_empty() {
        let (now, later) = batches.split_at(call_len(batches));
        let checks: Vec<Result<()>> = now.iter().map(check::batch).collect();
        let sound: Vec<&Batch> =
            now.iter().zip(&checks).filter(|(_, check)| check.is_ok()).map(|(b, _)| b).collect();
        let mut outcomes = call(client, &sound, locking)?.into_iter();
        results.extend(checks.into_iter().map(|check| check.and_then(|()| read(outcomes.next()))));
        batches = later;
    }
    Ok(results)
}

fn read(outcome: Option<String>) -> Result<()> {
    match outcome.as_deref() {
        Some("written") => Ok(()),
        Some("conflict") => Err(StoreError::Conflict),
        Some("fenced") => Err(StoreError::Busy),
        Some("needs_owner") => Err(StoreError::Unusable(
            "this role may not replace a log that has events: restore as the database's owner"
                .into(),
        )),
        _ => Err(StoreError::Corrupt("a log's last event is not valid".into())),
    }
}

fn call(client: &mut Client, batches: &[&Batch], locking: Locking) -> Result<Vec<String>> {
    let locking = match locking {
        Locking::Held => "held",
        Locking::Wait => "wait",
        Locking::Skip => "skip",
    };
    let heads = || batches.iter().map(|batch| batch.after.as_ref());
    let (delete_ends, deletes) = flatten(batches, |batch| &batch.delete);
    let (event_ends, events) = flatten(batches, |batch| &batch.events);
    // One statement cannot write a key twice, so only the last body for each is sent.
    let (put_ends, puts) = flatten(batches, |batch| {
        batch.put.iter().map(|body| (&body.key, body)).collect::<BTreeMap<_, _>>().into_values()
    });
    let (tag_ends, tags) = flatten(batches, |batch| &batch.tags);
    let params: [Param<'_>; 24] = [
        (&locking, Type::TEXT),
        (&column(batches, |batch| &batch.log.tenant), Type::TEXT_ARRAY),
        (&column(batches, |batch| &batch.log.user), Type::TEXT_ARRAY),
        (&column(heads(), |head| head.map(|head| head.seq.cast_signed())), Type::INT8_ARRAY),
        (&column(heads(), |head| head.map(|head| &head.mac)), Type::BYTEA_ARRAY),
        (&delete_ends, Type::INT8_ARRAY),
        (&column(&deletes, |key| &key.kind), Type::TEXT_ARRAY),
        (&column(&deletes, |key| key.id.cast_signed()), Type::INT8_ARRAY),
        (&event_ends, Type::INT8_ARRAY),
        (&column(&events, |event| event.seq.cast_signed()), Type::INT8_ARRAY),
        (&column(&events, |event| &event.key_id), Type::TEXT_ARRAY),
        (&column(&events, |event| &event.agent), Type::TEXT_ARRAY),
        (&column(&events, |event| &event.payload), Type::TEXT_ARRAY),
        (&column(&events, |event| &event.mac), Type::BYTEA_ARRAY),
        (&put_ends, Type::INT8_ARRAY),
        (&column(&puts, |body| &body.key.kind), Type::TEXT_ARRAY),
        (&column(&puts, |body| body.key.id.cast_signed()), Type::INT8_ARRAY),
        (&column(&puts, |body| &body.role), Type::TEXT_ARRAY),
        (&column(&puts, |body| &body.sealed), Type::BYTEA_ARRAY),
        (&tag_ends, Type::INT8_ARRAY),
        (&column(&tags, |tag| &tag.key.kind), Type::TEXT_ARRAY),
        (&column(&tags, |tag| tag.key.id.cast_signed()), Type::INT8_ARRAY),
        (&column(&tags, |tag| tag.tag.cast_signed()), Type::INT8_ARRAY),
        (&column(batches, |batch| batch.keep_from.cast_signed()), Type::INT8_ARRAY),
    ];
    let drop = if batches.iter().any(|batch| batch.keep_from > 0) && may_drop(client)? {
        ", CASE WHEN outcome = 'written' AND $24[i] > 0
           THEN memvouch.drop_events($2[i], $3[i], $24[i]) END"
    } else {
        ""
    };
    // The timeout is set within an argument, so that it comes first and costs no round trip.
    let sql = format!(
        "SELECT outcome {drop} FROM memvouch.write(
             CASE WHEN set_config('lock_timeout', '60s', true) <> '' THEN $1 END, $2, $3, $4, $5,
             $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22, $23
         ) WITH ORDINALITY AS batch (outcome, i)"
    );
    // This returns only once the server is ready again, and so after any implicit commit.
    client.query_typed(&sql, &params)?.iter().map(|row| Ok(row.try_get(0)?)).collect()
}

/// Asked each time, because the owner may migrate the schema while this process runs.
fn may_drop(client: &mut Client) -> Result<bool> {
    let sql = "SELECT WHERE has_function_privilege(
               to_regprocedure('memvouch.drop_events(text, text, bigint)'), 'EXECUTE')";
    Ok(!client.query_typed(sql, &[])?.is_empty())
}

pub(super) fn check_allowed(client: &mut Client) -> Result<()> {
    let sql = "SELECT current_setting('transaction_read_only')::boolean,
               has_table_privilege('memvouch.events', 'INSERT')";
    let row = client.query_typed_one(sql, &[])?;
    match (row.try_get(0)?, row.try_get(1)?) {
        (true, _) => Err(StoreError::Unusable("the database is read-only".into())),
        (_, false) => Err(StoreError::Unusable("this role may not write: use the writer".into())),
        _ => Ok(()),
    }
}

/// Writes a body that does not compress, for the caller to roll back.
pub(super) fn try_room(client: &mut Client) -> Result<()> {
    Ok(client.batch_execute(&format!(
        "SELECT memvouch.enter('', '', NULL);
         INSERT INTO memvouch.bodies
         SELECT '', '', 'trial', pg_backend_pid(), '', string_agg(sha256(int4send(n)), '')
         FROM generate_series(1, {}) AS n",
        check::ROOM_BYTES_MIN / 32
    ))?)
}

/// The rows of all batches in one list, and a 0 followed by where each batch's rows end.
fn flatten<'a, Rows: IntoIterator>(
    batches: &[&'a Batch],
    rows_of: impl Fn(&'a Batch) -> Rows,
) -> (Vec<i64>, Vec<Rows::Item>) {
    let (mut ends, mut rows) = (vec![0], Vec::new());
    for batch in batches {
        rows.extend(rows_of(batch));
        ends.push(rows.len() as i64);
    }
    (ends, rows)
}

fn column<Row, T>(rows: impl IntoIterator<Item = Row>, field: impl Fn(Row) -> T) -> Vec<T> {
    rows.into_iter().map(field).collect()
}
