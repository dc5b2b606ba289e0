//! What would become of a typed turn.

use memvouch_journal::{Log, Run};

use super::{
    decided::{Taken, observation},
    observe::{Input, Turn},
    sessions::{Context, open_session},
    turn::observe,
};
use crate::{
    engine::Engine,
    error::{Error, Result},
    record::Observation,
};

/// Takes a turn through capture in a new session, and keeps none of it.
pub(crate) fn rehearse(engine: &Engine, log: &Log, role: &str, text: &str) -> Result<Observation> {
    if log.user().is_none() {
        return Err(Error::Invalid("only a user's own turns are captured".into()));
    }
    // The model loads first, since the tenant's writers wait for a preview.
    engine.embedder()?.embed("")?;
    engine.cascade(log.tenant(), Run::Preview, |cascade| {
        let (tx, mut taken) = (cascade.tx(log)?, Taken { quotes_all: true, ..Taken::default() });
        let session = open_session(tx, role, &Context::default())?;
        observe(engine, tx, session, &Input::typed(text), Turn::Now, &mut taken)?;
        observation(engine, tx, taken)
    })
}
