//! Adding Memvouch to a client's settings, and taking it out again.

mod json;
mod toml;

use std::path::{Path, PathBuf};

use memvouch::{Error, Result};
use serde::Serialize;

use crate::{
    Places, Setup,
    baseline::Baseline,
    diff,
    files::{
        disk::{self, failed, resolve},
        path_from_env,
    },
};

const SETTINGS_BYTES_MAX: u64 = 256 << 20;

/// A program that can use Memvouch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Client {
    /// Gets the hooks and the MCP server. The others get the MCP server.
    ClaudeCode,
    /// Cursor.
    Cursor,
    /// Codex.
    Codex,
    /// Gemini CLI.
    GeminiCli,
    /// Claude Desktop.
    ClaudeDesktop,
}

/// How a client is to start Memvouch.
pub struct Launch {
    /// The path of the `memvouch` command.
    pub program: String,
    /// The flags that name the store, the policy and the person.
    pub flags: Vec<String>,
    /// Whether the hook is to count unlabelled prompts as typed.
    pub assume_typed: bool,
}

impl Launch {
    fn arguments(&self, command: &[&str]) -> Vec<String> {
        command.iter().map(|word| (*word).to_owned()).chain(self.flags.clone()).collect()
    }
}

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

/// Rewrites a file's text to hold this launch, or none.
type Rewrite = fn(&str, Option<&Launch>) -> Result<String>;

impl Client {
    fn files(self, places: &Places) -> Result<Vec<(PathBuf, Rewrite)>> {
        let home = &places.home;
        let own = |variable, name| path_from_env(variable).unwrap_or_else(|| home.join(name));
        Ok(match self {
            Self::ClaudeCode => vec![
                (places.claude.join("settings.json"), json::with_hooks),
                (own("CLAUDE_CONFIG_DIR", "").join(".claude.json"), json::with_server),
            ],
            Self::Cursor => vec![(home.join(".cursor/mcp.json"), json::with_server)],
            Self::Codex => {
                vec![(own("CODEX_HOME", ".codex").join("config.toml"), toml::with_server)]
            }
            Self::GeminiCli => vec![(home.join(".gemini/settings.json"), json::with_server)],
            Self::ClaudeDesktop => {
                let missing = || Error::Invalid("this user has no folder for settings".into());
                let folder = dirs::config_dir().ok_or_else(missing)?;
                vec![(folder.join("Claude/claude_desktop_config.json"), json::with_server)]
            }
        })
    }
}

/// What must change for a client to start Memvouch in this way, or with `None` not at all.
/// Nothing is written, so a file that cannot be read stops the whole change.
pub fn plan(client: Client, places: &Places, launch: Option<&Launch>) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    for (file, rewrite) in client.files(places)? {
        let path = file.to_string_lossy().into_owned();
        let refuse = |error| Error::Invalid(format!("{path}: {error}. Nothing was changed"));
        let before = read(&file).map_err(refuse)?;
        let mut after = rewrite(&before, launch).map_err(refuse)?;
        if after != before {
            if before.contains("\r\n") {
                after = after.replace("\r\n", "\n").replace('\n', "\r\n");
            }
            steps.push(Step { diff: diff::unified(&before, &after, 1), path, before, after });
        }
    }
    Ok(steps)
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
