//! Commands for spaces: members, shared memories and documents.

mod index;
mod manage;
mod share;

use memvouch::Result;

use crate::{Exit, Global};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List spaces; or make, show, change or delete one
    Space(manage::Arguments),
    /// Offer a memory to a space; or list, confirm, reject or withdraw what is offered
    Share(share::Share),
    /// Add Markdown, text, HTML and PDF files to a space's documents
    Index(index::Index),
}

impl Command {
    pub fn run(self, global: &Global) -> Result<Exit> {
        match self {
            Self::Space(command) => command.run(global),
            Self::Share(command) => command.run(global),
            Self::Index(command) => command.run(global),
        }
    }
}
