//! Checking a JWT. A refusal gives its cause in fixed words, so that it is safe to log.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use jsonwebtoken::{Algorithm, DecodingKey, crypto};
use p521::ecdsa::{Signature, VerifyingKey, signature::Verifier};
use serde_json::Value;

const LEEWAY_SECONDS: f64 = 60.0;
const RSA: &[&str] = &["RS256", "RS384", "RS512", "PS256", "PS384", "PS512"];

pub(crate) type Checked<T> = Result<T, &'static str>;

/// A public signing key.
pub(crate) struct Key {
    pub id: Option<String>,
    algorithms: &'static [&'static str],
    public: Public,
}

enum Public {
    Common(DecodingKey),
    /// `jsonwebtoken` lacks this curve.
    P521(Box<VerifyingKey>),
}

impl Key {
    /// The key in a JWK, unless it is a shared secret, is for encryption or is of an unknown kind.
    pub fn from_jwk(jwk: &Value) -> Option<Self> {
        let part = |name: &str| jwk[name].as_str();
        let curve = || DecodingKey::from_ec_components(part("x")?, part("y")?).ok();
        let (algorithms, public): (&[&str], _) = match (part("kty")?, part("crv")) {
            _ if part("use").is_some_and(|purpose| purpose != "sig") => return None,
            ("RSA", _) => (
                RSA,
                Public::Common(DecodingKey::from_rsa_components(part("n")?, part("e")?).ok()?),
            ),
            ("EC", Some("P-256")) => (&["ES256"], Public::Common(curve()?)),
            ("EC", Some("P-384")) => (&["ES384"], Public::Common(curve()?)),
            ("EC", Some("P-521")) => {
                // Some providers drop a leading zero, which every second coordinate has.
                let coordinate = |name| {
                    let bytes = BASE64.decode(part(name)?).ok()?;
                    Some([vec![0; 66_usize.checked_sub(bytes.len())?], bytes].concat())
                };
                let point = [vec![4], coordinate("x")?, coordinate("y")?].concat();
                (&["ES512"], Public::P521(VerifyingKey::from_sec1_bytes(&point).ok()?.into()))
            }
            ("OKP", Some("Ed25519")) => {
                let key = DecodingKey::from_ed_components(part("x")?).ok()?;
                (&["EdDSA", "Ed25519"], Public::Common(key))
            }
            _ => return None,
        };
        Some(Self { id: part("kid").map(str::to_owned), algorithms, public })
    }

    fn has_signed(&self, jwt: &Jwt<'_>) -> Option<bool> {
        let message = jwt.message.as_bytes();
        match &self.public {
            Public::Common(key) => {
                let algorithm = match jwt.algorithm() {
                    "Ed25519" => Algorithm::EdDSA,
                    name => name.parse().ok()?,
                };
                crypto::verify(jwt.signature, message, key, algorithm).ok()
            }
            Public::P521(key) => {
                let signature = Signature::from_slice(&BASE64.decode(jwt.signature).ok()?).ok()?;
                Some(key.verify(message, &signature).is_ok())
            }
        }
    }
}

/// A token in the form of a JWT, of which nothing is believed yet.
pub(crate) struct Jwt<'a> {
    header: Value,
    payload: &'a str,
    message: &'a str,
    signature: &'a str,
}

impl<'a> Jwt<'a> {
    pub fn parse(token: &'a str) -> Option<Self> {
        let (message, signature) = token.rsplit_once('.')?;
        let (header, payload) = message.split_once('.')?;
        Some(Self { header: object(header)?, payload, message, signature })
    }

    fn algorithm(&self) -> &str {
        self.header["alg"].as_str().unwrap_or_default()
    }

    /// Whether it says that this key signed it, or names no key.
    pub fn names(&self, key: &Key) -> bool {
        self.header["kid"].as_str().is_none_or(|id| key.id.as_deref() == Some(id))
    }

    /// Its claims, if one of the keys signed it and it is for this audience, now.
    pub fn claims(&self, keys: &[Key], issuer: &str, audience: &str, now: f64) -> Checked<Value> {
        let require = |holds: bool, cause| holds.then_some(()).ok_or(cause);
        let mut keys = Vec::from_iter(keys.iter().filter(|key| self.names(key)));
        require(!keys.is_empty(), "the JWKS has no signing key with its `kid`")?;
        keys.retain(|key| key.algorithms.contains(&self.algorithm()));
        require(!keys.is_empty(), "its `alg` is not one of its key's")?;
        require(self.header.get("crit").is_none(), "it needs an extension, in `crit`")?;
        let signed = keys.iter().any(|key| key.has_signed(self) == Some(true));
        require(signed, "its signature is wrong")?;

        let claims = object(self.payload).ok_or("its claims are not a JSON object")?;
        require(claims["iss"] == issuer, "its `iss` is not --jwt-issuer")?;
        require(holds(&claims["aud"], audience), "its `aud` lacks --jwt-audience")?;
        let end = claims["exp"].as_f64().ok_or("it has no `exp`")?;
        require(now <= end + LEEWAY_SECONDS, "it has expired")?;
        let begun = |start: &Value| start.as_f64().is_some_and(|at| at <= now + LEEWAY_SECONDS);
        require(claims.get("nbf").is_none_or(begun), "its `nbf` has not come")?;
        Ok(claims)
    }
}

/// Whether a claim is this word, or a list that has it.
pub(crate) fn holds(claim: &Value, word: &str) -> bool {
    claim == word || claim.as_array().is_some_and(|list| list.iter().any(|item| item == word))
}

fn object(encoded: &str) -> Option<Value> {
    serde_json::from_slice(&BASE64.decode(encoded).ok()?).ok().filter(Value::is_object)
}
