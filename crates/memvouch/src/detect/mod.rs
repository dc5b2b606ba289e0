//! Noticing what the gate cannot stop: contradictions, alerts, the audit, and telling people.
//!
//! Alerts are derived from the logs by scans, off the paths of writes and recalls. All that lasts
//! is in the logs too, so any number of servers can share the work.

mod alerts;
mod audit;
mod conflicts;
mod controls;
mod entailment;
mod maintain;
mod outbox;
mod scan;
mod survey;
mod tally;
mod webhook;

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::Arc,
};

use memvouch_core::{detect::Watched, event::Change, policy::Policy};
use memvouch_models::Entailment;
use memvouch_store::LogId;
use parking_lot::Mutex;

use crate::{Result, book::Book};
pub use alerts::Alert;
pub use audit::Audit;
pub use conflicts::Conflict;
pub use controls::{Control, Grade};
pub(crate) use entailment::Opposed;
pub use maintain::Maintenance;
pub use outbox::Delivery;

/// What one process remembers so as not to repeat work. Losing it loses nothing else.
pub(crate) struct Watcher {
    entailment: Option<Arc<dyn Entailment>>,
    scanned: Mutex<HashMap<LogId, scan::Scanned>>,
    /// The logs that this process has written to since it last tended them.
    written: Mutex<HashSet<LogId>>,
    rounds: Mutex<maintain::Rounds>,
    /// For each tenant whose own log is broken, the alert that cannot be written there.
    unlogged: Mutex<BTreeMap<String, alerts::Unlogged>>,
}

impl Watcher {
    pub fn new(policy: &Policy) -> Result<Self> {
        let model = policy.contradictions.model.as_deref().map(memvouch_models::entailment);
        let unknown =
            |error| crate::Error::Invalid(format!("policy: contradictions.model: {error}"));
        Ok(Self {
            entailment: model.transpose().map_err(unknown)?,
            scanned: Mutex::default(),
            written: Mutex::default(),
            rounds: Mutex::default(),
            unlogged: Mutex::default(),
        })
    }

    pub fn wrote(&self, log: &LogId) {
        let mut written = self.written.lock();
        if !written.contains(log) {
            written.insert(log.clone());
        }
    }
}

impl Book {
    pub fn note(&mut self, watched: Watched) -> Result<()> {
        self.append(Change::Watched(watched))
    }
}

/// Notes a failure once, and lets the rest of the work go on.
fn tolerate<T>(problems: &mut Vec<String>, result: Result<T>) -> Option<T> {
    let problem = result.as_ref().err().map(ToString::to_string);
    problems.extend(problem.filter(|problem| !problems.contains(problem)));
    result.ok()
}
