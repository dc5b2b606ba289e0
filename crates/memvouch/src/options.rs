//! Opening a store: finding the database, the keyring and the checkpoints.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use jiff::Timestamp;
use memvouch_core::policy::{Policy, Preset};
use memvouch_models::Embedder;
use memvouch_store::{Postgres, Sqlite, Store};

use crate::{
    Error, KeySource, Result,
    checkpoint::Checkpoints,
    keys::{Keyring, Keys},
    private::{self, Existing},
    scope::store_log,
};

const DATABASE: &str = "memvouch.db";
const KEYRING: &str = "keyring.json";
const CHECKPOINTS: &str = "checkpoints";
const POLICY_BYTES_MAX: u64 = 1 << 20;

/// A source of the time.
pub type Clock = Arc<dyn Fn() -> Timestamp + Send + Sync>;

/// Puts something around the database, such as a write queue.
pub type StoreWrapper = Arc<dyn Fn(Arc<dyn Store>) -> Arc<dyn Store> + Send + Sync>;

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
    #[doc(hidden)]
    pub embedder: Option<Arc<dyn Embedder>>,
    #[doc(hidden)]
    pub wrap_store: Option<StoreWrapper>,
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
    let text = crate::input::read_text(file, POLICY_BYTES_MAX).map_err(|error| refuse(&error))?;
    // A failed deploy leaves an empty file, which must not loosen a strict store.
    if text.trim().is_empty() {
        return Err(refuse(&"it is empty"));
    }
    Policy::from_toml(&text).map_err(|error| refuse(&error))
}

/// The three things that make a store.
pub(crate) struct Located {
    pub store: Arc<dyn Store>,
    pub keys: Keys,
    pub checkpoints: Checkpoints,
    pub exists: bool,
}

pub(crate) fn is_postgres(location: &Path) -> Option<&str> {
    location
        .to_str()
        .filter(|url| url.starts_with("postgres://") || url.starts_with("postgresql://"))
}

pub(crate) fn locate(location: &Path, options: &Options) -> Result<Located> {
    let url = is_postgres(location);
    let (store, home): (Arc<dyn Store>, PathBuf) = if let Some(url) = url {
        (Arc::new(Postgres::connect(url)?), default_store()?.join("postgres"))
    } else if location.as_os_str().is_empty() || location.to_string_lossy().contains("://") {
        return Err(Error::Invalid("a store is a folder or a postgres:// URL".into()));
    } else if location.is_file() {
        return Err(Error::Invalid(format!(
            "{} is a file, and a store is a folder",
            location.display()
        )));
    } else if options.create
        || [DATABASE, CHECKPOINTS].iter().any(|name| location.join(name).exists())
    {
        private::create_folder(location)?;
        (Arc::new(Sqlite::open(&location.join(DATABASE))?), location.to_owned())
    } else {
        // With the keyring that the store would have, so that a restore can be previewed.
        let source = Some(keyring_source(location, options)?)
            .filter(|source| !matches!(source, KeySource::File(path) if !path.exists()));
        let fresh = || KeySource::Text(Keyring::generate((options.clock)()).to_json());
        let keys = Keys::load(source.unwrap_or_else(fresh))?;
        let (store, checkpoints) = (Arc::new(Sqlite::in_memory()?), Checkpoints(None));
        return Ok(Located { store, keys, checkpoints, exists: false });
    };

    let source = keyring_source(&home, options)?;
    // Only a new store gets a new keyring: an old one could never be read with it.
    if let KeySource::File(path) = &source
        && !path.exists()
        && store.last_event(&store_log())?.is_none()
    {
        private::create_folder(path.parent().unwrap_or(&home))?;
        Keyring::generate((options.clock)()).save(path, Existing::Keep)?;
    }
    let keys = Keys::load(source)?;

    let checkpoints = match (&options.checkpoints, url) {
        (Some(folder), _) => folder.clone(),
        (None, None) => home.join(CHECKPOINTS),
        (None, Some(url)) => home.join(CHECKPOINTS).join(database_name(url)),
    };
    private::create_folder(&checkpoints)?;
    Ok(Located { store, keys, checkpoints: Checkpoints(Some(checkpoints)), exists: true })
}

fn keyring_source(home: &Path, options: &Options) -> Result<KeySource> {
    let named =
        options.keyring.clone().map_or_else(KeySource::from_env, |named| Ok(Some(named)))?;
    Ok(named.unwrap_or_else(|| KeySource::File(home.join(KEYRING))))
}

/// One folder name for a database, whichever role connects to it.
fn database_name(url: &str) -> String {
    let place = url.split('?').next().unwrap_or(url);
    let place =
        place.rsplit_once('@').or(place.split_once("://")).map_or(place, |(_, place)| place);
    blake3::hash(place.as_bytes()).to_hex()[..16].to_owned()
}
