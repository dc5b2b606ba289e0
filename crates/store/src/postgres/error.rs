//! Sorts PostgreSQL's errors by what the caller can do about them.

use std::error::Error;

use crate::StoreError;

impl From<postgres::Error> for StoreError {
    fn from(error: postgres::Error) -> Self {
        let Some(refusal) = error.as_db_error() else { return Self::Failed(describe(&error)) };
        // The message alone: its detail may quote a row.
        let message = refusal.message().to_owned();
        let code = refusal.code().code();
        match (code.get(..2).unwrap_or(code), code) {
            (_, "42501") => Self::Unusable(format!(
                "PostgreSQL refused this role ({message}): use the writer role, or run \
                 `memvouch setup` as the database's owner"
            )),
            // Bad data, a broken constraint, a failed login, a missing object, a limit passed.
            ("22" | "23" | "28" | "3D" | "3F" | "42" | "54", _) => {
                Self::Unusable(format!("PostgreSQL: {message}"))
            }
            (_, "XX001" | "XX002") => Self::Corrupt(message),
            _ => Self::Failed(message),
        }
    }
}

/// The error with its causes.
pub(super) fn describe(error: &(dyn Error + 'static)) -> String {
    let chain = std::iter::successors(Some(error), |&error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
