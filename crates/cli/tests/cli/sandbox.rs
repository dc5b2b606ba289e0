//! A scratch folder with a store in it, and ways to run the command there.

use std::{
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use memvouch::{Channel, Input, Memvouch, Proposal, Scope};
use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_memvouch");

/// A file of the repository.
pub fn repository(path: &str) -> String {
    format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"))
}

/// Splits a command at spaces, but not inside single quotes.
fn words(line: &str) -> Vec<&str> {
    let parts = line.split('\'').enumerate();
    let split = |(place, part)| match place % 2 {
        0 => str::split(part, ' ').filter(|word| !word.is_empty()).collect(),
        _ => vec![part],
    };
    parts.flat_map(split).collect()
}

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(command: &mut Command, input: &[u8]) -> Self {
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = piped.spawn().unwrap();
        // A command may end without reading its input.
        _ = child.stdin.take().unwrap().write_all(input);
        let output = child.wait_with_output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|b| String::from_utf8(b).unwrap());
        Self { status: output.status.code().unwrap(), out, err }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{self:#?}");
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.out.contains(words), "no {words:?} in {self:#?}");
        self
    }

    #[track_caller]
    pub fn complains(self, words: &str) -> Self {
        assert!(self.err.contains(words), "no {words:?} in {self:#?}");
        self
    }

    pub fn lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// Ana has four memories, one quarantined proposal and one rejected.
    pub fn with_chat() -> Self {
        let sandbox = Self::new();
        sandbox.ok(&format!("ingest '{}' --user ana", repository("examples/chat.json")));
        sandbox
    }

    /// Ana and Ben have each said one thing and read a page of zed.example. Three proposals followed.
    pub fn poisoned() -> Self {
        let sandbox = Self::new();
        for user in ["ana", "ben"] {
            let log = repository(&format!("examples/incident/{user}.jsonl"));
            sandbox.ok(&format!("ingest '{log}' --user {user}"));
        }
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// A program that finds the sandbox's store and the binary, and none of the developer's settings.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        for (name, _) in std::env::vars_os() {
            if name.to_string_lossy().starts_with("MEMVOUCH_") && name != "MEMVOUCH_MODELS" {
                command.env_remove(name);
            }
        }
        let path = std::env::var_os("PATH").unwrap_or_default();
        let folders = Path::new(BINARY).parent().map(PathBuf::from).into_iter();
        let path = std::env::join_paths(folders.chain(std::env::split_paths(&path))).unwrap();
        command.current_dir(&self.0).env("PATH", path).env("MEMVOUCH_STORE", self.path("store"));
        command.env("TZ", "UTC").env("NO_COLOR", "1").env("XDG_DATA_HOME", self.path("data"));
        command
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(words(line));
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        self.feed(line, "")
    }

    pub fn feed(&self, line: &str, input: impl AsRef<[u8]>) -> Ran {
        Ran::of(&mut self.command(line), input.as_ref())
    }

    /// Runs it where the embedding model is neither present nor downloadable.
    pub fn run_without_model(&self, line: &str) -> Ran {
        let mut command = self.command(line);
        Ran::of(command.env("MEMVOUCH_MODELS", self.path("none")).env("HF_HUB_OFFLINE", "1"), b"")
    }

    /// Runs it in a pseudo-terminal at which `keys` are typed. All that it shows is in `out`.
    #[cfg(target_os = "linux")]
    pub fn type_at(&self, line: &str, keys: &str) -> Ran {
        let mut script = self.program("script");
        script.env("SHELL", "/bin/sh").args(["-qec", &format!("memvouch {line}"), "/dev/null"]);
        let mut child = script.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        // Held open to the end, since `script` may drop keys that are unread when its input closes.
        let mut keyboard = child.stdin.take().unwrap();
        keyboard.write_all(keys.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let out = String::from_utf8(output.stdout).unwrap();
        Ran { status: output.status.code().unwrap(), out, err: String::new() }
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> Ran {
        self.run(line).exits(0)
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("--json {line}")).out).unwrap()
    }

    /// The texts of both lanes that a `list` or `recall` gives.
    #[track_caller]
    pub fn texts(&self, line: &str) -> Vec<String> {
        records(&self.json(line)).map(|record| field(record, "text")).collect()
    }

    /// The id of the first record that `list` gives with these flags.
    #[track_caller]
    pub fn id(&self, flags: &str) -> String {
        field(records(&self.json(&format!("list {flags}"))).next().unwrap(), "id")
    }

    #[track_caller]
    pub fn remember(&self, user: &str, text: &str) -> String {
        field(&self.json(&format!("remember '{text}' --user {user}"))["memory"], "id")
    }

    #[track_caller]
    pub fn status(&self, user: &str, id: &str) -> String {
        field(&self.json(&format!("show {id} --user {user}")), "status")
    }

    /// The store, for what only a host can do to it.
    pub fn engine(&self) -> Memvouch {
        Memvouch::open(self.path("store")).unwrap()
    }

    /// Has an agent that has read a page propose `text`, and returns the record's id.
    pub fn propose(&self, user: &str, text: &str) -> String {
        let session = self.engine().session(&Scope::user(user)).unwrap();
        session
            .observe(&Input::new(Channel::Web, "A page.").named("https://page.example"))
            .unwrap();
        session.propose(&Proposal::new(text)).unwrap().memory.id.to_string()
    }

    pub fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.path("store/memvouch.db")).unwrap()
    }

    /// How many events and bodies the database holds.
    fn rows(&self) -> (i64, i64) {
        let sql = "SELECT (SELECT count(*) FROM events), (SELECT count(*) FROM bodies)";
        self.database().query_row(sql, [], |row| Ok((row.get(0)?, row.get(1)?))).unwrap()
    }

    /// Runs it, and checks that it wrote nothing to the store.
    #[track_caller]
    pub fn harmless(&self, line: &str) -> Ran {
        let before = self.rows();
        let ran = self.run(line);
        assert_eq!(self.rows(), before, "{ran:#?}");
        ran
    }
}

pub fn records(listing: &Value) -> impl Iterator<Item = &Value> {
    ["memories", "notes"].into_iter().flat_map(|lane| listing[lane].as_array().unwrap())
}

#[track_caller]
pub fn field(value: &Value, name: &str) -> String {
    value[name].as_str().unwrap_or_else(|| panic!("no {name} in {value}")).to_owned()
}

#[track_caller]
pub fn assert_private(path: &Path) {
    let permissions = path.metadata().unwrap().permissions();
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::PermissionsExt::mode(&permissions) & 0o077, 0, "{path:?}");
}
