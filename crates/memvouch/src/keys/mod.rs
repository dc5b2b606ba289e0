//! Signing, sealing and digests. Every key in use is derived from the keyring for one purpose.

mod keyring;

use std::{sync::Arc, time::SystemTime};

use memvouch_core::Digest;
use memvouch_store::{EventRow, LogId};
use parking_lot::{Mutex, RwLock};
use ring::{
    aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey},
    hmac,
    rand::{SecureRandom, SystemRandom},
};

use crate::{Error, Result};
pub use keyring::KeySource;
pub(crate) use keyring::{Key, Keyring};

const KEY_ID_LEN: usize = 8;

pub(crate) fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    SystemRandom::new().fill(&mut bytes).expect("the system has a random source");
    bytes
}

pub(crate) fn random_id() -> u64 {
    u64::from_be_bytes(random())
}

/// The id of the key that a signature from [`KeySet::sign`] claims.
pub(crate) fn signer(signature: &str) -> &str {
    signature.split('.').next().unwrap_or_default()
}

/// Hashes parts under a key. Each carries its length, so that no two lists collide.
fn derive(key: &[u8; 32], parts: &[&str]) -> [u8; 32] {
    let mut hasher = blake3::Hasher::new_keyed(key);
    for part in parts {
        hasher.update(&(part.len() as u64).to_be_bytes()).update(part.as_bytes());
    }
    hasher.finalize().into()
}

/// The keyring in use. It is read again when another process has rotated it.
pub(crate) struct Keys {
    pub source: KeySource,
    current: RwLock<Arc<KeySet>>,
    /// The file's time and length when it was last read. Its lock orders readings.
    stamp: Mutex<Option<(SystemTime, u64)>>,
}

impl Keys {
    pub fn load(source: KeySource) -> Result<Self> {
        let stamp = Mutex::new(source.stamp());
        let current = RwLock::new(Arc::new(KeySet::new(source.load()?)));
        Ok(Self { source, current, stamp })
    }

    pub fn get(&self) -> Arc<KeySet> {
        Arc::clone(&self.current.read())
    }

    pub fn reload(&self) -> Result<Arc<KeySet>> {
        let mut known = self.stamp.lock();
        let (stamp, keys) = (self.source.stamp(), Arc::new(KeySet::new(self.source.load()?)));
        if !keys.ids.starts_with(&self.get().ids) {
            return Err(Error::Storage(
                "the keyring has lost keys that it had when the store was opened: put it back"
                    .into(),
            ));
        }
        (*known, *self.current.write()) = (stamp, Arc::clone(&keys));
        Ok(keys)
    }

    /// Reads a keyring file again if it has changed, so that a key rotated out stops signing.
    pub fn keep_current(&self) -> Result<()> {
        let stamp = self.source.stamp();
        let changed = stamp.is_some() && stamp != *self.stamp.lock();
        if changed { self.reload().map(drop) } else { Ok(()) }
    }

    /// The keys, read again first if they lack this one.
    pub fn holding(&self, key_id: &str) -> Result<Arc<KeySet>> {
        let keys = self.get();
        if keys.find(key_id).is_some() { Ok(keys) } else { self.reload() }
    }
}

/// One reading of the keyring.
pub(crate) struct KeySet {
    pub keyring: Keyring,
    pub ids: Vec<String>,
}

impl KeySet {
    pub fn new(keyring: Keyring) -> Self {
        let id = |key: &Key| hex::encode(&derive(&key.secret, &["id"])[..KEY_ID_LEN / 2]);
        Self { ids: keyring.keys.iter().map(id).collect(), keyring }
    }

    pub fn find(&self, key_id: &str) -> Option<&Key> {
        self.ids.iter().position(|id| id == key_id).map(|place| &self.keyring.keys[place])
    }

    pub fn signing_id(&self) -> &str {
        &self.ids[self.ids.len() - 1]
    }

    fn signing(&self) -> &Key {
        &self.keyring.keys[self.ids.len() - 1]
    }

    /// The key of one agent in one log, so that an event cannot move to another.
    pub fn event_key(&self, key_id: &str, log: &LogId, agent: &str) -> Option<EventKey> {
        let secret = derive(&self.find(key_id)?.secret, &["event", &log.tenant, &log.user, agent]);
        Some(EventKey(hmac::Key::new(hmac::HMAC_SHA256, &secret)))
    }

    /// Signs a checkpoint, a receipt or a backup as `key id.signature`.
    pub fn sign(&self, purpose: &str, message: &[u8]) -> String {
        let tag = hmac::sign(&document_key(self.signing(), purpose), message);
        format!("{}.{}", self.signing_id(), hex::encode(tag))
    }

    pub fn verifies(&self, purpose: &str, message: &[u8], signature: &str) -> bool {
        let checked = signature.split_once('.').and_then(|(key_id, tag)| {
            let key = document_key(self.find(key_id)?, purpose);
            hmac::verify(&key, message, &hex::decode(tag).ok()?).ok()
        });
        checked.is_some()
    }

    /// Encrypts a body as key id, nonce and ciphertext.
    pub fn seal(&self, log: &LogId, plain: &[u8]) -> Vec<u8> {
        let nonce: [u8; NONCE_LEN] = random();
        let mut sealed = [self.signing_id().as_bytes(), &nonce, plain].concat();
        let tag = body_key(self.signing(), log)
            .seal_in_place_separate_tag(
                Nonce::assume_unique_for_key(nonce),
                Aad::empty(),
                &mut sealed[KEY_ID_LEN + NONCE_LEN..],
            )
            .expect("a body is far below the cipher's limit");
        sealed.extend(tag.as_ref());
        sealed
    }

    pub fn unseal<'a>(&self, log: &LogId, sealed: &'a mut [u8]) -> Option<&'a [u8]> {
        let (key_id, rest) = sealed.split_at_mut_checked(KEY_ID_LEN)?;
        let (nonce, cipher) = rest.split_at_mut_checked(NONCE_LEN)?;
        let key = body_key(self.find(str::from_utf8(key_id).ok()?)?, log);
        let nonce = Nonce::try_assume_unique_for_key(nonce).ok()?;
        key.open_in_place(nonce, Aad::empty(), cipher).ok().map(|plain| &*plain)
    }

    /// Digests for one purpose. They use the first key, so that they outlast rotation.
    pub fn digester(&self, purpose: &str, log: &LogId) -> Digester {
        Digester(derive(&self.keyring.keys[0].secret, &["digest", purpose, &log.tenant, &log.user]))
    }
}

fn document_key(key: &Key, purpose: &str) -> hmac::Key {
    hmac::Key::new(hmac::HMAC_SHA256, &derive(&key.secret, &["document", purpose]))
}

fn body_key(key: &Key, log: &LogId) -> LessSafeKey {
    let secret = derive(&key.secret, &["body", &log.tenant, &log.user]);
    LessSafeKey::new(UnboundKey::new(&CHACHA20_POLY1305, &secret).expect("the key is 32 bytes"))
}

/// Signs the events of one agent. Each signature covers the one before, which makes the chain.
pub(crate) struct EventKey(hmac::Key);

impl EventKey {
    pub fn sign(&self, previous: &[u8], seq: u64, payload: &str) -> Vec<u8> {
        hmac::sign(&self.0, &link(previous, seq, payload)).as_ref().to_vec()
    }

    pub fn verifies(&self, previous: &[u8], row: &EventRow) -> bool {
        hmac::verify(&self.0, &link(previous, row.seq, &row.payload), &row.mac).is_ok()
    }
}

fn link(previous: &[u8], seq: u64, payload: &str) -> [u8; 32] {
    let mut hasher = blake3::Hasher::new();
    hasher.update(&seq.to_be_bytes()).update(&(previous.len() as u64).to_be_bytes());
    hasher.update(previous).update(payload.as_bytes()).finalize().into()
}

#[derive(Clone)]
pub(crate) struct Digester([u8; 32]);

impl Digester {
    pub fn of(&self, parts: &[&str]) -> Digest {
        let hash = derive(&self.0, parts);
        Digest(u64::from_be_bytes(*hash.first_chunk().expect("a hash is 32 bytes")))
    }
}
