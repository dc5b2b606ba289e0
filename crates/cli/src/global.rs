//! The flags that commands share, and opening the store that they name.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use clap::Args;
use memvouch::{
    Context, DEFAULT, Error, Memvouch, Options, Policy, Result, Scope, SessionId, TimeZone,
    Timestamp, User,
};
use serde::Serialize;

use crate::{
    output::{print, print_json, warn},
    wording::shell_word,
};

/// The flags of every command.
#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub struct Global {
    /// The store: a folder or a postgres:// URL [default: memvouch in your data folder]
    #[arg(long, global = true, env = "MEMVOUCH_STORE", hide_env_values = true)]
    #[arg(value_name = "DIR|URL")]
    pub store: Option<PathBuf>,
    /// The policy: balanced, strict or a TOML file
    #[arg(long, global = true, env = "MEMVOUCH_POLICY", default_value = "balanced")]
    pub policy: String,
    /// The embedding model: a name or a folder [default: the store's own]
    #[arg(long, global = true, env = "MEMVOUCH_MODEL", value_name = "NAME|DIR")]
    pub embedding_model: Option<String>,
    /// Print JSON for programs
    #[arg(long, global = true)]
    pub json: bool,
}

impl Global {
    /// Prints `value` as JSON under `--json`, and otherwise what `readable` writes.
    pub fn show<T: Serialize>(
        &self,
        value: &T,
        readable: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        if self.json { print_json(value) } else { print(readable) }
    }

    pub fn location(&self) -> Result<PathBuf> {
        self.store.clone().map_or_else(memvouch::default_store, Ok)
    }

    pub fn load_policy(&self) -> Result<Policy> {
        memvouch::load_policy(&self.policy)
    }

    pub fn options(&self) -> Result<Options> {
        let mut options = Options::default();
        options.policy = self.load_policy()?;
        options.model.clone_from(&self.embedding_model);
        Ok(options)
    }

    /// Opens the store for a write, making it if need be.
    pub fn open(&self) -> Result<Memvouch> {
        Memvouch::open_with(self.location()?, self.options()?)
    }

    /// Opens the store without making it. A missing one reads as empty.
    pub fn open_existing(&self) -> Result<Memvouch> {
        let mut options = self.options()?;
        options.create = false;
        Memvouch::open_with(self.location()?, options)
    }

    /// Like [`Global::open_existing`], and warns of a missing store, which may be a mistyped one.
    pub fn open_to_read(&self) -> Result<Memvouch> {
        let store = self.open_existing()?;
        if !store.exists() {
            warn(&self.no_store()?);
        }
        Ok(store)
    }

    /// Opens a store that must be there already.
    pub fn open_required(&self) -> Result<Memvouch> {
        let store = self.open_existing()?;
        if store.exists() { Ok(store) } else { Err(Error::NotFound(self.no_store()?)) }
    }

    /// Opens the store to write text, with its model at hand. A missing store is made only once
    /// the model is found and `rehearse` has passed on an empty stand-in.
    pub fn open_for_text(
        &self,
        rehearse: impl FnOnce(&Memvouch) -> Result<()>,
    ) -> Result<Memvouch> {
        let store = self.open_existing()?;
        store.prepare_model()?;
        if store.exists() { Ok(store) } else { rehearse(&store).and_then(|()| self.open()) }
    }

    /// Only a folder can be missing, so this never shows a URL and its password.
    fn no_store(&self) -> Result<String> {
        Ok(format!("there is no store at {}", self.location()?.display()))
    }
}

/// The tenant that a command is about.
#[derive(Args)]
pub struct Tenant {
    /// The tenant
    #[arg(long, default_value = DEFAULT)]
    pub tenant: String,
}

/// Whose memory a command is about.
#[derive(Args)]
pub struct Whose {
    /// The user
    #[arg(long, default_value = DEFAULT)]
    pub user: String,
    /// The tenant
    #[arg(long, default_value = DEFAULT)]
    pub tenant: String,
    /// The agent's role [default: "default" for a session, and all roles otherwise]
    #[arg(long)]
    pub role: Option<String>,
}

impl Whose {
    pub fn scope(&self) -> Scope {
        Scope::user(&self.user).tenant(&self.tenant).role(self.role.as_deref().unwrap_or(DEFAULT))
    }

    pub fn user(&self, store: &Memvouch) -> Result<User> {
        let user = store.user(&self.tenant, &self.user)?;
        self.role.iter().try_fold(user, |user, role| user.in_role(role))
    }

    /// The flags that name the same user in another command, each after a space.
    pub fn flags(&self) -> String {
        let named = [("tenant", &self.tenant), ("user", &self.user)];
        let named = named.into_iter().filter(|(_, id)| *id != DEFAULT);
        named.map(|(flag, id)| format!(" --{flag} {}", shell_word(id))).collect()
    }
}

/// A user's records, or the tenant's own.
#[derive(Args)]
pub struct Owner {
    #[command(flatten)]
    pub whose: Whose,
    /// The tenant-wide memories, in place of a user's
    #[arg(long, conflicts_with = "user")]
    pub shared: bool,
}

impl Owner {
    pub fn records(&self, store: &Memvouch) -> Result<User> {
        if !self.shared {
            return self.whose.user(store);
        }
        let shared = store.reviewer(&self.whose.tenant)?.shared();
        self.whose.role.iter().try_fold(shared, |shared, role| shared.in_role(role))
    }

    /// The owner in words.
    pub fn name(&self) -> String {
        let (kind, name) =
            if self.shared { ("tenant", &self.whose.tenant) } else { ("user", &self.whose.user) };
        format!("{kind} {}", memvouch::reveal(name))
    }
}

/// What is recorded about the session that a command opens.
#[derive(Args)]
#[command(next_help_heading = "Session options")]
pub struct SessionFlags {
    /// The agent
    #[arg(long)]
    agent: Option<String>,
    /// What it was working on
    #[arg(long)]
    task: Option<String>,
    /// The language model
    #[arg(long)]
    model: Option<String>,
    /// The session that this one resumes or forks, whose sources and taint it inherits
    #[arg(long, value_name = "SESSION")]
    parent: Option<SessionId>,
    /// Your own id for the conversation. A session that has it already goes on
    #[arg(long, value_name = "ID")]
    conversation: Option<String>,
    /// A space to read too, of which the user is a member. Repeat it for several
    #[arg(long = "space", value_name = "NAME")]
    spaces: Vec<String>,
}

impl SessionFlags {
    pub fn context(&self) -> Context {
        let mut context = Context::default();
        context.agent.clone_from(&self.agent);
        context.task.clone_from(&self.task);
        context.model.clone_from(&self.model);
        context.conversation.clone_from(&self.conversation);
        context.parent = self.parent;
        context.spaces.clone_from(&self.spaces);
        context
    }
}

/// The moment that a snapshot's name or a date means, in the system's time zone.
pub fn moment(store: &Memvouch, tenant: &str, text: &str) -> Result<Timestamp> {
    store.reviewer(tenant)?.moment(text, &TimeZone::system())
}
