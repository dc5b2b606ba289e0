//! Restoring a backup, without bringing back what has been erased or revoked since.

use std::{collections::HashSet, path::Path};

use jiff::Timestamp;
use memvouch_core::{
    Status,
    event::{BodyId, BodyKind},
};

use super::backup::{Backup, SavedLog};
use crate::{
    Error, Operator, Result, Run,
    book::{Book, Verified},
    cascade::Cascade,
    record::{Time, reply},
};

reply! {
    /// What a restore did, or would do.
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

impl Operator {
    /// Verifies a backup and puts its logs back, one tenant to a transaction, while the store is
    /// in use. Erasures and revocations made since are made again.
    pub fn restore(&self, path: &Path, run: Run) -> Result<Restored> {
        let engine = &self.engine;
        let backup = Backup::open(path, &*engine.parts.keys.reload()?)?;
        let mut untouched: HashSet<_> =
            engine.logs()?.into_iter().filter(|log| !log.tenant.is_empty()).collect();
        let mut done = Restored {
            applied: run == Run::Apply,
            backup_at: backup.created_at,
            foreign: !backup.ours,
            logs: 0,
            records: 0,
            dropped: 0,
            reapplied: 0,
            unknown: Vec::new(),
            untouched: 0,
            remains: None,
        };
        // Anyone can write a foreign backup, so all of it is read before any of it lands.
        if !backup.ours && run == Run::Apply {
            self.restore(path, Run::Preview)?;
        }
        backup.each_tenant(|logs| {
            logs.iter().for_each(|saved| _ = untouched.remove(&saved.log));
            if backup.ours {
                return engine.cascade(&logs[0].log.tenant.clone(), run, |cascade| {
                    logs.into_iter().try_for_each(|saved| cascade.restore(saved, &mut done))
                });
            }
            for saved in &logs {
                done.records += engine.import_log(&backup, saved, run)?;
            }
            Ok(())
        })?;
        done.untouched = untouched.len();
        if done.applied && backup.ours {
            engine.parts.embedding.choose(None);
            done.remains = engine.scrub();
        }
        Ok(done)
    }
}

impl Cascade<'_> {
    fn restore(&mut self, saved: SavedLog, done: &mut Restored) -> Result<()> {
        let SavedLog { log, events, bodies } = saved;
        let (later, keys) = (self.engine.later_than(&log, &events)?, self.engine.parts.keys.get());
        let compromised = keys.ids.iter().zip(&keys.keyring.keys);
        let compromised: Vec<_> =
            compromised.filter_map(|(id, key)| Some((id, key.compromised_from?))).collect();
        let signed = if compromised.is_empty() { Vec::new() } else { events.clone() };

        let book = self.rewrite(&log.user, events, later.epoch)?;
        book.take_bodies(bodies)?;
        done.reapplied += book.reapply(&later)?;
        compromised.into_iter().try_for_each(|(id, from)| book.retire_key(&signed, id, from))?;
        book.retag()?;

        let records = &book.ledger.records;
        done.records += records.iter().filter(|r| r.status(book.now) == Status::Active).count();
        done.dropped += later.records.iter().filter(|id| records.find(**id).is_none()).count();
        if !log.tenant.is_empty() {
            done.logs += 1;
            let unknown = UnknownLog { tenant: log.tenant, user: book.user() };
            done.unknown.extend((!later.complete).then_some(unknown));
        }
        Ok(())
    }
}

impl Book {
    fn take_bodies(&mut self, bodies: Vec<(BodyId, String, Vec<u8>)>) -> Result<()> {
        let mut missing = self.ledger.bodies.clone();
        for (id, role, salted) in bodies {
            if let Some(body) = missing.get(&id).and_then(|c| Verified::check(&salted, &role, *c)) {
                missing.remove(&id);
                self.put_back(id, role, body);
            }
        }
        let damage = || Error::Integrity("a body in the backup is altered or missing".into());
        missing.is_empty().then_some(()).ok_or_else(damage)
    }

    fn retag(&mut self) -> Result<()> {
        let origins = self.fetch(BodyKind::Origin, None, self.bodies_of(BodyKind::Origin))?;
        let origins: Vec<_> = origins
            .into_iter()
            .map(|(id, origin)| Ok((id, origin.parse()?)))
            .collect::<Result<_>>()?;
        self.add_tags(self.expected_tags(&origins));
        Ok(())
    }
}
