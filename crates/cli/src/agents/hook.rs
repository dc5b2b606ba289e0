//! `memvouch hook`.

use std::panic::{AssertUnwindSafe, catch_unwind};

use memvouch::{Error, Result};
use memvouch_agents::{
    Client,
    hook::{self, Hook},
};

use super::MemoryFlags;
use crate::{Exit, Global, narrowing::system_zone, output};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Host {
    ClaudeCode,
    Codex,
    GeminiCli,
}

impl From<Host> for Client {
    fn from(host: Host) -> Self {
        match host {
            Host::ClaudeCode => Self::ClaudeCode,
            Host::Codex => Self::Codex,
            Host::GeminiCli => Self::GeminiCli,
        }
    }
}

#[derive(clap::Args)]
pub struct Arguments {
    /// The program that sends the event
    host: Host,
    /// Count a prompt as typed if nothing shows who wrote it
    #[arg(long)]
    assume_typed: bool,
    #[command(flatten)]
    memory: MemoryFlags,
}

impl Arguments {
    /// A client goes ahead after any status but 2, so every failure has that one.
    pub fn run(self, global: &Global, subcommands: fn() -> Vec<String>) -> Exit {
        let crashed = |_| Err(Error::Storage("the hook crashed".into()));
        match catch_unwind(AssertUnwindSafe(|| self.handle(global, subcommands)))
            .unwrap_or_else(crashed)
        {
            Ok(()) => Exit::Done,
            Err(error) => {
                output::report(global.json, &error);
                output::warn(&format!(
                    "Memvouch stops the action when its hook fails. In your own terminal, fix the \
                     cause above (`memvouch doctor` helps), or switch the hooks off with \
                     `memvouch uninstall {}`.",
                    Client::from(self.host).name()
                ));
                Exit::BadInput
            }
        }
    }

    fn handle(&self, global: &Global, subcommands: fn() -> Vec<String>) -> Result<()> {
        let (setup, client) = (&self.memory.setup(global)?, self.host.into());
        let settings = Hook {
            setup,
            client,
            assume_typed: self.assume_typed,
            subcommands,
            timezone: system_zone,
        };
        hook::handle(&settings, std::io::stdin().lock())?.iter().try_for_each(output::print_json)
    }
}
