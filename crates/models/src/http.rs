//! The one place that sets up outgoing HTTP and TLS.

use std::{sync::Arc, time::Duration};

use ureq::tls::{RootCerts, TlsConfig};

/// An HTTP client that trusts the system's certificate authorities.
///
/// `timeout` bounds a whole call, body included. A 4xx or 5xx status is an error. Redirects are
/// never followed, so a request goes only where it was addressed: a 3xx comes back as a response.
pub fn http_agent(timeout: Duration) -> ureq::Agent {
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but is simple to build")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(provider)
        .build();
    ureq::Agent::config_builder()
        .tls_config(tls)
        .timeout_global(Some(timeout))
        .max_redirects(0)
        .user_agent(concat!("memvouch/", env!("CARGO_PKG_VERSION")))
        .build()
        .new_agent()
}
