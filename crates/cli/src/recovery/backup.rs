//! `backup`, `restore`, `export` and `checkpoint`: copies that leave the store.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use memvouch::{Explanation, Restored, Result, Run, Trace, reveal};
use serde::Serialize;
use serde_json::json;

use crate::{
    Exit, Global,
    ask::Caution,
    files,
    global::Owner,
    output::{WARN, print_json, write_json},
    wording::{self, count, time},
};

#[derive(clap::Args)]
pub struct Backup {
    /// A new file. It is encrypted, and holds no keys
    file: PathBuf,
}

impl Backup {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let done = global.open_required()?.operator().backup(&self.file)?;
        global.show(&done, |out| {
            let (records, logs) = (count(done.records, "record"), count(done.logs, "log"));
            writeln!(out, "Wrote {records} in {logs} to {}.", reveal(&files::name(&self.file)))?;
            writeln!(out, "It opens only with the keyring: keep a copy of that elsewhere.")
        })?;
        Ok(Exit::Done)
    }
}

#[derive(clap::Args)]
pub struct Restore {
    /// A file from `memvouch backup`
    file: PathBuf,
    #[command(flatten)]
    caution: Caution,
}

impl Restore {
    pub fn run(self, global: &Global) -> Result<Exit> {
        // Always previewed, so that a bad backup does not leave a new, empty store behind.
        let mut done = global.open_existing()?.operator().restore(&self.file, Run::Preview)?;
        if !self.caution.dry_run {
            let what = match done.foreign {
                true => format!("import {} for review", count(done.records, "record")),
                false => format!("replace {}", count(done.logs, "log")),
            };
            self.caution.agree(&what, |out| write_restored(out, &done))?;
            let store = if done.foreign { global.open_for_text(|_| Ok(())) } else { global.open() };
            done = store?.operator().restore(&self.file, Run::Apply)?;
        }
        global.show(&done, |out| write_restored(out, &done))?;
        Ok(Exit::Done)
    }
}

fn write_restored(out: &mut dyn Write, done: &Restored) -> io::Result<()> {
    let (at, records) = (time(done.backup_at), count(done.records, "record"));
    if done.foreign {
        let verb = if done.applied { "Imported" } else { "Would import" };
        writeln!(
            out,
            "{WARN}Another keyring signed this backup, so none of it is trusted.{WARN:#}"
        )?;
        return writeln!(
            out,
            "{verb} {records}, to wait for `memvouch review --all-users --imports`."
        );
    }
    let verb = if done.applied { "Restored" } else { "Would restore" };
    writeln!(out, "{verb} {} from the backup of {at}.", count(done.logs, "log"))?;
    for (number, what) in [
        (done.records, "records active afterwards"),
        (done.dropped, "records dropped, which were written since"),
        (done.reapplied, "records that stay erased or revoked, as they were since"),
        (done.untouched, "logs left as they are, which the backup lacks"),
    ] {
        writeln!(out, "  {what}: {number}")?;
    }
    if !done.unknown.is_empty() {
        writeln!(
            out,
            "{WARN}Later erasures and revocations cannot be known for these. Do them again.{WARN:#}"
        )?;
    }
    for log in &done.unknown {
        writeln!(
            out,
            "  {} in tenant {}",
            wording::owner(log.user.as_deref()),
            reveal(&log.tenant)
        )?;
    }
    done.remains.iter().try_for_each(|remains| writeln!(out, "{}", reveal(remains)))
}

#[derive(clap::Args)]
pub struct Export {
    #[command(flatten)]
    owner: Owner,
    /// A new file, which only you can read [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Serialize)]
#[serde(untagged)]
#[expect(clippy::large_enum_variant, reason = "all lines but the last are records")]
enum Exported {
    Record(Explanation),
    Activity { activity: Trace },
}

impl Export {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let owner = self.owner.records(&global.open_required()?)?;
        let mut lines = Vec::from_iter(owner.export()?.into_iter().map(Exported::Record));
        let (records, activity) = (count(lines.len(), "record"), owner.activity()?);
        lines.extend((!activity.sessions.is_empty()).then_some(Exported::Activity { activity }));
        write_lines(global, self.out.as_deref(), &lines, &format!("{records} and their activity"))
    }
}

#[derive(clap::Args)]
pub struct Checkpoint {
    /// A new file [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Checkpoint {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let checkpoints = global.open_required()?.operator().checkpoint()?;
        write_lines(
            global,
            self.out.as_deref(),
            &checkpoints,
            &count(checkpoints.len(), "checkpoint"),
        )
    }
}

/// Writes JSON Lines to a new file, or else to standard output.
fn write_lines(
    global: &Global,
    file: Option<&Path>,
    lines: &[impl Serialize],
    what: &str,
) -> Result<Exit> {
    let Some(file) = file.filter(|file| !files::is_stdin(file)) else {
        return lines.iter().try_for_each(print_json).map(|()| Exit::Done);
    };
    files::create(file, |out| lines.iter().try_for_each(|line| write_json(out, line)))?;
    let name = files::name(file);
    global.show(&json!({ "file": name, "lines": lines.len() }), |out| {
        writeln!(out, "Wrote {what} to {}.", reveal(&name))
    })?;
    Ok(Exit::Done)
}
