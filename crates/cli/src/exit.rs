//! Exit statuses.

use memvouch::Error;

/// How a command ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Done = 0,
    /// A check found something.
    Found = 1,
    BadInput = 2,
    Integrity = 3,
    Failed = 4,
}

impl Exit {
    /// `self` if the condition holds, and otherwise `Done`.
    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::Done }
    }
}

impl From<&Error> for Exit {
    fn from(error: &Error) -> Self {
        match error {
            Error::Invalid(_) | Error::NotFound(_) | Error::Conflict(_) => Self::BadInput,
            Error::Integrity(_) => Self::Integrity,
            _ => Self::Failed,
        }
    }
}
