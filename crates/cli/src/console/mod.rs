//! The command that opens the console.

use memvouch::Result;

use crate::{Exit, Global};

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _: &Global) -> Result<Exit> {
        match self {}
    }
}

/// Opens the console on a scratch store that holds an incident.
pub fn demo(_: &Global) -> Result<Exit> {
    Err(memvouch::Error::Invalid("this build has no console".into()))
}
