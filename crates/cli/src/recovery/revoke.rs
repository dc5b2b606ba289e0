//! `revoke`, `block` and `rollback`: taking back what should not be believed.

use memvouch::{Report, Result, Status, reveal};
use serde_json::json;

use super::{
    Within,
    report::{self, carry_out, if_any_change},
};
use crate::{
    Exit, Global,
    ask::Caution,
    global::{Tenant, Whose, moment},
    output::aside,
    wording::{count, time},
};

#[derive(clap::Args)]
pub struct Revoke {
    /// A record or a session by id; or a source by id, name or URL, domain, or SHA-256 of its text
    target: String,
    #[command(flatten)]
    within: Within,
    #[command(flatten)]
    caution: Caution,
}

impl Revoke {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let reviewer = global.open_required()?.reviewer(&self.within.tenant)?;
        let target = self.within.target(&self.target);
        let question = |preview: &Report| {
            let disabled = preview.changes.iter().filter(|touched| touched.to == Status::Disabled);
            let only_named = disabled.clone().all(|touched| Some(touched.memory) == target.memory);
            Ok((!only_named)
                .then(|| format!("disable {} for good", count(disabled.count(), "record"))))
        };
        report::show(
            global,
            &carry_out(&self.caution, |run| reviewer.revoke(&target, run), question)?,
        )
    }
}

#[derive(clap::Args)]
pub struct Block {
    /// A source's name or URL, its domain, or the SHA-256 of its text
    source: String,
    /// Lift the block
    #[arg(long)]
    lift: bool,
    #[command(flatten)]
    tenant: Tenant,
}

impl Block {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let reviewer = global.open_required()?.reviewer(&self.tenant.tenant)?;
        let changed = reviewer.block(&self.source, !self.lift)?;
        let state = match (self.lift, changed) {
            (false, true) => "is blocked from now on",
            (false, false) => "was blocked already",
            (true, true) => "is no longer blocked",
            (true, false) => "was not blocked",
        };
        let reply = json!({ "blocked": !self.lift, "changed": changed });
        global.show(&reply, |out| writeln!(out, "{} {state}.", reveal(&self.source)))?;
        Ok(Exit::Done)
    }
}

#[derive(clap::Args)]
pub struct Rollback {
    /// A date, a time or a snapshot
    #[arg(long, value_name = "WHEN")]
    to: String,
    #[command(flatten)]
    whose: Whose,
    /// Every user of the tenant, and its tenant-wide memory
    #[arg(long, conflicts_with_all = ["user", "role"])]
    all_users: bool,
    #[command(flatten)]
    caution: Caution,
}

impl Rollback {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let (store, Whose { tenant, user, .. }) = (global.open_required()?, &self.whose);
        let to = moment(&store, tenant, &self.to)?;
        if !global.json {
            let whose =
                if self.all_users { format!("tenant {tenant}") } else { format!("user {user}") };
            aside(|out| writeln!(out, "Rolling {} back to {}.", reveal(&whose), time(to)));
        }
        let rollback = |run| match self.all_users {
            true => store.reviewer(tenant)?.rollback(to, run),
            false => self.whose.user(&store)?.rollback(to, run),
        };
        report::show(global, &carry_out(&self.caution, rollback, if_any_change)?)
    }
}
