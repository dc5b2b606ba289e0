//! `memvouch import`.

use std::path::PathBuf;

use memvouch::{Outcome, Reason, Result};
use memvouch_agents::import::{Batch, Imported, Owners};
use serde_json::json;

use super::scan::place;
use crate::{Exit, Global, global::Whose, wording::count};

#[derive(clap::Args)]
pub struct Import {
    /// Files and folders, in any format that `scan` reads
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Only the records of this mem0 user or LangGraph namespace; may be repeated
    #[arg(long, value_name = "OWNER")]
    from: Vec<String>,
    /// The records of every owner
    #[arg(long, conflicts_with = "from")]
    all: bool,
    #[command(flatten)]
    whose: Whose,
}

impl Import {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let owners = match (self.all, self.from.is_empty()) {
            (true, _) => Owners::Any,
            (false, true) => Owners::Sole,
            (false, false) => Owners::Named(self.from),
        };
        let batch = Batch::read(&self.paths, &owners)?;
        let imported = batch.import(&global.open()?, &self.whose.scope())?;
        let review = super::setup(global, &self.whose)?.command("review --imports");

        let (known, new): (Vec<&Imported>, Vec<_>) =
            imported.iter().partition(|i| i.decision.reasons.contains(&Reason::Duplicate));
        let [pending, held, refused] = [Outcome::Pending, Outcome::Quarantined, Outcome::Rejected]
            .map(|outcome| new.iter().filter(|i| i.decision.outcome == outcome).count());
        global.show(&json!({ "decisions": imported }), |out| {
            for Imported { path, line, record, decision, .. } in &new {
                if let (false, Some(why)) =
                    (decision.outcome == Outcome::Pending, decision.reasons.first())
                {
                    let place = place(path, *line, record.as_deref());
                    writeln!(out, "{place}: {}: {}", decision.outcome, why.explain())?;
                }
            }
            let (read, known) = (count(imported.len(), "record"), known.len());
            writeln!(
                out,
                "Read {read}: {pending} pending, {held} quarantined, {refused} rejected, \
                 {known} already known."
            )?;
            if pending > 0 {
                writeln!(out, "None is recalled until you confirm it: `{review}`")?;
            }
            Ok(())
        })?;
        Ok(Exit::Done)
    }
}
