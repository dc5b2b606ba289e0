//! Commands that measure Memvouch.

mod eval;

use memvouch::Result;

use crate::{Exit, Global};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Measure attacks, capture and recall on a folder of research data, on a scratch store
    Eval(eval::Eval),
}

impl Command {
    pub fn run(self, global: &Global) -> Result<Exit> {
        match self {
            Self::Eval(eval) => eval.run(global),
        }
    }
}
