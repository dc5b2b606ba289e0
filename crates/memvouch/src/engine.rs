//! The engine: opening a store, and running one operation on one log.

use std::{
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use jiff::Timestamp;
use memvouch_core::{
    event::{BodyKind, Change},
    policy::Policy,
};
use memvouch_store::{LogId, Store, StoreError};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    Error, Options, Result,
    book::{Answer, Book, Finder, Tagger},
    cache::Cache,
    checkpoint::Checkpoints,
    detect::Watcher,
    embedding::Embedding,
    keys::Keys,
    options::{Clock, locate},
    scope::{store_log, tenant_log},
};

/// How long a write keeps trying while other servers get to its log first.
const CONTENTION_MAX: Duration = Duration::from_secs(20);

/// What every log of a store shares.
pub(crate) struct Parts {
    pub store: Arc<dyn Store>,
    pub keys: Keys,
    pub checkpoints: Checkpoints,
    pub policy: Policy,
    pub embedding: Embedding,
    pub watcher: Watcher,
    clock: Clock,
}

impl Parts {
    /// In whole microseconds, so that a time survives a trip through Python and back.
    pub fn now(&self) -> Timestamp {
        let now = (self.clock)();
        Timestamp::from_microsecond(now.as_microsecond()).unwrap_or(now)
    }
}

/// An open store. Clones are cheap, share its caches, and may be used from any thread.
///
/// Whoever holds one holds the keys, and so may act as host, user, reviewer and operator.
/// Never hand it to the agent.
#[derive(Clone)]
pub struct Memvouch {
    pub(crate) parts: Arc<Parts>,
    pub(crate) cache: Arc<Cache>,
    /// The idempotency key and the request that it stands for.
    retry: Option<Arc<(String, String)>>,
    exists: bool,
}

impl Memvouch {
    /// Opens the store in a folder or at a `postgres://` URL, making it if need be.
    pub fn open(location: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(location, Options::default())
    }

    /// Opens a store with a policy, model, keyring or clock of your choice.
    pub fn open_with(location: impl AsRef<Path>, options: Options) -> Result<Self> {
        options.policy.validate().map_err(|error| Error::Invalid(format!("policy: {error}")))?;
        let watcher = Watcher::new(&options.policy)?;
        let located = locate(location.as_ref(), &options)?;
        let parts = Arc::new(Parts {
            store: options.wrap_store.iter().fold(located.store, |store, wrap| wrap(store)),
            keys: located.keys,
            checkpoints: located.checkpoints,
            policy: options.policy,
            embedding: Embedding::new(options.model, options.embedder),
            watcher,
            clock: options.clock,
        });
        let cache = Arc::new(Cache::new(Arc::clone(&parts), options.cache_bytes));
        let engine = Self { parts, cache, retry: None, exists: located.exists };
        engine.adopt()?;
        Ok(engine)
    }

    /// Ties a new store to its keyring and model, and refuses an old one that has another keyring.
    fn adopt(&self) -> Result<()> {
        match self.parts.store.last_event(&store_log())? {
            Some(last) if self.parts.keys.get().find(&last.key_id).is_none() => {
                Err(Error::Integrity(format!(
                    "this store is signed with key {}, which is not in the keyring given",
                    last.key_id.escape_default()
                )))
            }
            Some(_) => Ok(()),
            None => {
                let (setting, id) = self.parts.embedding.first_choice()?;
                let adopted = self.write(&store_log(), |book| match book.ledger.model {
                    Some(_) => Ok(()),
                    None => book.append(Change::ModelChosen(setting.clone(), id.clone())),
                });
                // An emptied database must still open, for `verify` and `restore`.
                adopted.or_else(|e| if matches!(e, Error::Integrity(_)) { Ok(()) } else { Err(e) })
            }
        }
    }

    /// Whether the store is really there. See [`Options::create`].
    pub fn exists(&self) -> bool {
        self.exists
    }

    /// The policy in force.
    pub fn policy(&self) -> &Policy {
        &self.parts.policy
    }

    /// The time by the engine's clock.
    pub fn now(&self) -> Timestamp {
        self.parts.now()
    }

    /// Checks that the database answers and that the store's own log verifies.
    pub fn ping(&self) -> Result<()> {
        self.read(&store_log(), |_| Ok(()))
    }

    /// Signs something that an interface keeps outside the store, under a key for that purpose alone.
    #[doc(hidden)]
    pub fn sign(&self, purpose: &str, message: &[u8]) -> String {
        self.parts.keys.get().sign(&format!("interface {purpose}"), message)
    }

    /// Whether [`Memvouch::sign`] gave this signature, with a key that is not compromised.
    #[doc(hidden)]
    pub fn has_signed(&self, purpose: &str, message: &[u8], signature: &str) -> bool {
        let keys = self.parts.keys.get();
        let key = keys.find(signature.split('.').next().unwrap_or_default());
        key.is_some_and(|key| key.compromised_from.is_none())
            && keys.verifies(&format!("interface {purpose}"), message, signature)
    }

    /// A handle for one write that is safe to retry: a second call with the same `key` returns
    /// the first one's result and changes nothing. The same key with another `request` is an error.
    #[must_use]
    pub fn idempotent(&self, key: &str, request: &str) -> Self {
        Self { retry: Some(Arc::new((key.to_owned(), request.to_owned()))), ..self.clone() }
    }

    pub(crate) fn without_retry(&self) -> Self {
        Self { retry: None, ..self.clone() }
    }

    /// Runs `operation` on an up-to-date log, and changes nothing.
    pub(crate) fn read<T>(
        &self,
        log: &LogId,
        mut operation: impl FnMut(&mut Book) -> Result<T>,
    ) -> Result<T> {
        let _turn = self.cache.gate(&log.tenant).read_recursive();
        let mut book = self.cache.borrow(log);
        book.refresh()?;
        loop {
            let (head, damaged) = (book.head.clone(), book.damaged.len());
            let result = operation(&mut book);
            if book.damaged.len() == damaged {
                return result;
            }
            // A body that another process has just erased or replaced only looks damaged.
            book.refresh()?;
            if book.head == head {
                return result;
            }
        }
    }

    /// Runs `operation` on the tenant's own log. A user's log may be held meanwhile.
    pub(crate) fn read_tenant<T>(
        &self,
        tenant: &str,
        operation: impl FnMut(&mut Book) -> Result<T>,
    ) -> Result<T> {
        self.read(&tenant_log(tenant), operation)
    }

    /// Runs `operation` on an up-to-date log and commits what it did, or nothing.
    pub(crate) fn write<T>(
        &self,
        log: &LogId,
        mut operation: impl FnMut(&mut Book) -> Result<T>,
    ) -> Result<T> {
        let _turn = self.cache.gate(&log.tenant).read_recursive();
        let mut book = self.cache.borrow(log);
        let mut held = self.parts.checkpoints.hold(log)?;
        let started = Instant::now();
        loop {
            book.refresh()?;
            let (head, damaged) = (book.head.seq, book.damaged.len());
            let value = match operation(&mut book) {
                Ok(value) if !book.is_dirty() => return Ok(value),
                Ok(value) => book.link_staged().map(|()| value)?,
                Err(_) if book.damaged.len() > damaged && self.has_moved(log, head)? => continue,
                Err(error) => return Err(error),
            };
            let batch = book.batch();
            match self.parts.store.commit(std::slice::from_ref(&batch))?.pop() {
                Some(Ok(())) => {
                    // The write is durable whatever becomes of its checkpoint, which may lag.
                    _ = held.advance(&self.parts.keys, &book.settle(&batch));
                    self.parts.watcher.wrote(log);
                    return Ok(value);
                }
                Some(Err(StoreError::Conflict)) if started.elapsed() < CONTENTION_MAX => {
                    std::thread::sleep(Duration::from_micros(fastrand::u64(..5_000)));
                }
                Some(Err(error)) => return Err(error.into()),
                None => {
                    return Err(Error::Storage("the database gave no result for a write".into()));
                }
            }
        }
    }

    fn has_moved(&self, log: &LogId, seq: u64) -> Result<bool> {
        Ok(self.parts.store.last_event(log)?.is_some_and(|last| last.seq != seq))
    }

    /// Like [`Memvouch::write`], and honours an idempotency key.
    pub(crate) fn write_once<T: Serialize + DeserializeOwned>(
        &self,
        log: &LogId,
        mut operation: impl FnMut(&mut Book) -> Result<T>,
    ) -> Result<T> {
        self.write(log, |book| match self.earlier_reply(book)? {
            Some(reply) => Ok(reply),
            None => operation(book).and_then(|reply| self.keep_reply(book, reply)),
        })
    }

    pub(crate) fn is_idempotent(&self) -> bool {
        self.retry.is_some()
    }

    pub(crate) fn earlier_reply<T: DeserializeOwned>(&self, book: &mut Book) -> Result<Option<T>> {
        let Some((key, request)) = self.retry.as_deref() else { return Ok(None) };
        let digester = book.digester("retry");
        let Some(answer) = book.read::<Answer>((BodyKind::Answer, digester.of(&[key])))? else {
            return Ok(None);
        };
        if answer.request != digester.of(&[key, request]) {
            return Err(Error::Conflict(
                "this idempotency key was used for another request".into(),
            ));
        }
        let reply = answer.reply.and_then(|reply| serde_json::from_value(reply).ok());
        let gone =
            || Error::Conflict("this request was carried out, and its reply is erased".into());
        reply.map(Some).ok_or_else(gone)
    }

    pub(crate) fn keep_reply<T: Serialize>(&self, book: &mut Book, reply: T) -> Result<T> {
        if let Some((key, request)) = self.retry.as_deref() {
            let digester = book.digester("retry");
            let (at, request) = (book.now, digester.of(&[key, request]));
            let answer = Answer { at, request, reply: serde_json::to_value(&reply).ok() };
            book.keep((BodyKind::Answer, digester.of(&[key])), "", &answer)?;
        }
        Ok(reply)
    }

    /// The users of a tenant whose logs may hold what is sought.
    pub(crate) fn users_with(&self, tenant: &str, finder: Finder<'_>) -> Result<Vec<String>> {
        let tag = Tagger::new(&self.parts.keys, tenant).tag(finder);
        Ok(self.parts.store.tagged(tenant, tag.0)?)
    }

    /// Every log that has rows, the store's own first.
    pub(crate) fn logs(&self) -> Result<Vec<LogId>> {
        logs_of(&*self.parts.store)
    }
}

pub(crate) fn logs_of(reader: &dyn memvouch_store::Reader) -> Result<Vec<LogId>> {
    let mut logs = Vec::new();
    for tenant in reader.tenants()? {
        logs.extend(reader.users(&tenant)?.iter().map(|user| LogId::new(&tenant, user)));
    }
    Ok(logs)
}
