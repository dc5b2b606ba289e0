//! The shared store.

mod error;
mod pool;
mod read;
mod schema;
mod target;
mod tls;
mod write;

use std::cell::RefCell;
use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use postgres::Client;
use postgres::types::Type;
use r2d2::PooledConnection;

pub(crate) use self::pool::Connection;
use self::pool::{Dialer, Pool};
use self::read::Lend;
pub use self::schema::Login;
pub(crate) use self::target::Target;
use self::write::Locking;
use crate::{Batch, Fence, Reader, Result, Store, StoreError};

/// A writer checks the head after it has the lock, so each statement needs a new snapshot.
/// The keepalives free the locks of a client that has vanished.
const BEGIN: &str = "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '60s';
    SET LOCAL tcp_keepalives_idle = 10; SET LOCAL tcp_keepalives_interval = 5;
    SET LOCAL tcp_keepalives_count = 3";

/// A store in a PostgreSQL database, which any number of processes may share.
///
/// Async code must read and write from a blocking thread, but may connect and drop anywhere.
pub struct Postgres {
    target: Arc<Target>,
    // Separate pools, so that commits waiting on a fence starve neither the reads that would end
    // it nor the commits of other tenants.
    reads: Pool,
    commits: Pool,
    unfenced: Pool,
    fences: Pool,
    /// A commit has failed since the last trial write, perhaps for want of room.
    in_doubt: AtomicBool,
}

impl Postgres {
    /// Connects to a `postgres://` URL, and brings the schema up to date if the role may.
    pub fn connect(url: &str) -> Result<Self> {
        let target = Arc::new(Target::parse(url)?);
        let mut first = Connection::open(&target)?;
        apart(|| schema::prepare(&mut first))?;
        Ok(Self {
            reads: Pool::new(&target, 8, Some(first)),
            commits: Pool::new(&target, 4, None),
            unfenced: Pool::new(&target, 1, None),
            fences: Pool::new(&target, 4, None),
            in_doubt: AtomicBool::new(false),
            target,
        })
    }

    /// Brings the schema up to date, and creates or updates a role that can append but never
    /// rewrite history, and a role that can only read. It is safe to repeat.
    pub fn setup(admin_url: &str, writer: &Login, reader: &Login) -> Result<()> {
        let mut admin = Connection::open(&Arc::new(Target::parse(admin_url)?))?;
        apart(|| schema::setup(&mut admin, writer, reader))
    }

    fn commit_in_one_call(
        &self,
        mut conn: PooledConnection<Dialer>,
        batches: &[Batch],
        locking: Locking,
    ) -> Result<Vec<Result<()>>> {
        if conn.reads_committed {
            return self.noted(conn.watch(|client| write::apply(client, batches, locking)));
        }
        let mut writing = Writing::begin(conn)?;
        let results = self.noted(write::apply(&mut writing.conn, batches, locking))?;
        writing.finish().map(|()| results)
    }

    fn noted<T>(&self, written: Result<T>) -> Result<T> {
        self.in_doubt.fetch_or(matches!(written, Err(StoreError::Failed(_))), Relaxed);
        written
    }
}

/// Runs on a thread of its own, so that the caller may be inside an async runtime.
pub(crate) fn apart<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| scope.spawn(work).join()).unwrap_or_else(|panic| resume_unwind(panic))
}

impl Lend for Postgres {
    fn lend<T>(&self, read: impl FnOnce(&mut Client) -> Result<T>) -> Result<T> {
        let mut conn = self.reads.get()?;
        conn.watch(read)
    }
}

impl Store for Postgres {
    fn commit(&self, batches: &[Batch]) -> Result<Vec<Result<()>>> {
        let conn = self.commits.get()?;
        if write::is_one_call(batches) {
            return self.commit_in_one_call(conn, batches, Locking::Wait);
        }
        let mut writing = Writing::begin(conn)?;
        write::lock(&mut writing.conn, batches.iter())?;
        let results = self.noted(write::apply(&mut writing.conn, batches, Locking::Held))?;
        writing.finish().map(|()| results)
    }

    fn commit_unfenced(&self, batches: &[Batch]) -> Result<Vec<Result<()>>> {
        if !write::is_one_call(batches) {
            return self.commit(batches);
        }
        self.commit_in_one_call(self.unfenced.get()?, batches, Locking::Skip)
    }

    fn fence(&self, tenant: &str) -> Result<Box<dyn Fence + '_>> {
        let mut writing = Writing::begin(self.fences.get()?)?;
        writing.conn.query_typed("SELECT memvouch.lock_tenant($1)", &[(&tenant, Type::TEXT)])?;
        Ok(Box::new(Fenced { writing, tenant: tenant.to_owned() }))
    }

    fn snapshot(&self) -> Result<Box<dyn Reader + '_>> {
        // Its own connection, because a backup holds it for long.
        let mut conn = Connection::open(&self.target)?;
        conn.batch_execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SELECT 1")?;
        Ok(Box::new(Snapshot(RefCell::new(conn))))
    }

    /// SQL cannot ask for free space, and a trial write leaves dead rows, so one is made only
    /// after a commit has failed.
    fn check_writable(&self) -> Result<()> {
        self.lend(write::check_allowed)?;
        if self.in_doubt.load(Relaxed) {
            write::try_room(&mut Writing::begin(self.reads.get()?)?.conn)?;
            self.in_doubt.store(false, Relaxed);
        }
        Ok(())
    }

    /// A plain VACUUM would read whole indexes and still not overwrite the bytes, so none is run.
    fn scrub(&self) -> Result<Option<String>> {
        Ok(Some(
            "PostgreSQL keeps erased data, as ciphertext and keyed digests only, in its table \
             files until the space is reused or VACUUM FULL runs, in its write-ahead log until \
             that is overwritten, and in replicas, archives and backups as long as they keep it."
                .into(),
        ))
    }
}

/// An open write transaction, rolled back unless it is finished.
struct Writing {
    conn: PooledConnection<Dialer>,
    open: bool,
}

impl Writing {
    fn begin(conn: PooledConnection<Dialer>) -> Result<Self> {
        let mut writing = Self { conn, open: true };
        writing.conn.batch_execute(BEGIN)?;
        Ok(writing)
    }

    fn finish(mut self) -> Result<()> {
        self.conn.batch_execute("COMMIT")?;
        self.open = false;
        Ok(())
    }
}

impl Drop for Writing {
    fn drop(&mut self) {
        if self.open && self.conn.batch_execute("ROLLBACK").is_err() {
            self.conn.retire();
        }
    }
}

struct Fenced {
    writing: Writing,
    tenant: String,
}

impl Fence for Fenced {
    fn commit(self: Box<Self>, batches: &[Batch]) -> Result<()> {
        let Self { mut writing, tenant } = *self;
        write::lock(&mut writing.conn, batches.iter().filter(|batch| batch.log.tenant != tenant))?;
        let results = write::apply(&mut writing.conn, batches, Locking::Held)?;
        results.into_iter().collect::<Result<()>>()?;
        writing.finish()
    }
}

struct Snapshot(RefCell<Connection>);

impl Lend for Snapshot {
    fn lend<T>(&self, read: impl FnOnce(&mut Client) -> Result<T>) -> Result<T> {
        read(&mut self.0.borrow_mut())
    }
}
