//! Commands for running the server.

mod serve;
mod setup;
mod token;

use memvouch::Result;

use crate::{Exit, Global};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Serve the HTTP API, the console and MCP, so that agents need no key and no database
    Serve(Box<serve::Serve>),
    /// Create, list and revoke the server's tokens
    #[command(subcommand)]
    Token(token::Token),
    /// Prepare a PostgreSQL database: the schema, a writer role and a read-only role
    Setup(setup::Setup),
}

impl Command {
    pub fn run(self, global: &Global) -> Result<Exit> {
        match self {
            Self::Serve(command) => command.run(global),
            Self::Token(command) => command.run(global),
            Self::Setup(command) => command.run(global),
        }
        .map(|()| Exit::Done)
    }
}
