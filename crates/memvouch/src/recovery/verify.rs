//! Checking a whole store against its keyring and checkpoints.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    sync::Arc,
};

use memvouch_core::{
    Class, Lane, RecordId, Status,
    event::{BodyId, BodyKind, Cause},
};
use memvouch_store::{BodyKey, BodyQuery, LogId, Reader, TagRow};
use serde::{Deserialize, Serialize};

use crate::{
    Checkpoint, Error, Operator, Result, Reviewer,
    book::{Answer, Book, body, body_key, open_body},
    engine::logs_of,
    record::reply,
};

/// What is wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FaultKind {
    /// An event is altered, forged or missing, or the log is cut or older than its checkpoint.
    Log,
    /// A checkpoint is altered.
    Checkpoint,
    /// A body is not the one that the log commits to.
    Altered,
    /// A body or an index entry that the log expects is gone.
    Missing,
    /// A text, vector, index entry, kept reply or summary is there without its record.
    Zombie,
}

reply! {
    /// One thing that is wrong with a store.
    pub struct Fault {
        /// What kind of thing.
        pub kind: FaultKind,
        /// The tenant, unless it concerns the whole store.
        pub tenant: Option<String>,
        /// The user, unless it concerns the whole tenant.
        pub user: Option<String>,
        /// The record, if it concerns one.
        pub memory: Option<RecordId>,
        /// What is wrong, in words. It holds no memory text.
        pub detail: String,
    }

    /// What a check of a store found.
    #[derive(Default)]
    pub struct Verification {
        /// Whether there is no fault.
        pub ok: bool,
        /// How many logs were checked.
        pub logs: usize,
        /// How many events.
        pub events: u64,
        /// How many records.
        pub records: usize,
        /// How many logs have no checkpoint here, so that a cut would go unseen.
        pub logs_without_checkpoint: usize,
        /// What is wrong.
        pub faults: Vec<Fault>,
    }
}

fn fault(log: &LogId, kind: FaultKind, memory: Option<RecordId>, detail: String) -> Fault {
    let named = |id: &String| (!id.is_empty()).then(|| id.clone());
    Fault { kind, tenant: named(&log.tenant), user: named(&log.user), memory, detail }
}

impl Operator {
    /// Checks every signature, body and index entry, and each log against its checkpoint and
    /// against any of `kept`, from an earlier [`Operator::checkpoint`]. Writers carry on meanwhile.
    pub fn verify(&self, kept: &[Checkpoint]) -> Result<Verification> {
        self.engine.verify(None, kept)
    }
}

impl Reviewer {
    /// Like [`Operator::verify`], for this tenant alone.
    pub fn verify(&self) -> Result<Verification> {
        self.engine.verify(Some(&self.tenant), &[])
    }
}

impl crate::Memvouch {
    fn verify(&self, tenant: Option<&str>, kept: &[Checkpoint]) -> Result<Verification> {
        let (parts, whole_store) = (&self.parts, LogId::new("", ""));
        let mut found = Verification::default();
        // Before the snapshot, since a checkpoint may lag its log but never leads it.
        let mut checkpoints = parts.checkpoints.all(&parts.keys)?;
        for checkpoint in kept {
            let foreign = || {
                Error::Integrity("a checkpoint given is altered, or from another keyring".into())
            };
            checkpoints.push(
                checkpoint
                    .is_authentic(&parts.keys)?
                    .then(|| checkpoint.clone())
                    .ok_or_else(foreign),
            );
        }
        let mut logs: BTreeMap<LogId, Vec<Checkpoint>> = BTreeMap::new();
        for checkpoint in checkpoints {
            match checkpoint {
                Ok(checkpoint) => logs.entry(checkpoint.log()).or_default().push(checkpoint),
                Err(Error::Integrity(_)) if tenant.is_some() => {}
                Err(Error::Integrity(detail)) => {
                    found.faults.push(fault(&whole_store, FaultKind::Checkpoint, None, detail))
                }
                Err(error) => return Err(error),
            }
        }
        let reader = parts.store.snapshot()?;
        let stored = match tenant {
            Some(tenant) => {
                reader.users(tenant)?.iter().map(|user| LogId::new(tenant, user)).collect()
            }
            None => logs_of(&*reader)?,
        };
        stored.into_iter().for_each(|log| _ = logs.entry(log).or_default());
        logs.retain(|log, _| tenant.is_none_or(|tenant| log.tenant == tenant));

        for (log, checkpoints) in logs {
            found.logs += 1;
            found.logs_without_checkpoint += usize::from(checkpoints.is_empty());
            // A book of its own: the cached one would vouch for rows that it read long ago.
            let mut book = Book::new(log.clone(), Arc::clone(parts));
            let sound = book.refresh_from(&*reader, checkpoints).and_then(|()| book.check_key());
            match sound.and_then(|()| book.inspect(&*reader)) {
                Ok(rows) => found.faults.extend(rows.faults),
                Err(Error::Integrity(detail)) => {
                    found.faults.push(fault(&log, FaultKind::Log, None, detail))
                }
                Err(error) => return Err(error),
            }
            found.events += book.head.seq;
            found.records += book.ledger.records.len();
        }
        Ok(Verification { ok: found.faults.is_empty(), ..found })
    }
}

/// How a log's rows compare with what it says they should be.
#[derive(Default)]
pub(super) struct Rows {
    pub faults: Vec<Fault>,
    /// Keys of bodies and tags that should not be there. A stray tag's key may be a sound body's.
    pub strays: BTreeSet<BodyKey>,
    pub missing_tags: Vec<TagRow>,
}

/// The body that a row's key names, if it is of a known kind.
pub(super) fn body_id(key: &BodyKey) -> Option<BodyId> {
    Some(body(key.kind.parse().ok()?, key.id))
}

/// A body in words, and its record if it has one.
fn describe(key: &BodyKey) -> (Option<RecordId>, String) {
    match key.kind.parse() {
        Ok(kind @ (BodyKind::Text | BodyKind::Vector)) => {
            (Some(RecordId(key.id)), format!("the {kind} of {}", RecordId(key.id)))
        }
        _ => (None, format!("the {} row {:016x}", key.kind.escape_default(), key.id)),
    }
}

impl Book {
    pub(super) fn inspect(&self, reader: &dyn Reader) -> Result<Rows> {
        let (mut rows, keys) = (Rows::default(), self.parts.keys.get());
        let mut faults = Vec::new();
        let mut note = |kind, key: &BodyKey, what: &str| {
            let (memory, name) = describe(key);
            faults.push(fault(&self.log, kind, memory, format!("{name} {what}")));
        };
        let mut unseen: BTreeSet<BodyId> = self.ledger.bodies.keys().copied().collect();
        let (mut origins, mut unsound) = (Vec::new(), HashSet::new());
        for mut row in reader.bodies(&self.log, &BodyQuery::default())? {
            let Some(id) = body_id(&row.key).filter(|id| unseen.remove(id)) else {
                note(
                    FaultKind::Zombie,
                    &row.key,
                    "is not in this log: it was erased, moved here or forged",
                );
                rows.strays.insert(row.key);
                continue;
            };
            match (open_body(&keys, &self.log, &mut row, self.ledger.bodies[&id]), id.0) {
                (None, _) => {
                    note(FaultKind::Altered, &row.key, "is altered, swapped or out of date");
                    unsound.insert(row.key);
                }
                (Some(origin), BodyKind::Origin) => origins.push((row.key.id, origin.parse()?)),
                (Some(answer), BodyKind::Answer) if self.quotes_erased(&answer.parse()?) => {
                    note(
                        FaultKind::Zombie,
                        &row.key,
                        "is a kept reply that quotes an erased record",
                    );
                }
                _ => {}
            }
        }
        for key in unseen.into_iter().map(body_key) {
            note(FaultKind::Missing, &key, "is missing");
            unsound.insert(key);
        }

        let mut expected = self.expected_tags(&origins);
        for tag in reader.tags(&self.log)? {
            if !expected.remove(&tag) && !unsound.contains(&tag.key) {
                note(
                    FaultKind::Zombie,
                    &tag.key,
                    "has an index entry that the log does not account for",
                );
                rows.strays.insert(tag.key);
            }
        }
        expected
            .iter()
            .for_each(|tag| note(FaultKind::Missing, &tag.key, "has lost its index entry"));
        // A stray's key may be shared by a tag that belongs, which must then be put back.
        let displaced =
            self.expected_tags(&origins).into_iter().filter(|tag| rows.strays.contains(&tag.key));
        rows.missing_tags = expected.into_iter().chain(displaced).collect();

        for id in self.orphaned_summaries() {
            note(
                FaultKind::Zombie,
                &body_key(body(BodyKind::Text, id.0)),
                "is a summary that outlives an input",
            );
        }
        Ok(Rows { faults, ..rows })
    }

    fn quotes_erased(&self, answer: &Answer) -> bool {
        fn quotes(book: &Book, value: &serde_json::Value) -> bool {
            let id = value["id"].as_str().and_then(|id| id.parse().ok());
            let erased = id
                .and_then(|id| book.ledger.records.by_id(id))
                .is_some_and(|e| e.state().status == Status::Erased);
            let mut inner = value
                .as_array()
                .into_iter()
                .flatten()
                .chain(value.as_object().into_iter().flat_map(|map| map.values()));
            erased && value["text"].as_str().is_some_and(|text| !text.is_empty())
                || inner.any(|v| quotes(book, v))
        }
        answer.reply.as_ref().is_some_and(|reply| quotes(self, reply))
    }

    /// Active summaries with an input that has been forgotten or revoked.
    fn orphaned_summaries(&self) -> Vec<RecordId> {
        let ledger = &self.ledger;
        let gone = |id| {
            ledger
                .records
                .by_id(id)
                .is_some_and(|e| matches!(e.last().cause, Cause::Forgotten | Cause::Revoked))
        };
        let summaries = ledger.records.iter().filter(|entry| {
            entry.written.class == Class::Summary
                && entry.status(self.now) == Status::Active
                && entry.state().trust.lane() == Lane::Notes
        });
        summaries
            .filter(|e| ledger.seen_records(e.session, e.first().tick).any(gone))
            .map(|e| e.id())
            .collect()
    }
}
