//! Reads a connection URL, as libpq would.

use std::collections::HashMap;
use std::env;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use postgres::Config;
use tokio_postgres_rustls::MakeRustlsConnect;

use super::error::describe;
use super::tls;
use crate::{Result, StoreError};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// Parameters that the client library lacks, with the variables that stand in for them.
const TLS_PARAMETERS: [(&str, &str); 4] = [
    ("sslmode", "PGSSLMODE"),
    ("sslrootcert", "PGSSLROOTCERT"),
    ("sslcrl", "PGSSLCRL"),
    ("sslcrldir", "PGSSLCRLDIR"),
];

/// Where and how to connect.
pub(crate) struct Target {
    pub(super) config: Config,
    pub(super) tls: MakeRustlsConnect,
}

impl Target {
    pub(crate) fn parse(url: &str) -> Result<Self> {
        let refuse = |why: &str| StoreError::Unusable(format!("bad PostgreSQL URL: {why}"));
        let Some(("postgres" | "postgresql", rest)) = url.split_once("://") else {
            return Err(refuse("it must start with postgres://"));
        };
        // Otherwise part of a password could be taken for a name, and be quoted in an error.
        if rest.rsplit_once('@').is_some_and(|(login, _)| login.contains(['@', '/', '?'])) {
            return Err(refuse("percent-encode any @, / or ? in a name, password or parameter"));
        }

        let (base, query) = url.split_once('?').unwrap_or((url, ""));
        let mut settings: HashMap<&str, String> = TLS_PARAMETERS
            .iter()
            .filter_map(|&(name, variable)| Some((name, env::var(variable).ok()?)))
            .collect();
        let mut others = Vec::new();
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
            if TLS_PARAMETERS.iter().any(|&(known, _)| known == name) {
                settings.insert(name, percent_decode_str(value).decode_utf8_lossy().into_owned());
            } else {
                others.push(pair);
            }
        }
        settings.retain(|_, value| !value.is_empty());

        let mut config: Config =
            format!("{base}?{}", others.join("&")).parse().map_err(|error| {
                if query.contains("password") {
                    refuse("a parameter is unknown or has a bad value")
                } else {
                    refuse(&describe(&error))
                }
            })?;
        if config.get_hosts().is_empty() && config.get_hostaddrs().is_empty() {
            return Err(refuse("it names no host"));
        }
        if let (None, Ok(password)) = (config.get_password(), env::var("PGPASSWORD")) {
            config.password(password);
        }
        if config.get_application_name().is_none() {
            config.application_name("memvouch");
        }
        if config.get_connect_timeout().is_none() {
            config.connect_timeout(CONNECT_TIMEOUT);
        }
        // A server that vanishes in the middle of a call is noticed in seconds, not hours.
        if config.get_tcp_user_timeout().is_none() && !query.contains("keepalives") {
            config.tcp_user_timeout(Duration::from_secs(10));
            config.keepalives_idle(Duration::from_secs(2));
            config.keepalives_interval(Duration::from_secs(2));
        }
        let (mode, tls) = tls::configure(&settings).map_err(StoreError::Unusable)?;
        config.ssl_mode(mode);
        Ok(Self { config, tls })
    }

    /// How long a login may take, trying every host.
    pub(super) fn patience(&self) -> Duration {
        let hosts = u32::try_from(self.config.get_hosts().len()).unwrap_or(u32::MAX).max(1);
        self.config.get_connect_timeout().unwrap_or(&CONNECT_TIMEOUT).saturating_mul(hosts)
    }
}
