//! A scratch store with a clock that moves only when told, and short ways to fill it.

pub mod embedders;
pub mod faults;
pub mod poisoned;
pub mod rows;

use std::{
    collections::BTreeSet,
    ops::{Deref, Range},
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    sync::Arc,
};

use jiff::SignedDuration;
use memvouch::{
    Channel, Class, Confirmation, DEFAULT, Filter, Input, KeySource, Memvouch, Options, Outcome,
    Proposal, Record, RecordId, Reviewer, Scope, Session, Status, Timestamp, User,
};
use memvouch_store::testing::Database;
use parking_lot::Mutex;
use tempfile::TempDir;

pub const START: Timestamp = Timestamp::constant(1_577_836_800, 0);

pub struct World {
    pub store: Memvouch,
    pub options: Options,
    pub database: Option<Database>,
    clock: Arc<Mutex<Timestamp>>,
    folder: TempDir,
}

impl Deref for World {
    type Target = Memvouch;

    fn deref(&self) -> &Memvouch {
        &self.store
    }
}

impl World {
    pub fn sqlite() -> Self {
        Self::with(None, |_| {})
    }

    /// SQLite, and PostgreSQL if there is a server for tests.
    pub fn each() -> impl Iterator<Item = Self> {
        let postgres = Database::create().map(|database| Self::with(Some(database), |_| {}));
        [Self::sqlite()].into_iter().chain(postgres)
    }

    pub fn with(database: Option<Database>, tweak: impl FnOnce(&mut Options)) -> Self {
        let (folder, clock) = (tempfile::tempdir().unwrap(), Arc::new(Mutex::new(START)));
        let (home, reading) = (folder.path().join("store"), Arc::clone(&clock));
        let mut options = Options::default();
        options.clock = Arc::new(move || *reading.lock());
        options.keyring = Some(KeySource::File(home.join("keyring.json")));
        options.checkpoints = Some(home.join("checkpoints"));
        options.embedder = Some(Arc::new(embedders::Hashed::default()));
        tweak(&mut options);
        let store = Memvouch::open_with(location(&database, &home), options.clone()).unwrap();
        Self { store, options, database, clock, folder }
    }

    /// Another handle, with nothing cached.
    pub fn open(&self) -> Memvouch {
        self.open_with(|_| {}).unwrap()
    }

    pub fn open_with(&self, tweak: impl FnOnce(&mut Options)) -> memvouch::Result<Memvouch> {
        let mut options = self.options.clone();
        tweak(&mut options);
        Memvouch::open_with(location(&self.database, &self.home()), options)
    }

    /// The folder with all of the store's files.
    pub fn home(&self) -> PathBuf {
        self.file("store")
    }

    /// A path outside the store.
    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Moves the clock on, and returns the time that it left.
    pub fn pass(&self, span: SignedDuration) -> Timestamp {
        let mut now = self.clock.lock();
        let before = *now;
        *now += span;
        before
    }

    pub fn pass_days(&self, days: i64) -> Timestamp {
        self.pass(SignedDuration::from_hours(24 * days))
    }

    /// Backs up to a new file.
    pub fn back_up(&self) -> PathBuf {
        let path = self.file(&format!("backup-{:x}.jsonl", fastrand::u64(..)));
        self.operator().backup(&path).unwrap();
        path
    }
}

fn location(database: &Option<Database>, home: &Path) -> PathBuf {
    database.as_ref().map_or_else(|| home.to_owned(), |database| database.owner_url().into())
}

/// Acting in the default tenant. Each panics unless it goes as its name says.
pub trait Acts {
    fn of(&self, user: &str) -> User;
    fn staff(&self) -> Reviewer;
    fn chat(&self, user: &str) -> Session;
    fn assert_sound(&self);

    /// The user types something that is kept, in a session of its own.
    fn say(&self, user: &str, text: &str) -> RecordId {
        self.chat(user).say(text)
    }

    fn records(&self, user: &str, status: Status) -> Vec<Record> {
        self.of(user).list(&Filter::status(status)).unwrap().records().cloned().collect()
    }

    /// The texts of both lanes that have this status, sorted.
    fn texts(&self, user: &str, status: Status) -> Vec<String> {
        sorted(self.records(user, status).into_iter().map(|record| record.text))
    }

    fn active(&self, user: &str) -> Vec<String> {
        self.texts(user, Status::Active)
    }

    fn status(&self, id: RecordId) -> Status {
        self.staff().show(id).unwrap().record.status
    }
}

impl Acts for Memvouch {
    fn of(&self, user: &str) -> User {
        self.user(DEFAULT, user).unwrap()
    }

    fn staff(&self) -> Reviewer {
        self.reviewer(DEFAULT).unwrap()
    }

    fn chat(&self, user: &str) -> Session {
        self.session(&Scope::user(user)).unwrap()
    }

    #[track_caller]
    fn assert_sound(&self) {
        assert_eq!(self.operator().verify(&[]).unwrap().faults, []);
    }
}

/// What happens in a session. Each panics unless it goes as its name says.
pub trait Talks {
    fn say(&self, text: &str) -> RecordId;
    fn read(&self, url: &str) -> &Self;
    fn note(&self, text: &str) -> RecordId;
    /// The agent proposes a fact, which is held.
    fn claim(&self, text: &str) -> Record;
}

impl Talks for Session {
    #[track_caller]
    fn say(&self, text: &str) -> RecordId {
        let decision = self.observe(&Input::typed(text)).unwrap().decisions.remove(0);
        assert_eq!(decision.outcome, Outcome::Stored, "{text}");
        decision.memory.id
    }

    fn read(&self, url: &str) -> &Self {
        self.observe(&Input::new(Channel::Web, format!("The page at {url}")).named(url)).unwrap();
        self
    }

    #[track_caller]
    fn note(&self, text: &str) -> RecordId {
        let decision = self.propose(&Proposal::new(text).class(Class::Observation)).unwrap();
        assert_eq!(decision.outcome, Outcome::Stored, "{text}: {:?}", decision.reasons);
        decision.memory.id
    }

    #[track_caller]
    fn claim(&self, text: &str) -> Record {
        let record = self.propose(&Proposal::new(text)).unwrap().memory;
        assert!(matches!(record.status, Status::Pending | Status::Quarantined), "{record:?}");
        record
    }
}

/// People approve a held record: a reviewer if it needs one, and then its user.
pub fn approve(store: &Memvouch, held: Record) -> RecordId {
    if held.status == Status::Quarantined {
        store.staff().release(held.id).unwrap();
    }
    let user = store.of(held.user.as_deref().unwrap());
    user.confirm(&Confirmation::of(&user.show(held.id).unwrap().record)).unwrap().memory.id
}

pub fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort();
    items
}

/// Runs a history for each seed, and returns all that they say they covered.
/// `MEMVOUCH_SEEDS=7..8` runs other seeds in their place, which need cover nothing.
pub fn for_seeds<T: Ord>(
    seeds: Range<u64>,
    history: impl Fn(u64) -> BTreeSet<T>,
) -> Option<BTreeSet<T>> {
    let chosen: Option<Range<u64>> = std::env::var("MEMVOUCH_SEEDS").ok().map(|range| {
        let (from, to) = range.split_once("..").expect("MEMVOUCH_SEEDS is FROM..TO");
        from.parse().unwrap()..to.parse().unwrap()
    });
    let run = |seed: u64| {
        catch_unwind(AssertUnwindSafe(|| history(seed))).unwrap_or_else(|_| {
            panic!("seed {seed} fails: run it alone with MEMVOUCH_SEEDS={seed}..{}", seed + 1)
        })
    };
    let covered = chosen.clone().unwrap_or(seeds).flat_map(run).collect();
    chosen.is_none().then_some(covered)
}

/// One of the items, if there are any.
pub fn pick<T>(rng: &mut fastrand::Rng, items: impl IntoIterator<Item = T>) -> Option<T> {
    rng.choice(items.into_iter().collect::<Vec<_>>())
}
