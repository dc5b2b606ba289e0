//! How to open a store.

use std::{path::PathBuf, sync::Arc};

use jiff::Timestamp;
use memvouch_core::{
    event::Change,
    policy::{Policy, Preset},
};
use memvouch_journal::{Clock, keys::KeySource};
use memvouch_models::Embedder;
use memvouch_store::Store;

use crate::{
    error::{Error, Result},
    input::read_text,
};

const POLICY_BYTES_MAX: u64 = 1 << 20;

/// Puts something around the database, such as a write queue.
pub type StoreWrapper = Arc<dyn Fn(Arc<dyn Store>) -> Arc<dyn Store> + Send + Sync>;

/// Hears of changes that have become durable, with their tenant and user, on the thread that made
/// them. They hold ids and codes, and nobody's text.
pub type Witness = Arc<dyn Fn(&str, Option<&str>, &[Change]) + Send + Sync>;

/// How to open a store. Start from the default and set what you need.
#[derive(Clone)]
#[non_exhaustive]
pub struct Options {
    /// The policy; `balanced` by default.
    pub policy: Policy,
    /// The embedding model, by name or folder. By default `MEMVOUCH_MODEL`, else the store's own.
    pub model: Option<String>,
    /// Where the keyring is. By default the environment says, else it is a file beside the store.
    pub keyring: Option<KeySource>,
    /// The folder for checkpoints. By default `MEMVOUCH_CHECKPOINTS`, else beside the store.
    pub checkpoints: Option<PathBuf>,
    /// Whether to make the store if it is missing. If not, a missing store reads as empty, and
    /// nothing written to it is kept.
    pub create: bool,
    /// The size of the cache of logs. When it is full, the process takes about twice this.
    pub cache_bytes: usize,
    /// The clock.
    pub clock: Clock,
    /// An embedding model of your own, in place of `model`.
    pub embedder: Option<Arc<dyn Embedder>>,
    /// What to put around the database.
    pub wrap_store: Option<StoreWrapper>,
    /// What to tell of each commit.
    pub witness: Option<Witness>,
}

impl Default for Options {
    fn default() -> Self {
        let var = |name| std::env::var(name).ok().filter(|value: &String| !value.is_empty());
        Self {
            policy: Policy::default(),
            model: var("MEMVOUCH_MODEL"),
            keyring: None,
            checkpoints: var("MEMVOUCH_CHECKPOINTS").map(PathBuf::from),
            create: true,
            cache_bytes: 384 << 20,
            clock: Arc::new(Timestamp::now),
            embedder: None,
            wrap_store: None,
            witness: None,
        }
    }
}

/// The store that is used when none is named: `memvouch` in the user's data folder.
pub fn default_store() -> Result<PathBuf> {
    let missing = || Error::Invalid("this user has no data folder: name a store".into());
    Ok(dirs::data_dir().ok_or_else(missing)?.join("memvouch"))
}

/// The policy that `balanced`, `strict` or the path of a TOML file names.
pub fn load_policy(setting: &str) -> Result<Policy> {
    if let Ok(preset) = setting.parse::<Preset>() {
        return Ok(Policy::preset(preset));
    }
    let refuse =
        |cause: &dyn std::fmt::Display| Error::Invalid(format!("policy {setting}: {cause}"));
    let unreadable = |error| refuse(&format!("not balanced, strict or a readable file ({error})"));
    let file = std::fs::File::open(setting).map_err(unreadable)?;
    let text = read_text(file, POLICY_BYTES_MAX).map_err(|error| refuse(&error))?;
    // A failed deploy leaves an empty file, which must not loosen a strict store.
    if text.trim().is_empty() {
        return Err(refuse(&"it is empty"));
    }
    Policy::from_toml(&text).map_err(|error| refuse(&error))
}
