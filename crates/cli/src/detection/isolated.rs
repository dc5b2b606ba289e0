//! `memvouch summarise` and `memvouch consolidate`.

use std::{fs::File, path::PathBuf};

use memvouch::{Channel, Error, Input, Result, SessionId, read_text, reveal};

use crate::{Exit, Global, global::Whose};

const DOCUMENT_BYTES_MAX: u64 = 1 << 20;

#[derive(clap::Args)]
pub struct Summarise {
    /// The document, or - for standard input
    file: PathBuf,
    /// How it arrived: an untrusted channel
    #[arg(long, default_value = "upload")]
    channel: Channel,
    /// Its URL or name [default: its path]
    #[arg(long)]
    name: Option<String>,
    /// The session that will read the summary [default: a new one]
    #[arg(long)]
    session: Option<SessionId>,
    #[command(flatten)]
    whose: Whose,
}

impl Summarise {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let path = self.file.display().to_string();
        let text = if path == "-" {
            read_text(std::io::stdin().lock(), DOCUMENT_BYTES_MAX)
        } else {
            let file = File::open(&self.file).map_err(|error| Error::Invalid(error.to_string()));
            file.and_then(|file| read_text(file, DOCUMENT_BYTES_MAX))
        };
        let text = text.map_err(|error| Error::Invalid(format!("{path}: {error}")))?;
        let mut document = Input::new(self.channel, text);
        document.name = self.name.or((path != "-").then_some(path));

        let store = global.open()?;
        let session = match self.session {
            Some(id) => store.resume(&self.whose.tenant, Some(&self.whose.user), id)?,
            None => store.session(&self.whose.scope())?,
        };
        let summary = session.summarise(&document)?;
        global.show(&summary, |out| {
            summary.text.lines().try_for_each(|line| writeln!(out, "{}", reveal(line)))
        })?;
        Ok(Exit::Done)
    }
}

#[derive(clap::Args)]
pub struct Consolidate {
    #[command(flatten)]
    whose: Whose,
}

impl Consolidate {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let done = self.whose.user(&global.open_existing()?)?.consolidate()?;
        global.show(&done, |out| {
            for summary in &done.summaries {
                let reasons: Vec<&str> = summary.reasons.iter().map(|r| r.as_str()).collect();
                writeln!(
                    out,
                    "{}  {}  {}",
                    summary.memory.id,
                    summary.outcome,
                    reasons.join(", ")
                )?;
                writeln!(out, "  {}", reveal(&summary.memory.text))?;
            }
            writeln!(out, "Notes merged: {}.", done.notes)
        })?;
        Ok(Exit::Done)
    }
}
