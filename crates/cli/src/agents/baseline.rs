//! `memvouch baseline`.

use std::path::PathBuf;

use memvouch::{Error, Result, reveal};
use memvouch_agents::baseline::{Baseline, Change};
use serde_json::json;

use super::{here, write_diff};
use crate::{Exit, Global, global::Whose, output::BOLD, wording::count};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Action {
    /// Show the changes, and exit 1 if there are any
    Show,
    /// Keep them
    Accept,
    /// Undo them; what they wrote is set aside
    Restore,
    /// Start a new baseline from the files as they are
    Reset,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// What to do about the changes to your own files and this project's
    #[arg(default_value = "show")]
    action: Action,
    /// Only these files [default: all that changed]
    files: Vec<PathBuf>,
    #[command(flatten)]
    whose: Whose,
}

impl Arguments {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let (setup, places) = (super::setup(global, &self.whose)?, here()?);
        let mut baseline = match self.action {
            Action::Reset if self.files.is_empty() => Baseline::reset(&setup)?,
            Action::Reset => return Err(Error::Invalid("a reset takes no files".into())),
            _ => Baseline::open(&setup)?,
        };
        let adopted = baseline.adopt(&places)?.len();
        let changes = chosen(baseline.changes(&places)?, &self.files)?;
        let mut set_aside = Vec::new();
        for change in &changes {
            match self.action {
                Action::Accept => baseline.accept(change),
                Action::Restore => set_aside.extend(baseline.restore(change)?),
                Action::Show | Action::Reset => {}
            }
        }
        baseline.save()?;

        let files = count(changes.len(), "file");
        let outcome = match self.action {
            _ if changes.is_empty() => "Nothing differs from the baseline.".to_owned(),
            Action::Accept => format!("Accepted {files}."),
            Action::Restore => format!("Restored {files}."),
            Action::Show | Action::Reset => {
                let [accept, restore] =
                    ["baseline accept", "baseline restore"].map(|c| setup.command(c));
                format!("{files} changed. `{accept}` keeps this, and `{restore}` undoes it.")
            }
        };
        let set_aside: Vec<_> = set_aside.iter().map(|path| path.to_string_lossy()).collect();
        global.show(
            &json!({ "changes": changes, "adopted": adopted, "set_aside": set_aside }),
            |out| {
                if adopted > 0 {
                    writeln!(out, "Took {} into the baseline.", count(adopted, "file"))?;
                }
                for Change { path, change, diff, .. } in &changes {
                    writeln!(out, "{BOLD}{change}: {}{BOLD:#}", reveal(path))?;
                    write_diff(out, diff)?;
                }
                set_aside
                    .iter()
                    .try_for_each(|path| writeln!(out, "Set aside as {}", reveal(path)))?;
                writeln!(out, "{}", reveal(&outcome))
            },
        )?;
        Ok(if self.action == Action::Show && !changes.is_empty() {
            Exit::Found
        } else {
            Exit::Done
        })
    }
}

fn chosen(mut changes: Vec<Change>, files: &[PathBuf]) -> Result<Vec<Change>> {
    if let Some(file) = files.iter().find(|file| !changes.iter().any(|change| change.is_of(file))) {
        return Err(Error::Invalid(format!(
            "{} does not differ from the baseline",
            file.display()
        )));
    }
    changes.retain(|change| files.is_empty() || files.iter().any(|file| change.is_of(file)));
    Ok(changes)
}
