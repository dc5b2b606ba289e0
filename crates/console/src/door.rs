//! Who is looking. The cookie holds the token itself and each request proves it again, so servers
//! share no state and a revoked token ends its sign-in.

use std::{collections::HashSet, sync::Arc};

use memvouch::{Actor, Bearer, Error, Memvouch, Result};
use parking_lot::Mutex;
use ring::{digest, hmac, rand};

/// Browsers drop a cookie of over 4,096 bytes without a word.
const TOKEN_BYTES_MAX: usize = 4_000;

/// Finds the bearer of a token or a JWT. It may block.
pub type Authenticate = Arc<dyn Fn(&str) -> Result<Bearer> + Send + Sync>;

#[derive(Clone)]
pub struct Console {
    pub engine: Memvouch,
    pub door: Door,
}

/// How people get in.
#[derive(Clone)]
pub enum Door {
    Tokens(Authenticate),
    Owner(Arc<Mutex<Owner>>),
}

impl Door {
    /// Trades what someone presents for what their cookie will hold. A browser's history keeps a
    /// link, so a link works once, even if its token is then pasted.
    pub fn admit(&self, token: &str, by_link: bool) -> Result<String> {
        match self {
            Self::Owner(owner) => owner.lock().admit(token),
            Self::Tokens(_) if token.len() > TOKEN_BYTES_MAX => {
                Err(Error::Invalid("that token is over 4,000 bytes, too long for a cookie".into()))
            }
            Self::Tokens(_) if !token.bytes().all(|b| b.is_ascii_graphic() && b != b';') => {
                Err(Error::Unauthenticated)
            }
            Self::Tokens(_) => {
                let bearer = self.recognise(token)?.as_user;
                if by_link || bearer.is_minted() {
                    bearer.spend_link(token)?;
                }
                Ok(token.to_owned())
            }
        }
    }

    pub fn recognise(&self, credential: &str) -> Result<Viewer> {
        let (as_user, as_reviewer) = match self {
            _ if credential.is_empty() => return Err(Error::Unauthenticated),
            Self::Owner(owner) => owner.lock().recognise(credential)?,
            Self::Tokens(authenticate) => {
                let bearer = authenticate(credential)?;
                bearer.require(&[Actor::User, Actor::Reviewer])?;
                (bearer.clone(), bearer)
            }
        };
        // A local owner can change user, and a form from before must not then act on the new one.
        let key = format!("{} {credential}", as_user.id());
        let form_key = hmac::Key::new(hmac::HMAC_SHA256, key.as_bytes());
        Ok(Viewer { as_user, as_reviewer, form_key })
    }

    pub fn owner(&self) -> Option<&Mutex<Owner>> {
        if let Self::Owner(owner) = self { Some(owner) } else { None }
    }
}

/// Someone signed in. With a token both bearers are the same, and the engine refuses one of them.
pub struct Viewer {
    pub as_user: Bearer,
    pub as_reviewer: Bearer,
    form_key: hmac::Key,
}

impl Viewer {
    /// What another site, which lacks the credential, cannot put in a form.
    pub fn form_token(&self) -> String {
        hex::encode(hmac::sign(&self.form_key, b"form"))
    }

    pub fn made(&self, form_token: &str) -> bool {
        hmac::verify(&self.form_key, b"form", &hex::decode(form_token).unwrap_or_default()).is_ok()
    }

    pub fn is(&self, other: &Self) -> bool {
        let (one, other) = (&self.as_user, &other.as_user);
        let is_one_user = one.user_id().is_some() && one.user_id() == other.user_id();
        one.tenant() == other.tenant() && (is_one_user || one.id() == other.id())
    }
}

/// The owner of a local store, who is user and reviewer at once. Secrets are kept as
/// fingerprints, so comparing them gives nothing away.
pub struct Owner {
    as_user: Bearer,
    as_reviewer: Bearer,
    link: Option<Vec<u8>>,
    sign_ins: HashSet<Vec<u8>>,
}

impl Owner {
    pub fn new(engine: &Memvouch, tenant: &str, user: &str) -> Result<Self> {
        // This first, since it says what is wrong with an id.
        engine.user(tenant, user)?;
        let as_user = engine.vouched_for(Actor::User, tenant, user)?;
        let as_reviewer = engine.vouched_for(Actor::Reviewer, tenant, "owner")?;
        Ok(Self { as_user, as_reviewer, link: None, sign_ins: HashSet::new() })
    }

    pub fn act_as(&mut self, engine: &Memvouch, user: &str) -> Result<()> {
        Self::new(engine, self.as_user.tenant(), user).map(|other| self.as_user = other.as_user)
    }

    /// The secret of a link that works once. The one before it stops working.
    pub fn new_link(&mut self) -> String {
        let token = secret();
        self.link = Some(fingerprint(&token));
        token
    }

    fn admit(&mut self, token: &str) -> Result<String> {
        let used = self.link.take_if(|link| *link == fingerprint(token));
        let credential = used.map(|_| secret()).ok_or(Error::Unauthenticated)?;
        self.sign_ins.insert(fingerprint(&credential));
        Ok(credential)
    }

    fn recognise(&self, credential: &str) -> Result<(Bearer, Bearer)> {
        self.sign_ins.get(&fingerprint(credential)).ok_or(Error::Unauthenticated)?;
        Ok((self.as_user.clone(), self.as_reviewer.clone()))
    }

    pub fn dismiss(&mut self, credential: &str) {
        self.sign_ins.remove(&fingerprint(credential));
    }
}

fn secret() -> String {
    let bytes = rand::generate::<[u8; 24]>(&rand::SystemRandom::new());
    hex::encode(bytes.expect("the system has a source of randomness").expose())
}

fn fingerprint(secret: &str) -> Vec<u8> {
    digest::digest(&digest::SHA256, secret.as_bytes()).as_ref().to_vec()
}
