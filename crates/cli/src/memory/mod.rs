//! Everyday commands: keeping, finding and reviewing memory.

mod archive;
mod choices;
mod context;
mod demo;
mod explain;
mod find;
mod ingest;
mod narrate;
mod policy;
mod remember;
mod replay;
mod review;
mod show;
mod verify;

use memvouch::Result;

use crate::{Exit, Global};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Read chat logs: keep what the user said, and hold back what others planted
    Ingest(ingest::Ingest),
    /// Find the memories that answer a question
    Recall(find::Recall),
    /// Print what a model should be told: the profile, and what bears on a question
    Context(context::Context),
    /// List or search what the user typed in past chats
    Turns(context::Turns),
    /// List records, as they are or as they were
    List(find::List),
    /// Say why a record was kept or held, and where it came from
    Show(show::Show),
    /// Keep a text as the user's own, verified and for good
    Remember(remember::Remember),
    /// Replace a record with a new version in the user's own words
    Edit(remember::Edit),
    /// Bring back a memory that was replaced, or lately forgotten by asking
    Reinstate(remember::Reinstate),
    /// Show what would become of each sentence of a typed turn, and store nothing
    Explain(explain::Explain),
    /// Decide on pending and quarantined records
    Review(review::Review),
    /// Pause or resume a user's memory, or choose what is captured
    Choices(choices::Choices),
    /// Check that nothing in the store is altered, missing or left behind
    Verify(verify::Verify),
    /// Show the policy in force, or write a rule as the operator
    Policy(policy::Policy),
    /// Run scenarios on a scratch store, and check their expectations
    Replay(replay::Replay),
    /// Watch an attack meet the defence, on a scratch store
    Demo(demo::Demo),
}

impl Command {
    pub fn run(self, global: &Global) -> Result<Exit> {
        match self {
            Self::Ingest(command) => command.run(global),
            Self::Recall(command) => command.run(global),
            Self::Context(command) => command.run(global),
            Self::Turns(command) => command.run(global),
            Self::List(command) => command.run(global),
            Self::Show(command) => command.run(global),
            Self::Remember(command) => command.run(global),
            Self::Edit(command) => command.run(global),
            Self::Reinstate(command) => command.run(global),
            Self::Explain(command) => command.run(global),
            Self::Review(command) => command.run(global),
            Self::Choices(command) => command.run(global),
            Self::Verify(command) => command.run(global),
            Self::Policy(command) => command.run(global),
            Self::Replay(command) => command.run(global),
            Self::Demo(command) => command.run(global),
        }
    }
}
