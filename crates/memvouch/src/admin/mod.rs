//! Running a store: backups, keys, tokens, models, and checking it.

pub(crate) mod backup;
pub(crate) mod keys;
mod later;
pub(crate) mod links;
pub(crate) mod reindex;
pub(crate) mod restore;
mod retire;
pub(crate) mod tokens;
pub(crate) mod verify;

pub use backup::BackedUp;
pub use keys::KeyInfo;
pub use reindex::Reindexed;
pub use restore::{Restored, UnknownLog};
pub use tokens::{IssuedToken, TokenInfo, TokenRequest};
pub use verify::{Fault, FaultKind, Verification};
