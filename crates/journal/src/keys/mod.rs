//! Signing, sealing and digests. Every key in use is derived from the keyring for one purpose.
//!
//! The keyring's secrets and the keys derived from them here are zeroed when dropped. The copies
//! inside `ring`'s and `blake3`'s own states are not.

mod keyring;
mod primitives;
mod set;

pub use keyring::{Key, KeySource, Keyring};
pub use primitives::{hmac_sha256, random, random_id, sha256_hex};
pub(crate) use set::EventKey;
pub use set::{Digester, KeySet, Keys, signer};
