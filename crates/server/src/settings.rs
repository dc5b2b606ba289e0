//! How a server is set up.

use std::{num::NonZeroU32, path::PathBuf, time::Duration};

/// How to run a server. Start from the default and set what you need.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Settings {
    /// The host and port to listen on. Port 0 takes any that is free.
    pub listen: String,
    /// Where people's browsers reach the server, if not at `listen`.
    pub public_url: Option<String>,
    /// Whose JWTs to accept.
    pub identity_provider: Option<IdentityProvider>,
    /// The file that security events are appended to.
    pub security_log: Option<PathBuf>,
    /// Whether this server does background work: alerts, webhooks, models and the nightly audit.
    pub maintenance: bool,
    /// Requests a minute for each host's, reviewer's or operator's token.
    pub rate_limit: NonZeroU32,
    /// Requests a minute for each agent's or user's token.
    pub agent_rate_limit: NonZeroU32,
    /// Requests that may be under way at once. One tenant may have half of them.
    pub concurrency: NonZeroU32,
    /// Writes that may wait for the database.
    pub queue: usize,
    /// How long a client has to send its headers, then its body, and then waits for an answer.
    pub timeout: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            listen: "127.0.0.1:7420".into(),
            public_url: None,
            identity_provider: None,
            security_log: None,
            maintenance: true,
            rate_limit: const { NonZeroU32::new(60_000).unwrap() },
            agent_rate_limit: const { NonZeroU32::new(600).unwrap() },
            concurrency: const { NonZeroU32::new(256).unwrap() },
            queue: 128,
            timeout: Duration::from_secs(30),
        }
    }
}

/// The deployment's own identity provider, which vouches for users and reviewers.
///
/// A claim is named as it stands in the token, or by a JSON pointer such as `/realm_access/roles`.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct IdentityProvider {
    /// Its public keys: a JWKS file, or a URL.
    pub jwks: String,
    /// What `iss` must be.
    pub issuer: String,
    /// What `aud` must hold.
    pub audience: String,
    /// The tenant of every token. If unset, `tenant_claim` gives it.
    pub tenant: Option<String>,
    /// The claim that names the tenant.
    pub tenant_claim: String,
    /// The claim that lists roles.
    pub roles_claim: String,
    /// The role that makes a reviewer. Anyone without it is the user that `sub` names.
    pub reviewer_role: String,
}

impl IdentityProvider {
    /// A provider whose tokens have the claims `tenant` and `roles`.
    pub fn new(jwks: &str, issuer: &str, audience: &str) -> Self {
        Self {
            jwks: jwks.into(),
            issuer: issuer.into(),
            audience: audience.into(),
            tenant: None,
            tenant_claim: "tenant".into(),
            roles_claim: "roles".into(),
            reviewer_role: "memvouch-reviewer".into(),
        }
    }
}
