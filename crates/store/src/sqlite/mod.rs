//! The embedded store.

mod file;
mod read;
mod write;

use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};
use rusqlite::backup::Backup;
use rusqlite::{Connection, ErrorCode};

use self::read::Lend;
use crate::{Batch, Fence, Reader, Result, Store, StoreError};

/// How long a writer waits for another, in this process or not.
const LOCK_WAIT: Duration = Duration::from_secs(60);

/// How long a scrub waits for readers to let go of the WAL.
const SCRUB_WAIT: Duration = Duration::from_secs(3);

const IDLE_READERS_MAX: usize = 8;

/// A store in one SQLite file, which any number of threads and processes may share.
///
/// Recent commits live in the `-wal` file beside it, even after closing: copy or move them together.
pub struct Sqlite {
    /// `None` in memory, where `writer` is the only connection and also serves reads.
    file: Option<PathBuf>,
    /// The right to write. It is apart from `writer` so that a fence leaves that free for reads.
    turn: Mutex<()>,
    writer: Mutex<Connection>,
    readers: Mutex<Vec<Connection>>,
}

impl Sqlite {
    /// Opens the store, or creates it, private to its owner, in a folder that exists.
    pub fn open(file: &Path) -> Result<Self> {
        let refuse = |why: String| {
            StoreError::Unusable(format!("cannot open the store {}: {why}", file.display()))
        };
        // Readers open later, perhaps from another working directory.
        let file = std::path::absolute(file).map_err(|error| refuse(error.to_string()))?;
        match file::open_writer(&file) {
            Ok(writer) => Ok(Self::new(Some(file), writer)),
            Err(StoreError::Unusable(why)) => Err(refuse(why)),
            Err(error) => Err(error),
        }
    }

    /// An empty store that touches no file.
    pub fn in_memory() -> Result<Self> {
        let conn = Connection::open_in_memory()?;
        file::migrate(&conn)?;
        Ok(Self::new(None, conn))
    }

    fn new(file: Option<PathBuf>, writer: Connection) -> Self {
        Self { file, turn: Mutex::new(()), writer: Mutex::new(writer), readers: Mutex::default() }
    }

    fn turn(&self) -> Result<MutexGuard<'_, ()>> {
        self.turn
            .try_lock_for(LOCK_WAIT)
            .ok_or_else(|| StoreError::Failed("another writer holds the store".into()))
    }

    fn begin(&self) -> Result<Writing<'_>> {
        let turn = self.turn()?;
        // In memory there is no other process, and an open write would stop snapshots.
        let begin = if self.file.is_some() { "BEGIN IMMEDIATE" } else { "BEGIN" };
        self.writer.lock().execute_batch(begin)?;
        Ok(Writing { writer: &self.writer, _turn: turn })
    }

    fn reader(&self, file: &Path) -> Result<Connection> {
        let idle = self.readers.lock().pop();
        idle.map_or_else(|| file::connect(file), Ok)
    }
}

impl Drop for Sqlite {
    fn drop(&mut self) {
        if let Some(file) = &self.file {
            // Only saves the next open some time: the commits are already durable.
            let _ = file::shorten_wal(self.writer.get_mut(), file);
        }
    }
}

impl Lend for Sqlite {
    fn lend<T>(&self, read: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let Some(file) = &self.file else { return read(&self.writer.lock()) };
        let conn = self.reader(file)?;
        let rows = read(&conn)?;
        let mut readers = self.readers.lock();
        if readers.len() < IDLE_READERS_MAX {
            readers.push(conn);
        }
        Ok(rows)
    }
}

impl Store for Sqlite {
    fn commit(&self, batches: &[Batch]) -> Result<Vec<Result<()>>> {
        self.begin()?.finish(|conn| batches.iter().map(|batch| write::apply(conn, batch)).collect())
    }

    fn fence(&self, _tenant: &str) -> Result<Box<dyn Fence + '_>> {
        Ok(Box::new(self.begin()?))
    }

    fn snapshot(&self) -> Result<Box<dyn Reader + '_>> {
        let Some(file) = &self.file else {
            let mut copy = Connection::open_in_memory()?;
            Backup::new(&self.writer.lock(), &mut copy)?.step(-1)?;
            return Ok(Box::new(Snapshot(copy)));
        };
        let conn = self.reader(file)?;
        // A transaction picks its instant at its first read.
        conn.execute_batch("BEGIN")?;
        conn.query_row("SELECT count(*) FROM sqlite_schema", [], |_| Ok(()))?;
        Ok(Box::new(Snapshot(conn)))
    }

    fn check_writable(&self) -> Result<()> {
        self.file.as_deref().map_or(Ok(()), file::check_writable)
    }

    fn scrub(&self) -> Result<Option<String>> {
        let deadline = Instant::now() + SCRUB_WAIT;
        while Instant::now() < deadline {
            // Short tries, because writers wait during each.
            let turn = self.turn()?;
            if file::truncate_wal(&self.writer.lock(), Duration::from_millis(100))? {
                return Ok(None);
            }
            drop(turn);
            sleep(Duration::from_millis(20));
        }
        Ok(Some(
            "A long read, such as a backup, was using the store, so encrypted copies of erased \
             data stay in its database and write-ahead log until an erasure runs after that read."
                .into(),
        ))
    }
}

/// An open write transaction, rolled back unless it is finished.
struct Writing<'a> {
    writer: &'a Mutex<Connection>,
    _turn: MutexGuard<'a, ()>,
}

impl Writing<'_> {
    fn finish<T>(self, write: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let conn = self.writer.lock();
        let result =
            write(&conn).and_then(|done| Ok(conn.execute_batch("COMMIT").map(|()| done)?));
        // Before the connection is free, because in memory a read would see the failed write.
        roll_back(&conn);
        result
    }
}

impl Drop for Writing<'_> {
    fn drop(&mut self) {
        roll_back(&self.writer.lock());
    }
}

fn roll_back(conn: &Connection) {
    if !conn.is_autocommit() {
        // If this fails, so does the next BEGIN, which reports it.
        let _ = conn.execute_batch("ROLLBACK");
    }
}

impl Fence for Writing<'_> {
    fn commit(self: Box<Self>, batches: &[Batch]) -> Result<()> {
        self.finish(|conn| batches.iter().try_for_each(|batch| write::apply(conn, batch)?))
    }
}

struct Snapshot(Connection);

impl Lend for Snapshot {
    fn lend<T>(&self, read: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        read(&self.0)
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        use rusqlite::Error::{IntegralValueOutOfRange, InvalidColumnType};
        let message = error.to_string();
        match (error.sqlite_error_code(), error) {
            // The tables are strict, so only an altered file holds a value of the wrong type.
            (Some(ErrorCode::DatabaseCorrupt), _)
            | (_, InvalidColumnType(..) | IntegralValueOutOfRange(..)) => Self::Corrupt(message),
            (Some(ErrorCode::NotADatabase | ErrorCode::CannotOpen), _)
            | (Some(ErrorCode::ReadOnly | ErrorCode::TooBig), _)
            | (Some(ErrorCode::ConstraintViolation | ErrorCode::Unknown) | None, _) => {
                Self::Unusable(message)
            }
            (Some(_), _) => Self::Failed(message),
        }
    }
}
