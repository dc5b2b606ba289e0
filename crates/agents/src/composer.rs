//! What was entered in a client's composer, from the history that it keeps for the up-arrow key.

use std::{
    fs::{self, File},
    io::{Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use memvouch::Timestamp;
use memvouch_core::json;
use serde::Deserialize;
use serde_json::Value;

use crate::{
    client::Client,
    files::{Places, disk},
};

/// How much of a history's end is searched for a session's entries, and for all past prompts.
const RECENT_BYTES: u64 = 2 << 20;
const PAST_BYTES: u64 = 64 << 20;
/// How the things begin that stand in an entry for what was not typed.
const PLACEHOLDERS: [&str; 3] = ["[Pasted text #", "[...Truncated text #", "[Image #"];
/// What capture is shown in place of a paste, so that it can tell a lead-in to one.
const QUOTE: &str = "\n\n> …\n\n";
/// A client shows a paste of this size as if it were typed, so no history can say more of it.
const SHORT_LINES_MAX: usize = 3;
const SHORT_CHARS_MAX: usize = 500;

/// One use of the Enter key, in any client's words.
#[derive(Deserialize)]
pub(crate) struct Entry {
    #[serde(default, alias = "sessionId", alias = "session_id")]
    pub session: String,
    #[serde(alias = "display", alias = "message")]
    pub text: String,
    pub project: Option<PathBuf>,
    /// In milliseconds, or as a date.
    #[serde(default)]
    timestamp: Value,
    /// In seconds.
    ts: Option<i64>,
}

/// A prompt taken apart.
pub(crate) struct Words {
    /// The person's own, with a block quote in place of each paste.
    pub own: String,
    pub pasted: Vec<String>,
}

impl Entry {
    pub fn at(&self) -> Timestamp {
        let millis = self.timestamp.as_i64().or(self.ts.map(|ts| ts.saturating_mul(1_000)));
        let number = millis.and_then(|millis| Timestamp::from_millisecond(millis).ok());
        number.or_else(|| self.timestamp.as_str()?.parse().ok()).unwrap_or_default()
    }

    /// The typed runs before, between and after its placeholders.
    fn runs(&self) -> Vec<&str> {
        let (mut runs, mut from) = (Vec::new(), 0);
        for (at, _) in self.text.match_indices('[') {
            let rest = &self.text[at..];
            if at >= from && PLACEHOLDERS.iter().any(|start| rest.starts_with(start)) {
                runs.push(self.text[from..at].trim());
                from = at + rest.find(']').map_or(rest.len(), |end| end + 1);
            }
        }
        runs.push(self.text[from..].trim());
        runs
    }

    pub fn own_words(&self) -> String {
        self.runs().join(QUOTE)
    }

    /// The prompt taken apart, if it is what this entry became.
    pub fn explain(&self, prompt: &str) -> Option<Words> {
        let (runs, mut pasted) = (self.runs(), Vec::new());
        if let [first, between @ .., last] = &runs[..] {
            let mut rest = prompt.trim().strip_prefix(first)?.strip_suffix(last)?;
            for run in between {
                let (paste, after) = rest.split_once(run)?;
                pasted.push(paste.to_owned());
                rest = after;
            }
            pasted.push(rest.to_owned());
        } else if !self.text.split_whitespace().eq(prompt.split_whitespace()) {
            return None;
        }
        Some(Words { own: runs.join(QUOTE), pasted })
    }
}

/// Whether these words are too few to hold a paste that any client would have marked.
pub(crate) fn is_short(words: &str) -> bool {
    let lines = words.split(QUOTE).map(|run| run.trim().lines().count());
    lines.sum::<usize>() <= SHORT_LINES_MAX && words.chars().count() <= SHORT_CHARS_MAX
}

/// `/review` is a command, and `/etc/hosts` is not.
pub(crate) fn is_command(prompt: &str) -> bool {
    let first = prompt.split_whitespace().next().and_then(|word| word.strip_prefix('/'));
    first.is_some_and(|name| !name.contains('/'))
}

/// The history of the session that has this transcript. Gemini CLI keeps one for each project.
pub(crate) fn file(client: Client, places: &Places, transcript: Option<&Path>) -> Option<PathBuf> {
    match client {
        Client::ClaudeCode => Some(places.claude.join("history.jsonl")),
        Client::Codex => Some(places.codex.join("history.jsonl")),
        Client::GeminiCli => Some(transcript?.parent()?.parent()?.join("logs.json")),
        Client::Cursor | Client::ClaudeDesktop => None,
    }
}

/// A session's latest entries, oldest first.
pub(crate) fn recent(file: &Path, session: &str) -> Vec<Entry> {
    let mut entries = read(file, RECENT_BYTES, session).unwrap_or_default();
    entries.retain(|entry| entry.session == session);
    entries
}

/// All that a client has on record, oldest first, but for commands.
pub(crate) fn past(client: Client, places: &Places) -> Vec<Entry> {
    let all = |file: &Path| read(file, PAST_BYTES, "").unwrap_or_default();
    let mut entries = file(client, places, None).as_deref().map(all).unwrap_or_default();
    let projects = fs::read_dir(places.gemini.join("tmp")).into_iter().flatten().flatten();
    for folder in projects.filter(|_| client == Client::GeminiCli).map(|folder| folder.path()) {
        let beside = |name| disk::read_text(&folder.join(name)).ok().flatten();
        let project = beside(".project_root").map(|root| PathBuf::from(root.trim()));
        // Its history does not tell what was entered in shell mode.
        let commands = beside("shell_history").unwrap_or_default();
        let prompts = all(&folder.join("logs.json")).into_iter();
        let prompts = prompts.filter(|entry| !commands.lines().any(|line| line == entry.text));
        entries.extend(prompts.map(|entry| Entry { project: project.clone(), ..entry }));
    }
    entries.retain(|entry| !is_command(&entry.text) && !entry.text.starts_with('!'));
    entries.sort_by_cached_key(Entry::at);
    entries
}

/// The entries of a JSON list, or of those lines at a file's end that hold `word`.
fn read(path: &Path, bytes_max: u64, word: &str) -> Option<Vec<Entry>> {
    let is_list = path.extension().is_some_and(|extension| extension == "json");
    let bytes_max = if is_list { PAST_BYTES } else { bytes_max };
    let (mut file, mut bytes) = (File::open(path).ok()?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(bytes_max))).ok()?;
    file.take(bytes_max).read_to_end(&mut bytes).ok()?;
    if is_list {
        return json::from_slice(&bytes).ok();
    }
    let text = String::from_utf8_lossy(&bytes);
    let lines = text.lines().filter(|line| line.contains(word));
    Some(lines.filter_map(|line| json::from_slice(line.as_bytes()).ok()).collect())
}

/// Whether a file is a history or a transcript, by which a prompt is taken for typed.
pub(crate) fn is_evidence(places: &Places, real: &Path) -> bool {
    let is_in = |folder: PathBuf| real.starts_with(disk::resolve(&folder));
    let is_lines = real.extension().is_some_and(|extension| extension == "jsonl");
    is_lines
        && [&places.claude, &places.codex].into_iter().any(|folder| {
            ["history.jsonl", "projects", "sessions"].iter().any(|name| is_in(folder.join(name)))
        })
        || real.ends_with("logs.json") && is_in(places.gemini.join("tmp"))
}
