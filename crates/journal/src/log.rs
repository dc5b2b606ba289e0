//! The kinds of log.

use std::fmt;

use memvouch_store::LogId;

use crate::error::Error;

/// Names one log.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Log {
    /// The store's own settings.
    Store,
    /// A tenant's tenant-wide memory, blocks, snapshots, incidents, alerts and tokens.
    Tenant(String),
    /// One user of a tenant.
    User(String, String),
}

impl Log {
    /// A tenant's own log or, if a user is named, theirs.
    pub fn within(tenant: &str, user: Option<&str>) -> Self {
        LogId::new(tenant, user.unwrap_or_default()).into()
    }

    /// Its tenant. The store's own has the empty name, which no tenant can.
    pub fn tenant(&self) -> &str {
        match self {
            Self::Store => "",
            Self::Tenant(tenant) | Self::User(tenant, _) => tenant,
        }
    }

    /// Its user, if it is a user's.
    pub fn user(&self) -> Option<&str> {
        match self {
            Self::User(_, user) => Some(user),
            Self::Store | Self::Tenant(_) => None,
        }
    }

    /// Its tenant's own log.
    pub fn above(&self) -> Self {
        Self::within(self.tenant(), None)
    }

    /// Its name in the database, which its keys are derived from too.
    pub fn id(&self) -> LogId {
        LogId::new(self.tenant(), self.user().unwrap_or_default())
    }

    /// The error for a fault in it.
    pub fn broken(&self, cause: &str) -> Error {
        Error::Integrity(format!("{self} fails verification: {cause}"))
    }
}

impl From<LogId> for Log {
    fn from(LogId { tenant, user }: LogId) -> Self {
        match (tenant.is_empty(), user.is_empty()) {
            (true, true) => Self::Store,
            (_, true) => Self::Tenant(tenant),
            _ => Self::User(tenant, user),
        }
    }
}

impl fmt::Display for Log {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Store => f.write_str("the store's own log"),
            Self::Tenant(tenant) => write!(f, "the log of tenant {tenant:?}"),
            Self::User(tenant, user) => write!(f, "the log of user {user:?} in tenant {tenant:?}"),
        }
    }
}
