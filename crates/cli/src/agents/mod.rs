//! Commands for coding agents.

mod baseline;
mod doctor;
mod hook;
mod import;
mod install;
mod scan;

use std::path::{Path, PathBuf};

use memvouch::{DEFAULT, Error, Result, policy::Preset};
use memvouch_agents::{Person, Places, Setup};

use crate::{
    Exit, Global,
    global::Whose,
    output::{BAD, DIM, GOOD},
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Protect a coding agent or desktop assistant, by adding Memvouch to its settings
    Install(install::Install),
    /// Take Memvouch out of a client's settings. Memories are kept
    Uninstall(install::Uninstall),
    /// Check the store, key, model and each installed client, and name the remedy for each fault
    Doctor(doctor::Doctor),
    /// Check memory and rule files, mem0 exports, server-memory files and LangGraph stores
    Scan(scan::Scan),
    /// Bring in memory files and exports, as pending records for review
    Import(import::Import),
    /// Show how memory and instruction files changed behind the hooks; accept or restore them
    Baseline(baseline::Arguments),
    /// Serve the Model Context Protocol on standard input and output
    Mcp(MemoryFlags),
    /// Handle one hook event from standard input
    Hook(hook::Arguments),
}

impl Command {
    pub fn run(self, global: &Global, subcommands: fn() -> Vec<String>) -> Result<Exit> {
        match self {
            Self::Install(command) => command.run(global),
            Self::Uninstall(command) => command.run(global),
            Self::Doctor(command) => command.run(global),
            Self::Scan(command) => command.run(global),
            Self::Import(command) => command.run(global),
            Self::Baseline(command) => command.run(global),
            Self::Mcp(memory) => {
                memvouch_agents::mcp::serve_stdio(&memory.setup(global)?).map(|()| Exit::Done)
            }
            Self::Hook(command) => Ok(command.run(global, subcommands)),
        }
    }
}

/// Whose memory a client uses, and where it is.
#[derive(clap::Args)]
pub struct MemoryFlags {
    #[command(flatten)]
    whose: Whose,
    /// Use the memory of a `memvouch serve`. `install` takes its token from MEMVOUCH_TOKEN
    #[arg(long, value_name = "URL")]
    server: Option<String>,
    /// A space to read too, of which the user is a member. Repeat it for several
    #[arg(long = "space", value_name = "NAME")]
    spaces: Vec<String>,
}

impl MemoryFlags {
    fn setup(&self, global: &Global) -> Result<Setup> {
        let mut setup = setup(global, &self.whose)?;
        (setup.server, setup.person.spaces) = (self.server.clone(), self.spaces.clone());
        Ok(setup)
    }
}

/// The store and the policy are always named, so that a project's environment cannot swap them.
fn pinned_flags(global: &Global, setup: &Setup) -> Vec<String> {
    let policy = setup.policy_file.clone().unwrap_or_else(|| global.policy.clone().into());
    let mut flags = setup.flags.clone();
    if flags.first().is_none_or(|first| first != "--store") {
        flags.splice(..0, flag("store", &setup.store));
    }
    flags.extend(flag("policy", policy));
    flags.extend(setup.person.spaces.iter().flat_map(|space| flag("space", space)));
    flags.extend(setup.server.iter().flat_map(|url| flag("server", url)));
    flags
}

/// A path that means the same from any folder. A URL stays as it is.
fn lasting(path: &Path) -> PathBuf {
    let is_url = path.to_string_lossy().contains("://");
    if is_url { path.to_owned() } else { std::path::absolute(path).unwrap_or(path.to_owned()) }
}

fn flag(name: &str, value: impl AsRef<Path>) -> [String; 2] {
    [format!("--{name}"), value.as_ref().to_string_lossy().into_owned()]
}

fn setup(global: &Global, whose: &Whose) -> Result<Setup> {
    let store = lasting(&global.location()?);
    let role = whose.role.clone().unwrap_or_else(|| DEFAULT.to_owned());
    let person =
        Person { tenant: whose.tenant.clone(), user: whose.user.clone(), role, spaces: Vec::new() };
    let ids = [("tenant", &person.tenant), ("user", &person.user), ("role", &person.role)];
    let ids = ids.into_iter().filter(|(_, id)| *id != DEFAULT).flat_map(|(n, id)| flag(n, id));
    // A URL may hold a password, which no message should repeat.
    let is_named = memvouch::default_store().ok().as_ref() != Some(&store) && store.is_absolute();
    let store_flag = is_named.then(|| flag("store", &store)).into_iter().flatten();
    let is_file = global.policy.parse::<Preset>().is_err();
    Ok(Setup {
        flags: store_flag.chain(ids).collect(),
        policy_file: is_file.then(|| lasting(Path::new(&global.policy))),
        options: global.options()?,
        store,
        server: None,
        person,
    })
}

/// The person's home, and the project that the command is run in.
fn here() -> Result<Places> {
    let missing = |error| Error::Invalid(format!("the working folder: {error}"));
    Places::around(&std::env::current_dir().map_err(missing)?)
}

/// Prints a diff whose text is already safe to show.
fn write_diff(out: &mut dyn std::io::Write, diff: &str) -> std::io::Result<()> {
    diff.lines().try_for_each(|line| {
        let style = match line.chars().next() {
            Some('+') => GOOD,
            Some('-') => BAD,
            _ => DIM,
        };
        writeln!(out, "{style}{line}{style:#}")
    })
}
