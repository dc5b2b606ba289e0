//! The backup file: JSON Lines that hold each log's signed events and encrypted bodies.

use std::{
    collections::HashMap,
    fs::File,
    io::{BufRead, BufReader, Read, Seek, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use jiff::Timestamp;
use memvouch_core::{
    Digest,
    event::{BodyId, Change},
    ledger::{Ledger, Stamp},
};
use memvouch_store::{BodyKey, BodyRow, EventRow, LogId};
use serde::{Deserialize, Serialize};

use crate::{
    bodies::{Plain, Verified, body_key},
    chain::{Event, Logged},
    error::{Error, Result},
    inspect::{Flaw, each_log, flaws},
    journal::Journal,
    keys::{KeySet, signer},
    log::Log,
    private::{self, Existing},
    rows::Rows,
    v1::Router,
    vault::Vault,
};

const FORMAT: u32 = 2;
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
    Row {
        kind: String,
        id: Digest,
        role: String,
        sealed: String,
    },
    /// In version 1: a body in the clear.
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

/// Writes the whole store as of one instant to a new private file, and counts its logs and
/// records. A store that fails verification is refused, so that a backup is known to be sound.
pub fn write(vault: &Arc<Vault>, path: &Path, created_at: Timestamp) -> Result<(usize, usize)> {
    let checkpoints = vault.checkpoints.all(&vault.keys)?.into_iter().collect::<Result<_>>()?;
    private::write_file(path, Existing::Keep, |file| {
        let mut out = Writer { path, file, hasher: blake3::Hasher::new() };
        let (mut logs, mut records) = (0, 0);
        out.put(&Line::MemvouchBackup { version: FORMAT, created_at })?;
        each_log(vault, None, checkpoints, |log, rows, known| {
            let rows = rows?;
            let mut journal = Journal::of_copy(vault, log, Arc::clone(&rows), known)?;
            (logs, records) = (logs + 1, records + journal.records.len());
            out.put_log(log, &rows, &strays(&mut journal, &rows)?)
        })?;
        let hash = out.hasher.finalize().to_hex().to_string();
        let signature = vault.keys.get().sign(PURPOSE, hash.as_bytes());
        out.put(&Line::End { hash, signature }).map(|()| (logs, records))
    })
}

/// The bodies that a log does not account for. Damage to any other is an error.
fn strays(journal: &mut Journal, rows: &Rows) -> Result<Vec<BodyKey>> {
    let found = flaws(journal, rows)?;
    if found.iter().any(|(flaw, _)| matches!(flaw, Flaw::Altered | Flaw::Missing)) {
        return Err(journal.log.broken("a body is altered or missing; `memvouch verify` names it"));
    }
    Ok(found.into_iter().filter(|(flaw, _)| *flaw == Flaw::Stray).map(|(_, key)| key).collect())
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

    fn put_log(&mut self, log: &Log, rows: &Rows, strays: &[BodyKey]) -> Result<()> {
        let LogId { tenant, user } = log.id();
        self.put(&Line::Log { tenant, user })?;
        for EventRow { seq, key_id, agent, payload, mac } in rows.events.iter().cloned() {
            self.put(&Line::Event { seq, key_id, agent, payload, mac })?;
        }
        for row in rows.bodies.values().filter(|row| strays.binary_search(&row.key).is_err()) {
            let (kind, id, role) = (row.key.kind.clone(), Digest(row.key.id), row.role.clone());
            self.put(&Line::Row { kind, id, role, sealed: BASE64_STANDARD.encode(&row.sealed) })?;
        }
        Ok(())
    }
}

/// One log of a backup, not yet checked against any key.
pub struct SavedLog {
    /// Which log it is.
    pub log: Log,
    rows: Rows,
    /// The bodies of version 1, each with its role, and its salt and content.
    clear: HashMap<BodyId, (String, Vec<u8>)>,
}

/// The bodies of a log, each with the role that may read it.
pub type ClearBodies = HashMap<BodyId, (String, Verified)>;

impl SavedLog {
    /// Its rows as the database is to hold them, if they all verify.
    pub fn into_rows(self, vault: &Arc<Vault>) -> Result<Rows> {
        let (mut rows, keys, id) = (self.rows, vault.keys.get(), self.log.id());
        for (body, (role, salted)) in self.clear {
            let row = BodyRow { key: body_key(body), role, sealed: keys.seal(&id, &salted) };
            rows.bodies.insert(row.key.clone(), row);
        }
        let rows = Arc::new(rows);
        let strays =
            strays(&mut Journal::of_copy(vault, &self.log, Arc::clone(&rows), &[])?, &rows)?;
        let mut rows = Arc::into_inner(rows).expect("the journal that read them is gone");
        strays.iter().for_each(|key| drop(rows.bodies.remove(key)));
        Ok(rows)
    }

    /// What a log of version 1 claims. No signature is checked, so none of it is to be believed.
    pub fn claims(mut self, backup: &Backup) -> Result<(Ledger, ClearBodies)> {
        let (mut router, mut committed, mut tick) = (Router::new(true), HashMap::new(), 0);
        for row in &self.rows.events {
            let unreadable = || backup.damaged(&format!("event {} cannot be read", row.seq));
            let event: Event = serde_json::from_str(&row.payload).map_err(|_| unreadable())?;
            for change in event.changes {
                if let Change::Kept(id, commitment) = change {
                    committed.insert(id, commitment);
                }
                tick += 1;
                let stamp = Stamp { tick, at: event.at, writer: "".into() };
                router.route(Logged { stamp, key: "".into(), change }).map_err(|_| unreadable())?;
            }
        }
        let sound = committed.into_iter().filter_map(|(id, commitment)| {
            let (role, salted) = self.clear.remove(&id)?;
            let whole = 0..salted.len();
            Plain::check(role, salted, whole, commitment)
                .map(|plain| (id, (plain.role, plain.body)))
        });
        Ok((router.ledger, sound.collect()))
    }
}

/// A backup file that is whole.
pub struct Backup {
    path: PathBuf,
    file: File,
    /// When it was taken.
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
                Line::MemvouchBackup { version: version @ 1..=FORMAT, created_at: at } => {
                    created_at = Some((version, at))
                }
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
        let Some(((whole, hash, signature), (version, created_at))) = end.zip(created_at) else {
            return Err(backup.damaged("it is cut short"));
        };
        let known_key = keys.find(signer(&signature)).is_some();
        (backup.created_at, backup.ours) =
            (created_at, keys.verifies(PURPOSE, hash.as_bytes(), &signature));
        if !whole || known_key && !backup.ours {
            return Err(backup.damaged("it was altered"));
        }
        if version > 1 && !backup.ours {
            return Err(Error::Invalid(format!(
                "the backup is encrypted under key {}, which is not in this keyring: put its own \
                 keyring in place first",
                signer(&signature).escape_default()
            )));
        }
        Ok(backup)
    }

    /// The error for a fault in it.
    pub fn damaged(&self, cause: &str) -> Error {
        Error::Integrity(format!("the backup {} fails verification: {cause}", self.path.display()))
    }

    fn each_line<E: From<Error>>(
        &self,
        mut each: impl FnMut(Line, &str) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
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
                    return Err(self.damaged(&format!("line {number} is cut or altered")).into());
                }
                (_, false) => break,
            }
            started = true;
        }
        started.then_some(()).ok_or_else(|| {
            Error::Invalid(format!("{} is not a Memvouch backup", self.path.display())).into()
        })
    }

    /// Hands over the logs of one tenant at a time.
    pub fn each_tenant<E: From<Error>>(
        &self,
        mut each: impl FnMut(Vec<SavedLog>) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let mut logs: Vec<SavedLog> = Vec::new();
        let decode =
            |text| BASE64_STANDARD.decode(text).map_err(|_| self.damaged("a body is not base64"));
        self.each_line(|line, _| {
            match (line, logs.last_mut()) {
                (Line::Log { tenant, user }, last) => {
                    if last.is_some_and(|last| last.log.tenant() != tenant) {
                        each(std::mem::take(&mut logs))?;
                    }
                    let (rows, clear) = Default::default();
                    logs.push(SavedLog { log: LogId { tenant, user }.into(), rows, clear });
                }
                (Line::Event { seq, key_id, agent, payload, mac }, Some(saved)) => {
                    saved.rows.events.push(EventRow { seq, key_id, agent, payload, mac });
                }
                (Line::Row { kind, id, role, sealed }, Some(saved)) => {
                    let row =
                        BodyRow { key: BodyKey { kind, id: id.0 }, role, sealed: decode(sealed)? };
                    saved.rows.bodies.insert(row.key.clone(), row);
                }
                (Line::Body { id, role, base64 }, Some(saved)) => {
                    saved.clear.insert(id, (role, decode(base64)?));
                }
                (Line::End { .. }, Some(_)) => each(std::mem::take(&mut logs))?,
                _ => {}
            }
            Ok(())
        })
    }
}
