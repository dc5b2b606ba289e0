//! After poisoning: finding what it touched, taking it back, deleting for real, and checking.

mod backup;
mod forget;
mod history;
mod incident;
mod keys;
mod moment;
mod report;
mod restore;
mod revoke;
mod rollback;
mod sweep;
mod target;
mod trace;
mod verify;

pub use backup::BackedUp;
pub use forget::Receipt;
pub use history::{Diff, Snapshot};
pub use incident::{Incident, IncidentInfo, Notice, Replayed};
pub use keys::KeyInfo;
pub use moment::parse_moment;
pub use report::{Report, Touched};
pub use restore::{Restored, UnknownLog};
pub use target::Target;
pub use trace::{Edge, Trace, TracedAction, TracedRecord, TracedSession, TracedSource};
pub use verify::{Fault, FaultKind, Verification};
