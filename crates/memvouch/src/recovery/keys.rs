//! Rotating keys, and dealing with one that is compromised.

use std::{collections::HashMap, ops::RangeInclusive, path::Path};

use jiff::Timestamp;
use memvouch_core::{
    RecordId, Status,
    event::{BodyKind, Cause, Change, Event},
    ledger::{Entry, Step},
};
use memvouch_store::EventRow;

use super::Report;
use crate::{
    Error, KeySource, Operator, Result, Run,
    book::{Book, read_events},
    keys::{Key, KeySet, Keyring},
    private::Existing,
    record::{Time, reply},
    scope::store_log,
};

reply! {
    /// One key of the keyring, without its secret.
    pub struct KeyInfo {
        /// Its id.
        pub id: String,
        /// Whether it signs new events.
        pub signing: bool,
        /// When it was made.
        #[schemars(with = "Option<Time>")]
        pub created_at: Option<Timestamp>,
        /// From when it is compromised.
        #[schemars(with = "Option<Time>")]
        pub compromised_from: Option<Timestamp>,
    }
}

fn describe(keys: &KeySet) -> Vec<KeyInfo> {
    let info = |(id, key): (&String, &Key)| KeyInfo {
        id: id.clone(),
        signing: id == keys.signing_id(),
        created_at: key.created_at,
        compromised_from: key.compromised_from,
    };
    keys.ids.iter().zip(&keys.keyring.keys).map(info).collect()
}

impl Operator {
    /// The keys, oldest first.
    pub fn keys(&self) -> Vec<KeyInfo> {
        let keys = &self.engine.parts.keys;
        // If the file cannot be read, the keys in use are still these.
        _ = keys.keep_current();
        describe(&keys.get())
    }

    /// Adds a key that signs from now on. Old events still verify under the old ones.
    ///
    /// A keyring from the environment or a command cannot be changed from here. Give `out`, and
    /// the new keyring is written there, to take effect when you install it.
    pub fn rotate_key(&self, out: Option<&Path>) -> Result<Vec<KeyInfo>> {
        let now = self.engine.now();
        let keys = self.change_keyring(out, |keyring| keyring.keys.push(Key::generate(now)))?;
        if out.is_none() {
            self.engine.write(&store_log(), |book| book.append(Change::KeyAdopted))?;
        }
        Ok(keys)
    }

    /// Marks a key as compromised from a time, rotates it out if it signs, and quarantines what
    /// it has signed since. With `out`, as for [`Operator::rotate_key`], only the keyring is
    /// written: install it and run this again.
    pub fn retire_key(
        &self,
        key_id: &str,
        from: Timestamp,
        out: Option<&Path>,
        run: Run,
    ) -> Result<Report> {
        let (engine, keys) = (&self.engine, self.engine.parts.keys.reload()?);
        let place = keys.ids.iter().position(|id| id == key_id);
        let place =
            place.ok_or_else(|| Error::NotFound(format!("the keyring has no key {key_id:?}")))?;
        let marked = keys.keyring.keys[place].compromised_from;
        let from = marked.map_or(from, |marked| marked.min(from));
        if run == Run::Apply && marked != Some(from) {
            self.change_keyring(out, |keyring| {
                keyring.keys[place].compromised_from = Some(from);
                keyring
                    .keys
                    .extend((place + 1 == keyring.keys.len()).then(|| Key::generate(engine.now())));
            })?;
            if out.is_some() {
                return Ok(Report::default());
            }
        }

        let mut all = Report::default();
        for log in engine.logs()? {
            let report = engine.cascade(&log.tenant, run, |cascade| {
                let store = &*engine.parts.store;
                let checkpoint = engine.parts.checkpoints.read(&engine.parts.keys, &log);
                let load =
                    |book: &mut Book| book.refresh_from(store, checkpoint?.into_iter().collect());
                match cascade.open(&log.user, load) {
                    Err(Error::Integrity(_)) => drop(cascade.damaged.insert(log.user.clone())),
                    book => {
                        let mut rows = Vec::new();
                        read_events(store, &log, 1, |row| {
                            rows.push(row);
                            Ok(())
                        })?;
                        book?.retire_key(&rows, key_id, from)?;
                    }
                }
                Ok(cascade.report())
            })?;
            all.absorb(engine.finish(&log.tenant, report)?);
        }
        Ok(all)
    }

    fn change_keyring(
        &self,
        out: Option<&Path>,
        change: impl FnOnce(&mut Keyring),
    ) -> Result<Vec<KeyInfo>> {
        let parts = &self.engine.parts;
        let path = match (out, &parts.keys.source) {
            (Some(path), _) if path.exists() => {
                return Err(Error::Invalid(format!("{} is there already", path.display())));
            }
            (Some(path), _) => path,
            (None, KeySource::File(path)) => path,
            (None, _) => {
                let advice = "name a file to write the new keyring to (--out), then install it";
                return Err(Error::Invalid(format!("the keyring is not a file: {advice}")));
            }
        };
        // Two rotations at once must not lose a key that has signed something.
        let _turn = parts.checkpoints.hold(&store_log())?;
        let mut keyring = parts.keys.reload()?.keyring.clone();
        change(&mut keyring);
        keyring.save(path, Existing::Replace)?;
        parts.keys.reload()?;
        Ok(describe(&KeySet::new(keyring)))
    }
}

/// What a compromised key signed in one log.
#[derive(Default)]
struct Suspects {
    ticks: Vec<RangeInclusive<u64>>,
    /// The last tick at which it wrote each record's text.
    texts: HashMap<RecordId, u64>,
}

impl Suspects {
    fn cover(&self, tick: u64) -> bool {
        let place = self.ticks.partition_point(|ticks| *ticks.end() < tick);
        self.ticks.get(place).is_some_and(|ticks| ticks.contains(&tick))
    }

    /// Whether the key wrote or raised the record since a retirement last dealt with it.
    fn implicate(&self, entry: &Entry) -> bool {
        let dealt_with =
            |step: &&Step| step.cause == Cause::KeyCompromised && !self.cover(step.tick);
        let since = entry.steps.iter().rfind(dealt_with).map_or(0, |step| step.tick);
        let raises = |step: &Step| {
            matches!(step.state.status, Status::Active | Status::Pending | Status::Quarantined)
                && step.tick > since
                && self.cover(step.tick)
        };
        entry.steps.iter().any(raises) || self.texts.get(&entry.id()).is_some_and(|at| *at > since)
    }
}

impl Book {
    /// Whoever holds a key can lie about the time, so all that it signed counts from the log's
    /// first event at or after `from`, whichever key signed that.
    fn suspects(&self, rows: &[EventRow], key_id: &str, from: Timestamp) -> Result<Suspects> {
        let retired = self.ledger.retired_keys.get(key_id).copied().unwrap_or(u64::MAX);
        let (mut tick, mut late, mut suspects) = (0, false, Suspects::default());
        for row in rows {
            let event: Event = serde_json::from_str(&row.payload)
                .map_err(|_| self.broken("it changed while being read"))?;
            late |= event.at >= from || tick >= retired;
            let ticks = tick + 1..=tick + event.changes.len() as u64;
            tick = *ticks.end();
            if late && row.key_id == key_id {
                for (change, tick) in event.changes.iter().zip(ticks.clone()) {
                    if let Change::Kept((BodyKind::Text, id), _) = change {
                        suspects.texts.insert(RecordId(id.0), tick);
                    }
                }
                suspects.ticks.push(ticks);
            }
        }
        Ok(suspects)
    }

    /// Quarantines what the key wrote or raised since `from`, and revokes its tokens.
    pub(super) fn retire_key(
        &mut self,
        rows: &[EventRow],
        key_id: &str,
        from: Timestamp,
    ) -> Result<()> {
        let (suspects, before) = (self.suspects(rows, key_id, from)?, self.ledger.tick);
        let mut were_active = Vec::new();
        for record in 0..self.ledger.records.len() {
            let entry = &self.ledger.records[record];
            let status = match entry.status(self.now) {
                _ if !suspects.implicate(entry) => continue,
                Status::Active | Status::Pending | Status::Quarantined => Status::Quarantined,
                Status::Superseded | Status::Expired => Status::Disabled,
                Status::Disabled if entry.last().cause != Cause::Revoked => Status::Disabled,
                _ => continue,
            };
            were_active.extend((entry.state().status == Status::Active).then_some(record));
            self.set_status(record, status, Cause::KeyCompromised)?;
        }
        self.reinstate_before(&were_active)?;

        let issued = self.ledger.tokens.iter().filter(|t| !t.revoked && suspects.cover(t.tick));
        let revoked: Vec<Change> =
            issued.map(|token| Change::TokenRevoked(token.grant.id)).collect();
        revoked.into_iter().try_for_each(|change| self.append(change))?;
        if self.ledger.tick > before || rows.last().is_some_and(|row| row.key_id == key_id) {
            self.append(Change::KeyRetired(key_id.to_owned()))?;
        }
        Ok(())
    }
}
