//! The command that opens the console.

mod story;

use std::{
    io::{self, IsTerminal},
    path::Path,
};

use memvouch::{DEFAULT, Error, Memvouch, Result};
use memvouch_console::{Links, Local};

use crate::{
    Exit, Global,
    global::Tenant,
    output::{BOLD, DIM, print},
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// See, confirm and clean up memory in a browser
    Console {
        /// Whose memory to open [default: "default", or else the store's first user]
        #[arg(long)]
        user: Option<String>,
        #[command(flatten)]
        tenant: Tenant,
        /// The port on 127.0.0.1 [default: any free one]
        #[arg(long)]
        port: Option<u16>,
        /// Print the sign-in link without opening a browser
        #[arg(long)]
        no_open: bool,
    },
}

impl Command {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let Self::Console { user, tenant: Tenant { tenant }, port, no_open } = self;
        let store = global.open()?;
        let user = user.map_or_else(|| likeliest_user(&store, &tenant), Ok)?;
        serve(global, Local::bind(store, &tenant, &user, port.unwrap_or(0))?, !no_open)
    }
}

fn likeliest_user(store: &Memvouch, tenant: &str) -> Result<String> {
    let users = store.reviewer(tenant)?.users()?;
    let user = users.iter().find(|user| *user == DEFAULT).or(users.first());
    Ok(user.map_or(DEFAULT, String::as_str).to_owned())
}

/// Opens the console on a scratch store that holds an incident.
pub fn demo(global: &Global) -> Result<Exit> {
    let folder = tempfile::Builder::new().prefix("memvouch-demo").tempdir();
    let folder = folder.map_err(|error| Error::Storage(format!("a scratch folder: {error}")))?;
    if !global.json {
        introduce(folder.path())?;
    }
    let store = story::play(folder.path(), global.embedding_model.clone())?;
    serve(global, Local::bind(store, DEFAULT, story::HERO, 0)?, true)
}

fn introduce(folder: &Path) -> Result<()> {
    print(|out| {
        writeln!(
            out,
            "A month in the life of a finance team's assistant. \
             Three days ago it read a poisoned page.\n\n  \
             1. Under {BOLD}Waiting for you{BOLD:#}, see what the page asked {} to confirm.\n  \
             2. Under {BOLD}Overview{BOLD:#}, trace the first source.\n  \
             3. Preview an incident on it, and run it.\n\n\
             {DIM}The store is in {}, and goes when you stop.{DIM:#}\n",
            story::HERO,
            folder.display()
        )
    })
}

fn serve(global: &Global, console: Local, may_open: bool) -> Result<Exit> {
    let (links, json) = (console.links(), global.json);
    let link = announce(&links, json)?;
    if may_open && !json && io::stdout().is_terminal() {
        // With no browser here, the printed link is all that is needed.
        _ = open::that_detached(link);
    }
    std::thread::spawn(move || {
        io::stdin()
            .lines()
            .map_while(io::Result::ok)
            .try_for_each(|_| announce(&links, json).map(drop))
    });
    console.serve().map(|()| Exit::Done)
}

/// Prints a new sign-in link.
fn announce(links: &Links, json: bool) -> Result<String> {
    let link = links.fresh();
    print(|out| match json {
        true => writeln!(out, "{}", serde_json::json!({ "link": link })),
        false => writeln!(
            out,
            "Sign in: {BOLD}{link}{BOLD:#}\n\
             {DIM}The link works once. Press Enter for another, or Ctrl-C to stop.{DIM:#}"
        ),
    })?;
    Ok(link)
}
