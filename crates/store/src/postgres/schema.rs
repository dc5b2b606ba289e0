//! Migrations and roles.

use postgres::IsolationLevel::ReadCommitted;
use postgres::types::Type;
use postgres::{Client, GenericClient, Transaction};
use postgres_protocol::escape::{escape_identifier, escape_literal};
use postgres_protocol::password::scram_sha_256;

use crate::{Result, StoreError, check};

/// Applied in order; the schema version is how many have run. Never edit a released one.
const MIGRATIONS: &[&str] = &[
    concat!(
        include_str!("v1_tables.sql"),
        include_str!("v1_reads.sql"),
        include_str!("v1_writes.sql"),
    ),
    include_str!("v2.sql"),
];

/// PostgreSQL cuts longer names short.
const NAME_BYTES_MAX: usize = 63;

/// A PostgreSQL role for [`Postgres::setup`](crate::Postgres::setup) to create.
#[derive(Clone)]
pub struct Login {
    /// The role's name.
    pub name: String,
    /// Its password. `None` sets none, and leaves an existing role's as it is.
    pub password: Option<String>,
}

/// Brings the schema up to date. Usually it is, and no lock is taken.
/// A role that may not migrate works on version 1 too, which only cannot drop old events.
pub(super) fn prepare(client: &mut Client) -> Result<()> {
    let version = version(client)?;
    if version == MIGRATIONS.len() || (version > 0 && !may_migrate(client)?) {
        return Ok(());
    }
    let mut tx = begin(client)?;
    migrate(&mut tx).map_err(|error| match error {
        StoreError::Unusable(why) => {
            StoreError::Unusable(format!("cannot bring the store's schema up to date: {why}"))
        }
        other => other,
    })?;
    Ok(tx.commit()?)
}

/// The version is read again under a lock, and must then be the latest.
fn begin(client: &mut Client) -> Result<Transaction<'_>> {
    let mut tx = client.build_transaction().isolation_level(ReadCommitted).start()?;
    tx.batch_execute("SET LOCAL lock_timeout = '60s'")?;
    Ok(tx)
}

fn may_migrate(client: &mut Client) -> Result<bool> {
    let owns = "SELECT FROM pg_class WHERE oid = 'memvouch.events'::regclass
                AND pg_has_role(relowner, 'USAGE') AND has_schema_privilege(relnamespace, 'CREATE')
                AND current_setting('transaction_read_only') = 'off'";
    Ok(!client.query_typed(owns, &[])?.is_empty())
}

fn version(client: &mut impl GenericClient) -> Result<usize> {
    let made = "SELECT FROM pg_tables WHERE schemaname = 'memvouch' AND tablename = 'migrations'";
    if client.query_typed(made, &[])?.is_empty() {
        return Ok(0);
    }
    let latest = "SELECT coalesce(max(version), 0) FROM memvouch.migrations";
    match usize::try_from(client.query_typed_one(latest, &[])?.try_get::<_, i32>(0)?) {
        Ok(version) if version <= MIGRATIONS.len() => Ok(version),
        Ok(version) => Err(check::newer(version, MIGRATIONS.len())),
        Err(_) => Err(StoreError::Corrupt("its schema version is negative".into())),
    }
}

fn migrate(tx: &mut Transaction<'_>) -> Result<()> {
    tx.batch_execute("SELECT pg_advisory_xact_lock(hashtextextended('memvouch migration', 0))")?;
    let version = version(tx)?;
    if version == 0 {
        create_schema(tx)?;
    }
    for (sql, number) in MIGRATIONS.iter().zip(1_i32..).skip(version) {
        tx.batch_execute(sql)?;
        tx.batch_execute(&format!("INSERT INTO memvouch.migrations VALUES ({number})"))?;
    }
    Ok(())
}

/// An administrator may have made the schema already, if it is empty.
fn create_schema(tx: &mut Transaction<'_>) -> Result<()> {
    let encoding: String = tx.query_typed_one("SHOW server_encoding", &[])?.try_get(0)?;
    if encoding != "UTF8" {
        return Err(StoreError::Unusable(format!("the database is in {encoding}, not UTF8")));
    }
    let used = "SELECT EXISTS (SELECT FROM pg_class WHERE relnamespace = pg_namespace.oid)
                FROM pg_namespace WHERE nspname = 'memvouch'";
    match tx.query_typed_opt(used, &[])?.map(|row| row.try_get(0)).transpose()? {
        None => Ok(tx.batch_execute("CREATE SCHEMA memvouch")?),
        Some(false) => Ok(()),
        Some(true) => Err(StoreError::Unusable(
            "the database has a schema named memvouch that is not a Memvouch store".into(),
        )),
    }
}

pub(super) fn setup(client: &mut Client, writer: &Login, reader: &Login) -> Result<()> {
    if writer.name == reader.name {
        return Err(StoreError::Unusable("the writer and reader need different names".into()));
    }
    let mut tx = begin(client)?;
    migrate(&mut tx)?;
    let writer_role = admit(&mut tx, writer)?;
    admit(&mut tx, reader)?;
    tx.batch_execute(&format!(
        "GRANT INSERT ON memvouch.events TO {writer_role};
         GRANT EXECUTE ON FUNCTION memvouch.drop_events TO {writer_role};
         GRANT INSERT, UPDATE, DELETE ON memvouch.bodies TO {writer_role};
         GRANT INSERT, DELETE ON memvouch.tags TO {writer_role}"
    ))?;
    confine(&mut tx, writer, "UPDATE, DELETE, TRUNCATE")?;
    confine(&mut tx, reader, "INSERT, UPDATE, DELETE, TRUNCATE")?;
    Ok(tx.commit()?)
}

/// Creates or updates a role that can read and no more. Returns its quoted name.
fn admit(tx: &mut Transaction<'_>, login: &Login) -> Result<String> {
    let name = &login.name;
    if name.is_empty() || name.len() > NAME_BYTES_MAX || name.contains('\0') {
        return Err(StoreError::Unusable(format!(
            "a role's name must be 1 to {NAME_BYTES_MAX} bytes, with no NUL"
        )));
    }
    if login.password.as_deref() == Some("") {
        return Err(StoreError::Unusable(format!("the password of role {name:?} is empty")));
    }
    let role = escape_identifier(name);
    // Only the hash is sent, so the password cannot reach the server's log.
    let password = login.password.as_ref().map_or_else(String::new, |password| {
        format!("PASSWORD {}", escape_literal(&scram_sha_256(password.as_bytes())))
    });
    let exists = "SELECT FROM pg_roles WHERE rolname = $1";
    let verb =
        if tx.query_typed(exists, &[(name, Type::TEXT)])?.is_empty() { "CREATE" } else { "ALTER" };
    tx.batch_execute(&format!("{verb} ROLE {role} LOGIN {password}")).map_err(
        |error| match error.as_db_error() {
            Some(why) => {
                StoreError::Unusable(format!("cannot set up role {name:?}: {}", why.message()))
            }
            None => error.into(),
        },
    )?;
    let database: String = tx.query_typed_one("SELECT current_database()", &[])?.try_get(0)?;
    tx.batch_execute(&format!(
        "GRANT CONNECT ON DATABASE {} TO {role};
         GRANT USAGE ON SCHEMA memvouch TO {role};
         REVOKE ALL ON ALL TABLES IN SCHEMA memvouch FROM {role};
         REVOKE ALL ON FUNCTION memvouch.drop_events FROM PUBLIC, {role};
         GRANT SELECT ON ALL TABLES IN SCHEMA memvouch TO {role}",
        escape_identifier(&database)
    ))?;
    Ok(role)
}

/// Refuses a role that has more power than it was granted here, through any role it can become.
fn confine(tx: &mut Transaction<'_>, login: &Login, forbidden: &str) -> Result<()> {
    let powers = tx.query_typed(
        "SELECT FROM pg_roles AS held, pg_class AS events
         WHERE events.oid = 'memvouch.events'::regclass AND pg_has_role($1::name, held.oid, 'MEMBER')
         AND (held.rolsuper OR held.rolbypassrls OR held.oid = events.relowner
              OR has_table_privilege(held.oid, events.oid, $2))",
        &[(&login.name, Type::TEXT), (&forbidden, Type::TEXT)],
    )?;
    if powers.is_empty() {
        return Ok(());
    }
    Err(StoreError::Unusable(format!(
        "role {:?} already has wider rights over the store than it should: choose another name",
        login.name
    )))
}
