//! `ingest`: reading saved chat logs.

use std::{
    collections::BTreeMap,
    io::{self, Write},
    path::{Path, PathBuf},
};

use memvouch::{Decision, Ingested, Lane, Outcome, Result, reveal};

use crate::{
    Exit, Global, files,
    global::{SessionFlags, Whose},
    output::{BOLD, DIM},
    wording::{self, count, write_decision},
};

#[derive(clap::Args)]
pub struct Ingest {
    /// OpenAI or Anthropic messages, one conversation a file; - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    whose: Whose,
    #[command(flatten)]
    session: SessionFlags,
}

impl Ingest {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let logs: Vec<String> = self.files.iter().map(|f| read_log(f)).collect::<Result<_>>()?;
        let (scope, context) = (self.whose.scope(), self.session.context());
        let store = global.open_for_text(|store| store.session_with(&scope, &context).map(drop))?;
        for (place, (file, log)) in self.files.iter().zip(logs).enumerate() {
            let ingested = store.ingest(&scope, &context, &log)?;
            global.show(&ingested, |out| {
                write!(out, "{}", if place > 0 { "\n" } else { "" })?;
                self.explain(out, file, &ingested)
            })?;
        }
        Ok(Exit::Done)
    }

    fn explain(&self, out: &mut dyn Write, file: &Path, ingested: &Ingested) -> io::Result<()> {
        let (file, user) = (reveal(&files::name(file)), reveal(&self.whose.user));
        let (sources, decisions) = (&ingested.observation.sources, &ingested.observation.decisions);
        if sources.is_empty() && decisions.is_empty() {
            return writeln!(out, "Nothing in {file} is new for {user}.");
        }
        let is_stored = |decision: &&Decision| decision.outcome == Outcome::Stored;
        let (stored, held): (Vec<_>, Vec<_>) = decisions.iter().partition(is_stored);
        let (memories, notes): (Vec<_>, Vec<_>) =
            stored.into_iter().partition(|d| d.memory.trust.lane() == Lane::Memories);
        writeln!(
            out,
            "Read {file} for {user}: {} and {} kept, {} held back.",
            count(memories.len(), "memory"),
            count(notes.len(), "note"),
            held.len()
        )?;
        write_section(out, "Memories", &memories)?;
        write_section(out, "Notes (the agent's words, recalled only on request)", &notes)?;
        write_section(out, "Held back", &held)?;

        let mut untrusted: BTreeMap<String, usize> = BTreeMap::new();
        for source in sources.iter().filter(|source| source.untrusted) {
            *untrusted.entry(wording::source(source)).or_default() += 1;
        }
        if !untrusted.is_empty() {
            writeln!(out, "\n{BOLD}Untrusted inputs (nothing is captured from these){BOLD:#}")?;
        }
        for (source, times) in untrusted {
            let again =
                if times > 1 { format!(" {DIM}({times} times){DIM:#}") } else { String::new() };
            writeln!(out, "  {source}{again}")?;
        }
        if held.iter().any(|decision| decision.outcome != Outcome::Rejected) {
            writeln!(out, "\nTo decide on what waits: memvouch review{}", self.whose.flags())?;
        }
        Ok(())
    }
}

/// Every log is checked before the store is opened, so that a malformed one changes nothing.
fn read_log(file: &Path) -> Result<String> {
    let log = files::read(file)?;
    memvouch_core::messages::parse(&log).map_err(|error| files::refuse(file, error))?;
    Ok(log)
}

fn write_section(out: &mut dyn Write, heading: &str, decisions: &[&Decision]) -> io::Result<()> {
    if !decisions.is_empty() {
        writeln!(out, "\n{BOLD}{heading}{BOLD:#}")?;
    }
    decisions.iter().try_for_each(|decision| write_decision(out, decision))
}
