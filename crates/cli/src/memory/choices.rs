//! `choices`: whether a user's memory is on.

use memvouch::{CaptureMode, DEFAULT, Result};

use crate::{Exit, Global, global::Tenant};

#[derive(clap::Args)]
pub struct Choices {
    /// The user
    #[arg(long, default_value = DEFAULT)]
    user: String,
    #[command(flatten)]
    tenant: Tenant,
    /// Neither keep nor recall anything of theirs. What was kept stays
    #[arg(long)]
    pause: bool,
    /// End a pause. What they typed meanwhile is never captured
    #[arg(long, conflicts_with = "pause")]
    resume: bool,
    /// Capture all their statements, only explicit requests to remember, or nothing
    #[arg(long, value_name = "all|explicit|off")]
    capture: Option<CaptureMode>,
}

impl Choices {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let paused = (self.pause || self.resume).then_some(self.pause);
        let (tenant, user) = (&self.tenant.tenant, &self.user);
        let chosen = match (paused, self.capture) {
            (None, None) => global.open_to_read()?.user(tenant, user)?.choices()?,
            (paused, capture) => global.open()?.user(tenant, user)?.choose(paused, capture)?,
        };
        let (state, user) = (if chosen.paused { "paused" } else { "on" }, memvouch::reveal(user));
        global.show(&chosen, |out| {
            writeln!(out, "Memory is {state} for user {user}. Capture: {}.", chosen.capture)
        })?;
        Ok(Exit::Done)
    }
}
