//! The read path: scope and filters, rank, verify each hit, log, and label.

pub(crate) mod actions;
pub(crate) mod notes;
pub(crate) mod prompt;
pub(crate) mod query;
pub(crate) mod rank;
pub(crate) mod recall;
