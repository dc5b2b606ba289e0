//! `history`, `snapshot` and `diff`: looking back.

use memvouch::{RecordId, Result, Transition, reveal};
use serde_json::json;

use crate::{
    Exit, Global,
    global::{Owner, Tenant, moment},
    output::{BAD, DIM, GOOD, WARN},
    wording::{self, status_style, time},
};

#[derive(clap::Args)]
pub struct History {
    /// Only this record and its versions
    id: Option<RecordId>,
    #[command(flatten)]
    owner: Owner,
}

impl History {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let history = self.owner.records(&global.open_to_read()?)?.history(self.id)?;
        global.show(&json!({ "history": history }), |out| {
            if history.is_empty() {
                writeln!(out, "No history for {}.", self.owner.name())?;
            }
            history.iter().try_for_each(|Transition { memory, at, cause, status, text, .. }| {
                let (at, style, text) = (time(*at), status_style(*status), wording::text(text));
                writeln!(
                    out,
                    "{DIM}{at}  {memory}{DIM:#}  {cause:<11}  {style}{status:<11}{style:#}  {text}"
                )
            })
        })?;
        Ok(Exit::Done)
    }
}

#[derive(clap::Args)]
pub struct Snapshot {
    /// A name to use wherever a time is asked for [default: list the snapshots]
    name: Option<String>,
    #[command(flatten)]
    tenant: Tenant,
}

impl Snapshot {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let line =
            |named: &memvouch::Snapshot| format!("{}  {}", time(named.at), reveal(&named.name));
        if let Some(name) = &self.name {
            let snapshot = global.open()?.reviewer(&self.tenant.tenant)?.snapshot(name)?;
            global.show(&snapshot, |out| writeln!(out, "{}", line(&snapshot)))?;
        } else {
            let snapshots = global.open_to_read()?.reviewer(&self.tenant.tenant)?.snapshots()?;
            global.show(&json!({ "snapshots": snapshots }), |out| match &snapshots[..] {
                [] => writeln!(out, "No snapshots."),
                all => all.iter().try_for_each(|snapshot| writeln!(out, "{}", line(snapshot))),
            })?;
        }
        Ok(Exit::Done)
    }
}

#[derive(clap::Args)]
pub struct Diff {
    /// A date, a time or a snapshot
    from: String,
    /// Another
    #[arg(default_value = "now")]
    to: String,
    #[command(flatten)]
    owner: Owner,
}

impl Diff {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let (store, tenant) = (global.open_to_read()?, &self.owner.whose.tenant);
        let (from, to) = (moment(&store, tenant, &self.from)?, moment(&store, tenant, &self.to)?);
        let diff = self.owner.records(&store)?.diff(from, to)?;
        global.show(&diff, |out| {
            let parts =
                [('-', BAD, &diff.removed), ('+', GOOD, &diff.added), ('~', WARN, &diff.changed)];
            for (sign, style, records) in parts {
                for record in records {
                    writeln!(out, "{style}{sign}{style:#} {}", wording::record(record))?;
                }
            }
            let [removed, added, changed] = parts.map(|(.., records)| records.len());
            let (from, to) = (time(from), time(to));
            writeln!(
                out,
                "From {from} to {to}: {added} added, {removed} removed, {changed} changed."
            )
        })?;
        Ok(Exit::Done)
    }
}
