//! Commands that measure Memvouch.

mod eval;
mod redteam;

use memvouch::Result;

use crate::{Exit, Global};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Attack your policy with a built-in suite, on a scratch store, and show what it keeps
    Redteam(redteam::Redteam),
    /// Measure attacks, capture and recall on a folder of research data, on a scratch store
    Eval(eval::Eval),
}

impl Command {
    pub fn run(self, global: &Global) -> Result<Exit> {
        match self {
            Self::Redteam(redteam) => redteam.run(global),
            Self::Eval(eval) => eval.run(global),
        }
    }
}
