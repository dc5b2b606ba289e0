//! What can go wrong. No message holds memory text or a secret.

/// Why a call failed. A held or refused write is a [`crate::Decision`], not an error.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input is malformed or over a limit. Nothing changed.
    #[error("{0}")]
    Invalid(String),
    /// There is no such thing in this scope.
    #[error("{0}")]
    NotFound(String),
    /// The thing is not in a state that allows this.
    #[error("{0}")]
    Conflict(String),
    /// The token is missing, unknown, expired or revoked.
    #[error("the token is missing, unknown, expired or revoked")]
    Unauthenticated,
    /// This actor may not do this.
    #[error("{0}")]
    Forbidden(String),
    /// The store was altered behind the engine's back.
    #[error("{0}")]
    Integrity(String),
    /// Too many writes are waiting. Nothing changed; try again shortly.
    #[error("too many writes are waiting; try again shortly")]
    Busy,
    /// A model is missing or failed.
    #[error("{0}")]
    Model(String),
    /// The database, a file or the keyring is out of reach.
    #[error("{0}")]
    Storage(String),
}

/// The result of an engine call.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// A stable code for programs.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Invalid(_) => "invalid_input",
            Self::NotFound(_) => "not_found",
            Self::Conflict(_) => "conflict",
            Self::Unauthenticated => "unauthenticated",
            Self::Forbidden(_) => "forbidden",
            Self::Integrity(_) => "integrity",
            Self::Busy => "busy",
            Self::Model(_) => "model_unavailable",
            Self::Storage(_) => "storage",
        }
    }

    /// The error as every interface gives it: `{"error": {"code", "message"}}`.
    pub fn to_json(&self) -> serde_json::Value {
        serde_json::json!({ "error": { "code": self.code(), "message": self.to_string() } })
    }

    pub(crate) fn missing(what: &str, id: impl std::fmt::Display) -> Self {
        Self::NotFound(format!("there is no {what} {id} in this scope"))
    }

    pub(crate) fn file(path: &std::path::Path) -> impl Fn(std::io::Error) -> Self {
        move |error| Self::Storage(format!("{}: {error}", path.display()))
    }
}
impl From<memvouch_journal::Error> for Error {
    fn from(error: memvouch_journal::Error) -> Self {
        use memvouch_journal::Error::*;
        match error {
            Invalid(cause) => Self::Invalid(cause),
            Integrity(cause) => Self::Integrity(cause),
            Busy => Self::Busy,
            Storage(cause) => Self::Storage(cause),
        }
    }
}

impl From<memvouch_store::StoreError> for Error {
    fn from(error: memvouch_store::StoreError) -> Self {
        memvouch_journal::Error::from(error).into()
    }
}

impl From<memvouch_core::messages::MessageError> for Error {
    fn from(error: memvouch_core::messages::MessageError) -> Self {
        Self::Invalid(error.to_string())
    }
}

impl From<memvouch_core::steps::StepError> for Error {
    fn from(error: memvouch_core::steps::StepError) -> Self {
        Self::Invalid(error.to_string())
    }
}

impl From<memvouch_models::ModelError> for Error {
    fn from(error: memvouch_models::ModelError) -> Self {
        Self::Model(error.to_string())
    }
}
