//! Retention as part of ordinary use, so that nobody has to run a command.

use memvouch_journal::Log;

use crate::{
    engine::Engine,
    recover::{spaces::update_copies, tend::tend},
};

/// Sweeps a little if anything is due, and has copies in spaces follow their originals. The caller's
/// own work is done, so a failure is only reported, and the next write tries again.
pub(crate) fn upkeep(engine: &Engine, log: &Log) {
    if let Err(error) = tend(engine, log) {
        tracing::warn!(code = error.code(), "a sweep failed");
    }
    let is_untold = engine.untold.lock().remove(log);
    if let Some(Err(error)) = is_untold.then(|| update_copies(engine, log)) {
        engine.untold.lock().insert(log.clone());
        tracing::warn!(code = error.code(), "a space was not told of a change");
    }
}
