//! Filling stores, and finding them again.

use std::{
    fs,
    ops::Range,
    path::{Path, PathBuf},
    process::Command,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use memvouch::{Context, KeySource, Memvouch, Options, Outcome, Scope};
use memvouch_models::{DEFAULT_EMBEDDER, Embedder};
use memvouch_store::testing::Database;

use crate::{
    Result,
    corpus::{self, Precomputed},
    figure::timed,
};

/// Written last, so that a store that has it is complete. It holds the database's URL, if any.
const FILLED: &str = "filled";
const TURNS_PER_LOG: usize = 1_000;
/// Filling visits each user once, so a larger cache would only cost time.
const FILL_CACHE_BYTES: usize = 256 << 20;

pub struct Stores {
    root: PathBuf,
    binary: PathBuf,
    pub model: Arc<dyn Embedder>,
    pub precomputed: Arc<Precomputed>,
}

/// A store's folder, with its keyring, its checkpoints and, unless it has a URL, its database.
pub struct Place {
    pub folder: PathBuf,
    pub url: Option<String>,
}

impl Place {
    fn location(&self) -> PathBuf {
        self.url.as_ref().map_or_else(|| self.folder.clone(), PathBuf::from)
    }

    pub fn options(&self, embedder: Arc<dyn Embedder>) -> Options {
        let mut options = Options::default();
        options.keyring = Some(KeySource::File(self.folder.join("keyring.json")));
        options.checkpoints = Some(self.folder.join("checkpoints"));
        (options.model, options.embedder) = (None, Some(embedder));
        options
    }
}

impl Stores {
    pub fn new(root: &Path, binary: PathBuf) -> Result<Self> {
        fs::create_dir_all(root)?;
        let model = memvouch_models::embedder(DEFAULT_EMBEDDER)?;
        model.embed("")?;
        let precomputed = Arc::new(Precomputed::new(Arc::clone(&model)));
        Ok(Self { root: root.canonicalize()?, binary, model, precomputed })
    }

    /// Opens a store with the real model, already loaded, and nothing in its cache.
    pub fn open(&self, place: &Place) -> Result<Memvouch> {
        Ok(Memvouch::open_with(place.location(), place.options(Arc::clone(&self.model)))?)
    }

    /// A new folder on the same disk as the stores.
    pub fn scratch(&self) -> Result<(tempfile::TempDir, Place)> {
        let folder = tempfile::tempdir_in(&self.root)?;
        let place = Place { folder: folder.path().to_owned(), url: None };
        Ok((folder, place))
    }

    /// `memvouch --json` on a store, behind a `wrapper` such as `time`.
    pub fn command(&self, wrapper: &[&str], place: &Place) -> Command {
        let mut words = wrapper.iter().map(Path::new).chain([&*self.binary, Path::new("--json")]);
        let mut command = Command::new(words.next().expect("the binary is among them"));
        command.args(words).env("MEMVOUCH_STORE", place.location());
        command.env("MEMVOUCH_KEYRING_FILE", place.folder.join("keyring.json"));
        command.env("MEMVOUCH_CHECKPOINTS", place.folder.join("checkpoints"));
        command
    }

    /// The store of this name, which `fill` makes unless an earlier run has.
    pub fn filled(
        &self,
        name: &str,
        postgres: Option<&str>,
        fill: impl FnOnce(&Memvouch) -> Result<()>,
    ) -> Result<Place> {
        let folder = self.root.join(name);
        if let Ok(url) = fs::read_to_string(folder.join(FILLED)) {
            eprintln!("reusing {}", folder.display());
            return Ok(Place { folder, url: Some(url).filter(|url| !url.is_empty()) });
        }
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        eprint!("filling {} ... ", folder.display());
        let database = postgres.map(Database::create_on);
        let place = Place { folder, url: database.as_ref().map(Database::writer_url) };
        let mut options = place.options(self.precomputed.clone());
        options.cache_bytes = FILL_CACHE_BYTES;
        let ((), took) = timed(|| fill(&Memvouch::open_with(place.location(), options)?))?;
        eprintln!("{:.1} s", took / 1e3);
        fs::write(place.folder.join(FILLED), place.url.as_deref().unwrap_or_default())?;
        // Dropping it would delete the database.
        std::mem::forget(database);
        Ok(place)
    }
}

pub fn user(number: usize) -> String {
    format!("user-{number}")
}

/// Has a user type these statements, and checks that each became a memory.
pub fn type_in(store: &Memvouch, user: &str, statements: Range<usize>) -> Result<()> {
    for start in statements.clone().step_by(TURNS_PER_LOG) {
        let turns = start..statements.end.min(start + TURNS_PER_LOG);
        ingest(store, user, &Context::default(), &corpus::chat(turns.clone()), turns.len())?;
    }
    Ok(())
}

/// Ingests a chat log, and checks that it adds this many active records.
pub fn ingest(
    store: &Memvouch,
    user: &str,
    context: &Context,
    log: &str,
    adds: usize,
) -> Result<()> {
    let decisions = store.ingest(&Scope::user(user), context, log)?.observation.decisions;
    let added = decisions.iter().filter(|d| d.outcome == Outcome::Stored && d.reasons.is_empty());
    match added.count() {
        count if count == adds => Ok(()),
        count => Err(format!("a chat log added {count} records, not {adds}").into()),
    }
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Runs `work` on each number below `count`, on all cores.
pub fn in_parallel(count: usize, work: impl Fn(usize) -> Result<()> + Sync) -> Result<()> {
    let next = AtomicUsize::new(0);
    let numbers = || std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
    let worker = || numbers().take_while(|number| *number < count).try_for_each(&work);
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..cores()).map(|_| scope.spawn(worker)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("a worker panicked"))
    })
}
