//! The last known end of each log, kept outside the database.
//!
//! A chain alone cannot show that its tail was cut or that an older file was put back. A
//! checkpoint is written after its commit and is not synced, so it may lag but never leads.

use std::{
    fs::File,
    io::{ErrorKind, Seek, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use memvouch_store::{Head, LogId};
use serde::{Deserialize, Serialize};

use crate::{
    error::{Error, Result},
    keys::{Keys, signer},
    log::Log,
    private,
};

const FORMAT: u32 = 1;
/// Spare bytes in each file, so that a full disk does not stop it from moving on.
const ROOM_TO_GROW: usize = 128;
const PURPOSE: &str = "checkpoint";

/// Where one log ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Checkpoint {
    v: u32,
    tenant: String,
    user: String,
    pub(crate) epoch: u64,
    pub(crate) seq: u64,
    mac: String,
    signature: String,
}

impl Checkpoint {
    pub(crate) fn new(keys: &Keys, log: &Log, epoch: u64, head: &Head) -> Self {
        let LogId { tenant, user } = log.id();
        let (seq, mac, signature) = (head.seq, hex::encode(&head.mac), String::new());
        let unsigned = Self { v: FORMAT, tenant, user, epoch, seq, mac, signature };
        Self { signature: keys.get().sign(PURPOSE, &unsigned.message()), ..unsigned }
    }

    fn message(&self) -> Vec<u8> {
        let fields = (self.v, &self.tenant, &self.user, self.epoch, self.seq, &self.mac);
        serde_json::to_vec(&fields).expect("a checkpoint is plain data")
    }

    /// Whether this keyring signed it just as it stands.
    pub fn is_authentic(&self, keys: &Keys) -> Result<bool> {
        let keys = keys.holding(signer(&self.signature))?;
        Ok(keys.verifies(PURPOSE, &self.message(), &self.signature))
    }

    /// The log that it is of.
    pub fn log(&self) -> Log {
        LogId::new(&self.tenant, &self.user).into()
    }

    pub(crate) fn head(&self) -> Head {
        Head { seq: self.seq, mac: hex::decode(&self.mac).unwrap_or_default() }
    }
}

/// A folder with one small file for each log. A store that does not exist yet has none.
pub struct Checkpoints(pub Option<PathBuf>);

impl Checkpoints {
    /// One store's part of a folder that others may use too. The first store has the folder
    /// itself, and each other a folder inside it. A store is known by its `location`, since
    /// whoever can alter its database could alter a name kept there.
    pub fn shared(folder: &Path, location: &str, keys: &Keys, is_new: bool) -> Result<Self> {
        let (own, claim) = (Self(Some(folder.to_owned())), folder.join("owner"));
        let name = format!("store-{}", Self::name_for(location));
        let unclaimed = (!claim.exists()).then(|| own.read(keys, &Log::Store));
        match unclaimed {
            // These may be this store's, and its database emptied.
            Some(Ok(Some(_))) if is_new => return Ok(own),
            Some(Ok(_)) => private::write_file(&claim, private::Existing::Keep, |file| {
                file.write_all(name.as_bytes()).map_err(Error::file(&claim))
            })?,
            Some(Err(Error::Integrity(_))) | None => {}
            Some(Err(error)) => return Err(error),
        }
        if std::fs::read(&claim).is_ok_and(|owner| owner == name.as_bytes()) {
            return Ok(own);
        }
        private::create_folder(&folder.join(&name)).map(|()| Self(Some(folder.join(name))))
    }

    /// A folder's name for the store at this location.
    pub fn name_for(location: &str) -> String {
        blake3::hash(location.as_bytes()).to_hex()[..16].to_owned()
    }

    fn path(&self, log: &Log) -> Option<PathBuf> {
        let LogId { tenant, user } = log.id();
        let name = blake3::hash(format!("{tenant}\0{user}").as_bytes()).to_hex();
        Some(self.0.as_ref()?.join(&name[..32]))
    }

    /// Takes no lock: a cascade reads checkpoints while their holders wait for it.
    pub fn read(&self, keys: &Keys, log: &Log) -> Result<Option<Checkpoint>> {
        let Some(path) = self.path(log) else { return Ok(None) };
        match read_file(keys, &path)? {
            Some(found) if found.log() != *log => Err(altered(&path)),
            found => Ok(found),
        }
    }

    /// Every checkpoint, or what is wrong with its file.
    pub fn all(&self, keys: &Keys) -> Result<Vec<Result<Checkpoint>>> {
        let Some(folder) = &self.0 else { return Ok(Vec::new()) };
        let mut found = Vec::new();
        for entry in std::fs::read_dir(folder).map_err(Error::file(folder))? {
            let entry = entry.map_err(Error::file(folder))?;
            if hex::decode(entry.file_name().as_encoded_bytes()).is_ok() {
                found.extend(read_file(keys, &entry.path()).transpose());
            }
        }
        Ok(found)
    }

    /// Waits for the log's file. Processes on one machine thereby take turns at a log instead of
    /// racing; the store's own check of the head covers other machines.
    pub fn hold(&self, log: &Log) -> Result<Held> {
        let Some(path) = self.path(log) else { return Ok(Held(None)) };
        let file = private::open_options().open(&path).map_err(Error::file(&path))?;
        file.lock().map_err(Error::file(&path))?;
        Ok(Held(Some((path, file))))
    }
}

fn altered(path: &Path) -> Error {
    Error::Integrity(format!(
        "the checkpoint {} is altered, or from another keyring",
        path.display()
    ))
}

fn read_file(keys: &Keys, path: &Path) -> Result<Option<Checkpoint>> {
    // A read that overlaps a write can be torn, so only a lasting fault counts.
    for _ in 0..3 {
        let bytes = match std::fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.map_err(Error::file(path))?,
        };
        // A power cut can leave a new, unsynced file empty or zeroed.
        if bytes.iter().all(|byte| *byte == 0) {
            return Ok(None);
        }
        if let Ok(checkpoint) = serde_json::from_slice::<Checkpoint>(&bytes)
            && checkpoint.is_authentic(keys)?
        {
            return Ok(Some(checkpoint));
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    Err(altered(path))
}

/// Sole use of one log's checkpoint, until dropped.
pub struct Held(Option<(PathBuf, File)>);

impl Held {
    /// Moves the checkpoint forward, never back.
    pub(crate) fn advance(&mut self, keys: &Keys, next: &Checkpoint) -> Result<()> {
        let Some((path, file)) = &mut self.0 else { return Ok(()) };
        if let Ok(Some(old)) = read_file(keys, path)
            && (old.epoch, old.seq) >= (next.epoch, next.seq)
        {
            return Ok(());
        }
        let mut line = serde_json::to_vec(next).expect("a checkpoint is plain data");
        // One write that covers the old content, so that a kill cannot leave a mixture.
        let old_len = file.metadata().map_err(Error::file(path))?.len() as usize;
        line.resize((line.len() + ROOM_TO_GROW).next_multiple_of(ROOM_TO_GROW).max(old_len), b' ');
        file.rewind().and_then(|()| file.write_all(&line)).map_err(|error| {
            if old_len == 0 {
                _ = std::fs::remove_file(&*path);
            }
            Error::Storage(format!("cannot write the checkpoint {}: {error}", path.display()))
        })
    }
}
