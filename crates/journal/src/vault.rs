//! What every log of a store shares.

use std::sync::Arc;

use jiff::Timestamp;
use memvouch_store::{LogId, Reader, Store};

use crate::{checkpoint::Checkpoints, error::Result, keys::Keys, log::Log};

/// A source of the time.
pub type Clock = Arc<dyn Fn() -> Timestamp + Send + Sync>;

/// The database, and the two things that are kept outside it.
pub struct Vault {
    /// The database.
    pub store: Arc<dyn Store>,
    /// The keyring.
    pub keys: Keys,
    /// The checkpoints.
    pub checkpoints: Checkpoints,
    /// The clock.
    pub clock: Clock,
    /// Whether a log of format 1 loses the year that it gave to what users said, as it is read.
    pub statements_last: bool,
}

impl Vault {
    /// In whole microseconds, so that a time survives a trip through Python and back.
    pub fn now(&self) -> Timestamp {
        let now = (self.clock)();
        Timestamp::from_microsecond(now.as_microsecond()).unwrap_or(now)
    }

    /// Every log that has rows, tenant by tenant, the store's own first.
    pub fn logs(&self) -> Result<Vec<Log>> {
        logs_in(&*self.store, None)
    }

    /// Every log of a tenant that has rows, its own first.
    pub fn logs_of(&self, tenant: &str) -> Result<Vec<Log>> {
        logs_in(&*self.store, Some(tenant))
    }

    /// Where a log claims to end. This is only a hint, and nothing is verified.
    pub fn head_of(&self, log: &Log) -> Result<u64> {
        Ok(self.store.last_event(&log.id())?.map_or(0, |last| last.seq))
    }
}

/// The logs that have rows: one tenant's, or all.
pub(crate) fn logs_in(reader: &dyn Reader, tenant: Option<&str>) -> Result<Vec<Log>> {
    let mut logs = Vec::new();
    for tenant in tenant.map_or_else(|| reader.tenants(), |tenant| Ok(vec![tenant.to_owned()]))? {
        logs.extend(reader.users(&tenant)?.iter().map(|user| Log::from(LogId::new(&tenant, user))));
    }
    Ok(logs)
}
