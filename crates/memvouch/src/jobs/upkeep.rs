//! Retention as part of ordinary use, so that nobody has to run a command.

use memvouch_journal::Log;

use crate::{engine::Engine, recover::tend::tend};

/// Sweeps a little, if anything is due. The caller's own work is done, so a failure is only reported.
pub(crate) fn upkeep(engine: &Engine, log: &Log) {
    if let Err(error) = tend(engine, log) {
        tracing::warn!(code = error.code(), "a sweep failed");
    }
}
