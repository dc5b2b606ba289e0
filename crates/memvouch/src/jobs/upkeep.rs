//! Retention as part of ordinary use, so that nobody has to run a command.

use memvouch_journal::Log;

use crate::{
    engine::Engine,
    error::Result,
    record::{Observation, Retirement},
    recover::{asked::erase_asked, spaces::update_copies, tend::tend},
};

/// Erases what these turns asked to have kept nowhere, before the caller is told so.
pub(crate) fn honour(engine: &Engine, log: &Log, observed: &Observation) -> Result<()> {
    let is_asked = observed.retired.iter().any(|it| it.why == Retirement::OffTheRecord);
    if is_asked { erase_asked(engine, log) } else { Ok(()) }
}

/// Sweeps a little if anything is due, and has copies in spaces follow their originals. The caller's
/// own work is done, so a failure is only reported, and the next write tries again.
pub(crate) fn upkeep(engine: &Engine, log: &Log) {
    if let Err(error) = tend(engine, log) {
        tracing::warn!(code = error.code(), "a sweep failed");
    }
    tell_all(engine);
}

/// A sweep erases originals in idle logs too, so this is not only for the log that was written to.
pub(crate) fn tell_all(engine: &Engine) {
    let untold = std::mem::take(&mut *engine.untold.lock());
    for log in untold {
        if let Err(error) = update_copies(engine, &log) {
            tracing::warn!(code = error.code(), "a space was not told of a change");
        }
    }
}
