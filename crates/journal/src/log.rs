//! The kinds of log.

use std::fmt;

use memvouch_store::LogId;

use crate::error::Error;

/// What the stored names of a space's two logs begin with. No user's has a control character.
const SPACE: char = '\u{1e}';
const COLLECTION: char = '\u{1f}';

/// Names one log.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Log {
    /// The store's own settings.
    Store,
    /// A tenant's tenant-wide memory, blocks, snapshots, incidents, alerts and tokens.
    Tenant(String),
    /// One user of a tenant.
    User(String, String),
    /// One space of a tenant: its members, shared memories and notes.
    Space(String, String),
    /// That space's documents, which only those who ask for them need read.
    Collection(String, String),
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
            Self::Tenant(tenant)
            | Self::User(tenant, _)
            | Self::Space(tenant, _)
            | Self::Collection(tenant, _) => tenant,
        }
    }

    /// Its user, if it is a user's.
    pub fn user(&self) -> Option<&str> {
        match self {
            Self::User(_, user) => Some(user),
            _ => None,
        }
    }

    /// Its space, if it is one of a space's two.
    pub fn space(&self) -> Option<&str> {
        match self {
            Self::Space(_, space) | Self::Collection(_, space) => Some(space),
            _ => None,
        }
    }

    /// The log of the documents of its space.
    pub fn collection(&self) -> Self {
        Self::Collection(self.tenant().to_owned(), self.space().unwrap_or_default().to_owned())
    }

    /// Whether it holds a space's documents.
    pub fn is_collection(&self) -> bool {
        matches!(self, Self::Collection(..))
    }

    /// Its user, or `space:` and its space, for people to read.
    pub fn owner(&self) -> String {
        self.space().map_or_else(|| self.id().user, |space| format!("space:{space}"))
    }

    /// Its tenant's own log.
    pub fn above(&self) -> Self {
        Self::within(self.tenant(), None)
    }

    /// Its name in the database, which its keys are derived from too.
    pub fn id(&self) -> LogId {
        match self {
            Self::Space(tenant, space) => LogId::new(tenant, &format!("{SPACE}{space}")),
            Self::Collection(tenant, space) => LogId::new(tenant, &format!("{COLLECTION}{space}")),
            _ => LogId::new(self.tenant(), self.user().unwrap_or_default()),
        }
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
            _ if user.starts_with(SPACE) => Self::Space(tenant, user[1..].to_owned()),
            _ if user.starts_with(COLLECTION) => Self::Collection(tenant, user[1..].to_owned()),
            _ => Self::User(tenant, user),
        }
    }
}

impl fmt::Display for Log {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Store => f.write_str("the store's own log"),
            Self::Tenant(tenant) => write!(f, "the log of tenant {tenant:?}"),
            Self::Space(tenant, space) => {
                write!(f, "the log of space {space:?} in tenant {tenant:?}")
            }
            Self::Collection(tenant, space) => {
                write!(f, "the collection of space {space:?} in tenant {tenant:?}")
            }
            Self::User(tenant, user) => write!(f, "the log of user {user:?} in tenant {tenant:?}"),
        }
    }
}
