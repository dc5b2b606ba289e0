//! `memvouch install` and `memvouch uninstall`.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use memvouch::{Error, Result, reveal};
use memvouch_agents::{
    Setup,
    install::{self, Launch, Step},
};
use serde_json::json;

use super::{flag, here, scan::write_report, write_diff};
use crate::{
    Exit, Global,
    global::Whose,
    output::{self, BOLD},
};

const PROGRAM: &str = "memvouch";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Client {
    /// Hooks and the MCP server; the others get the MCP server
    ClaudeCode,
    Cursor,
    Codex,
    #[value(alias = "gemini")]
    GeminiCli,
    ClaudeDesktop,
}

impl From<Client> for install::Client {
    fn from(client: Client) -> Self {
        match client {
            Client::ClaudeCode => Self::ClaudeCode,
            Client::Cursor => Self::Cursor,
            Client::Codex => Self::Codex,
            Client::GeminiCli => Self::GeminiCli,
            Client::ClaudeDesktop => Self::ClaudeDesktop,
        }
    }
}

#[derive(clap::Args)]
pub struct Uninstall {
    /// The program whose settings to change
    client: Client,
    /// Show the change, and make none
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    whose: Whose,
}

#[derive(clap::Args)]
pub struct Install {
    #[command(flatten)]
    target: Uninstall,
    /// Have the hooks count a prompt as typed if Claude Code does not say who wrote it
    #[arg(long)]
    assume_typed: bool,
}

impl Install {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let Uninstall { client, dry_run, whose } = self.target;
        let (setup, places) = (super::setup(global, &whose)?, here()?);
        let flags = pinned_flags(global, &setup);
        let launch = Launch { program: program()?, flags, assume_typed: self.assume_typed };
        let steps = install::plan(client.into(), &places, Some(&launch))?;
        if !dry_run {
            // A store that cannot be opened would stop every prompt, so that is found out first.
            let store = global.open()?;
            whose.user(&store)?;
            if let Err(error) = store.prepare_model() {
                output::warn(&format!("nothing can be recalled until this is mended: {error}"));
            }
            install::apply(&steps)?;
            if client == Client::ClaudeCode
                && let Err(error) = install::watch(&setup, &places, &steps)
            {
                output::warn(&error.to_string());
            }
        }
        let report = memvouch_agents::scan::instruction_files(&places);
        global.show(&json!({ "changes": steps, "applied": !dry_run, "scan": report }), |out| {
            write_steps(out, &steps, dry_run, "Installed. Restart the client to begin.")?;
            writeln!(out, "\nYour memory and instruction files, and this project's:")?;
            write_report(out, &report)
        })?;
        Ok(Exit::Done)
    }
}

impl Uninstall {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let places = here()?;
        let steps = install::plan(self.client.into(), &places, None)?;
        if !self.dry_run {
            install::apply(&steps)?;
            // This is the way out when the store is broken, so the baseline may go without.
            if let Ok(setup) = super::setup(global, &self.whose)
                && self.client == Client::ClaudeCode
                && setup.store.exists()
            {
                _ = install::watch(&setup, &places, &steps);
            }
        }
        global.show(&json!({ "changes": steps, "applied": !self.dry_run }), |out| {
            write_steps(out, &steps, self.dry_run, "Uninstalled. Your memories are kept.")
        })?;
        Ok(Exit::Done)
    }
}

fn write_steps(out: &mut dyn Write, steps: &[Step], dry_run: bool, done: &str) -> io::Result<()> {
    for step in steps {
        writeln!(out, "{BOLD}{}{BOLD:#}", reveal(&step.path))?;
        write_diff(out, &step.diff)?;
    }
    let outcome = match (steps, dry_run) {
        ([], _) => "The settings need no change.",
        (_, true) => "Nothing was changed.",
        (_, false) => done,
    };
    writeln!(out, "{outcome}")
}

/// The store and the policy are always named, so that a project's environment cannot swap them.
fn pinned_flags(global: &Global, setup: &Setup) -> Vec<String> {
    let policy = setup.policy_file.clone().unwrap_or_else(|| global.policy.clone().into());
    let mut flags = setup.flags.clone();
    if flags.first().is_none_or(|first| first != "--store") {
        flags.splice(..0, flag("store", &setup.store));
    }
    flags.extend(flag("policy", policy));
    flags
}

/// This command's path. Under Python it is a script, which follows the interpreter's name.
fn program() -> Result<String> {
    let started_as = std::env::args_os().take(2).map(PathBuf::from);
    let on_path = std::env::var_os("PATH").unwrap_or_default();
    let name = format!("{PROGRAM}{}", std::env::consts::EXE_SUFFIX);
    let on_path: Vec<PathBuf> = std::env::split_paths(&on_path).map(|f| f.join(&name)).collect();
    let is_it = |path: &PathBuf| path.file_stem().is_some_and(|s| s == PROGRAM) && path.is_file();
    let own = std::env::current_exe().ok().filter(is_it);
    // A package manager's link outlives the versioned file that it points to.
    let is_link = |path: &&PathBuf| own.is_some() && path.canonicalize().ok() == own;
    let found = on_path.iter().find(is_link).cloned().or(own.clone());
    let found = found.or_else(|| started_as.chain(on_path).find(is_it));
    let missing =
        || Error::Invalid("put the `memvouch` command on PATH, then run this again".into());
    Ok(super::lasting(&found.ok_or_else(missing)?).to_string_lossy().into_owned())
}
