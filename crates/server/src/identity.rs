//! JWTs from the deployment's identity provider, checked against its public keys.

use std::{
    fs::File,
    time::{Duration, Instant},
};

use jsonwebtoken::{
    AlgorithmFamily, DecodingKey, Validation,
    jwk::{Jwk, PublicKeyUse},
};
use memvouch::{Actor, Error, Result, read_text};
use parking_lot::{Mutex, RwLock};
use serde_json::Value;
use url::{Host, Url};

use crate::IdentityProvider;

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

struct Key {
    id: Option<String>,
    key: DecodingKey,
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

    pub fn verify(&self, token: &str) -> Option<Identity> {
        let IdentityProvider { issuer, audience, tenant, .. } = &self.provider;
        let header = jsonwebtoken::decode_header(token).ok()?;
        let named = |key: &&Key| header.kid.is_none() || key.id == header.kid;
        if !self.keys.read().iter().any(|key| named(&key)) {
            self.refetch_after(REFETCH_PAUSE);
        }

        let mut validation = Validation::new(header.alg);
        validation.set_issuer(&[issuer]);
        validation.set_audience(&[audience]);
        validation.set_required_spec_claims(&["exp", "iss", "aud", "sub"]);
        validation.validate_nbf = true;
        let claims: Value = (self.keys.read().iter().filter(named))
            .filter(|key| key.key.family().algorithms().contains(&header.alg))
            .find_map(|key| jsonwebtoken::decode(token, &key.key, &validation).ok())?
            .claims;

        let text = |name| claim(&claims, name)?.as_str().map(str::to_owned);
        let reviewer = self.provider.reviewer_role.as_str();
        let reviews = match claim(&claims, &self.provider.roles_claim) {
            Some(Value::Array(roles)) => roles.iter().any(|role| role == reviewer),
            role => role.is_some_and(|role| role == reviewer),
        };
        Some(Identity {
            actor: if reviews { Actor::Reviewer } else { Actor::User },
            tenant: tenant.clone().or_else(|| text(&self.provider.tenant_claim))?,
            subject: text("sub")?,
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
    let signing_key = |jwk: &Value| {
        let jwk: Jwk = serde_json::from_value(jwk.clone()).ok()?;
        let key = DecodingKey::from_jwk(&jwk).ok()?;
        let signs = matches!(jwk.common.public_key_use, None | Some(PublicKeyUse::Signature));
        (signs && key.family() != AlgorithmFamily::Hmac)
            .then_some(Key { id: jwk.common.key_id, key })
    };
    let keys: Vec<Key> =
        set["keys"].as_array().into_iter().flatten().filter_map(signing_key).collect();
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
