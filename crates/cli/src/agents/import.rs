//! `memvouch import`.

use std::{
    collections::BTreeSet,
    io::{self, Write},
    path::PathBuf,
};

use memvouch::{DEFAULT, Outcome, Reason, Result};
use memvouch_agents::import::{Batch, Imported, LeftOut, Origin, Owners, Report};

use super::scan::place;
use crate::{
    Exit, Global,
    global::Whose,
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
    #[arg(long, conflicts_with = "from")]
    all: bool,
    #[command(flatten)]
    whose: Whose,
}

impl Import {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let owners = match (self.all, self.from.is_empty()) {
            (true, _) => Owners::Each,
            (false, true) => Owners::Sole,
            (false, false) => Owners::Named(self.from),
        };
        let Whose { user, tenant, role } = &self.whose;
        let user = Some(user.as_str()).filter(|user| *user != DEFAULT);
        let batch = Batch::read(&self.paths, &owners, user, role.as_deref())?;
        let report = batch.import(&global.open()?, tenant)?;

        let users = report.decisions.iter().filter_map(|i| i.decision.memory.user.as_deref());
        let users = Vec::from_iter(BTreeSet::from_iter(users));
        let review = match users[..] {
            [only] if only == self.whose.user => "review --imports".to_owned(),
            [only] => format!("review --imports --user {}", shell_word(only)),
            _ => "review --imports --user USER".to_owned(),
        };
        let review = super::setup(global, &self.whose)?.command(&review);
        global.show(&report, |out| write_report(out, &report, users.len(), &review))?;
        Ok(Exit::Done)
    }
}

fn write_report(
    out: &mut dyn Write,
    report: &Report,
    users: usize,
    review: &str,
) -> io::Result<()> {
    let at = |origin: &Origin| place(&origin.path, origin.line, origin.record.as_deref());
    let (known, new): (Vec<&Imported>, Vec<_>) =
        report.decisions.iter().partition(|i| i.decision.reasons.contains(&Reason::Duplicate));
    for Imported { origin, decision, .. } in &new {
        if let (false, Some(why)) = (decision.outcome == Outcome::Pending, decision.reasons.first())
        {
            writeln!(out, "{}: {}: {}", at(origin), decision.outcome, why.explain())?;
        }
    }
    for LeftOut { origin, why, .. } in &report.left_out {
        writeln!(out, "{}: left out: {why}", at(origin))?;
    }
    let [pending, held, refused] = [Outcome::Pending, Outcome::Quarantined, Outcome::Rejected]
        .map(|outcome| new.iter().filter(|i| i.decision.outcome == outcome).count());
    let (known, left_out) = (known.len(), report.left_out.len());
    let read = count(report.decisions.len() + left_out, "record");
    let whose = if users > 1 { format!(" of {users} users") } else { String::new() };
    writeln!(
        out,
        "Read {read}{whose}: {pending} pending, {held} quarantined, {refused} rejected, \
         {known} already known, {left_out} left out."
    )?;
    if pending > 0 {
        writeln!(out, "None is recalled until it is confirmed: `{review}`")?;
    }
    Ok(())
}
