//! Opening a store: finding the database, the keyring and the checkpoints.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use memvouch_core::{event::Change, policy::Policy};
use memvouch_journal::{
    Checkpoints, Journal, Listener, Log, Logs, Vault,
    keys::{KeySource, Keyring, Keys},
    private::{self, Existing},
};
use memvouch_models::WORDS_EMBEDDER;
use memvouch_store::{Login, Postgres, Sqlite, Store};
use parking_lot::Mutex;

use crate::{
    embedding::Embedding,
    engine::{Engine, Shared},
    error::{Error, Result},
    options::{Options, Witness, default_store},
    records::{links::link_staged, tx::Tx},
};

const DATABASE: &str = "memvouch.db";

const KEYRING: &str = "keyring.json";

const CHECKPOINTS: &str = "checkpoints";

/// The location of a store that lasts as long as its handles, and touches no file.
const IN_MEMORY: &str = ":memory:";

/// Opens the store in a folder or at a `postgres://` URL.
pub(crate) fn open(location: &Path, mut options: Options) -> Result<Engine> {
    if location == Path::new(IN_MEMORY) && options.embedder.is_none() {
        options.model.get_or_insert_with(|| WORDS_EMBEDDER.into());
    }
    options.policy.validate().map_err(|error| Error::Invalid(format!("policy: {error}")))?;
    let entailment =
        options.policy.contradictions.model.as_deref().map(memvouch_models::entailment);
    let unknown = |error| Error::Invalid(format!("policy: contradictions.model: {error}"));
    let entailment = entailment.transpose().map_err(unknown)?;
    let Located { store, keys, checkpoints, exists } = locate(location, &options)?;
    let vault = Vault {
        store: options.wrap_store.iter().fold(store, |store, wrap| wrap(store)),
        keys,
        checkpoints,
        clock: options.clock,
        statements_last: options.policy.expiry.stated_days.is_none(),
    };
    let (policy, written) = (Arc::new(options.policy), Arc::default());
    let untold = Arc::default();
    let commits = Commits {
        untold: Arc::clone(&untold),
        policy: Arc::clone(&policy),
        written: Arc::clone(&written),
        witness: options.witness,
    };
    let engine = Engine::new(Shared {
        logs: Logs::new(vault, options.cache_bytes, commits),
        policy,
        embedding: Embedding::new(options.model, options.embedder),
        entailment,
        written,
        untold,
        exists,
        memos: Mutex::default(),
    });
    adopt(&engine).map(|()| engine)
}

/// Tells detection of each commit.
struct Commits {
    policy: Arc<Policy>,
    written: Arc<Mutex<HashSet<Log>>>,
    untold: Arc<Mutex<HashSet<Log>>>,
    witness: Option<Witness>,
}

impl Listener<Tx> for Commits {
    fn follow(&self, journal: Journal) -> Tx {
        Tx {
            journal,
            policy: Arc::clone(&self.policy),
            shelves: HashMap::new(),
            catalogue: Default::default(),
        }
    }

    fn before_commit(&self, tx: &mut Tx) -> Result<()> {
        if tx.untold().next().is_some() {
            self.untold.lock().insert(tx.log.clone());
        }
        if tx.log.space().is_some() { Ok(()) } else { link_staged(tx) }
    }

    fn committed(&self, log: &Log, changes: &[Change]) {
        self.witness.iter().for_each(|witness| witness(log.tenant(), log.user(), changes));
        self.written.lock().insert(log.clone());
    }
}

/// Ties a new store to its keyring and model, and refuses an old one that has another keyring.
fn adopt(engine: &Engine) -> Result<()> {
    match engine.vault().store.last_event(&Log::Store.id())? {
        Some(last) if engine.keys().find(&last.key_id).is_none() => Err(Error::Integrity(format!(
            "this store is signed with key {}, which is not in the keyring given",
            last.key_id.escape_default()
        ))),
        Some(_) => Ok(()),
        None => {
            let (setting, id) = engine.embedding.first_choice()?;
            let adopted = engine.write(&Log::Store, |tx| match tx.model {
                Some(_) => Ok(()),
                None => tx.append(Change::ModelChosen(setting.clone(), id.clone())),
            });
            // An emptied database must still open, for `verify` and `restore`.
            adopted.or_else(|e| if matches!(e, Error::Integrity(_)) { Ok(()) } else { Err(e) })
        }
    }
}

/// The three things that make a store.
struct Located {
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

fn locate(location: &Path, options: &Options) -> Result<Located> {
    let fresh = || KeySource::Text(Keyring::generate((options.clock)()).to_json());
    let in_memory = |keyring: Option<KeySource>, exists| {
        let (store, keys) = (Sqlite::in_memory()?, Keys::load(keyring.unwrap_or_else(fresh))?);
        Ok(Located { store: Arc::new(store), keys, checkpoints: Checkpoints(None), exists })
    };
    if location == Path::new(IN_MEMORY) {
        return in_memory(options.keyring.clone(), true);
    }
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
        return in_memory(source, false);
    };

    let (source, is_new) =
        (keyring_source(&home, options)?, store.last_event(&Log::Store.id())?.is_none());
    // Only a new store gets a new keyring: an old one could never be read with it.
    if let KeySource::File(path) = &source
        && !path.exists()
        && is_new
    {
        private::create_folder(path.parent().unwrap_or(&home))?;
        Keyring::generate((options.clock)()).save(path, Existing::Keep)?;
    }
    let keys = Keys::load(source)?;

    let (own, name) = match url {
        Some(url) => (home.join(CHECKPOINTS).join(database_name(url)), database_name(url)),
        None => {
            let whole = std::fs::canonicalize(&home).map_err(Error::file(&home))?;
            (home.join(CHECKPOINTS), whole.to_string_lossy().into_owned())
        }
    };
    private::create_folder(options.checkpoints.as_ref().unwrap_or(&own))?;
    let checkpoints = match &options.checkpoints {
        Some(folder) => Checkpoints::shared(folder, &name, &keys, is_new)?,
        None => Checkpoints(Some(own)),
    };
    Ok(Located { store, keys, checkpoints, exists: true })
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
    Checkpoints::name_for(place)
}

/// Prepares a PostgreSQL database, given its owner's URL: the schema, a writer role for servers
/// and a read-only role. Each role is a name, with a password to set if there is one.
pub fn set_up(
    owner_url: &Path,
    writer: (&str, Option<&str>),
    reader: (&str, Option<&str>),
) -> Result<()> {
    let url = is_postgres(owner_url)
        .ok_or_else(|| Error::Invalid("set-up needs a postgres:// store".into()))?;
    let login = |(name, password): (&str, Option<&str>)| Login {
        name: name.into(),
        password: password.map(Into::into),
    };
    Ok(Postgres::setup(url, &login(writer), &login(reader))?)
}
