//! Recovery commands: tracing, taking back, deleting, and looking after the store.

mod backup;
mod forget;
mod history;
mod incident;
mod keys;
mod reindex;
pub mod report;
mod revoke;
mod trace;

use memvouch::Result;

use crate::{Exit, Global};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show all that came of a source, session or record, or where a record came from
    Trace(trace::Trace),
    /// List every change to a user's records, or to one and its versions
    History(history::History),
    /// Name this moment, or list the named ones
    Snapshot(history::Snapshot),
    /// Show how a user's active records differ between two moments
    Diff(history::Diff),
    /// Put a user's or a tenant's memory back as it was
    Rollback(revoke::Rollback),
    /// Erase records or a whole user for good, and print a receipt that the key can check
    Forget(forget::Forget),
    /// Disable a source, session or record, and all that came of it
    Revoke(revoke::Revoke),
    /// Refuse every proposal made after reading a source, or lift such a block
    Block(revoke::Block),
    /// Erase what has outlived its retention period
    Sweep(forget::Sweep),
    /// Contain a poisoning, and write its report, notices and regression test
    Incident(incident::Incident),
    /// Write the whole store to one file, while it is in use
    Backup(backup::Backup),
    /// Put a backup back, without undoing later erasures and revocations
    Restore(backup::Restore),
    /// Give a user all their records, as JSON Lines
    Export(backup::Export),
    /// List or rotate the signing keys, or mark one as compromised
    Keys(keys::Keys),
    /// Write the signed end of every log, to keep elsewhere for `verify`
    Checkpoint(backup::Checkpoint),
    /// Give every record a vector from another embedding model
    Reindex(reindex::Reindex),
}

impl Command {
    pub fn run(self, global: &Global) -> Result<Exit> {
        match self {
            Self::Trace(command) => command.run(global),
            Self::History(command) => command.run(global),
            Self::Snapshot(command) => command.run(global),
            Self::Diff(command) => command.run(global),
            Self::Rollback(command) => command.run(global),
            Self::Forget(command) => command.run(global),
            Self::Revoke(command) => command.run(global),
            Self::Block(command) => command.run(global),
            Self::Sweep(command) => command.run(global),
            Self::Incident(command) => command.run(global),
            Self::Backup(command) => command.run(global),
            Self::Restore(command) => command.run(global),
            Self::Export(command) => command.run(global),
            Self::Keys(command) => command.run(global),
            Self::Checkpoint(command) => command.run(global),
            Self::Reindex(command) => command.run(global),
        }
    }
}

/// Where to look for the start of a trace, a revoke or an incident.
#[derive(clap::Args)]
struct Within {
    /// The tenant
    #[arg(long, default_value = memvouch::DEFAULT)]
    tenant: String,
    /// Look only in this user's sessions [default: every user's]
    #[arg(long)]
    user: Option<String>,
}

impl Within {
    fn target(&self, name: &str) -> memvouch::Target {
        self.user.iter().fold(memvouch::Target::named(name), |target, user| target.of_user(user))
    }
}
