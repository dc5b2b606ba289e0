//! `memvouch audit` and `memvouch maintain`.

use std::io::{self, Write};

use memvouch::{Delivery, Error, Grade, Result, reveal};
use serde::Serialize;

use super::alerts;
use crate::{
    Exit, Global,
    output::{BAD, BOLD, GOOD, WARN, warn},
};

#[derive(clap::Args)]
pub struct Audit {
    /// Only this tenant [default: the whole store]
    #[arg(long)]
    tenant: Option<String>,
    /// Leave alerts in the outbox, for a server or `memvouch maintain` to send
    #[arg(long)]
    no_send: bool,
}

#[derive(Serialize)]
struct Audited {
    #[serde(flatten)]
    audit: memvouch::Audit,
    delivery: Delivery,
}

impl Audit {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let store = global.open_required()?;
        let audit = match &self.tenant {
            Some(tenant) if !store.operator().tenants()?.contains(tenant) => {
                return Err(Error::NotFound(format!("there is no tenant {tenant:?}")));
            }
            Some(tenant) => store.reviewer(tenant)?.audit()?,
            None => store.operator().audit()?,
        };
        let delivery =
            if self.no_send { Delivery::default() } else { store.operator().deliver()? };
        let done = Audited { audit, delivery };
        let Audited { audit, delivery } = &done;
        global
            .show(&done, |out| write_audit(out, audit).and_then(|()| write_sent(out, delivery)))?;
        audit.problems.iter().chain(&delivery.problems).for_each(|problem| warn(problem));
        Ok(match audit {
            audit if !audit.faults.is_empty() => Exit::Integrity,
            audit if !audit.problems.is_empty() => Exit::Failed,
            audit if !audit.ok => Exit::Found,
            _ => Exit::Done,
        })
    }
}

pub fn maintain(global: &Global) -> Result<Exit> {
    let operator = global.open_required()?.operator();
    let mut done = operator.maintain()?;
    while done.behind {
        let next = operator.maintain()?;
        done.alerts += next.alerts;
        done.conflicts += next.conflicts;
        done.extracted += next.extracted;
        done.delivery.sent += next.delivery.sent;
        done.problems.extend(next.problems);
        (done.behind, done.delivery.waiting) = (next.behind, next.delivery.waiting);
    }
    done.problems.sort_unstable();
    done.problems.dedup();
    global.show(&done, |out| {
        done.audit.iter().try_for_each(|audit| write_audit(out, audit))?;
        writeln!(
            out,
            "New alerts: {}. Conflicts found by the model: {}. Memories extracted: {}. Summaries: {}.",
            done.alerts, done.conflicts, done.extracted, done.summaries
        )?;
        write_sent(out, &done.delivery)
    })?;
    done.problems.iter().for_each(|problem| warn(problem));
    Ok(if done.problems.is_empty() { Exit::Done } else { Exit::Failed })
}

fn write_audit(out: &mut dyn Write, audit: &memvouch::Audit) -> io::Result<()> {
    for control in &audit.controls {
        let (colour, grade) = match control.grade {
            Grade::Pass => (GOOD, "pass"),
            Grade::Warn => (WARN, "warn"),
            Grade::Fail => (BAD, "FAIL"),
        };
        let name = control.name.replace('_', " ");
        writeln!(out, "{colour}{grade}{colour:#}  {BOLD}{name}{BOLD:#}")?;
        control.evidence.iter().try_for_each(|line| writeln!(out, "      {}", reveal(line)))?;
        control.fixes.iter().try_for_each(|fix| writeln!(out, "      {BOLD}fix:{BOLD:#} {fix}"))?;
    }
    writeln!(out)?;
    alerts::write_all(out, &audit.alerts)
}

fn write_sent(out: &mut dyn Write, Delivery { sent, waiting, .. }: &Delivery) -> io::Result<()> {
    if sent + waiting == 0 {
        return Ok(());
    }
    writeln!(out, "Webhook messages sent: {sent}. Waiting: {waiting}.")
}
