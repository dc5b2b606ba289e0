//! Creates, recognises and migrates the database file, and looks after its WAL.

use std::fs::{self, OpenOptions};
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags, Transaction, TransactionBehavior};

use super::LOCK_WAIT;
use crate::{Result, StoreError, check};

/// "MVCH".
const APPLICATION_ID: i32 = 0x4d56_4348;

/// Applied in order; the schema version is how many have run. Never edit a released one.
const MIGRATIONS: &[&str] = &[include_str!("v1.sql"), include_str!("v2.sql")];

/// The first process to open a store reads its whole WAL, so an idle one is kept this short.
const IDLE_WAL_BYTES_MAX: u64 = 512 * 1024;

/// Opens the connection that writes, creating and migrating the file as needed.
pub(super) fn open_writer(file: &Path) -> Result<Connection> {
    create_private(file)?;
    let conn = connect(file)?;
    // Asked first, so that someone else's database is left as it was.
    let version = version(&conn)?;
    use_wal(&conn)?;
    // Erasure relies on the bundled SQLite: in older ones, such as 3.40, `secure_delete` misses
    // the copies that rebalancing leaves in the unused part of a page.
    conn.execute_batch(
        "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON;
         PRAGMA journal_size_limit = 16777216; PRAGMA cache_size = -32768",
    )?;
    if version < MIGRATIONS.len() {
        migrate(&conn)?;
    }
    shorten_wal(&conn, file)?;
    Ok(conn)
}

pub(super) fn connect(file: &Path) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let conn = Connection::open_with_flags(file, flags)?;
    conn.busy_timeout(LOCK_WAIT)?;
    // A checkpoint on every close would more than double a short command's fsyncs.
    conn.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    // Whoever can edit the file must not get to run SQL inside our transactions.
    conn.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false)?;
    conn.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
    conn.execute_batch("PRAGMA temp_store = MEMORY")?;
    Ok(conn)
}

/// SQLite gives the WAL and SHM files the permissions of the database.
fn create_private(file: &Path) -> Result<()> {
    // Closing any descriptor drops all of this process's locks on the file,
    // so no other thread may start to use it until ours is closed.
    static CREATING: Mutex<()> = Mutex::new(());
    let _creating = CREATING.lock();
    let mut options = OpenOptions::new();
    options.write(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    match options.open(file).map(drop) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => {
            Err(StoreError::Unusable(error.to_string()))
        }
        _ => Ok(()),
    }
}

fn version(conn: &Connection) -> Result<usize> {
    let (id, version, used): (i32, i32, bool) = conn.query_row(
        "SELECT application_id, user_version, EXISTS (SELECT 1 FROM sqlite_schema)
         FROM pragma_application_id, pragma_user_version",
        [],
        |row| row.try_into(),
    )?;
    match (id, usize::try_from(version)) {
        (0, Ok(0)) if !used => Ok(0),
        (APPLICATION_ID, Ok(version)) if version <= MIGRATIONS.len() => Ok(version),
        (APPLICATION_ID, Ok(version)) => Err(check::newer(version, MIGRATIONS.len())),
        _ => Err(StoreError::Unusable("it is a SQLite database, but not a Memvouch store".into())),
    }
}

/// The switch upgrades a read lock, which fails at once instead of calling the busy handler.
fn use_wal(conn: &Connection) -> Result<()> {
    let deadline = Instant::now() + LOCK_WAIT;
    loop {
        match conn.query_row("PRAGMA journal_mode = WAL", [], |row| row.get::<_, String>(0)) {
            Ok(mode) if mode == "wal" => return Ok(()),
            Ok(_) => return Err(StoreError::Unusable("its file system cannot hold a WAL".into())),
            Err(error)
                if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
                    && Instant::now() < deadline =>
            {
                sleep(Duration::from_millis(2));
            }
            Err(error) => return Err(error.into()),
        }
    }
}

pub(super) fn migrate(conn: &Connection) -> Result<()> {
    let tx = Transaction::new_unchecked(conn, TransactionBehavior::Immediate)?;
    // Another process may have migrated while this one waited for the lock.
    let pending = &MIGRATIONS[version(&tx)?..];
    if !pending.is_empty() {
        pending.iter().try_for_each(|sql| tx.execute_batch(sql))?;
        tx.pragma_update(None, "application_id", APPLICATION_ID)?;
        tx.pragma_update(None, "user_version", MIGRATIONS.len() as i64)?;
    }
    Ok(tx.commit()?)
}

/// Tries a nameless file beside the database, since a trial commit would wait for writers, and
/// could fit in the slack of the WAL on a disk that is full.
pub(super) fn check_writable(file: &Path) -> Result<()> {
    if connect(file)?.is_readonly(rusqlite::MAIN_DB)? {
        return Err(StoreError::Unusable("the store's file is read-only".into()));
    }
    tempfile::tempfile_in(file.parent().unwrap_or(file))
        .and_then(|mut trial| trial.write_all(&vec![1; check::ROOM_BYTES_MIN]))
        .map_err(|error| StoreError::Failed(format!("its folder cannot be written: {error}")))
}

/// Without this, a run of short-lived processes would grow the WAL for ever: SQLite reuses it
/// only when a process writes after a checkpoint that is still on record in shared memory.
pub(super) fn shorten_wal(conn: &Connection, file: &Path) -> Result<()> {
    let mut wal = file.as_os_str().to_owned();
    wal.push("-wal");
    if fs::metadata(wal).is_ok_and(|wal| wal.len() > IDLE_WAL_BYTES_MAX) {
        truncate_wal(conn, Duration::ZERO)?;
    }
    Ok(())
}

/// Moves the WAL into the database and empties it. False if it was still in use after `wait`.
pub(super) fn truncate_wal(conn: &Connection, wait: Duration) -> Result<bool> {
    conn.busy_timeout(wait)?;
    let busy = conn.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>(0));
    conn.busy_timeout(LOCK_WAIT)?;
    Ok(!busy?)
}
