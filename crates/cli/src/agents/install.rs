//! `memvouch install` and `memvouch uninstall`.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use memvouch::{Error, Result, reveal};
use memvouch_agents::{
    Setup,
    install::{self, Launch, Step},
    keep_token,
    past::{Harvest, Past},
};
use serde_json::json;

use super::{MemoryFlags, here, pinned_flags, scan::write_report, write_diff};
use crate::{
    Exit, Global, ask,
    global::Whose,
    output::{self, BOLD},
    wording::count,
};

const PROGRAM: &str = "memvouch";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Client {
    /// Hooks and the MCP server
    ClaudeCode,
    /// Hooks and the MCP server
    Codex,
    /// Hooks and the MCP server
    #[value(alias = "gemini")]
    GeminiCli,
    /// The MCP server
    Cursor,
    /// The MCP server
    ClaudeDesktop,
}

impl From<Client> for memvouch_agents::Client {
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
    /// The program whose settings to change
    client: Client,
    /// Show the change, and make none
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    memory: MemoryFlags,
    /// Have the hooks count a short prompt as typed if nothing shows who wrote it
    #[arg(long)]
    assume_typed: bool,
    /// Whether to remember from your past prompts, in the client's own history [default: ask]
    #[arg(long, value_name = "yes|no", num_args = 0..=1, require_equals = true, default_missing_value = "yes")]
    #[arg(value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    past_prompts: Option<bool>,
}

impl Install {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let (client, setup, places) = (self.client.into(), self.memory.setup(global)?, here()?);
        let flags = pinned_flags(global, &setup);
        let launch = Launch { program: program()?, flags, assume_typed: self.assume_typed };
        let steps = install::plan(client, &places, Some(&launch))?;
        if !self.dry_run {
            self.prepare(global, &setup)?;
            install::apply(&steps)?;
            if client.has_hooks()
                && let Err(error) = install::watch(&setup, &places, &steps)
            {
                output::warn(&error.to_string());
            }
        }
        let report = memvouch_agents::scan::instruction_files(&places);
        if !global.json {
            let done = match self.client {
                Client::Codex => "Installed. Restart Codex, and trust the hooks when it asks.",
                _ => "Installed. Restart the client to begin.",
            };
            output::print(|out| {
                write_steps(out, &steps, self.dry_run, done)?;
                writeln!(out, "\nYour memory and instruction files, and this project's:")?;
                write_report(out, &report)
            })?;
        }
        let harvest = self.offer_past(global, &setup, Past::find(&setup, client, &places)?)?;
        let done = json!({ "changes": steps, "applied": !self.dry_run, "scan": report, "past_prompts": harvest });
        global.show(&done, |out| {
            let Some(Harvest { prompts, remembered, waiting, .. }) = harvest else { return Ok(()) };
            writeln!(out, "Read {}: {remembered} remembered.", count(prompts, "past prompt"))?;
            if waiting > 0 {
                writeln!(out, "{waiting} waiting for review ({}).", setup.review())?;
            }
            Ok(())
        })?;
        Ok(Exit::Done)
    }

    /// A store that cannot be opened would stop every prompt, so that is found out first.
    fn prepare(&self, global: &Global, setup: &Setup) -> Result<()> {
        let store = global.open()?;
        self.memory.whose.user(&store)?;
        if let Some(url) = &setup.server {
            return keep_token(url, setup, std::env::var("MEMVOUCH_TOKEN").ok().as_deref());
        }
        if let Err(error) = store.prepare_model() {
            output::warn(&format!("nothing can be recalled until this is mended: {error}"));
        }
        Ok(())
    }

    fn offer_past(&self, global: &Global, setup: &Setup, past: Past) -> Result<Option<Harvest>> {
        let prompts = count(past.count(), "past prompt");
        let agreed = match self.past_prompts {
            _ if self.dry_run || past.count() == 0 => false,
            Some(chosen) => chosen,
            None if global.json => false,
            None if ask::has_terminal() => {
                let question = format!(
                    "\nThe client has {prompts} of yours on this machine. Remember what you said in them? [y/N]"
                );
                ask::line(&question).is_some_and(|answer| answer.to_lowercase().starts_with('y'))
            }
            None => {
                output::print(|out| {
                    writeln!(
                        out,
                        "\nTo remember from {prompts}, run this again with --past-prompts."
                    )
                })?;
                false
            }
        };
        agreed.then(|| past.read(setup)).transpose()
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
                && memvouch_agents::Client::from(self.client).has_hooks()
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
