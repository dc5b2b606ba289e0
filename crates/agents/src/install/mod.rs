//! Adding Memvouch to a client's settings, and taking it out again.

mod json;
mod launch;
mod toml;

use std::path::{Path, PathBuf};

use memvouch::{Error, Result};
use serde::Serialize;

pub use self::launch::Launch;
use crate::{
    baseline::Baseline,
    client::Client,
    diff,
    files::{
        Places,
        disk::{self, failed, resolve},
        path_from_env,
    },
    mcp::SERVER,
    setup::Setup,
};

const SETTINGS_BYTES_MAX: u64 = 256 << 20;

/// A change to one settings file.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Step {
    /// The file.
    pub path: String,
    /// What changes in it.
    pub diff: String,
    #[serde(skip)]
    before: String,
    #[serde(skip)]
    after: String,
}

/// What a settings file holds for Memvouch.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Hooks,
    Server,
    TomlServer,
}

fn files(client: Client, places: &Places) -> Result<Vec<(PathBuf, &'static [Part])>> {
    let (hooks, server): (&[Part], &[Part]) = (&[Part::Hooks], &[Part::Server]);
    Ok(match client {
        Client::ClaudeCode => {
            let folder = path_from_env("CLAUDE_CONFIG_DIR").unwrap_or(places.home.clone());
            vec![
                (places.claude.join("settings.json"), hooks),
                (folder.join(".claude.json"), server),
            ]
        }
        Client::Codex => vec![
            (places.codex.join("hooks.json"), hooks),
            (places.codex.join("config.toml"), &[Part::TomlServer]),
        ],
        Client::GeminiCli => {
            vec![(places.gemini.join("settings.json"), &[Part::Hooks, Part::Server])]
        }
        Client::Cursor => vec![(places.home.join(".cursor/mcp.json"), server)],
        Client::ClaudeDesktop => {
            let missing = || Error::Invalid("this user has no folder for settings".into());
            let folder = dirs::config_dir().ok_or_else(missing)?;
            vec![(folder.join("Claude/claude_desktop_config.json"), server)]
        }
    })
}

/// What must change for a client to start Memvouch in this way, or with `None` not at all.
/// Nothing is written, so a file that cannot be read stops the whole change.
pub fn plan(client: Client, places: &Places, launch: Option<&Launch>) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    for (file, parts) in files(client, places)? {
        let path = file.to_string_lossy().into_owned();
        let refuse = |error| Error::Invalid(format!("{path}: {error}. Nothing was changed"));
        let before = read(&file).map_err(refuse)?;
        let rewritten = parts.iter().try_fold(before.clone(), |text, part| match part {
            Part::Hooks => json::with_hooks(&text, client, launch),
            Part::Server => json::with_server(&text, launch),
            Part::TomlServer => toml::with_server(&text, launch),
        });
        let mut after = rewritten.map_err(refuse)?;
        if after != before {
            if before.contains("\r\n") {
                after = after.replace("\r\n", "\n").replace('\n', "\r\n");
            }
            steps.push(Step { diff: diff::unified(&before, &after, 1), path, before, after });
        }
    }
    Ok(steps)
}

/// How a client's settings start Memvouch now, if they do.
pub(crate) fn installed(client: Client, places: &Places) -> Result<Option<Launch>> {
    for (file, parts) in files(client, places)? {
        let refuse = |error| Error::Invalid(format!("{}: {error}", file.display()));
        let text = read(&file).map_err(refuse)?;
        for part in parts.iter().filter(|_| text.contains(SERVER)) {
            let launch = match part {
                Part::Hooks => json::hook(&text, client),
                Part::Server => json::server(&text),
                Part::TomlServer => toml::server(&text),
            };
            if let Some(launch) = launch.map_err(refuse)? {
                return Ok(Some(launch));
            }
        }
    }
    Ok(None)
}

fn read(path: &Path) -> Result<String> {
    if !path.exists() {
        return Ok(String::new());
    }
    memvouch::read_text(std::fs::File::open(path).map_err(failed(path))?, SETTINGS_BYTES_MAX)
}

/// Writes the changes. A settings file that is a link stays one.
pub fn apply(steps: &[Step]) -> Result<()> {
    steps.iter().try_for_each(|s| disk::write(&resolve(Path::new(&s.path)), s.after.as_bytes()))
}

/// Starts the baseline, or brings these applied changes into it.
pub fn watch(setup: &Setup, places: &Places, applied: &[Step]) -> Result<()> {
    let mut baseline = Baseline::open(setup)?;
    baseline.adopt(places)?;
    for step in applied {
        baseline.follow_rewrite(places, Path::new(&step.path), &step.before, &step.after)?;
    }
    baseline.save()
}
