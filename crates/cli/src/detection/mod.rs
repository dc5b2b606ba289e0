//! Commands for alerts, conflicts and the audit.

use memvouch::Result;

use crate::{Exit, Global};

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _: &Global) -> Result<Exit> {
        match self {}
    }
}
