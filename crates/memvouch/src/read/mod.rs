//! The read path: scope and filters, rank, verify each hit, log, and label.

pub(crate) mod actions;
pub(crate) mod context;
mod lanes;
mod names;
pub(crate) mod notes;
mod profile;
pub(crate) mod prompt;
pub(crate) mod query;
pub(crate) mod recall;
pub(crate) mod search;
mod section;
mod spaces;
pub(crate) mod turns;
