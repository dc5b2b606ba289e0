//! Restoring a backup, without bringing back what has been erased or revoked since.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    path::Path,
    sync::Arc,
};

use jiff::Timestamp;
use memvouch_core::{
    Channel, Outcome, Status,
    event::{BodyKind, Cause, Change, Event, Moved},
    ledger::{Ledger, Node},
};
use memvouch_store::{EventRow, Head};

use super::backup::{Backup, SavedLog};
use crate::{
    Error, Input, Memvouch, Operator, Result, Run, Scope,
    book::{Book, Chain, Text, Verified, body, read_events},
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
        backup.each_tenant(|logs| {
            logs.iter().for_each(|saved| _ = untouched.remove(&saved.log));
            match backup.ours {
                true => engine.restore_tenant(logs, run, &mut done),
                false => logs
                    .into_iter()
                    .try_for_each(|saved| engine.import_log(&backup, &saved, run, &mut done)),
            }
        })?;
        done.untouched = untouched.len();
        if done.applied && backup.ours {
            engine.parts.embedding.choose(None);
            done.remains = engine.scrub();
        }
        Ok(done)
    }
}

/// What can still be learnt from the log that a restore replaces.
#[derive(Default)]
struct Later {
    removals: Vec<Change>,
    /// The records that it wrote after the backup.
    written: usize,
    epoch: u64,
    /// Whether that is all of it.
    complete: bool,
}

impl Memvouch {
    fn restore_tenant(&self, logs: Vec<SavedLog>, run: Run, done: &mut Restored) -> Result<()> {
        let tenant = logs[0].log.tenant.clone();
        let saved_events = std::cell::RefCell::new(HashMap::new());
        let restore = |cascade: &mut crate::cascade::Cascade<'_>| {
            for SavedLog { log, events, bodies } in logs {
                let later = self.later_than(&log, &events)?;
                let book = cascade.open(&log.user, |book| book.load(&events))?;
                // Higher than any epoch known here, and by the clock than any known elsewhere.
                let by_clock = u64::try_from(book.now.as_microsecond()).unwrap_or(0);
                book.append(Change::Restored(
                    by_clock.max(later.epoch.max(book.ledger.epoch) + 1),
                ))?;
                book.take_bodies(bodies)?;
                done.reapplied += book.reapply(later.removals)?;
                let keys = self.parts.keys.get();
                for (id, key) in keys.ids.iter().zip(&keys.keyring.keys) {
                    key.compromised_from
                        .map(|from| book.retire_key(&events, id, from))
                        .transpose()?;
                }
                book.retag()?;

                let active = book
                    .ledger
                    .records
                    .iter()
                    .filter(|entry| entry.status(book.now) == Status::Active);
                (done.records, done.dropped) =
                    (done.records + active.count(), done.dropped + later.written);
                if !tenant.is_empty() {
                    done.logs += 1;
                    done.unknown.extend(
                        (!later.complete)
                            .then(|| UnknownLog { tenant: tenant.clone(), user: book.user() }),
                    );
                }
                saved_events.borrow_mut().insert(log.user, events);
            }
            Ok(())
        };
        self.cascade_with(&tenant, run, restore, |book| {
            let mut batch = book.batch();
            let mut events: Vec<EventRow> = saved_events.borrow_mut().remove(&book.log.user)?;
            events.append(&mut batch.events);
            Some(memvouch_store::Batch { after: None, events, delete: Vec::new(), ..batch })
        })
    }

    /// Reads every event of the present log that is still signed, even past a break in the chain.
    fn later_than(&self, log: &memvouch_store::LogId, saved: &[EventRow]) -> Result<Later> {
        let saved_macs: HashSet<&[u8]> = saved.iter().map(|row| &row.mac[..]).collect();
        let mut chain = Chain::new(&self.parts.keys, log);
        let (mut later, mut head, mut unbroken) = (Later::default(), Head::default(), true);
        read_events(&*self.parts.store, log, 0, |row| {
            // Within the backup's stretch, its own copy of the link before is the sound one.
            let before = row.seq.checked_sub(2).and_then(|place| saved.get(place as usize));
            let before = before.map(|row| Head { seq: row.seq, mac: row.mac.clone() });
            let mut event = chain.open(&head, &row)?.ok();
            if let (None, Some(before)) = (&event, before) {
                event = chain.open(&before, &row)?.ok();
            }
            let known = saved_macs.contains(&row.mac[..]);
            unbroken &= event.is_some() || known;
            for change in event.filter(|_| !known).into_iter().flat_map(|event| event.changes) {
                match change {
                    Change::Restored(epoch) => later.epoch = epoch,
                    Change::Written(_) => later.written += 1,
                    change if is_removal(&change) => later.removals.push(change),
                    _ => {}
                }
            }
            head = Head { seq: row.seq, mac: row.mac };
            Ok(())
        })?;
        let checkpoint = self.parts.checkpoints.read(&self.parts.keys, log).ok().flatten();
        let reached = if later.epoch > 0 { head.seq } else { head.seq.max(saved.len() as u64) };
        let epoch = later.epoch.max(saved.iter().rev().find_map(restored_epoch).unwrap_or(0));
        later.complete = unbroken
            && checkpoint
                .as_ref()
                .map_or(head.seq >= saved.len() as u64, |c| (c.epoch, c.seq) <= (epoch, reached));
        later.epoch = later.epoch.max(checkpoint.map_or(0, |checkpoint| checkpoint.epoch));
        Ok(later)
    }

    /// Brings in the active records of a log that another keyring signed. Nothing in it is believed.
    fn import_log(
        &self,
        backup: &Backup,
        saved: &SavedLog,
        run: Run,
        done: &mut Restored,
    ) -> Result<()> {
        let (mut ledger, writer) = (Ledger::default(), Arc::from(""));
        for row in &saved.events {
            let unreadable = || backup.damaged(&format!("event {} cannot be read", row.seq));
            let event: Event = serde_json::from_str(&row.payload).map_err(|_| unreadable())?;
            event
                .changes
                .into_iter()
                .try_for_each(|c| ledger.apply(event.at, &writer, c))
                .map_err(|_| unreadable())?;
        }
        let texts: HashMap<_, _> =
            saved.bodies.iter().map(|(id, role, salted)| (*id, (role, salted))).collect();
        let mut by_role: HashMap<&str, Vec<_>> = HashMap::new();
        // Tenant-wide memory has no user to confirm it, so it is left for the operator to write again.
        for entry in ledger
            .records
            .iter()
            .filter(|e| !saved.log.user.is_empty() && e.status(self.now()) == Status::Active)
        {
            let id = body(BodyKind::Text, entry.id().0);
            let text = texts
                .get(&id)
                .zip(ledger.bodies.get(&id))
                .and_then(|((role, salted), c)| Some((*role, Verified::check(salted, role, *c)?)));
            let (role, text) = text
                .ok_or_else(|| backup.damaged(&format!("the text of {} is altered", entry.id())))?;
            by_role
                .entry(role)
                .or_default()
                .push((text.parse::<Text>()?.text, entry.written.class));
        }
        for (role, texts) in by_role {
            let scope = Scope::user(&saved.log.user).tenant(&saved.log.tenant).role(role);
            done.records += match run {
                Run::Preview => scope.log().map(|_| texts.len())?,
                Run::Apply => {
                    let decisions = self.import(&scope, "backup", &texts)?;
                    decisions
                        .iter()
                        .filter(|decision| decision.outcome != Outcome::Rejected)
                        .count()
                }
            };
        }
        Ok(())
    }

    /// Brings texts from elsewhere into a scope, on channel `import`. They wait for the user,
    /// outside the pending limit and with no lapse; the screen and tombstones still apply.
    pub fn import(
        &self,
        scope: &Scope,
        name: &str,
        texts: &[(String, memvouch_core::Class)],
    ) -> Result<Vec<crate::Decision>> {
        self.write_once(&scope.log()?, |book| {
            let session = book.open_own_session(&scope.role)?;
            book.add_source(session, &Input::new(Channel::Import, "").named(name), "")?;
            let texts = texts.iter().filter(|(text, _)| !text.trim().is_empty());
            let decided: Vec<_> = texts
                .map(|(text, class)| book.import(session, text, *class))
                .collect::<Result<_>>()?;
            self.conclude(book, decided)
        })
    }
}

fn restored_epoch(row: &EventRow) -> Option<u64> {
    let event: Event =
        row.payload.contains("restored").then(|| serde_json::from_str(&row.payload).ok())??;
    event
        .changes
        .iter()
        .find_map(|change| if let Change::Restored(epoch) = change { Some(*epoch) } else { None })
}

/// How final a state is, if it is one that a restore must not undo.
fn finality(status: Status, cause: Cause) -> Option<u8> {
    match (status, cause) {
        (Status::Erased, _) => Some(3),
        (_, Cause::Revoked) => Some(2),
        (_, Cause::KeyCompromised | Cause::Declined) => Some(1),
        _ => None,
    }
}

fn is_removal(change: &Change) -> bool {
    match change {
        Change::Moved(moved) => finality(moved.state.status, moved.cause).is_some(),
        Change::Erased(_) | Change::Tombstone(..) | Change::Cleared(_) | Change::Blocked(..) => {
            true
        }
        Change::SourceRevoked(_) | Change::SessionRevoked(_) | Change::TokenRevoked(_) => true,
        _ => false,
    }
}

impl Book {
    fn load(&mut self, events: &[EventRow]) -> Result<()> {
        self.reset();
        let (parts, log) = (Arc::clone(&self.parts), self.log.clone());
        let mut chain = Chain::new(&parts.keys, &log);
        events
            .iter()
            .try_for_each(|row| self.follow_row(&mut chain, row.clone()))
            .inspect_err(|_| self.reset())
    }

    fn take_bodies(
        &mut self,
        bodies: Vec<(memvouch_core::event::BodyId, String, Vec<u8>)>,
    ) -> Result<()> {
        let mut missing: HashSet<_> = self.ledger.bodies.keys().copied().collect();
        for (id, role, salted) in bodies {
            if let Some(body) =
                self.ledger.bodies.get(&id).and_then(|c| Verified::check(&salted, &role, *c))
            {
                missing.remove(&id);
                self.put_back(id, role, body);
            }
        }
        missing
            .is_empty()
            .then_some(())
            .ok_or_else(|| Error::Integrity("a body in the backup is altered or missing".into()))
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

    /// Makes later removals again. Each cascade is run anew, since the backup may hold descendants
    /// that the later log never had; and each change is carried over, for the next restore.
    fn reapply(&mut self, removals: Vec<Change>) -> Result<usize> {
        let before = self.ledger.tick;
        let (mut revoked, mut forgotten) = (Vec::new(), BTreeSet::new());
        let (mut tombstones, mut cleared) = (HashMap::new(), None);
        for change in &removals {
            let ledger = &self.ledger;
            match change {
                Change::SourceRevoked(id) => {
                    revoked.extend(ledger.sources.find(*id).map(Node::Source))
                }
                Change::Moved(Moved { id, cause: Cause::Revoked, .. }) => {
                    revoked.extend(ledger.records.find(*id).map(Node::Record))
                }
                Change::Moved(Moved { id, cause: Cause::Forgotten, .. }) => {
                    forgotten.extend(
                        ledger
                            .records
                            .find(*id)
                            .filter(|r| ledger.records[*r].state().status != Status::Erased),
                    );
                }
                Change::Tombstone(digest, at) if ledger.tombstones.get(digest) < Some(at) => {
                    _ = tombstones.insert(*digest, *at)
                }
                Change::Cleared(at) if ledger.cleared_at < Some(*at) => cleared = Some(*at),
                _ => {}
            }
        }
        for record in 0..self.ledger.records.len() {
            let text = if tombstones.is_empty() { None } else { self.text(record)? };
            let buried = text.and_then(|text| tombstones.get(&self.tombstone(&text.text)).copied());
            forgotten.extend(
                (Some(self.ledger.records[record].first().at) <= buried.max(cleared))
                    .then_some(record),
            );
        }
        self.revoke(&revoked, &self.ledger.reach(revoked.iter().copied()))?;
        self.forget(&forgotten, &self.ledger.reach(self.forget_starts(&forgotten)))?;
        cleared.map(|at| self.clear(at)).transpose()?;

        for change in removals {
            match change {
                Change::Erased(id) if self.erase(id)? => {}
                Change::Moved(moved) => {
                    let last = self.ledger.records.by_id(moved.id).map(|entry| entry.last());
                    if last.is_none_or(|last| {
                        finality(last.state.status, last.cause)
                            < finality(moved.state.status, moved.cause)
                    }) {
                        self.append(Change::Moved(moved))?;
                    }
                }
                change => self.append(change)?,
            }
        }
        let removed = |entry: &&memvouch_core::ledger::Entry| {
            entry.last().tick > before
                && finality(entry.state().status, entry.last().cause).is_some()
        };
        Ok(self.ledger.records.iter().filter(removed).count())
    }
}
