//! After poisoning: finding what it touched, taking it back, deleting for real, and checking.

mod backup;
mod forget;
mod graph;
mod history;
mod import;
mod incident;
mod keys;
mod later;
mod moment;
mod receipt;
mod report;
mod restore;
mod revoke;
mod rollback;
mod sweep;
mod target;
mod trace;
mod verify;

pub use backup::BackedUp;
pub use graph::{Edge, Trace, TracedAction, TracedRecord, TracedSession, TracedSource};
pub use history::{Diff, Snapshot};
pub use incident::{Incident, IncidentInfo, Notice, Replayed};
pub use keys::KeyInfo;
pub use moment::parse_moment;
pub use receipt::Receipt;
pub use report::{Report, Touched};
pub use restore::{Restored, UnknownLog};
pub use target::Target;
pub use verify::{Fault, FaultKind, Verification};
