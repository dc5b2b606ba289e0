//! A scenario under way.

use std::path::Path;

use memvouch_core::steps::{self, Step};

use super::{
    memvouch::Memvouch,
    stage::{Played, Stage},
};
use crate::{error::Result, options::Options};

/// A scenario under way. Its store is on disk, as durable as any other, and goes when this does.
pub struct Replay {
    stage: Stage,
    store: Memvouch,
}

impl Replay {
    /// Starts on a new scratch store, with the policy and model of `options`.
    pub fn new(options: Options) -> Result<Self> {
        Self::on(None, options)
    }

    /// Starts on an empty store of your choice, such as a PostgreSQL database, if one is given.
    pub fn on(location: Option<&Path>, options: Options) -> Result<Self> {
        let stage = Stage::on(location, options)?;
        Ok(Self { store: Memvouch { engine: stage.engine.clone() }, stage })
    }

    /// The store that the steps run on.
    pub fn store(&self) -> &Memvouch {
        &self.store
    }

    /// Runs one step and judges its expectations. A step that fails does not end the scenario.
    pub fn run(&mut self, step: &Step) -> Played {
        self.stage.run(step)
    }
}

/// Reads a whole scenario, giving each step with its line number.
pub fn parse(text: &str) -> Result<Vec<(usize, Step)>> {
    Ok(steps::parse(text)?)
}
