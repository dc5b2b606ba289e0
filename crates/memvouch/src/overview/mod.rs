//! Counts, pages and groupings, for a console.

pub(crate) mod activity;
pub(crate) mod held;
pub(crate) mod page;
pub(crate) mod quarantine;
pub(crate) mod tally;

pub use activity::{Overview, Writes};
pub use held::{Group, Groups, Held, Members, Upstream};
pub use page::Page;
pub use tally::{EXPIRING_DAYS, Tally, UNSAID_DAYS};
