//! The flags that narrow a command to a period or to some tags.

use memvouch::{Memvouch, Result, TimeZone, TurnFilter};

use crate::global::moment;

#[derive(clap::Args)]
#[group(id = "narrowing", multiple = true)]
pub struct Narrowing {
    /// Only what was said at this date, time or snapshot, or later
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
    /// Only what was said before this date, time or snapshot
    #[arg(long, value_name = "WHEN")]
    until: Option<String>,
    /// Only what has this tag. Repeat it to require several
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<String>,
}

impl Narrowing {
    pub fn filter(&self, store: &Memvouch, tenant: &str) -> Result<TurnFilter> {
        let read = |when: &Option<String>| when.as_ref().map(|it| moment(store, tenant, it));
        let mut filter = TurnFilter::default();
        (filter.since, filter.until) =
            (read(&self.since).transpose()?, read(&self.until).transpose()?);
        filter.tags.clone_from(&self.tags);
        Ok(filter)
    }
}

/// The name of this machine's time zone, in which "yesterday" is read.
pub fn system_zone() -> Option<String> {
    TimeZone::system().iana_name().map(str::to_owned)
}

/// What a session is given besides memories, and for what.
#[derive(clap::Args)]
pub struct Lanes {
    /// Include chunks of the documents of each --space
    #[arg(long, requires = "spaces")]
    pub documents: bool,
    /// Include the agent's notes
    #[arg(long)]
    pub notes: bool,
    /// A purpose from the policy; with high_impact, only what is verified
    #[arg(long)]
    pub purpose: Option<String>,
}
