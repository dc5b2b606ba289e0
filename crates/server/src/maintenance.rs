//! The work that no request asks for.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::mpsc::{self, RecvTimeoutError, Sender},
    thread,
    time::Duration,
};

const PAUSE: Duration = Duration::from_secs(5);

/// A job that a thread of its own repeats until this is dropped. Shutdown does not wait for a
/// round under way, so the job must be safe to cut off.
pub(crate) struct Repeating {
    _running: Sender<()>,
}

impl Repeating {
    /// Pauses between rounds, unless `round` says that it has more to do.
    pub fn start(mut round: impl FnMut() -> bool + Send + 'static) -> Self {
        let (running, stopped) = mpsc::channel();
        thread::spawn(move || {
            let mut pause = PAUSE;
            while stopped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                let behind = catch_unwind(AssertUnwindSafe(&mut round)).unwrap_or(false);
                pause = if behind { Duration::ZERO } else { PAUSE };
            }
        });
        Self { _running: running }
    }
}

/// Alerts, webhooks, model work and the nightly audit.
pub(crate) fn detection(operator: memvouch::Operator) -> Repeating {
    // A problem that lasts is logged once, not every round.
    let mut known = Vec::new();
    Repeating::start(move || {
        let done = operator.maintain();
        let problems = done.as_ref().map_or_else(|e| vec![e.to_string()], |d| d.problems.clone());
        for problem in problems.iter().filter(|problem| !known.contains(*problem)) {
            tracing::warn!(problem, "maintenance");
        }
        known = problems;
        let Ok(done) = done else { return false };
        if let Some(audit) = &done.audit {
            let (alerts, faults) = (audit.alerts.len(), audit.faults.len());
            tracing::info!(ok = audit.ok, alerts, faults, "audited");
        }
        done.behind
    })
}
