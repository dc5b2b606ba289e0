//! The keys in use, and what is derived from them.

use std::{ops::Range, sync::Arc, time::SystemTime};

use memvouch_core::Digest;
use memvouch_store::{EventRow, LogId};
use parking_lot::{Mutex, RwLock};
use ring::{
    aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey},
    hmac,
};
use zeroize::Zeroizing;

use super::{
    keyring::{Key, KeySource, Keyring},
    primitives::random,
};
use crate::{
    error::{Error, Result},
    log::Log,
};

const KEY_ID_LEN: usize = 8;
/// No user can have this name, so the key of a file is never that of a log.
const FILES: &str = "\0files";

type Secret = Zeroizing<[u8; 32]>;

/// The id of the key that a signature from [`KeySet::sign`] claims.
pub fn signer(signature: &str) -> &str {
    signature.split('.').next().unwrap_or_default()
}

/// Hashes parts under a key. Each carries its length, so that no two lists collide.
fn derive(key: &[u8; 32], parts: &[&str]) -> Secret {
    let mut hasher = blake3::Hasher::new_keyed(key);
    for part in parts {
        hasher.update(&(part.len() as u64).to_be_bytes()).update(part.as_bytes());
    }
    Zeroizing::new(hasher.finalize().into())
}

/// The keyring in use. It is read again when another process has rotated it.
pub struct Keys {
    /// Where it comes from.
    pub source: KeySource,
    current: RwLock<Arc<KeySet>>,
    /// The file's time and length when it was last read. Its lock orders readings.
    stamp: Mutex<Option<(SystemTime, u64)>>,
}

impl Keys {
    /// Reads it.
    pub fn load(source: KeySource) -> Result<Self> {
        let stamp = Mutex::new(source.stamp());
        let current = RwLock::new(Arc::new(KeySet::new(source.load()?)));
        Ok(Self { source, current, stamp })
    }

    /// The keys as last read.
    pub fn get(&self) -> Arc<KeySet> {
        Arc::clone(&self.current.read())
    }

    /// Reads it again.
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
pub struct KeySet {
    /// The keyring.
    pub keyring: Keyring,
    /// The id of each key.
    pub ids: Vec<String>,
}

impl KeySet {
    /// The keys of a keyring.
    pub fn new(keyring: Keyring) -> Self {
        let id = |key: &Key| hex::encode(&derive(&key.secret, &["id"])[..KEY_ID_LEN / 2]);
        Self { ids: keyring.keys.iter().map(id).collect(), keyring }
    }

    /// The key with this id.
    pub fn find(&self, key_id: &str) -> Option<&Key> {
        self.ids.iter().position(|id| id == key_id).map(|place| &self.keyring.keys[place])
    }

    /// The id of the key that signs and encrypts.
    pub fn signing_id(&self) -> &str {
        &self.ids[self.ids.len() - 1]
    }

    fn signing(&self) -> &Key {
        &self.keyring.keys[self.ids.len() - 1]
    }

    /// The key of one agent in one log, so that an event cannot move to another.
    pub(crate) fn event_key(&self, key_id: &str, log: &LogId, agent: &str) -> Option<EventKey> {
        let secret = derive(&self.find(key_id)?.secret, &["event", &log.tenant, &log.user, agent]);
        Some(EventKey(hmac::Key::new(hmac::HMAC_SHA256, &*secret)))
    }

    /// Signs a checkpoint, a receipt or a backup as `key id.signature`.
    pub fn sign(&self, purpose: &str, message: &[u8]) -> String {
        let tag = hmac::sign(&document_key(self.signing(), purpose), message);
        format!("{}.{}", self.signing_id(), hex::encode(tag))
    }

    /// Whether [`KeySet::sign`] gave this signature.
    pub fn verifies(&self, purpose: &str, message: &[u8], signature: &str) -> bool {
        let checked = signature.split_once('.').and_then(|(key_id, tag)| {
            let key = document_key(self.find(key_id)?, purpose);
            hmac::verify(&key, message, &hex::decode(tag).ok()?).ok()
        });
        checked.is_some()
    }

    /// Encrypts a body as key id, nonce and ciphertext.
    pub(crate) fn seal(&self, log: &LogId, plain: &[u8]) -> Vec<u8> {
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

    /// Decrypts a body in place, and says where it stands.
    pub(crate) fn unseal(&self, log: &LogId, sealed: &mut [u8]) -> Option<Range<usize>> {
        let (key_id, rest) = sealed.split_at_mut_checked(KEY_ID_LEN)?;
        let (nonce, cipher) = rest.split_at_mut_checked(NONCE_LEN)?;
        let key = body_key(self.find(str::from_utf8(key_id).ok()?)?, log);
        let nonce = Nonce::try_assume_unique_for_key(nonce).ok()?;
        let (start, plain) =
            (KEY_ID_LEN + NONCE_LEN, key.open_in_place(nonce, Aad::empty(), cipher));
        Some(start..start + plain.ok()?.len())
    }

    /// Encrypts a file that is kept outside the store, under a key for that purpose alone.
    pub fn encrypt(&self, purpose: &str, plain: &[u8]) -> Vec<u8> {
        self.seal(&LogId::new(purpose, FILES), plain)
    }

    /// What [`KeySet::encrypt`] was given, unless the bytes were altered.
    pub fn decrypt(&self, purpose: &str, mut sealed: Vec<u8>) -> Option<Vec<u8>> {
        let plain = self.unseal(&LogId::new(purpose, FILES), &mut sealed)?;
        Some(sealed[plain].to_vec())
    }

    /// Digests for one purpose. They use the first key, so that they outlast rotation.
    pub fn digester(&self, purpose: &str, log: &Log) -> Digester {
        let log = log.id();
        Digester(derive(&self.keyring.keys[0].secret, &["digest", purpose, &log.tenant, &log.user]))
    }
}

fn document_key(key: &Key, purpose: &str) -> hmac::Key {
    hmac::Key::new(hmac::HMAC_SHA256, &*derive(&key.secret, &["document", purpose]))
}

fn body_key(key: &Key, log: &LogId) -> LessSafeKey {
    let secret = derive(&key.secret, &["body", &log.tenant, &log.user]);
    LessSafeKey::new(UnboundKey::new(&CHACHA20_POLY1305, &*secret).expect("the key is 32 bytes"))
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

/// Makes keyed digests for one purpose.
#[derive(Clone)]
pub struct Digester(Secret);

impl Digester {
    /// The digest of a list of texts.
    pub fn of(&self, parts: &[&str]) -> Digest {
        let hash = derive(&self.0, parts);
        Digest(u64::from_be_bytes(*hash.first_chunk().expect("a hash is 32 bytes")))
    }
}
