//! What every request shares: the engine behind its write queue, and the limits around it.

use std::{
    path::Path,
    sync::{Arc, OnceLock},
    time::Duration,
};

use memvouch::{Bearer, Error, Memvouch, Options, Result};
use memvouch_store::{Queued, Store};

use crate::{
    identity::{Identities, Identity},
    jwt::Jwt,
    limits::{Rates, Workers},
    metrics::Metrics,
    security::SecurityLog,
    settings::Settings,
};

pub(crate) struct Service {
    pub engine: Memvouch,
    pub queue: Arc<Queued>,
    pub workers: Workers,
    pub rates: Rates,
    pub metrics: Arc<Metrics>,
    pub security: Arc<SecurityLog>,
    pub timeout: Duration,
    /// Where browsers reach the console, with no final slash.
    pub public_url: String,
    identities: Option<Identities>,
}

/// A token that is genuine, as far as can be told without the database.
pub(crate) enum Credential<'a> {
    Token { token: &'a str, tenant: String },
    Jwt(Identity),
}

impl Credential<'_> {
    pub fn tenant(&self) -> &str {
        match self {
            Self::Token { tenant, .. } | Self::Jwt(Identity { tenant, .. }) => tenant,
        }
    }
}

impl Service {
    pub fn open(
        location: &Path,
        mut options: Options,
        settings: &Settings,
        public_url: String,
    ) -> Result<Self> {
        let identities = settings.identity_provider.clone().map(Identities::load).transpose()?;
        let metrics = Arc::new(Metrics::new());
        let security =
            Arc::new(SecurityLog::open(settings.security_log.as_deref(), Arc::clone(&metrics))?);

        let made = Arc::new(OnceLock::new());
        let (slot, witness, capacity) = (Arc::clone(&made), Arc::clone(&security), settings.queue);
        options.witness =
            Some(Arc::new(move |tenant, user, changes| witness.committed(tenant, user, changes)));
        options.wrap_store = Some(Arc::new(move |store| -> Arc<dyn Store> {
            let queue = Queued::new(store, capacity);
            Arc::<Queued>::clone(slot.get_or_init(|| Arc::new(queue)))
        }));
        let engine = Memvouch::open_with(location, options)?;
        engine.prepare_model()?;
        Ok(Self {
            engine,
            queue: Arc::clone(made.get().expect("the engine wraps its store as it opens")),
            workers: Workers::new(settings),
            rates: Rates::new(settings),
            metrics,
            security,
            timeout: settings.timeout,
            public_url,
            identities,
        })
    }

    pub fn credential<'a>(&self, token: &'a str) -> Result<Credential<'a>> {
        match (Jwt::parse(token), &self.identities) {
            (None, _) => {
                Ok(Credential::Token { token, tenant: self.engine.tenant_of_token(token)? })
            }
            (Some(jwt), Some(identities)) => {
                identities.verify(&jwt).map(Credential::Jwt).map_err(refuse_jwt)
            }
            (Some(_), None) => Err(refuse_jwt("this server has no --jwks")),
        }
    }

    pub fn bearer(&self, credential: &Credential<'_>) -> Result<Bearer> {
        match credential {
            Credential::Token { token, .. } => self.engine.authenticate(token),
            Credential::Jwt(Identity { actor, tenant, subject }) => {
                let bearer = self.engine.vouched_for(*actor, tenant, subject);
                bearer.map_err(|_| refuse_jwt("its `sub` or its tenant cannot be an id"))
            }
        }
    }

    /// For the console and MCP, whose requests count against the same rate limits.
    pub fn authenticate(&self, token: &str) -> Result<Bearer> {
        let bearer = self.bearer(&self.credential(token)?)?;
        self.rates.count(&bearer).map_err(|_| Error::Busy)?;
        Ok(bearer)
    }

    /// Drops quiet tokens' counts, and fetches the identity provider's keys when they are old.
    pub fn tidy(&self) {
        self.rates.tidy();
        self.identities.iter().for_each(Identities::keep_fresh);
    }
}

/// The cause is for the operator alone.
fn refuse_jwt(cause: &'static str) -> Error {
    tracing::warn!(cause, "a JWT was refused");
    Error::Unauthenticated
}
