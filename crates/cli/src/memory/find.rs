//! `recall` and `list`.

use memvouch::{Class, Filter, Lane, Memvouch, Query, Result, Status};

use crate::{
    Exit, Global,
    global::{Owner, SessionFlags, Whose, moment},
    narrowing::{Lanes, Narrowing, system_zone},
    output::{DIM, withheld},
    wording::{self, write_lanes, write_records},
};

/// How many other users are named when one has no records.
const USERS_HINTED_MAX: usize = 10;

#[derive(clap::Args)]
pub struct Recall {
    /// What to look for, in any words
    #[arg(required = true)]
    query: Vec<String>,
    #[command(flatten)]
    whose: Whose,
    /// How many of each lane [default: 10]
    #[arg(long, short = 'n')]
    limit: Option<usize>,
    /// Return past turns too
    #[arg(long)]
    history: bool,
    #[command(flatten)]
    lanes: Lanes,
    /// Only this class
    #[arg(long)]
    class: Option<Class>,
    /// Only records whose cosine with the query is at least this
    #[arg(long, value_name = "COSINE")]
    min_similarity: Option<f32>,
    /// Print the escaped, labelled text for a model's context
    #[arg(long)]
    prompt: bool,
    #[command(flatten)]
    narrowing: Narrowing,
    #[command(flatten)]
    session: SessionFlags,
}

impl Recall {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let mut query = Query::new(self.query.join(" "));
        Lanes { documents: query.documents, notes: query.notes, purpose: query.purpose } =
            self.lanes;
        (query.class, query.min_similarity) = (self.class, self.min_similarity);
        query.limit = self.limit;

        let store = global.open_to_read()?;
        let filter = self.narrowing.filter(&store, &self.whose.tenant)?;
        (query.since, query.until, query.tags) = (filter.since, filter.until, filter.tags);
        (query.history, query.timezone) = (self.history, system_zone());
        let hint = other_users(&store, &self.whose)?;
        if self.whose.user(&store)?.choices()?.paused {
            crate::output::warn("this user's memory is paused: see `memvouch choices`");
        }
        let found = if store.exists() {
            store.prepare_model()?;
            store.session_with(&self.whose.scope(), &self.session.context())?.recall(query)?
        } else {
            memvouch::Recall::default()
        };
        global.show(&found, |out| {
            if self.prompt {
                let mut lines = found.prompt.lines().map(memvouch::reveal);
                lines.try_for_each(|line| writeln!(out, "{line}"))
            } else if found.records().next().is_none() {
                writeln!(
                    out,
                    "Nothing found for user {}.{hint}",
                    memvouch::reveal(&self.whose.user)
                )
            } else {
                write_lanes(out, &found.memories, &found.notes)?;
                write_records(out, "Past turns", &found.history)?;
                write_records(out, "Shared", &found.shared)?;
                write_records(out, "Documents (nobody vouches for these)", &found.documents)
            }
        })?;
        Ok(withheld(found.withheld))
    }
}

#[derive(clap::Args)]
pub struct List {
    #[command(flatten)]
    owner: Owner,
    /// active, pending, quarantined, rejected, superseded, expired, disabled or erased
    #[arg(long, default_value_t)]
    status: Status,
    /// As things stood at a date, a time or a snapshot
    #[arg(long, value_name = "WHEN")]
    as_of: Option<String>,
    /// Only memories, notes or history
    #[arg(long)]
    lane: Option<Lane>,
    /// Only this class
    #[arg(long)]
    class: Option<Class>,
    /// Only texts that contain this, in any case
    #[arg(long, value_name = "TEXT")]
    contains: Option<String>,
    /// Only records that have this tag. Repeat it to require several
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<String>,
    /// Newest first, instead of oldest
    #[arg(long)]
    newest_first: bool,
    /// At most this many
    #[arg(long, short = 'n')]
    limit: Option<usize>,
    /// Go on from where a limited list ended
    #[arg(long)]
    cursor: Option<String>,
}

impl List {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let (store, whose) = (global.open_to_read()?, &self.owner.whose);
        let mut filter = Filter::status(self.status);
        filter.as_of = self.as_of.map(|when| moment(&store, &whose.tenant, &when)).transpose()?;
        (filter.lane, filter.class, filter.contains) = (self.lane, self.class, self.contains);
        filter.tags = self.tags;
        (filter.newest_first, filter.limit, filter.cursor) =
            (self.newest_first, self.limit, self.cursor);

        let listing = self.owner.records(&store)?.list(&filter)?;
        let is_empty = listing.records().next().is_none();
        let hint = if is_empty && !self.owner.shared {
            other_users(&store, whose)?
        } else {
            String::new()
        };
        global.show(&listing, |out| {
            if let Some(at) = filter.as_of {
                writeln!(out, "As of {}:", wording::time(at))?;
            }
            if is_empty {
                writeln!(out, "No {} records for {}.{hint}", self.status, self.owner.name())?;
            }
            write_lanes(out, &listing.memories, &listing.notes)?;
            write_records(out, "Past turns", &listing.history)?;
            let mut next = listing.next.iter();
            next.try_for_each(|next| writeln!(out, "{DIM}More follow: --cursor {next}{DIM:#}"))
        })?;
        Ok(withheld(listing.withheld))
    }
}

/// A hint for whoever has left out `--user` in a store that has other users.
fn other_users(store: &Memvouch, whose: &Whose) -> Result<String> {
    if whose.user != memvouch::DEFAULT {
        return Ok(String::new());
    }
    let mut users = store.reviewer(&whose.tenant)?.users()?;
    users.retain(|user| *user != whose.user);
    let more = if users.len() > USERS_HINTED_MAX { ", and more" } else { "" };
    let some = wording::list(users.iter().take(USERS_HINTED_MAX));
    Ok(if users.is_empty() { String::new() } else { format!(" Try --user with: {some}{more}.") })
}
