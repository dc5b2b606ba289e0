//! Who wrote a prompt. No client tells a hook, so this goes by the files that the client writes.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader, Read, Seek, SeekFrom},
    path::Path,
};

use serde_json::Value;

use super::{
    event::Submitter,
    turns::{Held, Place, Turns},
};
use crate::{
    client::Client,
    composer::{self, Entry, Words},
    files::Places,
};

/// A prompt's row may have been written just before its hook ran.
const LOOK_BACK_BYTES: u64 = 256 << 10;
const ANCESTORS_MAX: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Author {
    Person,
    Program,
    /// Perhaps the person, who must say.
    Unproven,
}

/// What a client's files say of a prompt so far.
pub(super) struct Evidence {
    pub words: Words,
    /// Its entry in the composer's history.
    pub entry: Option<Place>,
    /// Whether something that no hook saw was entered before it, such as a `!` command.
    pub follows_unseen: bool,
    /// What the transcript says.
    submitter: Option<Submitter>,
    /// Whether the last thing entered was a command, which it may be the expansion of.
    follows_command: bool,
}

/// The session's entries that no prompt accounts for yet.
pub(super) fn unread(places: &Places, turns: &Turns) -> Vec<(Place, Entry)> {
    let chat = &turns.chat;
    let file = composer::file(chat.client, places, chat.transcript.as_deref());
    let mut entries = Vec::<(Place, Entry)>::new();
    for entry in file.map(|file| composer::recent(&file, &chat.id)).unwrap_or_default() {
        let twin = entries.last().map(|(place, _)| *place).filter(|(at, _)| *at == entry.at());
        entries.push(((entry.at(), twin.map_or(0, |(_, count)| count + 1)), entry));
    }
    entries.retain(|(place, _)| Some(*place) > turns.read_to);
    entries
}

impl Evidence {
    pub fn gather(places: &Places, turns: &Turns, held: &Held) -> Self {
        let entries = unread(places, turns);
        let explained =
            |(at, (_, entry)): (usize, &(Place, Entry))| Some((at, entry.explain(&held.text)?));
        let (at, words) = entries.iter().enumerate().find_map(explained).unzip();
        let is_command = |(_, entry): &(Place, Entry)| composer::is_command(&entry.text);
        let transcript = turns.chat.transcript.as_deref();
        Self {
            words: words.unwrap_or_else(|| Words { own: held.text.clone(), pasted: Vec::new() }),
            entry: at.map(|at| entries[at].0),
            follows_unseen: !entries[..at.unwrap_or(0)].iter().all(is_command),
            follows_command: at.is_none() && entries.last().is_some_and(is_command),
            submitter: transcript.and_then(|transcript| match turns.chat.client {
                Client::ClaudeCode => claude_submitter(transcript, held),
                Client::Codex => codex_submitter(transcript),
                _ => None,
            }),
        }
    }

    /// The author, or none if it is too early to say. `is_last` ends the wait for evidence.
    pub fn author(
        &self,
        client: Client,
        held: &Held,
        is_last: bool,
        assume_typed: bool,
    ) -> Option<Author> {
        let (is_entered, is_short) = (self.entry.is_some(), composer::is_short(&self.words.own));
        let is_shown = is_entered && (client != Client::ClaudeCode || self.submitter.is_some());
        let is_told = held.submitter == Some(Submitter::Person) && (is_short || is_last);
        let is_assumed = assume_typed && is_last && client.has_hooks();
        if self.submitter == Some(Submitter::Program) {
            Some(Author::Program)
        } else if !(is_shown || is_told || is_last) {
            None
        } else if held.is_suspect && !is_told {
            Some(if is_entered { Author::Unproven } else { Author::Program })
        } else if self.follows_command && client == Client::GeminiCli {
            Some(Author::Program)
        } else if (is_shown || is_told || is_assumed)
            && (is_short || is_entered && client.marks_pastes())
        {
            Some(Author::Person)
        } else {
            Some(Author::Unproven)
        }
    }
}

fn claude_submitter(transcript: &Path, held: &Held) -> Option<Submitter> {
    let mut file = BufReader::new(File::open(transcript).ok()?);
    file.seek(SeekFrom::Start(held.transcript_bytes.saturating_sub(LOOK_BACK_BYTES))).ok()?;
    let turn = held.turn.as_deref()?;
    let rows = file.split(b'\n').map_while(Result::ok).filter(|line| {
        let line = String::from_utf8_lossy(line);
        line.contains("\"queued_command\"")
            || line.contains(turn)
                && (line.contains("\"promptSource\"") || line.contains("\"origin\""))
    });
    rows.filter_map(|line| memvouch_core::json::from_slice::<Value>(&line).ok()).find_map(|row| {
        // A prompt that comes during a turn has that turn's id, and a row of another kind.
        let (queued, is_it) = (&row["attachment"], |text: &Value| *text == held.text);
        let row = match held.is_queued {
            true if queued["type"] == "queued_command" && is_it(&queued["prompt"]) => queued,
            true if row["type"] == "user" && is_it(&row["message"]["content"]) => &row,
            false if row["type"] == "user" && row["promptId"] == turn => &row,
            _ => return None,
        };
        match (row["origin"]["kind"].as_str(), row["promptSource"].as_str()) {
            (None, None) => None,
            (Some("human"), None | Some("typed" | "queued")) | (None, Some("typed")) => {
                Some(Submitter::Person)
            }
            _ => Some(Submitter::Program),
        }
    })
}

/// A transcript's first row names the program that made the session.
fn codex_submitter(transcript: &Path) -> Option<Submitter> {
    let mut first = String::new();
    BufReader::new(File::open(transcript).ok()?.take(LOOK_BACK_BYTES))
        .read_line(&mut first)
        .ok()?;
    let row: Value = serde_json::from_str(&first).ok()?;
    (row["payload"]["originator"] == "codex_exec").then_some(Submitter::Program)
}

/// Whether a process that this one descends from was given the prompt as an argument. Clients
/// record that as typed, though any program can start one so. Only Linux says.
pub(super) fn is_argument(prompt: &str) -> bool {
    let parent = |process: &String| {
        let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
        Some(status.lines().find_map(|line| line.strip_prefix("PPid:"))?.trim().to_owned())
    };
    let ancestors = std::iter::successors(parent(&"self".to_owned()), parent).take(ANCESTORS_MAX);
    ancestors.filter_map(|process| fs::read(format!("/proc/{process}/cmdline")).ok()).any(|line| {
        String::from_utf8_lossy(&line).split('\0').skip(1).any(|argument| {
            let before = argument.trim().strip_suffix(prompt.trim());
            before.is_some_and(|before| before.is_empty() || before.ends_with('='))
        })
    })
}
