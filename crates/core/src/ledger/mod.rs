//! The state of one log: what its changes add up to. Nothing else is ever believed.
//!
//! Each change has a *tick*, its place in the log, which orders them whatever the clock did. A
//! ledger holds only the [strands](crate::event::Strand) that have been read, in any order, except
//! that a session comes after those that it continues.

mod activity;
mod entries;
pub mod lineage;
mod spaces;
mod state;
mod table;
mod watch;

pub use activity::{Action, SessionEntry, Source};
pub use entries::{Cut, Entry, Step, Token};
pub use lineage::{Ancestry, Node, Reach};
pub use spaces::Spaces;
pub use state::{Ledger, Stamp};
pub use table::{
    ActionAt, AlertAt, ConflictAt, OutOfPlace, RecordAt, SessionAt, SourceAt, Table, TokenAt,
};
pub use watch::{Alarm, Attempts, Lease, Message, News, Watch};
