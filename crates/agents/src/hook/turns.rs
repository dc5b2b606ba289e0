//! Where one session's turns stand. A prompt is held here, encrypted, until the client's files
//! show who wrote it, which is mostly within the turn.

use std::{
    fs::{File, OpenOptions},
    io::{Read, Seek, Write},
    path::{Path, PathBuf},
};

use memvouch::{Memvouch, Result, Timestamp};
use serde::{Deserialize, Serialize};

use super::event::{Chat, Submitter};
use crate::files::disk::{self, failed};

const PURPOSE: &str = "turns";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Turns {
    pub chat: Chat,
    pub has_begun: bool,
    /// The turn that the latest prompt began, and whether it still runs.
    pub turn: Option<String>,
    pub is_open: bool,
    pub held: Vec<Held>,
    /// How many typed turns were taken in since the model's context was last compacted.
    pub typed: usize,
    /// The last entry of the composer's history that is accounted for.
    pub read_to: Option<Place>,
    /// What to tell the person when the turn ends.
    pub news: Vec<String>,
}

/// An entry's time, and how many of the session's entries before it have the same.
pub(super) type Place = (Timestamp, usize);

#[derive(Serialize, Deserialize)]
pub(super) struct Held {
    pub text: String,
    pub at: Timestamp,
    pub turn: Option<String>,
    pub submitter: Option<Submitter>,
    /// Whether it came while its turn was running.
    pub is_queued: bool,
    /// Whether it stood on the client's command line, or an agent has handed on the same words.
    pub is_suspect: bool,
    /// How long the transcript was when it came.
    pub transcript_bytes: u64,
    pub has_stopped: bool,
}

impl Turns {
    /// Whether an observed prompt began this turn.
    pub fn began(&self, turn: Option<&str>) -> bool {
        turn.map_or(self.is_open, |turn| self.turn.as_deref() == Some(turn))
    }
}

/// A session's turns, which no other hook can change until this is dropped.
pub(super) struct Locked {
    pub turns: Turns,
    file: File,
    path: PathBuf,
    keys: Memvouch,
}

impl Locked {
    /// A file that a crash has cut short reads as no turn at all, which taints.
    pub fn open(path: &Path, keys: Memvouch) -> Result<Self> {
        disk::create_folder(path.parent().unwrap_or(path))?;
        let mut options = OpenOptions::new();
        options.read(true).write(true).create(true).truncate(false);
        let (mut file, mut bytes) = (options.open(path).map_err(failed(path))?, Vec::new());
        file.lock().and_then(|()| file.read_to_end(&mut bytes)).map_err(failed(path))?;
        Ok(Self { turns: decrypted(&keys, bytes), file, path: path.to_owned(), keys })
    }

    pub fn save(mut self) -> Result<()> {
        let bytes =
            serde_json::to_vec(&self.turns).map_err(|error| failed(&self.path)(error.into()))?;
        let bytes = self.keys.encrypt(PURPOSE, &bytes);
        let written = self.file.rewind().and_then(|()| self.file.write_all(&bytes));
        written.and_then(|()| self.file.set_len(bytes.len() as u64)).map_err(failed(&self.path))
    }
}

/// A look without the lock, to see whether it is worth taking.
pub(super) fn peek(path: &Path, keys: &Memvouch) -> Turns {
    decrypted(keys, std::fs::read(path).unwrap_or_default())
}

fn decrypted(keys: &Memvouch, sealed: Vec<u8>) -> Turns {
    let plain = keys.decrypt(PURPOSE, sealed).unwrap_or_default();
    serde_json::from_slice(&plain).unwrap_or_default()
}
