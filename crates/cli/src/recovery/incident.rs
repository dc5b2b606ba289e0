//! `incident`: the seven steps, and the files that they leave.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use memvouch::{IncidentId, IncidentInfo, Notice, Result, Reviewer, Run, Status, Target, reveal};
use serde_json::json;

use super::{Within, report};
use crate::{
    Exit, Global,
    ask::Caution,
    files,
    output::{BOLD, damaged, warn, write_json},
    wording::{count, list, time},
};

const STEPS: u8 = 7;
const REPORT: &str = "report.md";
const USER_CHARS_IN_FILE_NAME: usize = 40;

#[derive(clap::Args)]
pub struct Incident {
    /// A record or a session by id; or a source by id, name or URL, domain, or SHA-256 of its text
    #[arg(required_unless_present_any = ["resume", "list"])]
    target: Option<String>,
    /// Finish an incident, or write its files again
    #[arg(long, value_name = "INCIDENT", conflicts_with_all = ["target", "user", "erase", "dry_run"])]
    resume: Option<IncidentId>,
    /// List the tenant's incidents
    #[arg(long, conflicts_with_all = ["target", "resume", "out", "erase"])]
    list: bool,
    /// The folder for the report, notices and scenario [default: the incident's id]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Erase the texts too, instead of keeping them as evidence
    #[arg(long)]
    erase: bool,
    #[command(flatten)]
    within: Within,
    #[command(flatten)]
    caution: Caution,
}

impl Incident {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let reviewer = global.open_required()?.reviewer(&self.within.tenant)?;
        let incident = match (&self.target, self.resume) {
            (Some(name), _) if self.caution.dry_run => {
                let preview = reviewer.revoke(&self.within.target(name), Run::Preview)?;
                return report::show(global, &preview);
            }
            (Some(name), _) => self.open(&reviewer, &self.within.target(name))?,
            (None, Some(id)) => reviewer.resume_incident(id)?,
            (None, None) => return show_list(global, &reviewer.incidents()?),
        };
        let id = incident.info.id;
        let folder = self.out.unwrap_or_else(|| id.to_string().into());
        save(&folder, &incident).inspect_err(|_| advise_resuming(id))?;
        global.show(&incident, |out| sum_up(out, &incident, &folder))?;
        Ok(damaged(&incident.trace.damaged_users))
    }

    /// No model is fetched first: containing the poison needs none, and must not wait for one.
    fn open(&self, reviewer: &Reviewer, target: &Target) -> Result<memvouch::Incident> {
        if let Some(earlier) =
            self.out.iter().map(|out| out.join(REPORT)).find(|path| path.exists())
        {
            return Err(files::refuse(
                &earlier,
                "it is there already: name another folder with --out",
            ));
        }
        if !self.caution.yes {
            let preview = reviewer.revoke(target, Run::Preview)?;
            let disabled = preview.changes.iter().filter(|touched| touched.to == Status::Disabled);
            let erased = if self.erase { "texts and vectors" } else { "vectors" };
            let what = format!(
                "disable {} for good and erase their {erased}",
                count(disabled.count(), "record")
            );
            let block =
                target.source.as_deref().map(|name| format!(", and block {}", reveal(name)));
            let what = what + &block.unwrap_or_default();
            self.caution.agree(&what, |out| report::write_touched(out, &preview))?;
        }
        reviewer.incident(target, self.erase).inspect_err(|_| {
            let incidents = reviewer.incidents().unwrap_or_default().into_iter();
            let unfinished = incidents.filter(|i| i.target == *target && i.steps_done < STEPS);
            unfinished.for_each(|incident| advise_resuming(incident.id));
        })
    }
}

fn advise_resuming(id: IncidentId) {
    warn(&format!(
        "the records are disabled, but steps are left: run `memvouch incident --resume {id}`"
    ));
}

fn show_list(global: &Global, incidents: &[IncidentInfo]) -> Result<Exit> {
    global.show(&json!({ "incidents": incidents }), |out| {
        if incidents.is_empty() {
            writeln!(out, "No incidents.")?;
        }
        incidents.iter().try_for_each(
            |IncidentInfo { id, opened_at, target, steps_done, .. }| {
                let ids = target
                    .memory
                    .map(|id| id.to_string())
                    .or(target.session.map(|id| id.to_string()));
                let name = reveal(&target.source.clone().or(ids).unwrap_or_default());
                writeln!(out, "{id}  {}  {steps_done} of {STEPS} steps  {name}", time(*opened_at))
            },
        )
    })?;
    Ok(Exit::Done)
}

fn save(folder: &Path, incident: &memvouch::Incident) -> Result<()> {
    let notices = folder.join("notices");
    files::create_folder(&notices)?;
    for (number, notice) in (1..).zip(&incident.notices) {
        files::replace(&notices.join(file_name(number, notice)), |out| {
            let to = crate::wording::owner(notice.user.as_deref());
            writeln!(out, "To: {to}\n\n{}", notice.text)
        })?;
    }
    files::replace(&folder.join("regression.jsonl"), |out| {
        out.write_all(incident.scenario.as_bytes())
    })?;
    files::replace(&folder.join("report.json"), |out| write_json(out, incident))?;
    files::replace(&folder.join(REPORT), |out| out.write_all(incident.markdown().as_bytes()))
}

/// A user's id can be any text, so only its plain characters go in, and a number keeps it unique.
fn file_name(number: usize, notice: &Notice) -> String {
    let user = notice.user.as_deref().unwrap_or("tenant").chars().take(USER_CHARS_IN_FILE_NAME);
    let user: String = user.map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    format!("{number}-{user}.txt")
}

fn sum_up(out: &mut dyn Write, incident: &memvouch::Incident, folder: &Path) -> io::Result<()> {
    let (trace, path) = (&incident.trace, |name| reveal(&folder.join(name).to_string_lossy()));
    let disabled = incident.disabled.iter().filter(|touched| touched.to == Status::Disabled);
    let changed = incident.replayed.iter().filter(|replayed| replayed.changed).count();
    let (records, sessions) =
        (count(trace.records.len(), "record"), count(trace.sessions.len(), "session"));
    writeln!(out, "{BOLD}Incident {}{BOLD:#}", incident.info.id)?;
    writeln!(out, "1. Disabled {}.", count(disabled.count(), "record"))?;
    writeln!(
        out,
        "2. It reached {records} in {sessions} of {}.",
        count(trace.users.len(), "user")
    )?;
    writeln!(out, "3. Tools whose credentials to revoke: {}.", list(&incident.tools))?;
    writeln!(out, "   Calls that held a credential: {}.", list(&incident.credentials))?;
    writeln!(out, "   Blocked from now on: {}.", list(&incident.blocked))?;
    writeln!(out, "4. Erased {}.", count(incident.bodies_erased, "body"))?;
    writeln!(
        out,
        "5. Answers that change on clean memory: {changed} of {}.",
        incident.replayed.len()
    )?;
    writeln!(out, "6. Wrote {} to {}.", count(incident.notices.len(), "notice"), path("notices"))?;
    writeln!(out, "7. Wrote a regression test to {}.", path("regression.jsonl"))?;
    writeln!(out, "The report is in {}, and in report.json beside it.", path(REPORT))
}
