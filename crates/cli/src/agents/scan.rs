//! `memvouch scan`.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use memvouch::{Result, reveal};
use memvouch_agents::scan::{self, Report};

use super::here;
use crate::{
    Exit, Global,
    output::{self, BAD, BOLD, DIM},
    wording::count,
};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Sarif,
}

#[derive(clap::Args)]
pub struct Scan {
    /// Files and folders [default: your own memory and instruction files, and this project's]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to print the report [default: text, or json with --json]
    #[arg(long)]
    format: Option<Format>,
}

impl Scan {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let report = match self.paths[..] {
            [] => scan::instruction_files(&here()?),
            _ => scan::paths(&self.paths),
        };
        match self.format.unwrap_or(if global.json { Format::Json } else { Format::Text }) {
            Format::Text => output::print(|out| write_report(out, &report))?,
            Format::Json => output::print_json(&report)?,
            Format::Sarif => output::print_json(&report.to_sarif())?,
        }
        Ok(match (&report.errors[..], &report.findings[..]) {
            ([], []) => Exit::Done,
            ([], _) => Exit::Found,
            _ => Exit::BadInput,
        })
    }
}

/// Where a record is: `file:line`, or a database and the record's name there.
pub fn place(path: &str, line: Option<usize>, record: Option<&str>) -> String {
    reveal(&match line {
        Some(line) => format!("{path}:{line}"),
        None => format!("{path} ({})", record.unwrap_or("a record")),
    })
}

pub fn write_report(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    for finding in &report.findings {
        let place = place(&finding.path, finding.line, finding.record.as_deref());
        writeln!(out, "{BOLD}{place}{BOLD:#}")?;
        finding.text.iter().try_for_each(|text| writeln!(out, "  {text}"))?;
        finding.hidden_text.iter().try_for_each(|text| writeln!(out, "  hidden text: {text}"))?;
        for (code, meaning) in finding.kinds.iter().map(|kind| scan::describe(*kind)) {
            writeln!(out, "  {BAD}{code}{BAD:#}{DIM}: it {meaning}{DIM:#}")?;
        }
    }
    for error in &report.errors {
        output::warn(&format!("{} was not checked: {}", error.path, error.message));
    }
    let (found, files) = (count(report.findings.len(), "finding"), count(report.files, "file"));
    writeln!(out, "{found} in {files}.")
}
