//! What can go wrong. No message holds memory text or a secret.

use std::path::Path;

use memvouch_store::StoreError;

/// Why the journal could not do what was asked.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Error {
    /// A keyring or a file is malformed.
    #[error("{0}")]
    Invalid(String),
    /// The store was altered behind the journal's back.
    #[error("{0}")]
    Integrity(String),
    /// Too many writes are waiting.
    #[error("too many writes are waiting; try again shortly")]
    Busy,
    /// The database, a file or the keyring is out of reach.
    #[error("{0}")]
    Storage(String),
}

/// The result of a journal call.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn file(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |error| Self::Storage(format!("{}: {error}", path.display()))
    }

    pub(crate) fn too_new() -> Self {
        Self::Storage("a newer release wrote to this store: upgrade memvouch".into())
    }
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Busy | StoreError::Conflict => Self::Busy,
            StoreError::Corrupt(_) => Self::Integrity(error.to_string()),
            StoreError::Unusable(_) | StoreError::Failed(_) => Self::Storage(error.to_string()),
        }
    }
}
