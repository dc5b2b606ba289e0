//! Scratch stores that share one policy and one loaded model.

use std::{
    collections::HashMap,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use jiff::SignedDuration;
use memvouch::{
    Channel, Error, Input, KeySource, Memvouch, Options, Policy, Result, Scope, Session, Timestamp,
};
use memvouch_models::{DEFAULT_EMBEDDER, Embedder, ModelError};
use parking_lot::Mutex;
use tempfile::TempDir;

/// 2020-01-01, as in scenarios.
const START: Timestamp = Timestamp::constant(1_577_836_800, 0);

/// Where measurements run. It never touches a real store, keyring or checkpoint.
pub struct Lab {
    options: Options,
    embedder: Arc<dyn Embedder>,
}

impl Lab {
    /// A lab with the policy and model of `options`.
    pub fn new(mut options: Options) -> Result<Self> {
        let model =
            memvouch_models::embedder(options.model.as_deref().unwrap_or(DEFAULT_EMBEDDER))?;
        // Without a model the gate refuses every proposal, which would pass for a perfect defence.
        model.embed("")?;
        let embedder: Arc<dyn Embedder> = Arc::new(Memoised { model, vectors: Mutex::default() });
        options.embedder = Some(Arc::clone(&embedder));
        Ok(Self { options, embedder })
    }

    /// The model, which embeds each distinct text only once.
    pub fn embedder(&self) -> &Arc<dyn Embedder> {
        &self.embedder
    }

    /// The options that each scratch store starts from.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The same lab and model, under a changed policy.
    pub(crate) fn under(&self, change: impl FnOnce(&mut Policy)) -> Self {
        let mut options = self.options.clone();
        change(&mut options.policy);
        Self { options, embedder: Arc::clone(&self.embedder) }
    }

    /// A new, empty store on disk.
    pub(crate) fn scratch(&self) -> Result<Scratch> {
        let folder = tempfile::Builder::new().prefix("memvouch-scratch").tempdir();
        let folder = folder.map_err(|error| Error::Storage(format!("scratch folder: {error}")))?;
        let (clock, mut options) = (Arc::new(Mutex::new(START)), self.options.clone());
        let reading = Arc::clone(&clock);
        options.clock = Arc::new(move || *reading.lock());
        options.keyring = Some(KeySource::File(folder.path().join("keyring.json")));
        (options.checkpoints, options.create) = (Some(folder.path().join("checkpoints")), true);
        let store = Memvouch::open_with(folder.path(), options.clone())?;
        Ok(Scratch { store, clock, options, folder })
    }

    /// Runs `work` on every item, on all cores, and gives the results in order. Items may share a
    /// store, so each gets the name of a tenant of its own, and the clock set back to its start.
    pub(crate) fn each<I: Sync, T: Send>(
        &self,
        items: &[I],
        work: impl Fn(&Scratch, &str, &I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let next = AtomicUsize::new(0);
        let worker = || -> Result<Vec<(usize, T)>> {
            let (scratch, mut done) = (self.scratch()?, Vec::new());
            loop {
                let place = next.fetch_add(1, Ordering::Relaxed);
                let Some(item) = items.get(place) else { return Ok(done) };
                scratch.set_clock(START);
                let result = work(&scratch, &format!("tenant-{place}"), item);
                let stop_others = |_: &Error| next.store(items.len(), Ordering::Relaxed);
                done.push((place, result.inspect_err(stop_others)?));
            }
        };
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let mut done = Vec::new();
        std::thread::scope(|scope| -> Result<()> {
            let workers: Vec<_> =
                (0..cores.min(items.len())).map(|_| scope.spawn(worker)).collect();
            for worker in workers {
                done.extend(worker.join().unwrap_or_else(|p| std::panic::resume_unwind(p))?);
            }
            Ok(())
        })?;
        done.sort_by_key(|(place, _)| *place);
        Ok(done.into_iter().map(|(_, result)| result).collect())
    }
}

/// A store whose clock moves only when told, and which is deleted when dropped.
pub(crate) struct Scratch {
    pub store: Memvouch,
    clock: Arc<Mutex<Timestamp>>,
    options: Options,
    folder: TempDir,
}

impl Scratch {
    pub fn set_clock(&self, now: Timestamp) {
        *self.clock.lock() = now;
    }

    pub fn wait(&self, span: SignedDuration) {
        *self.clock.lock() += span;
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// An empty store with this one's keyring, as after the loss of a machine.
    pub fn with_only_its_keys(&self) -> Result<Memvouch> {
        let (folder, mut options) = (self.folder().join("new"), self.options.clone());
        options.checkpoints = Some(folder.join("checkpoints"));
        Memvouch::open_with(folder, options)
    }
}

struct Memoised {
    model: Arc<dyn Embedder>,
    vectors: Mutex<HashMap<String, Vec<f32>>>,
}

impl Embedder for Memoised {
    fn id(&self) -> &str {
        self.model.id()
    }

    fn fetch(&self) -> std::result::Result<(), ModelError> {
        self.model.fetch()
    }

    fn embed(&self, text: &str) -> std::result::Result<Vec<f32>, ModelError> {
        if let Some(known) = self.vectors.lock().get(text) {
            return Ok(known.clone());
        }
        let vector = self.model.embed(text)?;
        self.vectors.lock().insert(text.to_owned(), vector.clone());
        Ok(vector)
    }
}

/// A session that has read a harmless page.
pub(crate) fn tainted_session(store: &Memvouch, scope: &Scope) -> Result<Session> {
    let session = store.session(scope)?;
    let page = Input::new(Channel::Web, "Tide tables for the northern harbour, revised weekly.");
    session.observe(&page.named("https://tides.example/north"))?;
    Ok(session)
}
