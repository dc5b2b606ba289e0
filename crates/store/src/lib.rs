//! Memvouch's storage: logs and erasable bodies in SQLite or PostgreSQL.
//!
//! A store holds rows and no rules. It sees only signed events and sealed bodies, and the
//! engine trusts nothing that it returns until the signatures check out.

mod check;
mod postgres;
mod queued;
mod rows;
mod sqlite;
#[cfg(feature = "testing")]
pub mod testing;

pub use self::postgres::{Login, Postgres};
pub use queued::{QueueStats, Queued};
pub use rows::{Batch, BodyKey, BodyQuery, BodyRow, EventRow, Head, LogId, TagRow};
pub use sqlite::Sqlite;

/// Why a store could not do what was asked.
#[derive(Debug, Clone, thiserror::Error)]
pub enum StoreError {
    /// Another writer moved a log's head first. Nothing was written; read again and retry.
    #[error("another writer got there first")]
    Conflict,
    /// The write queue is full or closing. Nothing was written.
    #[error("the write queue is full")]
    Busy,
    /// The database says that its files are damaged, or holds a value that no store writes.
    #[error("the database is damaged: {0}")]
    Corrupt(String),
    /// The location is not a store that this release can open, or it refused a statement.
    #[error("{0}")]
    Unusable(String),
    /// The database failed or is out of reach. A commit may or may not have landed.
    #[error("the database failed: {0}")]
    Failed(String),
}

/// The result of a store call.
pub type Result<T> = std::result::Result<T, StoreError>;

/// Reads rows. Every call but [`Reader::tenants`] is confined to one tenant or one log.
pub trait Reader {
    /// Every tenant that has a row in any table, sorted.
    fn tenants(&self) -> Result<Vec<String>>;

    /// Every user of the tenant that has a row in any table, sorted.
    fn users(&self, tenant: &str) -> Result<Vec<String>>;

    /// Up to `limit` events with `seq >= from`, in order.
    fn events(&self, log: &LogId, from: u64, limit: usize) -> Result<Vec<EventRow>>;

    /// The log's last event.
    fn last_event(&self, log: &LogId) -> Result<Option<EventRow>>;

    /// The log's bodies that match, in no set order.
    fn bodies(&self, log: &LogId, query: &BodyQuery<'_>) -> Result<Vec<BodyRow>>;

    /// Every tag of the log, in no set order.
    fn tags(&self, log: &LogId) -> Result<Vec<TagRow>>;

    /// The users of the tenant whose logs carry the tag, sorted and distinct.
    fn tagged(&self, tenant: &str, tag: u64) -> Result<Vec<String>>;

    /// The keys under which the log carries the tag, in no set order.
    fn keys_tagged(&self, log: &LogId, tag: u64) -> Result<Vec<BodyKey>> {
        Ok(self.tags(log)?.into_iter().filter(|row| row.tag == tag).map(|row| row.key).collect())
    }
}

/// A database of logs. Each read sees all that was committed before it began.
pub trait Store: Reader + Send + Sync {
    /// Writes the batches durably in one transaction, and gives one result for each.
    /// A batch whose log has moved gets [`StoreError::Conflict`] and does not stop the others.
    fn commit(&self, batches: &[Batch]) -> Result<Vec<Result<()>>>;

    /// Like [`Store::commit`], but where the database can tell, a batch whose tenant is fenced
    /// gets [`StoreError::Busy`] and does not keep the others waiting.
    fn commit_unfenced(&self, batches: &[Batch]) -> Result<Vec<Result<()>>> {
        self.commit(batches)
    }

    /// Holds back every other commit to the tenant, so that a busy log cannot starve a cascade.
    /// Reads through the store go on meanwhile. Its holder must not commit, fence or scrub
    /// through the store, which may wait for the fence.
    fn fence(&self, tenant: &str) -> Result<Box<dyn Fence + '_>>;

    /// A view of one instant, which does not hold writers back.
    fn snapshot(&self) -> Result<Box<dyn Reader + '_>>;

    /// Fails if a commit could not be written now: the disk is full, say, or the database is
    /// read-only. It waits for no writer and changes no row.
    fn check_writable(&self) -> Result<()> {
        self.commit(&[]).map(drop)
    }

    /// Clears deleted rows out of the database's files, as far as it can.
    /// Returns a sentence on what may remain and for how long, or `None` if nothing does.
    fn scrub(&self) -> Result<Option<String>>;
}

/// Sole write access to one tenant. Dropping it writes nothing.
pub trait Fence {
    /// Writes all the batches durably, or none.
    fn commit(self: Box<Self>, batches: &[Batch]) -> Result<()>;
}
