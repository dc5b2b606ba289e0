//! Commands for alerts, conflicts, the audit and the isolated models.

mod alerts;
mod audit;
mod conflicts;
mod isolated;

use memvouch::Result;

use crate::{Exit, Global};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Verify the store, look for drift, grade six controls, and send alerts to webhooks
    Audit(audit::Audit),
    /// List, acknowledge or resolve alerts
    Alerts(alerts::Alerts),
    /// List or settle records that contradict each other
    Conflicts(conflicts::Conflicts),
    /// Do what `serve` does in the background, once: alerts, models, webhooks, the nightly audit
    Maintain,
    /// Summarise an untrusted document in an isolated model call
    #[command(alias = "summarize")]
    Summarise(isolated::Summarise),
    /// Merge a user's old notes into summaries
    Consolidate(isolated::Consolidate),
}

impl Command {
    pub fn run(self, global: &Global) -> Result<Exit> {
        match self {
            Self::Audit(command) => command.run(global),
            Self::Alerts(command) => command.run(global),
            Self::Conflicts(command) => command.run(global),
            Self::Maintain => audit::maintain(global),
            Self::Summarise(command) => command.run(global),
            Self::Consolidate(command) => command.run(global),
        }
    }
}
