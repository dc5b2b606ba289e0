//! `memvouch conflicts`.

use std::io::{self, Write};

use memvouch::{Basis, Conflict, ConflictId, RecordId, Result};
use serde_json::json;

use crate::{Exit, Global, global::Owner, output::BOLD, wording};

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Conflicts {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    owner: Owner,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Say which of two records is right
    #[command(group = clap::ArgGroup::new("choice").required(true))]
    Settle {
        /// The conflict
        id: ConflictId,
        /// Keep this record, and retire the other
        #[arg(long, group = "choice", value_name = "RECORD")]
        keep: Option<RecordId>,
        /// Keep both: they do not conflict
        #[arg(long, group = "choice")]
        both: bool,
        #[command(flatten)]
        owner: Owner,
    },
}

impl Conflicts {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let store = global.open_to_read()?;
        if let Some(Action::Settle { id, keep, owner, .. }) = self.action {
            let settled = owner.records(&store)?.settle_conflict(id, keep)?;
            global.show(&settled, |out| write(out, &settled, "settled"))?;
            return Ok(Exit::Done);
        }
        let conflicts = self.owner.records(&store)?.conflicts()?;
        global.show(&json!({ "conflicts": conflicts }), |out| {
            if conflicts.is_empty() {
                return writeln!(out, "No conflicts.");
            }
            conflicts.iter().try_for_each(|conflict| write(out, conflict, &why(conflict)))
        })?;
        Ok(Exit::Done)
    }
}

fn why(conflict: &Conflict) -> String {
    match (conflict.basis, conflict.score) {
        (_, Some(score)) => format!("the model scores a contradiction at {score:.2}"),
        (Basis::Value, None) => "two values where there can be one".into(),
        (_, None) => "one denies the other".into(),
    }
}

fn write(out: &mut dyn Write, conflict: &Conflict, remark: &str) -> io::Result<()> {
    writeln!(out, "{BOLD}{}{BOLD:#}  {remark}", conflict.id)?;
    for record in [&conflict.older, &conflict.newer] {
        let (status, style) = (record.status, wording::status_style(record.status));
        writeln!(out, "  {style}{status:<11}{style:#}  {}", wording::record(record))?;
    }
    Ok(())
}
