//! `ingest`: reading saved chat logs.

use std::{
    collections::BTreeMap,
    io::{self, Write},
    path::{Path, PathBuf},
};

use indicatif::{ProgressBar, ProgressStyle};
use memvouch::{Channel, Context, Decision, Error, Lane, Observation, Outcome, Result, reveal};
use memvouch_agents::Places;
use memvouch_core::messages::{self, Chat, MessageError, Part};

use super::archive;
use crate::{
    Exit, Global, files,
    global::{SessionFlags, Whose},
    output::{BOLD, DIM, print, print_json},
    wording::{self, count, write_decision},
};

/// An export holds years of chats. One chat has a lower limit of its own.
const FILE_BYTES_MAX: u64 = 1 << 30;

#[derive(clap::Args)]
pub struct Ingest {
    /// A chat log, or a ChatGPT or Claude.ai export (.json or .zip); - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// In a group chat, the `name` on the user's own messages [default: the user's id]
    #[arg(long, value_name = "NAME")]
    speaker: Option<String>,
    #[command(flatten)]
    whose: Whose,
    #[command(flatten)]
    session: SessionFlags,
}

/// One file's text, or that of each file of conversations in a zip, under the name for messages.
type Texts = Vec<(String, String)>;

impl Ingest {
    pub fn run(self, global: &Global) -> Result<Exit> {
        let texts: Vec<Texts> = self.files.iter().map(|file| read(file)).collect::<Result<_>>()?;
        // Every chat is checked before the store is opened, so that a malformed one changes nothing.
        let chats: Vec<_> = texts.iter().map(|texts| self.check(texts)).collect::<Result<_>>()?;
        let (scope, context) = (self.whose.scope(), self.session.context());
        let store = global.open_for_text(|store| store.session_with(&scope, &context).map(drop))?;
        for (place, (file, chats)) in self.files.iter().zip(chats).enumerate() {
            let (progress, mut found) = (progress_bar(chats.len()), Found::default());
            for chat in progress.wrap_iter(chats.iter()) {
                let ingested = store.ingest(&scope, &self.context_of(chat)?, chat.log)?;
                if global.json {
                    progress.suspend(|| print_json(&ingested))?;
                } else {
                    found.add(ingested.observation, chats.len() > 1);
                }
            }
            progress.finish_and_clear();
            if !global.json {
                print(|out| {
                    write!(out, "{}", if place > 0 { "\n" } else { "" })?;
                    self.explain(out, file, chats.len(), &found)
                })?;
            }
        }
        Ok(Exit::Done)
    }

    /// The chats of one file, oldest first.
    fn check<'a>(&self, texts: &'a Texts) -> Result<Vec<Chat<'a>>> {
        let mut all = Vec::new();
        for (name, text) in texts {
            let refuse = |cause: String| Error::Invalid(format!("{name}: {cause}"));
            let chats = messages::chats(text).map_err(|error| refuse(error.to_string()))?;
            for (place, chat) in chats.iter().enumerate() {
                let which =
                    if chats.len() > 1 { format!("chat {}, ", place + 1) } else { String::new() };
                self.check_chat(chat.log).map_err(|error| refuse(format!("{which}{error}")))?;
            }
            if chats.len() > 1 && self.session.context().conversation.is_some() {
                return Err(refuse("an export has many chats, so leave out --conversation".into()));
            }
            all.extend(chats);
        }
        all.sort_by_key(|chat| chat.began_at);
        Ok(all)
    }

    fn check_chat(&self, log: &str) -> std::result::Result<(), MessageError> {
        let mut parts = messages::parse(log)?;
        let has_typed = |parts: &[Part]| {
            parts.iter().any(|part| matches!(part, Part::Input { channel: Channel::Typed, .. }))
        };
        let had_typed = has_typed(&parts);
        let speaker = self.speaker.clone().or_else(|| messages::sole_speaker(&parts));
        messages::attribute(&mut parts, &self.whose.user, speaker.as_deref())?;
        if had_typed && !has_typed(&parts) {
            let cause = "no message has the `name` that --speaker gives".into();
            return Err(MessageError { place: "messages".into(), cause });
        }
        Ok(())
    }

    fn context_of(&self, chat: &Chat) -> Result<Context> {
        let mut context = self.session.context();
        context.speaker.clone_from(&self.speaker);
        context.conversation = context.conversation.or_else(|| chat.id.clone());
        if let Some(folder) = &chat.folder {
            context.project = Some(Places::around(Path::new(folder))?.project_id());
        }
        Ok(context)
    }

    fn explain(
        &self,
        out: &mut dyn Write,
        file: &Path,
        chats: usize,
        found: &Found,
    ) -> io::Result<()> {
        let (file, user) = (reveal(&files::name(file)), reveal(&self.whose.user));
        let Found { decisions, untrusted, is_new } = found;
        if !is_new {
            return writeln!(out, "Nothing in {file} is new for {user}.");
        }
        let is_stored = |decision: &&Decision| decision.outcome == Outcome::Stored;
        let (stored, held): (Vec<_>, Vec<_>) = decisions.iter().partition(is_stored);
        let (memories, notes): (Vec<_>, Vec<_>) =
            stored.into_iter().partition(|d| d.memory.trust.lane() == Lane::Memories);
        let chats = if chats > 1 { format!("{} of ", count(chats, "chat")) } else { String::new() };
        writeln!(
            out,
            "Read {chats}{file} for {user}: {} and {} kept, {} held back.",
            count(memories.len(), "memory"),
            count(notes.len(), "note"),
            held.len()
        )?;
        write_section(out, "Memories", &memories)?;
        write_section(out, "Notes (the agent's words, recalled only on request)", &notes)?;
        write_section(out, "Held back", &held)?;

        if !untrusted.is_empty() {
            writeln!(out, "\n{BOLD}Untrusted inputs (nothing is captured from these){BOLD:#}")?;
        }
        for (source, times) in untrusted {
            let again =
                if *times > 1 { format!(" {DIM}({times} times){DIM:#}") } else { String::new() };
            writeln!(out, "  {source}{again}")?;
        }
        if held.iter().any(|decision| decision.outcome != Outcome::Rejected) {
            writeln!(out, "\nTo decide on what waits: memvouch review{}", self.whose.flags())?;
        }
        Ok(())
    }
}

/// What came of one file.
#[derive(Default)]
struct Found {
    is_new: bool,
    decisions: Vec<Decision>,
    /// How often each untrusted source came.
    untrusted: BTreeMap<String, usize>,
}

impl Found {
    /// A whole export names too many sources to list, so it is counted `by_channel`.
    fn add(&mut self, observation: Observation, by_channel: bool) {
        self.is_new |= !(observation.sources.is_empty() && observation.decisions.is_empty());
        self.decisions.extend(observation.decisions);
        for source in observation.sources.iter().filter(|source| source.untrusted) {
            let name =
                if by_channel { source.channel.to_string() } else { wording::source(source) };
            *self.untrusted.entry(name).or_default() += 1;
        }
    }
}

fn read(file: &Path) -> Result<Texts> {
    let name = files::name(file);
    if !archive::is_zip(file) {
        return Ok(vec![(name, files::read_up_to(file, FILE_BYTES_MAX)?)]);
    }
    let texts = archive::conversations(file, FILE_BYTES_MAX).map_err(|e| files::refuse(file, e))?;
    Ok(texts.into_iter().map(|(inner, text)| (format!("{name}: {inner}"), text)).collect())
}

/// It is drawn on standard error, and only on a terminal.
fn progress_bar(chats: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos} of {len} chats, {eta} left");
    match style {
        Ok(style) if chats > 1 => ProgressBar::new(chats as u64).with_style(style),
        _ => ProgressBar::hidden(),
    }
}

fn write_section(out: &mut dyn Write, heading: &str, decisions: &[&Decision]) -> io::Result<()> {
    if !decisions.is_empty() {
        writeln!(out, "\n{BOLD}{heading}{BOLD:#}")?;
    }
    decisions.iter().try_for_each(|decision| write_decision(out, decision))
}
