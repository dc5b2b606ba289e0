//! What needs no keyring.

use ring::{
    digest, hmac,
    rand::{SecureRandom, SystemRandom},
};

/// Bytes from the system's random source.
pub fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    SystemRandom::new().fill(&mut bytes).expect("the system has a random source");
    bytes
}

/// An id that nobody can foresee.
pub fn random_id() -> u64 {
    u64::from_be_bytes(random())
}

/// The SHA-256 of some bytes, in hex.
pub fn sha256_hex(bytes: &[u8]) -> String {
    hex::encode(digest::digest(&digest::SHA256, bytes))
}

/// The HMAC-SHA256 of a message under someone else's secret, such as a webhook's.
pub fn hmac_sha256(secret: &[u8], message: &[u8]) -> Vec<u8> {
    hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, secret), message).as_ref().to_vec()
}
