//! After poisoning: finding what it touched, taking it back, and deleting for real.

pub(crate) mod asked;
pub(crate) mod batch;
mod copies;
pub(crate) mod erase;
pub(crate) mod forget;
pub(crate) mod graph;
pub(crate) mod history;
pub(crate) mod import;
pub(crate) mod incident;
pub(crate) mod moment;
mod prune;
pub(crate) mod receipt;
pub(crate) mod removals;
pub(crate) mod report;
mod resemble;
pub(crate) mod revoke;
pub(crate) mod rollback;
pub(crate) mod snapshot;
pub(crate) mod spaces;
pub(crate) mod sweep;
pub(crate) mod target;
pub(crate) mod tend;
pub(crate) mod trace;

pub use batch::{Batch, FilePlace, ImportFile, ImportReport, ImportedRecord, LeftOut};
pub use graph::{Edge, Trace, TracedAction, TracedRecord, TracedSession, TracedSource};
pub use history::Diff;
pub use incident::{Incident, IncidentInfo, Notice, Replayed};
pub use moment::parse_moment;
pub use receipt::Receipt;
pub use report::{Report, Touched};
pub use snapshot::Snapshot;
pub use target::Target;
