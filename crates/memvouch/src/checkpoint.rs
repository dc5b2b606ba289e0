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
    Error, Result,
    keys::{Keys, signer},
    private,
};

const FORMAT: u32 = 1;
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
    pub(crate) fn new(keys: &Keys, log: &LogId, epoch: u64, head: &Head) -> Self {
        let LogId { tenant, user } = log.clone();
        let (seq, mac, signature) = (head.seq, hex::encode(&head.mac), String::new());
        let unsigned = Self { v: FORMAT, tenant, user, epoch, seq, mac, signature };
        Self { signature: keys.get().sign(PURPOSE, &unsigned.message()), ..unsigned }
    }

    fn message(&self) -> Vec<u8> {
        let fields = (self.v, &self.tenant, &self.user, self.epoch, self.seq, &self.mac);
        serde_json::to_vec(&fields).expect("a checkpoint is plain data")
    }

    pub(crate) fn is_authentic(&self, keys: &Keys) -> Result<bool> {
        let keys = keys.holding(signer(&self.signature))?;
        Ok(keys.verifies(PURPOSE, &self.message(), &self.signature))
    }

    pub(crate) fn log(&self) -> LogId {
        LogId::new(&self.tenant, &self.user)
    }

    /// Whether the event at this head takes the place of the one that the checkpoint saw.
    pub(crate) fn disputes(&self, head: &Head) -> bool {
        self.seq == head.seq && self.mac != hex::encode(&head.mac)
    }
}

/// A folder with one small file for each log. A store that does not exist yet has none.
pub(crate) struct Checkpoints(pub Option<PathBuf>);

impl Checkpoints {
    fn path(&self, log: &LogId) -> Option<PathBuf> {
        let name = blake3::hash(format!("{}\0{}", log.tenant, log.user).as_bytes()).to_hex();
        Some(self.0.as_ref()?.join(&name[..32]))
    }

    /// Takes no lock: a cascade reads checkpoints while their holders wait for it.
    pub fn read(&self, keys: &Keys, log: &LogId) -> Result<Option<Checkpoint>> {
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
    pub fn hold(&self, log: &LogId) -> Result<Held> {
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
pub(crate) struct Held(Option<(PathBuf, File)>);

impl Held {
    /// Moves the checkpoint forward, never back.
    pub fn advance(&mut self, keys: &Keys, next: &Checkpoint) -> Result<()> {
        let Some((path, file)) = &mut self.0 else { return Ok(()) };
        if let Ok(Some(old)) = read_file(keys, path)
            && (old.epoch, old.seq) >= (next.epoch, next.seq)
        {
            return Ok(());
        }
        let mut line = serde_json::to_vec(next).expect("a checkpoint is plain data");
        // One write that covers the old content, so that a kill cannot leave a mixture.
        let old_len = file.metadata().map_err(Error::file(path))?.len() as usize;
        line.resize(line.len().max(old_len), b' ');
        file.rewind().and_then(|()| file.write_all(&line)).map_err(Error::file(path))
    }
}
