//! Which store, and whose memory in it, a coding agent uses.

use std::path::PathBuf;

use memvouch::{Memvouch, Options, Result, Scope, User};

/// The person at the keyboard.
#[derive(Debug, Clone)]
pub struct Person {
    /// Their tenant.
    pub tenant: String,
    /// Their id.
    pub user: String,
    /// The role of their agents.
    pub role: String,
    /// The spaces that their agents read.
    pub spaces: Vec<String>,
}

impl Person {
    pub(crate) fn scope(&self) -> Scope {
        Scope::user(&self.user).tenant(&self.tenant).role(&self.role)
    }

    pub(crate) fn records(&self, engine: &Memvouch) -> Result<User> {
        engine.user(&self.tenant, &self.user)?.in_role(&self.role)
    }
}

/// A store that has not been opened yet, since many hook events never need it.
pub struct Setup {
    /// Its folder or URL.
    pub store: PathBuf,
    /// The address of a server that has the memory. The store then only keeps the hooks' own files.
    pub server: Option<String>,
    /// How to open it.
    pub options: Options,
    /// The file that the policy came from, which an agent must not change.
    pub policy_file: Option<PathBuf>,
    /// Whose memory to use.
    pub person: Person,
    /// The flags that another command needs to reach the same store and person.
    pub flags: Vec<String>,
}

impl Setup {
    pub(crate) fn open(&self) -> Result<Memvouch> {
        Memvouch::open_with(&self.store, self.options.clone())
    }

    /// The folder that holds the store's files on this machine.
    pub(crate) fn folder(&self) -> Result<PathBuf> {
        if self.store.to_string_lossy().contains("://") {
            return memvouch::default_store();
        }
        Ok(self.store.clone())
    }

    /// Where the hooks keep what is not memory.
    pub(crate) fn state(&self) -> Result<PathBuf> {
        Ok(self.folder()?.join("agents"))
    }

    /// A command for the person to run.
    pub fn command(&self, words: &str) -> String {
        let mut flags = self.flags.clone();
        let takes_server = ["doctor", "install"].iter().any(|name| words.starts_with(name));
        if let Some(url) = self.server.clone().filter(|_| takes_server) {
            flags.extend(["--server".into(), url]);
        }
        format!("memvouch {words} {}", shell_line(&flags)).trim_end().to_owned()
    }

    /// Where the person decides on what waits.
    pub fn review(&self) -> String {
        match &self.server {
            Some(url) => format!("the console at {url}"),
            None => format!("`{}`", self.command("review")),
        }
    }
}

/// Words as a POSIX shell would need them.
pub(crate) fn shell_line(words: &[String]) -> String {
    let quoter = shlex::Quoter::new().allow_nul(true);
    quoter.join(words.iter().map(String::as_str)).expect("only a NUL can fail to be quoted")
}
