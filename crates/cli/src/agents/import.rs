//! `memvouch import`.

use std::{
    collections::BTreeSet,
    io::{self, Write},
    path::PathBuf,
};

use memvouch::{
    Actor, Batch, DEFAULT, FilePlace, ImportReport, ImportedRecord, LeftOut, Outcome, Owners,
    Reason, Result,
};

use super::scan::place;
use crate::{
    Exit, Global,
    global::{Owner, Whose},
    wording::{count, shell_word},
};

#[derive(clap::Args)]
pub struct Import {
    /// Files and folders, in any format that `scan` reads
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Only the records of this user or LangGraph namespace; may be repeated
    #[arg(long, value_name = "OWNER")]
    from: Vec<String>,
    /// The records of every owner, each under a user of that name
    #[arg(long, conflicts_with_all = ["from", "shared"])]
    all: bool,
    /// Accept in bulk what the screen finds nothing in: unverified, and for a year
    #[arg(long)]
    confirm: bool,
    #[command(flatten)]
    owner: Owner,
}

impl Import {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let owners = match (self.all, self.from.is_empty()) {
            (true, _) => Owners::Each,
            (false, true) => Owners::Sole,
            (false, false) => Owners::Named(self.from),
        };
        let Whose { user, tenant, role } = &self.owner.whose;
        let user = Some(user.as_str()).filter(|user| *user != DEFAULT);
        let files = memvouch_agents::import::read(&self.paths)?;
        let batch = Batch::new(files, &owners, user, role.as_deref())?;
        let actor = if self.owner.shared { Actor::Reviewer } else { Actor::Host };
        let report = global.open()?.acting_as(actor, tenant)?.import_batch(batch, self.confirm)?;

        let users = report.decisions.iter().filter_map(|i| i.decision.memory.user.as_deref());
        let users = Vec::from_iter(BTreeSet::from_iter(users));
        let review = match users[..] {
            _ if self.owner.shared => "review --imports --shared".to_owned(),
            [only] if only == self.owner.whose.user => "review --imports".to_owned(),
            [only] => format!("review --imports --user {}", shell_word(only)),
            _ => "review --imports --all-users".to_owned(),
        };
        let review = super::setup(global, &self.owner.whose)?.command(&review);
        global.show(&report, |out| write_report(out, &report, users.len(), &review))?;
        Ok(Exit::Done)
    }
}

fn write_report(
    out: &mut dyn Write,
    report: &ImportReport,
    users: usize,
    review: &str,
) -> io::Result<()> {
    let at = |it: &FilePlace| place(&it.path, it.line, it.record.as_deref());
    let (known, new): (Vec<&ImportedRecord>, Vec<_>) =
        report.decisions.iter().partition(|i| i.decision.reasons.contains(&Reason::Duplicate));
    for ImportedRecord { place, decision, .. } in &new {
        if let (true, Some(why)) = (decision.outcome > Outcome::Pending, decision.reasons.first()) {
            writeln!(out, "{}: {}: {}", at(place), decision.outcome, why.explain())?;
        }
    }
    for (what, list) in [("dropped", &report.dropped), ("left out:", &report.left_out)] {
        for LeftOut { place, why, .. } in list {
            writeln!(out, "{}: {what} {}", at(place), memvouch::reveal(why))?;
        }
    }
    let [stored, pending, held, refused] =
        [Outcome::Stored, Outcome::Pending, Outcome::Quarantined, Outcome::Rejected]
            .map(|outcome| new.iter().filter(|i| i.decision.outcome == outcome).count());
    let (known, left_out) = (known.len(), report.left_out.len());
    let read = count(report.decisions.len() + left_out, "record");
    let whose = if users > 1 { format!(" of {users} users") } else { String::new() };
    let stored = if stored > 0 { format!("{stored} confirmed, ") } else { String::new() };
    writeln!(
        out,
        "Read {read}{whose}: {stored}{pending} pending, {held} quarantined, {refused} rejected, \
         {known} already known, {left_out} left out."
    )?;
    if pending > 0 {
        writeln!(out, "What is pending is not recalled until it is confirmed: `{review}`")?;
    }
    Ok(())
}
