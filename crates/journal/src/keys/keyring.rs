//! The keyring's format, and the places that it comes from.

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::SystemTime,
};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use zeroize::{Zeroize, Zeroizing};

use super::primitives::random;
use crate::{
    error::{Error, Result},
    private::{self, Existing},
};

const FORMAT: u32 = 1;

/// Where the keyring comes from. It is never in the database.
#[derive(Clone)]
#[non_exhaustive]
pub enum KeySource {
    /// A file, which is made along with a new store.
    File(PathBuf),
    /// The keyring itself, or one key as 64 hex digits.
    Text(String),
    /// A shell command that prints either. This is how a KMS plugs in.
    Command(String),
}

impl KeySource {
    /// The source that `MEMVOUCH_KEYRING`, `MEMVOUCH_KEYRING_FILE` or `MEMVOUCH_KEYRING_COMMAND`
    /// names, if any.
    pub fn from_env() -> Result<Option<Self>> {
        let var = |name| std::env::var(name).ok().filter(|value: &String| !value.is_empty());
        let mut set = [
            var("MEMVOUCH_KEYRING").map(Self::Text),
            var("MEMVOUCH_KEYRING_FILE").map(|path| Self::File(path.into())),
            var("MEMVOUCH_KEYRING_COMMAND").map(Self::Command),
        ]
        .into_iter()
        .flatten();
        match (set.next(), set.next()) {
            (source, None) => Ok(source),
            _ => Err(Error::Invalid(
                "set only one of MEMVOUCH_KEYRING, MEMVOUCH_KEYRING_FILE and \
                 MEMVOUCH_KEYRING_COMMAND"
                    .into(),
            )),
        }
    }

    /// What changes whenever a keyring file does.
    pub(super) fn stamp(&self) -> Option<(SystemTime, u64)> {
        let Self::File(path) = self else { return None };
        let file = path.metadata().ok()?;
        Some((file.modified().ok()?, file.len()))
    }

    pub(crate) fn load(&self) -> Result<Keyring> {
        let (place, text) = match self {
            Self::Text(text) => ("the keyring given".to_owned(), text.clone()),
            Self::Command(command) => ("the keyring command's output".to_owned(), run(command)?),
            Self::File(path) => {
                let text = std::fs::read_to_string(path).map_err(|error| {
                    Error::Storage(format!(
                        "cannot read the keyring {}: {error}. A store opens only with its own \
                         keyring: put it back, or name it in MEMVOUCH_KEYRING_FILE",
                        path.display()
                    ))
                })?;
                (path.display().to_string(), text)
            }
        };
        Keyring::parse(&Zeroizing::new(text))
            .map_err(|cause| Error::Invalid(format!("{place} {cause}")))
    }
}

fn run(command: &str) -> Result<String> {
    let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
    let failed = |cause: String| Error::Storage(format!("the keyring command failed: {cause}"));
    let output = Command::new(shell)
        .args([flag, command])
        .stdin(Stdio::null())
        .stderr(Stdio::inherit())
        .output()
        .map_err(|error| failed(error.to_string()))?;
    if !output.status.success() {
        return Err(failed(output.status.to_string()));
    }
    Ok(String::from_utf8_lossy(&Zeroizing::new(output.stdout)).into_owned())
}

/// Every key that the store has had, oldest first. The last signs; the first keys digests.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Keyring {
    version: u32,
    /// The keys.
    pub keys: Vec<Key>,
}

/// One key.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Key {
    #[serde(with = "hex")]
    pub(super) secret: [u8; 32],
    /// When it was made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub created_at: Option<Timestamp>,
    /// From when it is compromised.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub compromised_from: Option<Timestamp>,
}

impl Drop for Key {
    fn drop(&mut self) {
        self.secret.zeroize();
    }
}

impl Key {
    /// A new key.
    pub fn generate(now: Timestamp) -> Self {
        Self { secret: random(), created_at: Some(now), compromised_from: None }
    }
}

impl Keyring {
    /// A keyring of one new key.
    pub fn generate(now: Timestamp) -> Self {
        Self { version: FORMAT, keys: vec![Key::generate(now)] }
    }

    /// A parser's own message could quote a secret, so only its place is passed on.
    fn parse(text: &str) -> std::result::Result<Self, String> {
        let text = text.trim_start_matches('\u{feff}').trim();
        let mut key = Key { secret: [0; 32], created_at: None, compromised_from: None };
        if hex::decode_to_slice(text, &mut key.secret).is_ok() {
            return Ok(Self { version: FORMAT, keys: vec![key] });
        }
        let keyring: Self = serde_json::from_str(text).map_err(|error| {
            let place = format!("line {}, column {}", error.line(), error.column());
            format!("is neither a keyring nor 64 hex digits ({place})")
        })?;
        match keyring.keys.last() {
            _ if keyring.version != FORMAT => {
                Err(format!("has version {}, and this release reads {FORMAT}", keyring.version))
            }
            Some(key) if key.compromised_from.is_none() => Ok(keyring),
            _ => Err("does not end with a key that is fit to sign".to_owned()),
        }
    }

    /// The keyring as it is stored, secrets and all.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a keyring is plain data") + "\n"
    }

    /// Writes it to a private file.
    pub fn save(&self, path: &Path, existing: Existing) -> Result<()> {
        private::write_file(path, existing, |file| {
            file.write_all(Zeroizing::new(self.to_json()).as_bytes()).map_err(Error::file(path))
        })
    }
}
