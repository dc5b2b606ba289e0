//! `memvouch serve`.

use std::{num::NonZeroU32, path::PathBuf, time::Duration};

use clap::{Args, value_parser};
use memvouch::{Options, Result};
use memvouch_server::{IdentityProvider, Level, Server, Settings};
use serde_json::json;

use crate::Global;

#[derive(Args)]
pub struct Serve {
    /// The host and port; port 0 takes any that is free
    #[arg(long, env = "MEMVOUCH_LISTEN", value_name = "ADDR")]
    #[arg(default_value_t = Settings::default().listen)]
    listen: String,
    /// Where browsers reach the console, such as https://memory.example.com
    #[arg(long, env = "MEMVOUCH_PUBLIC_URL", value_name = "URL")]
    public_url: Option<String>,
    /// The least level of the JSON log on standard error: error, warn, info or debug
    #[arg(long, env = "MEMVOUCH_LOG", value_name = "LEVEL", default_value = "info")]
    log: Level,
    /// Append security events as JSON Lines to this file, or to standard output for -
    #[arg(long, env = "MEMVOUCH_SECURITY_LOG", value_name = "FILE")]
    security_log: Option<PathBuf>,
    /// Leave alerts, webhooks, model work and the nightly audit to other servers
    #[arg(long)]
    no_maintenance: bool,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    jwt: Jwt,
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
struct Limits {
    /// Requests a minute for each host's, reviewer's or operator's token
    #[arg(long, value_name = "N", default_value_t = Settings::default().rate_limit)]
    rate_limit: NonZeroU32,
    /// Requests a minute for each agent's or user's token
    #[arg(long, value_name = "N", default_value_t = Settings::default().agent_rate_limit)]
    agent_rate_limit: NonZeroU32,
    /// Requests under way at once; one tenant may have half
    #[arg(long, value_name = "N", default_value_t = Settings::default().concurrency)]
    concurrency: NonZeroU32,
    /// Writes that may wait for the database
    #[arg(long, value_name = "N", default_value_t = Settings::default().queue)]
    queue: usize,
    /// How long to wait for a request's headers, for its body, and for its answer
    #[arg(long, value_name = "SECONDS", value_parser = value_parser!(u64).range(1..=86_400))]
    #[arg(default_value_t = Settings::default().timeout.as_secs())]
    timeout: u64,
    /// The size of the cache of logs. When it is full, the process takes about twice this
    #[arg(long, value_name = "MIB", default_value_t = Options::default().cache_bytes >> 20)]
    cache: usize,
}

#[derive(Args)]
#[command(next_help_heading = "JWTs for users and reviewers")]
struct Jwt {
    /// The identity provider's public keys
    #[arg(long, value_name = "FILE|URL", requires_all = ["jwt_issuer", "jwt_audience"])]
    jwks: Option<String>,
    /// What `iss` must be
    #[arg(long, value_name = "ISSUER", requires = "jwks")]
    jwt_issuer: Option<String>,
    /// What `aud` must hold
    #[arg(long, value_name = "AUDIENCE", requires = "jwks")]
    jwt_audience: Option<String>,
    /// The tenant of every JWT, instead of a claim
    #[arg(long, value_name = "TENANT", requires = "jwks", conflicts_with = "jwt_tenant_claim")]
    jwt_tenant: Option<String>,
    /// The claim that names the tenant [default: tenant]
    #[arg(long, value_name = "CLAIM", requires = "jwks")]
    jwt_tenant_claim: Option<String>,
    /// The claim that lists roles, or a JSON pointer to it [default: roles]
    #[arg(long, value_name = "CLAIM", requires = "jwks")]
    jwt_roles_claim: Option<String>,
    /// The role that makes a reviewer [default: memvouch-reviewer]
    #[arg(long, value_name = "ROLE", requires = "jwks")]
    jwt_reviewer_role: Option<String>,
}

impl Jwt {
    fn provider(self) -> Option<IdentityProvider> {
        let mut provider =
            IdentityProvider::new(&self.jwks?, &self.jwt_issuer?, &self.jwt_audience?);
        provider.tenant = self.jwt_tenant;
        provider.tenant_claim = self.jwt_tenant_claim.unwrap_or(provider.tenant_claim);
        provider.roles_claim = self.jwt_roles_claim.unwrap_or(provider.roles_claim);
        provider.reviewer_role = self.jwt_reviewer_role.unwrap_or(provider.reviewer_role);
        Some(provider)
    }
}

impl Serve {
    pub fn run(self, global: &Global) -> Result<()> {
        let mut settings = Settings::default();
        settings.listen = self.listen;
        settings.public_url = self.public_url;
        settings.security_log = self.security_log;
        settings.maintenance = !self.no_maintenance;
        settings.identity_provider = self.jwt.provider();
        settings.rate_limit = self.limits.rate_limit;
        settings.agent_rate_limit = self.limits.agent_rate_limit;
        settings.concurrency = self.limits.concurrency;
        settings.queue = self.limits.queue;
        settings.timeout = Duration::from_secs(self.limits.timeout);
        let mut options = global.options()?;
        options.cache_bytes = self.limits.cache.saturating_mul(1 << 20);

        memvouch_server::log_to_stderr(self.log);
        let server = Server::open(&global.location()?, options, &settings)?;
        let stop = server.interruption()?;
        let url = format!("http://{}", server.address());
        global.show(&json!({ "url": url }), |out| writeln!(out, "Listening on {url}"))?;
        server.run(stop);
        Ok(())
    }
}
