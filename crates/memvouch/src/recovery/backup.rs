//! The backup file: JSON Lines that hold each log's signed events and its bodies, decrypted.
//!
//! Bodies are in the clear so that a backup outlives its keyring, if only as untrusted imports.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{BufRead, BufReader, Read, Seek, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use jiff::Timestamp;
use memvouch_core::event::BodyId;
use memvouch_store::{BodyQuery, EventRow, LogId, Reader};
use serde::{Deserialize, Serialize};

use super::verify::body_id;
use crate::{
    Error, Operator, Result,
    book::{Book, open_body, read_events},
    engine::logs_of,
    keys::{KeySet, signer},
    private::{self, Existing},
    record::{Time, reply},
};

const FORMAT: u32 = 1;
const PURPOSE: &str = "backup";
const LINE_BYTES_MAX: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Line {
    MemvouchBackup {
        version: u32,
        created_at: Timestamp,
    },
    Log {
        tenant: String,
        user: String,
    },
    Event {
        seq: u64,
        key_id: String,
        agent: String,
        payload: String,
        #[serde(with = "hex")]
        mac: Vec<u8>,
    },
    Body {
        id: BodyId,
        role: String,
        base64: String,
    },
    /// The hash of every line before it, and the store's signature over that.
    End {
        hash: String,
        signature: String,
    },
}

reply! {
    /// What a backup holds.
    pub struct BackedUp {
        /// When it was taken.
        #[schemars(with = "Time")]
        pub at: Timestamp,
        /// How many logs.
        pub logs: usize,
        /// How many records.
        pub records: usize,
    }
}

impl Operator {
    /// Writes the whole store as of one instant to a new private file, while writers carry on.
    /// A store that fails verification is refused, so that a backup is known to be sound.
    pub fn backup(&self, path: &Path) -> Result<BackedUp> {
        if path.exists() {
            return Err(Error::Invalid(format!(
                "{} is there already: name a new file",
                path.display()
            )));
        }
        let parts = &self.engine.parts;
        let checkpoints: Vec<_> =
            parts.checkpoints.all(&parts.keys)?.into_iter().collect::<Result<_>>()?;
        let mut known: BTreeMap<LogId, Vec<_>> =
            checkpoints.into_iter().map(|c| (c.log(), vec![c])).collect();
        let reader = parts.store.snapshot()?;
        logs_of(&*reader)?.into_iter().for_each(|log| _ = known.entry(log).or_default());

        private::write_file(path, Existing::Keep, |file| {
            let mut out = Writer { path, file, hasher: blake3::Hasher::new() };
            let mut done = BackedUp { at: parts.now(), logs: known.len(), records: 0 };
            out.put(&Line::MemvouchBackup { version: FORMAT, created_at: done.at })?;
            for (log, checkpoints) in known {
                let mut book = Book::new(log, Arc::clone(parts));
                book.refresh_from(&*reader, checkpoints)?;
                out.put_log(&book, &*reader)?;
                done.records += book.ledger.records.len();
            }
            let hash = out.hasher.finalize().to_hex().to_string();
            let signature = parts.keys.get().sign(PURPOSE, hash.as_bytes());
            out.put(&Line::End { hash, signature }).map(|()| done)
        })
    }
}

struct Writer<'a> {
    path: &'a Path,
    file: &'a mut dyn Write,
    hasher: blake3::Hasher,
}

impl Writer<'_> {
    fn put(&mut self, line: &Line) -> Result<()> {
        let line = serde_json::to_string(line).expect("a backup line is plain data");
        self.hasher.update(line.as_bytes()).update(b"\n");
        writeln!(self.file, "{line}").map_err(Error::file(self.path))
    }

    fn put_log(&mut self, book: &Book, reader: &dyn Reader) -> Result<()> {
        let (log, keys) = (&book.log, book.parts.keys.get());
        self.put(&Line::Log { tenant: log.tenant.clone(), user: log.user.clone() })?;
        read_events(reader, log, 1, |EventRow { seq, key_id, agent, payload, mac }| {
            self.put(&Line::Event { seq, key_id, agent, payload, mac })
        })?;
        let mut missing = book.ledger.bodies.clone();
        for mut row in reader.bodies(log, &BodyQuery::default())? {
            let Some(id) = body_id(&row.key) else { continue };
            let opened = missing.get(&id).and_then(|c| open_body(&keys, log, &mut row, *c));
            if let Some(body) = opened {
                let base64 = BASE64_STANDARD.encode(body.salted());
                self.put(&Line::Body { id, role: row.role, base64 })?;
                missing.remove(&id);
            }
        }
        let damage = || book.broken("a body is altered or missing; `memvouch verify` names it");
        missing.is_empty().then_some(()).ok_or_else(damage)
    }
}

/// One log of a backup, not yet checked against any key.
pub(super) struct SavedLog {
    pub log: LogId,
    pub events: Vec<EventRow>,
    /// Each with its role, and its salt and content.
    pub bodies: Vec<(BodyId, String, Vec<u8>)>,
}

/// A backup file that is whole.
pub(super) struct Backup {
    path: PathBuf,
    file: File,
    pub created_at: Timestamp,
    /// Whether this keyring signed it.
    pub ours: bool,
}

impl Backup {
    /// Reads the file through once, and refuses it if it is cut or altered.
    pub fn open(path: &Path, keys: &KeySet) -> Result<Self> {
        let file = File::open(path)
            .map_err(|error| Error::Invalid(format!("{}: {error}", path.display())))?;
        let mut backup =
            Self { path: path.to_owned(), file, created_at: Timestamp::MIN, ours: false };
        let (mut created_at, mut end, mut hasher) = (None, None, blake3::Hasher::new());
        backup.each_line(|line, text| {
            match line {
                _ if end.is_some() => return Err(backup.damaged("it goes on after its end")),
                Line::MemvouchBackup { version: FORMAT, created_at: at } => created_at = Some(at),
                Line::MemvouchBackup { version, .. } => {
                    return Err(Error::Invalid(format!(
                        "the backup has version {version}, and this release reads {FORMAT}"
                    )));
                }
                Line::End { hash, signature } => {
                    end = Some((hash == hasher.finalize().to_hex().as_str(), hash, signature))
                }
                _ => {}
            }
            hasher.update(text.as_bytes()).update(b"\n");
            Ok(())
        })?;
        let Some(((whole, hash, signature), created_at)) = end.zip(created_at) else {
            return Err(backup.damaged("it is cut short"));
        };
        let known_key = keys.find(signer(&signature)).is_some();
        (backup.created_at, backup.ours) =
            (created_at, keys.verifies(PURPOSE, hash.as_bytes(), &signature));
        if !whole || known_key && !backup.ours {
            return Err(backup.damaged("it was altered"));
        }
        Ok(backup)
    }

    pub fn damaged(&self, cause: &str) -> Error {
        Error::Integrity(format!("the backup {} fails verification: {cause}", self.path.display()))
    }

    fn each_line(&self, mut each: impl FnMut(Line, &str) -> Result<()>) -> Result<()> {
        let mut reader = BufReader::new(&self.file);
        reader.rewind().map_err(Error::file(&self.path))?;
        let (mut bytes, mut started) = (Vec::new(), false);
        for number in 1.. {
            bytes.clear();
            if (&mut reader)
                .take(LINE_BYTES_MAX)
                .read_until(b'\n', &mut bytes)
                .map_err(Error::file(&self.path))?
                == 0
            {
                break;
            }
            let text = String::from_utf8_lossy(&bytes);
            let text = text.trim_start_matches('\u{feff}').trim();
            match (serde_json::from_str(text), started) {
                _ if text.is_empty() => continue,
                (Ok(line @ Line::MemvouchBackup { .. }), false) | (Ok(line), true) => {
                    each(line, text)?
                }
                (Err(_), true) => {
                    return Err(self.damaged(&format!("line {number} is cut or altered")));
                }
                (_, false) => break,
            }
            started = true;
        }
        started.then_some(()).ok_or_else(|| {
            Error::Invalid(format!("{} is not a Memvouch backup", self.path.display()))
        })
    }

    /// Hands over the logs of one tenant at a time.
    pub fn each_tenant(&self, mut each: impl FnMut(Vec<SavedLog>) -> Result<()>) -> Result<()> {
        let mut logs: Vec<SavedLog> = Vec::new();
        self.each_line(|line, _| {
            match (line, logs.last_mut()) {
                (Line::Log { tenant, user }, last) => {
                    if last.is_some_and(|last| last.log.tenant != tenant) {
                        each(std::mem::take(&mut logs))?;
                    }
                    logs.push(SavedLog {
                        log: LogId { tenant, user },
                        events: Vec::new(),
                        bodies: Vec::new(),
                    });
                }
                (Line::Event { seq, key_id, agent, payload, mac }, Some(saved)) => {
                    saved.events.push(EventRow { seq, key_id, agent, payload, mac });
                }
                (Line::Body { id, role, base64 }, Some(saved)) => {
                    let salted = BASE64_STANDARD
                        .decode(base64)
                        .map_err(|_| self.damaged("a body is not base64"))?;
                    saved.bodies.push((id, role, salted));
                }
                (Line::End { .. }, Some(_)) => each(std::mem::take(&mut logs))?,
                _ => {}
            }
            Ok(())
        })
    }
}
