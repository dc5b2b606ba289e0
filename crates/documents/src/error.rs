//! What can go wrong.

/// Why a document cannot be read. It completes "the document …".
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unreadable(pub(crate) String);
