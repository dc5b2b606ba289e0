//! Asking the person at the terminal.

use std::io::{self, IsTerminal, Write};

use clap::Args;
use memvouch::{Error, Result};

use crate::output::{BOLD, aside};

/// Whether someone can see a question and answer it.
pub fn has_terminal() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// The answer to a question, trimmed. There is none once the input has ended.
pub fn line(question: &str) -> Option<String> {
    aside(|out| write!(out, "{BOLD}{question}{BOLD:#} "));
    io::stdin().lines().next()?.ok().map(|answer| answer.trim().to_owned())
}

/// The flags of every command that cannot be taken back.
#[derive(Args)]
pub struct Caution {
    /// Show what it would touch, and change nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Go ahead without asking
    #[arg(long, short)]
    pub yes: bool,
}

impl Caution {
    /// Passes under `--yes`, or once the person at the terminal has seen `plan` and agreed.
    /// `what` completes "This would …".
    pub fn agree(
        &self,
        what: &str,
        plan: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        if self.yes {
            return Ok(());
        }
        if !has_terminal() {
            return Err(Error::Invalid(format!(
                "this would {what}, and there is no terminal to ask at, so nothing changed\n\
                 Give --dry-run to see what it would touch, or --yes to go ahead."
            )));
        }
        aside(plan);
        let answer = line(&format!("This would {what}. Go ahead? [y/N]")).unwrap_or_default();
        match answer.to_lowercase().as_str() {
            "y" | "yes" => Ok(()),
            _ => Err(Error::Forbidden("you did not agree, so nothing changed".into())),
        }
    }
}
