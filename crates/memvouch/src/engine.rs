//! What every operation works with: the logs, the policy and the models.

use std::{
    any::{Any, TypeId},
    collections::{HashMap, HashSet},
    ops::Deref,
    sync::Arc,
};

use jiff::Timestamp;
use memvouch_core::policy::Policy;
use memvouch_journal::{Depth, Log, Logs, Run, Vault, keys::KeySet, tags::Finder};
use memvouch_models::{Embedder, Entailment};
use parking_lot::Mutex;
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    embedding::Embedding,
    error::{Error, Result},
    records::{
        replies::{Retry, earlier_reply, keep_reply},
        tx::Tx,
    },
};

/// One operation on many logs of a tenant, all or nothing.
pub(crate) type Cascade<'a> = memvouch_journal::Cascade<'a, Tx>;

/// An open store, as one request sees it. It holds no rule.
#[derive(Clone)]
pub(crate) struct Engine {
    shared: Arc<Shared>,
    retry: Option<Arc<Retry>>,
    /// The fingerprint of the preview that this request must carry out, if it must.
    pub previewed: Option<Arc<str>>,
}

/// What all requests share.
pub(crate) struct Shared {
    pub logs: Logs<Tx>,
    pub policy: Arc<Policy>,
    pub embedding: Embedding,
    pub entailment: Option<Arc<dyn Entailment>>,
    /// The logs that this process has written to since it last tended them.
    pub written: Arc<Mutex<HashSet<Log>>>,
    /// The logs that have changed a record of which a space has a copy.
    pub untold: Arc<Mutex<HashSet<Log>>>,
    pub exists: bool,
    pub memos: Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
}

impl Deref for Engine {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.shared
    }
}

impl Engine {
    pub fn new(shared: Shared) -> Self {
        Self { shared: Arc::new(shared), retry: None, previewed: None }
    }

    /// The database, keyring and checkpoints.
    pub fn vault(&self) -> &Arc<Vault> {
        &self.logs.vault
    }

    pub fn keys(&self) -> Arc<KeySet> {
        self.vault().keys.get()
    }

    pub fn now(&self) -> Timestamp {
        self.vault().now()
    }

    /// What this process remembers for one job, so as not to repeat work. Losing it loses no more.
    pub fn memo<T: Default + Send + 'static>(&self) -> Arc<Mutex<T>> {
        let new = || Arc::new(Mutex::new(T::default())) as Arc<dyn Any + Send + Sync>;
        let memo = Arc::clone(self.memos.lock().entry(TypeId::of::<T>()).or_insert_with(new));
        memo.downcast().expect("a memo is filed under its own type")
    }

    /// The same store, for one write that is safe to retry.
    pub fn idempotent(&self, key: &str, request: &str) -> Self {
        let retry = Retry { key: key.to_owned(), request: request.to_owned() };
        Self { retry: Some(Arc::new(retry)), ..self.clone() }
    }

    pub fn without_retry(&self) -> Self {
        Self { retry: None, ..self.clone() }
    }

    pub fn retry(&self) -> Option<&Retry> {
        self.retry.as_deref()
    }

    /// Runs `operation` on what a log has on record, and changes nothing.
    pub fn read<T>(&self, log: &Log, operation: impl FnMut(&mut Tx) -> Result<T>) -> Result<T> {
        self.logs.read(log, Depth::Records, operation)
    }

    /// Runs `operation` on the tenant's own log. A user's log may be held meanwhile.
    pub fn read_tenant<T>(
        &self,
        tenant: &str,
        operation: impl FnMut(&mut Tx) -> Result<T>,
    ) -> Result<T> {
        self.read(&Log::within(tenant, None), operation)
    }

    /// Runs `operation` on what a log has on record, and commits what it did, or nothing.
    pub fn write<T>(&self, log: &Log, operation: impl FnMut(&mut Tx) -> Result<T>) -> Result<T> {
        self.logs.write(log, Depth::Records, operation)
    }

    /// Like [`Engine::write`], and honours an idempotency key.
    pub fn write_once<T: Serialize + DeserializeOwned>(
        &self,
        log: &Log,
        operation: impl FnMut(&mut Tx) -> Result<T>,
    ) -> Result<T> {
        self.write_once_at(log, Depth::Records, operation)
    }

    pub fn write_once_at<T: Serialize + DeserializeOwned>(
        &self,
        log: &Log,
        depth: Depth,
        mut operation: impl FnMut(&mut Tx) -> Result<T>,
    ) -> Result<T> {
        self.logs.write(log, depth, |tx| match earlier_reply(tx, self.retry())? {
            Some(reply) => Ok(reply),
            None => operation(tx).and_then(|reply| keep_reply(tx, self.retry(), reply)),
        })
    }

    /// Runs `operation` with the tenant's other writers held back. It must not read or write
    /// through the engine.
    pub fn cascade<T>(
        &self,
        tenant: &str,
        run: Run,
        operation: impl FnMut(&mut Cascade<'_>) -> Result<T>,
    ) -> Result<T> {
        Cascade::run(&self.logs, tenant, run, operation)
    }

    /// Like [`Engine::cascade`], and honours an idempotency key. Replies are kept in the
    /// tenant's log, out of a forget's reach, so they must hold no memory text.
    pub fn cascade_once<T: Serialize + DeserializeOwned>(
        &self,
        tenant: &str,
        run: Run,
        mut operation: impl FnMut(&mut Cascade<'_>) -> Result<T>,
    ) -> Result<T> {
        let Some(retry) = self.retry().filter(|_| run == Run::Apply) else {
            return self.cascade(tenant, run, operation);
        };
        self.cascade(tenant, run, |cascade| match earlier_reply(cascade.home_tx()?, Some(retry))? {
            Some(reply) => Ok(reply),
            None => {
                let reply = operation(cascade)?;
                keep_reply(cascade.home_tx()?, Some(retry), reply)
            }
        })
    }

    /// The logs of a tenant that may hold what is sought.
    pub fn logs_with(&self, tenant: &str, finder: Finder<'_>) -> Result<Vec<Log>> {
        Ok(memvouch_journal::tags::logs_with(self.vault(), tenant, finder)?)
    }

    /// The setting and id of the model that made this store's vectors.
    pub fn model_choice(&self) -> Result<(String, String)> {
        let choice = self.read(&Log::Store, |tx| Ok(tx.model.clone()))?;
        choice.ok_or_else(|| Error::Integrity("the store's own log names no model".into()))
    }

    /// That model. It loads nothing until it embeds.
    pub fn embedder(&self) -> Result<Arc<dyn Embedder>> {
        self.embedding.chosen(|| self.model_choice())
    }
}
