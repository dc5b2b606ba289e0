//! The flags that commands share, and opening the store that they name.

use std::path::PathBuf;

use clap::Args;
use memvouch::{DEFAULT, Memvouch, Options, Policy, Result, Scope, User};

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
    /// The agent's role [default: "default" to write or recall, and all roles otherwise]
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
}
