//! JWTs from the deployment's identity provider, checked against its public keys.

use std::{
    fs::File,
    time::{Duration, Instant},
};

use memvouch::{Actor, Error, Result, Timestamp, read_text};
use parking_lot::{Mutex, RwLock};
use serde_json::Value;
use url::{Host, Url};

use crate::{
    jwt::{self, Checked, Jwt, Key},
    settings::IdentityProvider,
};

const JWKS_BYTES_MAX: u64 = 1 << 20;
const FETCH_TIMEOUT: Duration = Duration::from_secs(10);
/// A key that the provider has withdrawn works for about this long.
const KEYS_LIFE: Duration = Duration::from_secs(300);
/// Anyone can send a token with an unknown key id, so those cause a fetch only this often.
const REFETCH_PAUSE: Duration = Duration::from_secs(10);

/// Whom a JWT vouches for.
pub(crate) struct Identity {
    pub actor: Actor,
    pub tenant: String,
    pub subject: String,
}

pub(crate) struct Identities {
    provider: IdentityProvider,
    keys: RwLock<Vec<Key>>,
    /// When the keys were last fetched again.
    refetched: Mutex<Option<Instant>>,
}

impl Identities {
    pub fn load(provider: IdentityProvider) -> Result<Self> {
        let keys = RwLock::new(fetch(&provider.jwks)?);
        Ok(Self { provider, keys, refetched: Mutex::new(None) })
    }

    /// Fetches the keys again if they are old.
    pub fn keep_fresh(&self) {
        self.refetch_after(KEYS_LIFE);
    }

    fn refetch_after(&self, pause: Duration) {
        // A slow provider holds up one caller, not all.
        let Some(mut refetched) = self.refetched.try_lock() else { return };
        if refetched.is_some_and(|then| then.elapsed() < pause) {
            return;
        }
        match fetch(&self.provider.jwks) {
            Ok(keys) => *self.keys.write() = keys,
            Err(error) => tracing::warn!(%error, "keeping the identity provider's earlier keys"),
        }
        *refetched = Some(Instant::now());
    }

    pub fn verify(&self, jwt: &Jwt<'_>) -> Checked<Identity> {
        let IdentityProvider { issuer, audience, tenant, .. } = &self.provider;
        if !self.keys.read().iter().any(|key| jwt.names(key)) {
            self.refetch_after(REFETCH_PAUSE);
        }
        let now = Timestamp::now().as_second() as f64;
        let claims = jwt.claims(&self.keys.read(), issuer, audience, now)?;

        let text = |name| claim(&claims, name)?.as_str().map(str::to_owned);
        let roles = claim(&claims, &self.provider.roles_claim);
        let reviews = roles.is_some_and(|roles| jwt::holds(roles, &self.provider.reviewer_role));
        let tenant = tenant.clone().or_else(|| text(&self.provider.tenant_claim));
        Ok(Identity {
            actor: if reviews { Actor::Reviewer } else { Actor::User },
            tenant: tenant.ok_or("it names no tenant: see --jwt-tenant-claim and --jwt-tenant")?,
            subject: text("sub").ok_or("it has no `sub`")?,
        })
    }
}

fn claim<'a>(claims: &'a Value, name: &str) -> Option<&'a Value> {
    if name.starts_with('/') { claims.pointer(name) } else { claims.get(name) }
}

/// The set's public signing keys. Others, such as shared secrets, are passed over.
fn fetch(jwks: &str) -> Result<Vec<Key>> {
    let refuse = |cause: &dyn std::fmt::Display| Error::Invalid(format!("JWKS {jwks}: {cause}"));
    let text = read(jwks).map_err(|cause| refuse(&cause))?;
    let set: Value = serde_json::from_str(&text).map_err(|error| refuse(&error))?;
    let keys: Vec<Key> =
        set["keys"].as_array().into_iter().flatten().filter_map(Key::from_jwk).collect();
    if keys.is_empty() {
        return Err(refuse(&"its `keys` hold no public signing key"));
    }
    Ok(keys)
}

fn read(jwks: &str) -> std::result::Result<String, Box<dyn std::error::Error>> {
    if !jwks.contains("://") {
        return Ok(read_text(File::open(jwks)?, JWKS_BYTES_MAX)?);
    }
    let url = Url::parse(jwks)?;
    let loopback = match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    };
    if url.scheme() != "https" && !loopback {
        return Err("use https, or whoever is on the network can sign in as anyone".into());
    }
    let response = memvouch_models::http_agent(FETCH_TIMEOUT).get(jwks).call()?;
    if !response.status().is_success() {
        return Err(format!("it answered {}", response.status()).into());
    }
    Ok(read_text(response.into_body().into_reader(), JWKS_BYTES_MAX)?)
}
