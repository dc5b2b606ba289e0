//! `context` and `turns`.

use memvouch::{Block, ContextQuery, Result, TurnQuery, reveal};

use crate::{
    Exit, Global,
    global::{SessionFlags, Whose},
    narrowing::{Lanes, Narrowing, system_zone},
    output::{BOLD, DIM, warn, withheld},
    wording::{self, count},
};

#[derive(clap::Args)]
pub struct Context {
    /// What is being answered. With none, only the profile is printed
    query: Vec<String>,
    #[command(flatten)]
    whose: Whose,
    /// The most tokens that it may take [default: 1000]
    #[arg(long, value_name = "TOKENS")]
    budget: Option<usize>,
    #[command(flatten)]
    lanes: Lanes,
    #[command(flatten)]
    narrowing: Narrowing,
    #[command(flatten)]
    session: SessionFlags,
}

impl Context {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let store = global.open_to_read()?;
        let filter = self.narrowing.filter(&store, &self.whose.tenant)?;
        let mut query = ContextQuery::new(self.query.join(" "));
        Lanes { documents: query.documents, notes: query.notes, purpose: query.purpose } =
            self.lanes;
        (query.since, query.until, query.tags) = (filter.since, filter.until, filter.tags);
        (query.budget, query.timezone) = (self.budget, system_zone());

        let mut block = Block::default();
        if store.exists() {
            store.prepare_model()?;
            block =
                store.session_with(&self.whose.scope(), &self.session.context())?.context(query)?;
        }
        global.show(&block, |out| {
            block.prompt.lines().try_for_each(|line| writeln!(out, "{}", reveal(line)))
        })?;
        if block.omitted > 0 {
            warn(&format!("{} of the profile did not fit", count(block.omitted, "record")));
        }
        Ok(withheld(block.withheld))
    }
}

#[derive(clap::Args)]
pub struct Turns {
    /// Only turns that bear on these words, best first. With none, the newest come first
    query: Vec<String>,
    #[command(flatten)]
    whose: Whose,
    /// Only one chat: its session's id, or your own id for the conversation
    #[arg(long, value_name = "ID")]
    chat: Option<String>,
    #[command(flatten)]
    narrowing: Narrowing,
    /// At most this many [default: all of a list, and 20 of a search]
    #[arg(long, short = 'n')]
    limit: Option<usize>,
    /// Go on from where a limited list ended
    #[arg(long)]
    cursor: Option<String>,
}

impl Turns {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let (store, mut wanted) = (global.open_to_read()?, TurnQuery::default());
        wanted.filter = self.narrowing.filter(&store, &self.whose.tenant)?;
        (wanted.filter.chat, wanted.limit, wanted.cursor) = (self.chat, self.limit, self.cursor);
        wanted.query = store.exists().then(|| self.query.join(" "));

        let found = self.whose.user(&store)?.turns(&wanted)?;
        global.show(&found, |out| {
            if found.turns.is_empty() {
                writeln!(out, "No past turns found for user {}.", reveal(&self.whose.user))?;
            }
            for chat in found.turns.chunk_by(|a, b| a.session == b.session) {
                writeln!(out, "{BOLD}Chat {}{BOLD:#}", chat[0].session)?;
                for turn in chat {
                    let (time, text) = (wording::time(turn.said_at), turn.text.replace('\n', " "));
                    writeln!(out, "  {DIM}{}  {time}{DIM:#}  {}", turn.id, reveal(&text))?;
                }
            }
            let mut next = found.next.iter();
            next.try_for_each(|next| writeln!(out, "{DIM}More follow: --cursor {next}{DIM:#}"))
        })?;
        Ok(withheld(found.withheld))
    }
}
