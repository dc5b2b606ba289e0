//! libpq's `sslmode` rules, on rustls.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use postgres::config::SslMode;
use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{self, CryptoProvider, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
};
use tokio_postgres_rustls::MakeRustlsConnect;

type Settings<'a> = HashMap<&'a str, String>;

/// Whether to use TLS, and how, given the URL's `ssl…` parameters.
pub(super) fn configure(settings: &Settings<'_>) -> Result<(SslMode, MakeRustlsConnect), String> {
    let system = settings.get("sslrootcert").is_some_and(|roots| roots == "system");
    let default = if system { "verify-full" } else { "prefer" };
    let name = settings.get("sslmode").map_or(default, String::as_str);
    let mode = match name {
        "disable" => SslMode::Disable,
        "allow" | "prefer" => SslMode::Prefer,
        "require" | "verify-ca" | "verify-full" => SslMode::Require,
        _ => return Err("sslmode is disable, prefer, require, verify-ca or verify-full".into()),
    };
    if system && name != "verify-full" {
        // Anyone can get a certificate for some name from a public authority.
        return Err("sslrootcert=system needs sslmode=verify-full".into());
    }

    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds everywhere")]
    let provider = Arc::new(crypto::ring::default_provider());
    let chain = if name == "disable" { None } else { chain_verifier(settings, &provider)? };
    if chain.is_none() && name.starts_with("verify") {
        return Err(format!("sslmode={name} needs sslrootcert=FILE or sslrootcert=system"));
    }
    let algorithms = provider.signature_verification_algorithms;
    let verifier = Verifier { chain, check_name: name == "verify-full", algorithms };
    let mut config = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .map_err(|error| error.to_string())?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier))
        .with_no_client_auth();
    config.alpn_protocols = vec![b"postgresql".to_vec()];
    Ok((mode, MakeRustlsConnect::new(config)))
}

/// As in libpq, the chain is checked in every mode once there are roots to check it against.
fn chain_verifier(
    settings: &Settings<'_>,
    provider: &Arc<CryptoProvider>,
) -> Result<Option<Arc<WebPkiServerVerifier>>, String> {
    let Some(source) = file(settings, "sslrootcert", "root.crt") else { return Ok(None) };
    if settings.contains_key("sslcrldir") {
        return Err("sslcrldir is not supported: put the lists in one file, as sslcrl".into());
    }
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(if source == Path::new("system") {
        rustls_native_certs::load_native_certs().certs
    } else {
        read_pem(&source)?
    });
    let revoked = file(settings, "sslcrl", "root.crl").map(|file| read_pem(&file)).transpose()?;
    WebPkiServerVerifier::builder_with_provider(Arc::new(roots), Arc::clone(provider))
        .with_crls(revoked.unwrap_or_default())
        .enforce_revocation_expiration()
        .build()
        .map(Some)
        .map_err(|error| format!("cannot verify servers with {}: {error}", source.display()))
}

/// The file that the parameter names, or else libpq's default if that exists.
fn file(settings: &Settings<'_>, parameter: &str, default: &str) -> Option<PathBuf> {
    settings.get(parameter).map(PathBuf::from).or_else(|| {
        Some(std::env::home_dir()?.join(".postgresql").join(default)).filter(|file| file.exists())
    })
}

fn read_pem<T: PemObject>(file: &Path) -> Result<Vec<T>, String> {
    match T::pem_file_iter(file).and_then(Iterator::collect::<Result<Vec<T>, _>>) {
        Ok(items) if !items.is_empty() => Ok(items),
        Ok(_) => Err(format!("{} holds no PEM data of the right kind", file.display())),
        Err(error) => Err(format!("cannot read {}: {error}", file.display())),
    }
}

#[derive(Debug)]
struct Verifier {
    /// `None` encrypts without knowing who answers.
    chain: Option<Arc<WebPkiServerVerifier>>,
    check_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        cert: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let Some(chain) = &self.chain else { return Ok(ServerCertVerified::assertion()) };
        match chain.verify_server_cert(cert, intermediates, name, ocsp, now) {
            // The name is checked last, so this error means that the chain is good.
            Err(Error::InvalidCertificate(
                CertificateError::NotValidForName | CertificateError::NotValidForNameContext { .. },
            )) if !self.check_name => Ok(ServerCertVerified::assertion()),
            verdict => verdict,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        cert: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls12_signature(message, cert, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        cert: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls13_signature(message, cert, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
