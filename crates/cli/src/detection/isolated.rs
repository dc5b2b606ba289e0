//! `memvouch summarise` and `memvouch consolidate`.

use std::path::PathBuf;

use memvouch::{Channel, Input, Result, SessionId, reveal};

use crate::{
    Exit, Global, files,
    global::Whose,
    wording::{count, write_decision},
};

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
        let mut document = Input::new(self.channel, files::read(&self.file)?);
        document.name =
            self.name.or((!files::is_stdin(&self.file)).then(|| files::name(&self.file)));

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
        let done = self.whose.user(&global.open_required()?)?.consolidate()?;
        global.show(&done, |out| {
            done.summaries.iter().try_for_each(|summary| write_decision(out, summary))?;
            writeln!(out, "Merged {}.", count(done.notes, "note"))
        })?;
        Ok(Exit::Done)
    }
}
