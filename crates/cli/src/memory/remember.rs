//! `remember`, `edit` and `reinstate`: the user's own words, given directly.

use memvouch::{DEFAULT, Decision, Memvouch, Outcome, RecordId, Result};

use crate::{
    Exit, Global,
    global::{Owner, Whose},
    wording::write_decision,
};

#[derive(clap::Args)]
pub struct Remember {
    /// The text
    #[arg(required = true)]
    text: Vec<String>,
    /// A tag that recalls can filter by. Repeat it for several
    #[arg(long = "tag", value_name = "TAG", conflicts_with = "shared")]
    tags: Vec<String>,
    /// Keep it as the host's own fact, in place of the last one with this key
    #[arg(long, conflicts_with = "shared")]
    key: Option<String>,
    #[command(flatten)]
    owner: Owner,
}

impl Remember {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let (Owner { whose, shared }, text) = (&self.owner, self.text.join(" "));
        let role = whose.role.as_deref().unwrap_or(DEFAULT);
        write_text(global, |store| match (shared, &self.key) {
            (true, _) => store.reviewer(&whose.tenant)?.remember(role, &text),
            (false, Some(key)) => whose.user(store)?.remember_keyed(&text, key, &self.tags),
            (false, None) => whose.user(store)?.remember_tagged(&text, &self.tags),
        })
    }
}

#[derive(clap::Args)]
pub struct Edit {
    /// The record
    id: RecordId,
    /// Its new text
    #[arg(required = true)]
    text: Vec<String>,
    #[command(flatten)]
    whose: Whose,
}

impl Edit {
    pub fn run(self, global: &Global) -> Result<Exit> {
        write_text(global, |store| self.whose.user(store)?.edit(self.id, &self.text.join(" ")))
    }
}

#[derive(clap::Args)]
pub struct Reinstate {
    /// The record, as `list --status superseded` or `--status disabled` shows it
    id: RecordId,
    #[command(flatten)]
    whose: Whose,
}

impl Reinstate {
    pub fn run(self, global: &Global) -> Result<Exit> {
        write_text(global, |store| self.whose.user(store)?.reinstate(self.id))
    }
}

/// Makes one write and says what became of it. A script can tell if it was not stored.
pub fn write_text(global: &Global, write: impl Fn(&Memvouch) -> Result<Decision>) -> Result<Exit> {
    let decision = write(&global.open_for_text(|store| write(store).map(drop))?)?;
    global.show(&decision, |out| write_decision(out, &decision))?;
    Ok(Exit::Found.when(decision.outcome != Outcome::Stored))
}
