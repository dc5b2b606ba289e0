//! The read path: scope and filters, rank, verify each hit, log, and label.

mod index;
mod prompt;
mod rank;
mod recall;

pub(crate) use index::Index;
pub(crate) use prompt::render;
pub use recall::{Query, Recall};
