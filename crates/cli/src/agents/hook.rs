//! `memvouch hook`.

use std::panic::{AssertUnwindSafe, catch_unwind};

use memvouch::{Error, Result};
use memvouch_agents::hook::Hook;

use crate::{Exit, Global, global::Whose, output};

const RECOVERY: &str = "Memvouch stops the action when its hook fails. In your own terminal, fix \
    the cause above (`memvouch verify` checks the store), or switch the hooks off with \
    `memvouch uninstall claude-code`.";

#[derive(Clone, clap::ValueEnum)]
enum Host {
    ClaudeCode,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// The program that sends the event
    host: Host,
    /// Count a prompt as typed if the event does not say who wrote it
    #[arg(long)]
    assume_typed: bool,
    #[command(flatten)]
    whose: Whose,
}

impl Arguments {
    /// Claude Code goes ahead after any status but 2, so every failure has that one.
    pub fn run(self, global: &Global, subcommands: fn() -> Vec<String>) -> Exit {
        let crashed = |_| Err(Error::Storage("the hook crashed".into()));
        match catch_unwind(AssertUnwindSafe(|| self.handle(global, subcommands)))
            .unwrap_or_else(crashed)
        {
            Ok(()) => Exit::Done,
            Err(error) => {
                output::report(global.json, &error);
                output::warn(RECOVERY);
                Exit::BadInput
            }
        }
    }

    fn handle(&self, global: &Global, subcommands: fn() -> Vec<String>) -> Result<()> {
        let setup = super::setup(global, &self.whose)?;
        let reply = match self.host {
            Host::ClaudeCode => {
                Hook { setup: &setup, assume_typed: self.assume_typed, subcommands }
                    .handle(std::io::stdin().lock())?
            }
        };
        reply.iter().try_for_each(output::print_json)
    }
}
