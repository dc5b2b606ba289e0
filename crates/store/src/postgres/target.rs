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

const PORT: u16 = 5432;

/// Parameters that the client library lacks or reads otherwise, and the variables behind them.
const OWN_PARAMETERS: [(&str, &str); 6] = [
    ("host", "PGHOST"),
    ("port", "PGPORT"),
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
        Self::parse_with(url, |name| env::var(name).ok().filter(|value| !value.is_empty()))
    }

    /// A parameter outranks the rest of the URL, and that outranks a variable.
    fn parse_with(url: &str, variable: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let Some(("postgres" | "postgresql", rest)) = url.split_once("://") else {
            return Err(refuse("it must start with postgres://"));
        };
        // Otherwise part of a password could be taken for a name, and be quoted in an error.
        if rest.rsplit_once('@').is_some_and(|(login, _)| login.contains(['@', '/', '?'])) {
            return Err(refuse("percent-encode any @, / or ? in a name, password or parameter"));
        }

        let (base, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (login, place) = base.split_at(base.find('@').map_or(0, |at| at + 1));
        let (servers, path) = place.split_at(place.find('/').unwrap_or(place.len()));
        let mut settings: HashMap<&str, String> = OWN_PARAMETERS
            .iter()
            .filter_map(|&(name, behind)| Some((name, variable(behind)?)))
            .collect();
        let (hosts, ports): (Vec<_>, Vec<_>) = servers.split(',').map(host_and_port).unzip();
        for (name, values) in [("host", hosts), ("port", ports)] {
            if values.iter().any(|value| !value.is_empty()) {
                settings.insert(name, decode(&values.join(",")));
            }
        }
        let mut others = Vec::new();
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
            if OWN_PARAMETERS.iter().any(|&(known, _)| known == name) {
                settings.insert(name, decode(value));
            } else {
                others.push(pair);
            }
        }
        settings.retain(|_, value| !value.is_empty());

        let mut config: Config =
            format!("postgres://{login}{path}?{}", others.join("&")).parse().map_err(|error| {
                if query.contains("password") {
                    refuse("a parameter is unknown or has a bad value")
                } else {
                    refuse(&describe(&error))
                }
            })?;
        let list = |name| settings.get(name).into_iter().flat_map(|list| list.split(','));
        list("host").for_each(|host| _ = config.host(host));
        for port in list("port") {
            let port = if port.is_empty() { Ok(PORT) } else { port.parse() };
            config.port(port.map_err(|_| refuse("its port, or PGPORT, is not a port number"))?);
        }
        if config.get_hosts().is_empty() && config.get_hostaddrs().is_empty() {
            return Err(refuse("it names no host, and PGHOST is not set"));
        }
        if let (None | Some(""), Some(user)) = (config.get_user(), variable("PGUSER")) {
            config.user(&user);
        }
        if let (None, Some(password)) = (config.get_password(), variable("PGPASSWORD")) {
            config.password(password);
        }
        if let (None, Some(database)) = (config.get_dbname(), variable("PGDATABASE")) {
            config.dbname(&database);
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

fn refuse(why: &str) -> StoreError {
    StoreError::Unusable(format!("bad PostgreSQL URL: {why}"))
}

fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// Either may be empty. An IPv6 address stands in brackets.
fn host_and_port(server: &str) -> (&str, &str) {
    match server.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        Some((host, rest)) => (host, rest.strip_prefix(':').unwrap_or(rest)),
        None => server.split_once(':').unwrap_or((server, "")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(url: &str, variables: &[(&str, &str)]) -> String {
        let variable = |name: &str| Some(variables.iter().find(|pair| pair.0 == name)?.1.into());
        let config = match Target::parse_with(url, variable) {
            Ok(target) => target.config,
            Err(error) => return error.to_string(),
        };
        let names = [config.get_user(), config.get_dbname()].map(Option::unwrap_or_default);
        format!("{:?} {:?} {}", config.get_hosts(), config.get_ports(), names.join(" "))
    }

    #[test]
    fn variables_fill_in_only_what_the_url_leaves_out() {
        let all = [("PGHOST", "h"), ("PGPORT", "7"), ("PGUSER", "u"), ("PGDATABASE", "d")];
        for (url, expected) in [
            ("postgres://", r#"[Tcp("h")] [7] u d"#),
            ("postgres://ana@db/memory", r#"[Tcp("db")] [7] ana memory"#),
            ("postgres://:secret@:8/", r#"[Tcp("h")] [8] u d"#),
            (
                "postgres://[::1]:8,db?dbname=memory",
                r#"[Tcp("::1"), Tcp("db")] [8, 5432] u memory"#,
            ),
            ("postgres://db:8?port=9&host=other&user=ana", r#"[Tcp("other")] [9] ana d"#),
        ] {
            assert_eq!(read(url, &all), expected, "{url}");
        }
        assert!(read("postgres:///memory", &[]).contains("PGHOST"));
        assert!(read("postgres://db", &[("PGPORT", "many")]).contains("PGPORT"));
    }
}
