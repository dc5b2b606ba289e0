//! Restoring a backup, without bringing back what has been erased or revoked since.

use std::{collections::HashSet, path::Path};

use jiff::Timestamp;
use memvouch_core::Status;
use memvouch_journal::{
    Log, Run,
    backup::{Backup, SavedLog},
    salvage::salvage,
};

use super::{
    later::{Later, Present},
    retire::retire_in,
};
use crate::{
    engine::{Cascade, Engine},
    error::{Error, Result},
    recover::{import::import_log, report::scrub},
    reply::{Time, reply},
};

reply! {
    /// What a restore did, or would do.
    #[derive(Default)]
    pub struct Restored {
        /// False for a preview.
        pub applied: bool,
        /// When the backup was taken.
        #[schemars(with = "Time")]
        pub backup_at: Timestamp,
        /// Another keyring signed it, so its active records come in only as pending imports.
        pub foreign: bool,
        /// How many logs are put back.
        pub logs: usize,
        /// How many records are active afterwards, or are imported.
        pub records: usize,
        /// How many records written since the backup are dropped.
        pub dropped: usize,
        /// How many records of the backup stay erased or revoked, because they were since.
        pub reapplied: usize,
        /// Logs whose later erasures and revocations cannot be known, and must be done again.
        pub unknown: Vec<UnknownLog>,
        /// How many logs the backup lacks. They are left as they are.
        pub untouched: usize,
        /// What of the replaced rows the database may still hold, and for how long.
        pub remains: Option<String>,
    }

    /// A log whose history after a backup is lost.
    pub struct UnknownLog {
        /// Its tenant.
        pub tenant: String,
        /// Its user, unless it is the tenant's own.
        pub user: Option<String>,
    }
}

pub(crate) fn restore(engine: &Engine, path: &Path, run: Run) -> Result<Restored> {
    let backup = Backup::open(path, &*engine.vault().keys.reload()?)?;
    let mut untouched = HashSet::<Log>::from_iter(engine.vault().logs()?);
    untouched.remove(&Log::Store);
    let (applied, backup_at, foreign) = (run == Run::Apply, backup.created_at, !backup.ours);
    let mut done = Restored { applied, backup_at, foreign, ..Restored::default() };
    // Anyone can write a foreign backup, so all of it is read before any of it lands.
    if foreign && applied {
        restore(engine, path, Run::Preview)?;
    }
    backup.each_tenant(|mut logs| {
        logs.iter().for_each(|saved| _ = untouched.remove(&saved.log));
        if !foreign {
            return engine.cascade(logs[0].log.clone().tenant(), run, |cascade| {
                logs.drain(..).try_for_each(|saved| put_back(cascade, saved, &mut done))
            });
        }
        for saved in logs {
            done.records += import_log(engine, &backup, saved, run)?;
        }
        Ok::<_, Error>(())
    })?;
    if applied && !foreign {
        engine.embedding.choose(None);
        done.remains = scrub(engine);
    }
    Ok(Restored { untouched: untouched.len(), ..done })
}

fn put_back(cascade: &mut Cascade<'_>, saved: SavedLog, done: &mut Restored) -> Result<()> {
    let (log, vault) = (saved.log.clone(), &cascade.logs.vault);
    let rows = saved.into_rows(vault)?;
    let salvaged = salvage(vault, &log, &rows)?;
    let present = cascade.sound_tx(&log)?.map(|tx| Present::of(tx));

    let tx = cascade.rewrite(&log, rows, salvaged.epoch)?;
    tx.load_all()?;
    let later = Later::than(tx, salvaged, present)?;
    done.reapplied += later.reapply(tx)?;
    let keys = vault.keys.get();
    for (id, key) in keys.ids.iter().zip(&keys.keyring.keys) {
        key.compromised_from.map_or(Ok(()), |from| retire_in(tx, id, from))?;
    }
    memvouch_journal::retag(tx)?;

    done.records += tx.records.iter().filter(|e| e.status(tx.now) == Status::Active).count();
    done.dropped += later.records.iter().filter(|id| tx.records.find(**id).is_none()).count();
    if log != Log::Store {
        done.logs += 1;
        let unknown = UnknownLog { tenant: log.tenant().to_owned(), user: tx.user() };
        done.unknown.extend((!later.complete).then_some(unknown));
    }
    Ok(())
}
