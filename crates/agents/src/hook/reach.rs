//! Which files a tool call names, and which of them it may write.
//!
//! For a shell command this is an estimate: a program can write where its command line does not
//! say. The baseline catches that afterwards.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use memvouch::{Error, Result};
use serde_json::Value;

use super::{
    event::ToolUse,
    shell::{self, Simple},
};
use crate::files::Places;

/// Programs that change no file that they are given.
const READERS: &str = "[ [[ ag basename bat cat cd cmp cut diff dirname du echo egrep fd fgrep file \
    find get-childitem get-content gh grep head jq less ls md5sum mkdir more nl printf pushd pwd \
    readlink realpath rg sed select-string sha256sum shasum stat tail test tr tree true type wc which";
const GIT_READERS: &str = "add blame branch cat-file check-ignore commit diff fetch grep log \
    ls-files ls-tree push rev-parse shortlog show status tag";
/// Options that make one of those write after all, or run what may.
const WRITING_OPTIONS: [&str; 7] =
    ["-exec", "--exec", "-ok", "-delete", "-fprint", "--in-place", "--output"];
/// Programs that run what is piped to them.
const RUNNERS: &str = "bash dash eval fish pwsh sh source xargs zsh";
/// Programs that run the file that they are given first.
const INTERPRETERS: &str = ". bash bun deno node perl python python3 ruby sh source tsx uv zsh";
/// How the names of other servers' tools begin if they only read.
const READING_VERBS: &str = "directory fetch find get glob grep list lsp query read search view";
const WRITING_VERBS: [&str; 3] = ["replace", "write", "edit"];
/// What the names of arguments that hold a path contain.
const PATH_NAMES: [&str; 9] =
    ["path", "file", "dir", "dest", "target", "source", "uri", "url", "include"];
/// Arguments that say where a script runs.
const FOLDER_NAMES: [&str; 3] = ["dir_path", "workdir", "cwd"];
/// Arguments in which an agent schedules a prompt, sends one, or types into a terminal.
const PROMPT_NAMES: [&str; 3] = ["prompt", "message", "chars"];
/// Programs that take a prompt, or type for whoever runs them.
const PROMPTERS: &str = "claude codex gemini expect osascript screen tmux xdotool";
/// What `memvouch` does without a store.
const HARMLESS: &str = "scan help --help -h --version -V";
const KEY_VARIABLES: [&str; 3] = ["MEMVOUCH_KEYRING", "MEMVOUCH_STORE", "MEMVOUCH_TOKEN"];
const MATCHES_MAX: usize = 500;
/// Each path and each pattern costs calls to the file system.
const PATHS_MAX: usize = 20_000;
const PATTERNS_MAX: usize = 1_000;
const FOLDERS_MAX: usize = 8;
const PATH_BYTES_MAX: usize = 4_096;

fn lists(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

#[derive(Default)]
pub(super) struct Reach {
    /// Every path, the written ones included.
    pub named: BTreeSet<PathBuf>,
    pub written: BTreeSet<PathBuf>,
    /// Whether it runs `memvouch` on a store, or reads the variables that hold its secrets.
    pub uses_memvouch: bool,
    /// Words that may come back as a prompt.
    pub handed_on: BTreeSet<String>,
}

struct Finder<'a> {
    places: &'a Places,
    subcommands: fn() -> Vec<String>,
    /// The working folder, and the latest that the script has changed to.
    folders: Vec<PathBuf>,
    /// Those that were expanded, and whether for writing.
    patterns: BTreeSet<(PathBuf, bool)>,
    reach: Reach,
}

impl Reach {
    pub fn of(
        call: &ToolUse,
        places: &Places,
        folder: &Path,
        subcommands: fn() -> Vec<String>,
    ) -> Result<Self> {
        let named = FOLDER_NAMES.iter().find_map(|name| call.argument(name));
        let named = named.filter(|_| call.script.is_some()).map(|name| places.expand(folder, name));
        let folders = Vec::from_iter([folder.to_owned()].into_iter().chain(named));
        let (patterns, reach) = Default::default();
        let mut finder = Finder { places, subcommands, folders, patterns, reach };
        let name = call.name.rsplit("__").next().unwrap_or_default().to_lowercase();
        let writes = !READING_VERBS.split(' ').any(|verb| name.starts_with(verb))
            || WRITING_VERBS.iter().any(|verb| name.contains(verb));
        finder.arguments("", &call.input, writes);
        call.edits.iter().flatten().for_each(|edit| finder.path(&edit.file_path, true));
        if let Some(pattern) = call.argument("pattern").filter(|_| name == "glob") {
            finder.path(pattern, false);
        }
        call.script.iter().try_for_each(|script| finder.script(script))?;
        let prompts = PROMPT_NAMES.iter().filter_map(|name| call.argument(name));
        finder.reach.handed_on.extend(prompts.map(str::to_owned));
        if finder.is_full() {
            let limit = format!("{PATHS_MAX} paths or {PATTERNS_MAX} patterns");
            return Err(Error::Invalid(format!("the call names over {limit}: split it")));
        }
        Ok(finder.reach)
    }
}

impl Finder<'_> {
    fn is_full(&self) -> bool {
        self.reach.named.len() + self.reach.handed_on.len() > PATHS_MAX
            || self.patterns.len() > PATTERNS_MAX
    }

    fn arguments(&mut self, name: &str, value: &Value, writes: bool) {
        match value {
            Value::Object(map) => map.iter().for_each(|(n, v)| self.arguments(n, v, writes)),
            Value::Array(list) => list.iter().for_each(|v| self.arguments(name, v, writes)),
            Value::String(text) if PATH_NAMES.iter().any(|n| name.to_lowercase().contains(n)) => {
                let path = text.strip_prefix("file://").unwrap_or(text);
                if !path.contains("://") {
                    self.path(path, writes);
                }
            }
            _ => {}
        }
    }

    fn path(&mut self, path: &str, writes: bool) {
        if path.is_empty() || path.len() > PATH_BYTES_MAX || path.contains('\n') || self.is_full() {
            return;
        }
        for folder in &self.folders {
            let path = self.places.expand(folder, path);
            self.reach.written.extend(writes.then(|| path.clone()));
            self.reach.named.insert(path);
        }
    }

    fn script(&mut self, script: &str) -> Result<()> {
        let commands = shell::commands(script)?;
        let runs_a_pipe = commands.iter().any(|c| c.piped && lists(RUNNERS, &program(c).0));
        for command in &commands {
            let (name, arguments) = program(command);
            let writes = runs_a_pipe || !only_reads(&name, arguments);
            let given = command.words.iter().chain(&command.inputs);
            // Running a skill's script is no write to it.
            let first = command.words.len() - arguments.len();
            let run = first.saturating_sub(1)..first + script_words(&name, arguments);
            for (at, word) in given.clone().enumerate() {
                self.word(word, writes && (name.is_empty() || !run.contains(&at)));
            }
            let files = command.outputs.iter().filter(|output| output.parse::<u8>().is_err());
            files.for_each(|word| self.word(word, true));

            let mut rest = given.clone().skip_while(|word| !lists(PROMPTERS, &base_name(word)));
            if writes && rest.next().is_some() {
                let sentences = rest.filter(|word| word.contains(char::is_whitespace));
                self.reach.handed_on.extend(sentences.cloned());
            }

            let is_harmless = arguments.first().is_some_and(|first| lists(HARMLESS, first));
            let expands = |word: &String| writes || word.contains('$');
            self.reach.uses_memvouch |= name == "memvouch" && !is_harmless
                || writes && self.hands_on_memvouch(given.clone().flat_map(|word| pieces(word)))
                || given
                    .filter(|w| expands(w))
                    .any(|w| KEY_VARIABLES.iter().any(|v| w.contains(v)));
            if let ("cd" | "pushd", Some(folder)) = (name.as_str(), arguments.last()) {
                let from = &self.folders[self.folders.len() - 1];
                let folder = self.places.expand(from, &expand_variables(folder));
                self.folders.truncate(FOLDERS_MAX - 1);
                self.folders.extend(Some(folder).filter(|f| f.as_os_str().len() <= PATH_BYTES_MAX));
            }
        }
        Ok(())
    }

    /// A word as a path or a pattern and, since it may be a script, the paths inside it.
    fn word(&mut self, word: &str, writes: bool) {
        let word = expand_variables(word);
        let inside = pieces(&word).filter(|piece| writes && piece.contains(['/', '.']));
        inside.chain([&*word]).for_each(|path| self.path(path, writes));
        if word.contains(['*', '?', '[']) && !word.contains(char::is_whitespace) && !self.is_full()
        {
            let folder = &self.folders[self.folders.len() - 1];
            let folder = PathBuf::from(glob::Pattern::escape(&folder.to_string_lossy()));
            let pattern = self.places.expand(&folder, &word.replace("**", "*"));
            if !self.patterns.insert((pattern.clone(), writes)) {
                return;
            }
            // As in a shell, only a dot matches the dot that starts a name.
            let is_dotted = word.rsplit('/').next().is_some_and(|name| name.starts_with('.'));
            let mut options = glob::MatchOptions::new();
            options.require_literal_leading_dot = !is_dotted;
            let found = glob::glob_with(&pattern.to_string_lossy(), options).into_iter().flatten();
            for path in found.flatten().take(MATCHES_MAX) {
                self.path(&path.to_string_lossy(), writes);
            }
        }
    }

    /// Whether `memvouch` and one of its subcommands are passed to `sudo`, `sh -c` or the like.
    fn hands_on_memvouch<'a>(&self, words: impl Iterator<Item = &'a str>) -> bool {
        let mut after = words.skip_while(|word| base_name(word) != "memvouch").peekable();
        after.peek().is_some() && {
            let subcommands = (self.subcommands)();
            after.any(|word| !lists(HARMLESS, word) && subcommands.iter().any(|name| name == word))
        }
    }
}

fn expand_variables(word: &str) -> String {
    shellexpand::env_with_context_no_errors(word, |name| std::env::var(name).ok()).into_owned()
}

/// The runs of a word that could be paths in some other language.
fn pieces(word: &str) -> impl Iterator<Item = &str> {
    let is_break = |c: char| c.is_whitespace() || "\"'`\\=,:;()[]{}<>|&".contains(c);
    word.split(is_break).filter(|piece| !piece.is_empty())
}

fn base_name(word: &str) -> String {
    let name = word.rsplit('/').next().unwrap_or(word).trim().to_lowercase();
    name.trim_end_matches(".exe").to_owned()
}

/// A command's program and arguments, past `time` and any assignments.
fn program(command: &Simple) -> (String, &[String]) {
    let start = command.words.iter().position(|w| w != "time" && !w.contains('='));
    start.map_or((String::new(), &[]), |at| {
        (base_name(&command.words[at]), &command.words[at + 1..])
    })
}

/// How many of the first arguments only say which script to run.
fn script_words(program: &str, arguments: &[String]) -> usize {
    let is_file = |word: &String| !word.starts_with('-') && !word.contains(char::is_whitespace);
    match arguments {
        _ if !lists(INTERPRETERS, program) => 0,
        [run, script, ..] if run == "run" && is_file(script) => 2,
        [script, ..] if is_file(script) => 1,
        _ => 0,
    }
}

fn only_reads(program: &str, arguments: &[String]) -> bool {
    let is_writing = |word: &String| {
        let is_in_place = word.starts_with('-') && !word.starts_with("--") && word.contains('i');
        WRITING_OPTIONS.iter().any(|option| word.starts_with(option))
            || program == "sed" && is_in_place
    };
    let is_reader = match (program, arguments) {
        ("git", [option, _, action, ..]) if option == "-C" => lists(GIT_READERS, action),
        ("git", [option, action, ..]) if option == "--no-pager" => lists(GIT_READERS, action),
        ("git", [action, ..]) => lists(GIT_READERS, action),
        _ => lists(READERS, program),
    };
    is_reader && !arguments.iter().any(is_writing)
}
