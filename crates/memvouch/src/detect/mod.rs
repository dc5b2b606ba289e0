//! Noticing what the gate cannot stop: contradictions, alerts, and the state of the controls.
//!
//! Alerts are derived from the logs by scans, off the paths of writes and recalls. All that lasts
//! is in the logs too, so any number of servers can share the work.

pub(crate) mod alerts;
pub(crate) mod census;
pub(crate) mod conflicts;
pub(crate) mod controls;
mod crowding;
pub(crate) mod entailment;
pub(crate) mod scan;
pub(crate) mod survey;
