//! Commands for tracing, undoing and erasing.

use memvouch::Result;

use crate::{Exit, Global};

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _: &Global) -> Result<Exit> {
        match self {}
    }
}
