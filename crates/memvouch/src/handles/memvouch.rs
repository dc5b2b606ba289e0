//! An open store.

use std::path::Path;

use jiff::Timestamp;
use memvouch_core::{
    Actor, Class, SessionId,
    messages::{self, Part},
    policy::Policy,
};
use memvouch_journal::{Log, keys::signer};

use super::{
    bearer::Bearer, operator::Operator, reviewer::Reviewer, session::Session, space::Space,
    user::User,
};
use crate::{
    admin::tokens::{authenticate, blank_grant, tenant_of_token, vouched_for},
    engine::Engine,
    error::Result,
    jobs::upkeep::honour,
    open::open,
    options::Options,
    record::Decision,
    recover::{
        import::import_texts,
        receipt::{Receipt, issued},
    },
    scope::{Scope, check_id, user_log},
    vectors::prepare_model,
    write::{
        sessions::Context,
        transcript::{Ingested, ingest},
    },
};

/// An open store. Clones are cheap, share its caches, and may be used from any thread.
///
/// Whoever holds one holds the keys, and so may act as host, user, reviewer and operator.
/// Never hand it to the agent.
#[derive(Clone)]
pub struct Memvouch {
    pub(crate) engine: Engine,
}

impl Memvouch {
    /// Opens the store in a folder or at a `postgres://` URL, making it if need be. `:memory:`
    /// is a new, empty store for tests, which needs no file and no download.
    pub fn open(location: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(location, Options::default())
    }

    /// Opens a store with a policy, model, keyring or clock of your choice.
    pub fn open_with(location: impl AsRef<Path>, options: Options) -> Result<Self> {
        open(location.as_ref(), options).map(|engine| Self { engine })
    }

    /// Whether the store is really there. See [`Options::create`].
    pub fn exists(&self) -> bool {
        self.engine.exists
    }

    /// The policy in force.
    pub fn policy(&self) -> &Policy {
        &self.engine.policy
    }

    /// The time by the engine's clock.
    pub fn now(&self) -> Timestamp {
        self.engine.now()
    }

    /// Checks that the database answers and can be written, and that the store's own log verifies.
    pub fn ping(&self) -> Result<()> {
        self.engine.read(&Log::Store, |_| Ok(()))?;
        self.engine.vault().store.check_writable()?;
        Ok(self.engine.logs.check_writable()?)
    }

    /// The id of the model that made this store's vectors.
    pub fn model(&self) -> Result<String> {
        Ok(self.engine.model_choice()?.1)
    }

    /// Downloads the embedding model if it is not here yet, and starts loading it in the
    /// background. Without this, the first write or recall does both.
    pub fn prepare_model(&self) -> Result<()> {
        prepare_model(&self.engine)
    }

    /// Signs something that is kept outside the store, under a key for that purpose alone.
    pub fn sign(&self, purpose: &str, message: &[u8]) -> String {
        self.engine.keys().sign(&outside(purpose), message)
    }

    /// Whether [`Memvouch::sign`] gave this signature, with a key that is not compromised.
    pub fn has_signed(&self, purpose: &str, message: &[u8], signature: &str) -> bool {
        let keys = self.engine.keys();
        keys.find(signer(signature)).is_some_and(|key| key.compromised_from.is_none())
            && keys.verifies(&outside(purpose), message, signature)
    }

    /// Encrypts something that is kept outside the store, under a key for that purpose alone.
    pub fn encrypt(&self, purpose: &str, plain: &[u8]) -> Vec<u8> {
        self.engine.keys().encrypt(&outside(purpose), plain)
    }

    /// What [`Memvouch::encrypt`] was given, unless the bytes were altered.
    pub fn decrypt(&self, purpose: &str, sealed: Vec<u8>) -> Option<Vec<u8>> {
        self.engine.keys().decrypt(&outside(purpose), sealed)
    }

    /// Whether this store's keyring signed the receipt just as it stands.
    pub fn issued(&self, receipt: &Receipt) -> bool {
        issued(&self.engine, receipt)
    }

    /// A handle for one write that is safe to retry: a second call with the same `key` returns
    /// the first one's result and changes nothing. The same key with another `request` is an error.
    #[must_use]
    pub fn idempotent(&self, key: &str, request: &str) -> Self {
        Self { engine: self.engine.idempotent(key, request) }
    }

    /// Opens a session.
    pub fn session(&self, scope: &Scope) -> Result<Session> {
        self.session_with(scope, &Context::default())
    }

    /// Opens or resumes a session, with its agent, task, model and parent.
    pub fn session_with(&self, scope: &Scope, context: &Context) -> Result<Session> {
        Session::open(&self.engine, scope, context)
    }

    /// The tenant's session with this id. Give the user too if you know it, to save a search.
    pub fn resume(&self, tenant: &str, user: Option<&str>, id: SessionId) -> Result<Session> {
        Session::resume(&self.engine, tenant, user, id)
    }

    /// Reads a saved chat log: captures what the user typed, and runs its `propose_memory` calls
    /// through the gate. A log that was read before, whole or in part, adds only what is new. It
    /// all lands, or none of it.
    pub fn ingest(&self, scope: &Scope, context: &Context, log: &str) -> Result<Ingested> {
        self.ingest_parts(scope, context, messages::parse(log)?)
    }

    /// Like [`Memvouch::ingest`], for a log that has been parsed.
    pub fn ingest_parts(
        &self,
        scope: &Scope,
        context: &Context,
        parts: Vec<Part>,
    ) -> Result<Ingested> {
        let ingested = ingest(&self.engine, scope, context, parts)?;
        honour(&self.engine, &scope.log()?, &ingested.observation).map(|()| ingested)
    }

    /// Brings texts from elsewhere into a scope, on channel `import`. They wait for the user,
    /// outside the pending limit and with no lapse; the screen and tombstones still apply.
    pub fn import(
        &self,
        scope: &Scope,
        name: &str,
        texts: &[(String, Class)],
    ) -> Result<Vec<Decision>> {
        let texts = Vec::from_iter(texts.iter().cloned().map(Into::into));
        import_texts(&self.engine, &scope.log()?, Some(&scope.role), name, &texts)
    }

    /// Acts as this user.
    pub fn user(&self, tenant: &str, user: &str) -> Result<User> {
        Ok(User::new(&self.engine, user_log(tenant, user)?))
    }

    /// Acts as a reviewer of this tenant.
    pub fn reviewer(&self, tenant: &str) -> Result<Reviewer> {
        Reviewer::new(&self.engine, tenant)
    }

    /// Runs a space of this tenant, or makes one.
    pub fn space(&self, tenant: &str, name: &str) -> Result<Space> {
        Space::new(&self.engine, tenant, name)
    }

    /// Acts as the operator.
    pub fn operator(&self) -> Operator {
        Operator { engine: self.engine.clone() }
    }

    /// The tenant that a token was made for, found without the database, so that a server can
    /// share itself among tenants. The token may have expired or been revoked.
    pub fn tenant_of_token(&self, token: &str) -> Result<String> {
        tenant_of_token(&self.engine, token)
    }

    /// The bearer of a token.
    pub fn authenticate(&self, token: &str) -> Result<Bearer> {
        let (tenant, grant) = authenticate(&self.engine, token)?;
        Ok(Bearer { engine: self.engine.clone(), tenant, grant })
    }

    /// The holder of the keys, acting as one of a tenant's actors, which takes no token.
    pub fn acting_as(&self, actor: Actor, tenant: &str) -> Result<Bearer> {
        check_id("tenant", tenant)?;
        Ok(Bearer {
            engine: self.engine.clone(),
            tenant: tenant.to_owned(),
            grant: blank_grant(actor),
        })
    }

    /// A user or a reviewer whom the deployment's own identity provider vouches for.
    pub fn vouched_for(&self, actor: Actor, tenant: &str, subject: &str) -> Result<Bearer> {
        let grant = vouched_for(&self.engine, actor, tenant, subject)?;
        Ok(Bearer { engine: self.engine.clone(), tenant: tenant.to_owned(), grant })
    }
}

/// Keeps a caller's purposes apart from the engine's own.
fn outside(purpose: &str) -> String {
    format!("interface {purpose}")
}
