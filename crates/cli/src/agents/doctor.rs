//! `memvouch doctor`.

use memvouch::{Result, reveal};
use memvouch_agents::doctor::{Check, examine};
use serde_json::json;

use super::{MemoryFlags, here, pinned_flags};
use crate::{
    Exit, Global,
    output::{BAD, GOOD},
};

#[derive(clap::Args)]
pub struct Doctor {
    #[command(flatten)]
    memory: MemoryFlags,
}

impl Doctor {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let setup = self.memory.setup(global)?;
        let checks = examine(&setup, &here()?, &pinned_flags(global, &setup));
        global.show(&json!({ "checks": checks }), |out| {
            for Check { subject, finding, remedy, .. } in &checks {
                let (style, verdict) = if remedy.is_some() { (BAD, "fault") } else { (GOOD, "ok") };
                writeln!(out, "{style}{verdict:5}{style:#}  {subject}: {}", reveal(finding))?;
                remedy.iter().try_for_each(|remedy| {
                    writeln!(out, "       To mend it: {}", reveal(remedy))
                })?;
            }
            Ok(())
        })?;
        Ok(Exit::Found.when(checks.iter().any(|check| check.remedy.is_some())))
    }
}
