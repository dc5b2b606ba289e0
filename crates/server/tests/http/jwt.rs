//! JWTs from an identity provider, signed here by another library than the one that checks them.

use std::sync::{Arc, Mutex};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use memvouch::{Options, Timestamp};
use memvouch_server::{IdentityProvider, Server, Settings};
use ring::{
    hmac,
    rand::SystemRandom,
    signature::{ECDSA_P256_SHA256_FIXED_SIGNING as ES256, EcdsaKeyPair, KeyPair},
};

use crate::*;

struct Signer(&'static str, EcdsaKeyPair);

impl Signer {
    fn new(id: &'static str) -> Self {
        let random = SystemRandom::new();
        let secret = EcdsaKeyPair::generate_pkcs8(&ES256, &random).unwrap();
        Self(id, EcdsaKeyPair::from_pkcs8(&ES256, secret.as_ref(), &random).unwrap())
    }

    /// Its key, among others that must be passed over.
    fn jwks(&self) -> String {
        let (x, y) = self.1.public_key().as_ref()[1..].split_at(32);
        let (x, y) = (BASE64.encode(x), BASE64.encode(y));
        let own = json!({"kty": "EC", "crv": "P-256", "kid": self.0, "x": x, "y": y});
        let secret = json!({"kty": "oct", "kid": self.0, "k": BASE64.encode("shared")});
        json!({"keys": [{"kty": "future"}, secret, own]}).to_string()
    }

    /// A token for Ana at Acme, but for these claims. A null leaves one out.
    fn sign(&self, changes: Value) -> String {
        let message = unsigned("ES256", self.0, changes);
        let signature = self.1.sign(&SystemRandom::new(), message.as_bytes()).unwrap();
        format!("{message}.{}", BASE64.encode(signature))
    }
}

fn unsigned(algorithm: &str, key: &str, changes: Value) -> String {
    let mut claims = json!({"iss": "https://id.example", "aud": ["memvouch"], "sub": "ana",
        "tenant": "acme", "exp": Timestamp::now().as_second() + 3_600});
    let fields = claims.as_object_mut().unwrap();
    fields.extend(changes.as_object().unwrap().clone());
    fields.retain(|_, value| !value.is_null());
    let header = json!({"alg": algorithm, "kid": key});
    format!("{}.{}", BASE64.encode(header.to_string()), BASE64.encode(claims.to_string()))
}

fn provider(jwks: &str) -> IdentityProvider {
    IdentityProvider::new(jwks, "https://id.example", "memvouch")
}

fn trusting(signer: &Signer, adjust: impl FnOnce(&mut IdentityProvider)) -> World {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, signer.jwks()).unwrap();
    let mut provider = provider(file.path().to_str().unwrap());
    adjust(&mut provider);
    World::with(|settings, _| settings.identity_provider = Some(provider))
}

#[test]
fn a_jwt_makes_a_user_or_a_reviewer_and_nothing_more() {
    let signer = Signer::new("k1");
    let world = trusting(&signer, |_| {});
    let ana = world.client(&signer.sign(json!({"roles": ["host", "operator", "reviewer"]})));
    ana.post("/v1/memories", json!({"text": "I like tea."})).ok();
    assert_eq!(world.stored("ana", Status::Active), ["I like tea."]);
    ana.get("/v1/memories?user=bo").fails(404, "not_found");
    ana.get("/v1/users").fails(403, "forbidden");
    ana.post("/v1/sessions", json!({"user": "ana"})).fails(403, "forbidden");

    let reviewer =
        world.client(&signer.sign(json!({"sub": "rae", "roles": ["memvouch-reviewer"]})));
    assert_eq!(reviewer.get("/v1/users").ok()["items"], json!(["ana"]));
}

/// The file's keys and tokens were made with Python's `joserfc`, and last until the year 2200.
#[test]
fn every_algorithm_for_rsa_ec_and_ed25519_keys_is_accepted() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/http/jwt.json");
    let world = World::with(|settings, _| settings.identity_provider = Some(provider(file)));
    let made: Value = serde_json::from_str(include_str!("jwt.json")).unwrap();
    let algorithms = "RS256 RS384 RS512 PS256 PS384 PS512 ES256 ES384 ES512 EdDSA Ed25519";
    for algorithm in algorithms.split(' ') {
        let token = made["tokens"][algorithm].as_str().unwrap();
        let who = world.client(token).get("/v1/whoami");
        assert_eq!((who.status, algorithm), (200, algorithm));
        assert_eq!(who.ok()["user"], "ana");

        let [header, _, signature] = token.split('.').collect::<Vec<_>>()[..] else { panic!() };
        let other = unsigned(algorithm, "", json!({"sub": "bo"}));
        let altered = format!("{header}.{}.{signature}", other.split_once('.').unwrap().1);
        world.client(&altered).get("/v1/whoami").fails(401, "unauthenticated");
    }
}

#[test]
fn claims_can_be_named_and_the_tenant_fixed() {
    let signer = Signer::new("k1");
    let world = trusting(&signer, |provider| {
        provider.tenant = Some("globex".into());
        provider.roles_claim = "/realm/roles".into();
        provider.reviewer_role = "security".into();
    });
    let token = signer.sign(json!({"realm": {"roles": "security"}}));
    let who = world.client(&token).get("/v1/whoami").ok();
    assert_eq!([&who["tenant"], &who["actor"]], ["globex", "reviewer"]);
}

#[test]
fn a_jwt_that_is_wrong_in_any_way_is_refused() {
    let signer = Signer::new("k1");
    let (world, now) = (trusting(&signer, |_| {}), Timestamp::now().as_second());
    let claims = json!([
        {"exp": now - 600}, {"exp": null}, {"nbf": now + 3_000}, {"iss": "https://other.example"},
        {"iss": null}, {"aud": "other"}, {"aud": null}, {"sub": null}, {"sub": ""},
        {"tenant": null}, {"tenant": ""}, {"tenant": 7},
    ]);
    let mut tokens =
        Vec::from_iter(claims.as_array().unwrap().iter().map(|c| signer.sign(c.clone())));
    let message = unsigned("HS256", "k1", json!({}));
    for secret in [b"shared", signer.1.public_key().as_ref()] {
        let mac = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, secret), message.as_bytes());
        tokens.push(format!("{message}.{}", BASE64.encode(mac)));
    }
    tokens.push(format!("{}.", unsigned("none", "k1", json!({}))));
    tokens.push(Signer::new("k1").sign(json!({})));
    for token in tokens {
        world.client(&token).get("/v1/whoami").fails(401, "unauthenticated");
    }
    world.client(&signer.sign(json!({}))).get("/v1/whoami").ok();
}

#[test]
fn keys_from_a_url_follow_a_rotation() {
    let (old, new) = (Signer::new("old"), Signer::new("new"));
    let published = Arc::new(Mutex::new(old.jwks()));
    let served = Arc::clone(&published);
    let url = stand_in(move |_| served.lock().unwrap().clone());
    let world = World::with(|settings, _| settings.identity_provider = Some(provider(&url)));
    let status = |signer: &Signer| world.client(&signer.sign(json!({}))).get("/v1/whoami").status;
    assert_eq!(status(&old), 200);
    *published.lock().unwrap() = new.jwks();
    until(|| status(&new) == 200);
    assert_eq!(status(&old), 401);
}

#[test]
fn a_set_without_a_public_key_stops_the_server_from_starting() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("jwks.json");
    std::fs::write(&file, r#"{"keys": [{"kty": "oct", "k": "c2hhcmVk"}]}"#).unwrap();
    let mut settings = Settings::default();
    settings.listen = "127.0.0.1:0".into();
    settings.identity_provider = Some(provider(file.to_str().unwrap()));
    let error = Server::open(folder.path(), Options::default(), &settings).err().unwrap();
    assert!(error.to_string().contains("no public signing key"), "{error}");
}
