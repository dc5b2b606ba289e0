//! Checking a whole store against its keyring and checkpoints.

use std::sync::Arc;

use memvouch_core::{
    Class, Lane, RecordId, Status,
    event::{BodyKind, Cause},
    ledger::lineage::seen_records,
};
use memvouch_journal::{
    Checkpoint, Depth, Journal, Log, Rows,
    inspect::{Flaw, each_log, flaws},
};
use serde::{Deserialize, Serialize};

use crate::{
    engine::Engine,
    error::{Error, Result},
    recover::erase::quotes_erased,
    reply::reply,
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

fn fault(log: &Log, kind: FaultKind, memory: Option<RecordId>, detail: String) -> Fault {
    let tenant = (*log != Log::Store).then(|| log.tenant().to_owned());
    Fault { kind, tenant, user: log.user().map(Into::into), memory, detail }
}

/// The signed end of every log.
pub(crate) fn checkpoint(engine: &Engine) -> Result<Vec<Checkpoint>> {
    let end = |log| engine.logs.read(log, Depth::End, |tx| Ok(tx.checkpoint()));
    engine.vault().logs()?.iter().map(end).collect()
}

pub(crate) fn verify(
    engine: &Engine,
    tenant: Option<&str>,
    kept: &[Checkpoint],
) -> Result<Verification> {
    let (vault, mut found, mut known) = (engine.vault(), Verification::default(), Vec::new());
    let mut altered = Vec::new();
    for checkpoint in vault.checkpoints.all(&vault.keys)? {
        match checkpoint.map_err(Error::from) {
            Err(Error::Integrity(detail)) => altered.extend(tenant.is_none().then_some(detail)),
            checkpoint => known.push(checkpoint?),
        }
    }
    for checkpoint in kept {
        match checkpoint.is_authentic(&vault.keys)? {
            true => known.push(checkpoint.clone()),
            false => altered.push("a checkpoint given is altered, or from another keyring".into()),
        }
    }
    let of_checkpoint = |detail| fault(&Log::Store, FaultKind::Checkpoint, None, detail);
    found.faults.extend(altered.into_iter().map(of_checkpoint));

    each_log(vault, tenant, known, |log, rows, known| {
        found.logs += 1;
        found.logs_without_checkpoint += usize::from(known.is_empty());
        // A journal of its own: the cached one would vouch for rows that it read long ago.
        let checked = rows.map_err(Error::from).and_then(|rows| {
            let mut journal = Journal::of_copy(vault, log, Arc::clone(&rows), known)?;
            found.events += journal.seq();
            found.records += journal.records.len();
            faults(&mut journal, &rows)
        });
        match checked {
            Err(Error::Integrity(why)) => found.faults.push(fault(log, FaultKind::Log, None, why)),
            faults => found.faults.extend(faults?),
        }
        Ok::<_, Error>(())
    })?;
    Ok(Verification { ok: found.faults.is_empty(), ..found })
}

fn faults(journal: &mut Journal, rows: &Rows) -> Result<Vec<Fault>> {
    journal.check_key()?;
    let (log, mut faults) = (journal.log.clone(), Vec::new());
    let mut note = |kind, body: &str, id: u64, what: &str| {
        let is_of_record = matches!(body.parse(), Ok(BodyKind::Text | BodyKind::Vector));
        let memory = is_of_record.then_some(RecordId(id));
        let name = memory.map_or_else(|| format!("row {id:016x}"), |id| format!("of {id}"));
        faults.push(fault(
            &log,
            kind,
            memory,
            format!("the {} {name} {what}", body.escape_default()),
        ));
    };
    for (flaw, key) in flaws(journal, rows)? {
        let (kind, what) = match flaw {
            Flaw::Altered => (FaultKind::Altered, "is altered, swapped or out of date"),
            Flaw::Missing => (FaultKind::Missing, "is missing"),
            Flaw::MissingTag => (FaultKind::Missing, "has lost an index entry"),
            Flaw::Stray => {
                (FaultKind::Zombie, "is not in this log: it was erased, moved or forged")
            }
            Flaw::StrayTag => (FaultKind::Zombie, "has an index entry that is not in this log"),
        };
        note(kind, &key.kind, key.id, what);
    }
    let answers = journal.bodies().filter(|(id, _)| id.0 == BodyKind::Answer).map(|(id, _)| id.1.0);
    let answers = Vec::from_iter(answers);
    for (id, answer) in journal.fetch(BodyKind::Answer, None, answers)? {
        if quotes_erased(journal, &answer.parse()?) {
            note(FaultKind::Zombie, "answer", id, "is a kept reply that quotes an erased record");
        }
    }
    let is_gone = |id| {
        let cause = journal.records.by_id(id).map(|entry| entry.last().cause);
        matches!(cause, Some(Cause::Forgotten | Cause::Revoked))
    };
    for entry in journal.records.iter().filter(|entry| entry.written.class == Class::Summary) {
        if (entry.status(journal.now), entry.lane()) == (Status::Active, Lane::Notes)
            && seen_records(journal, entry.session, entry.first().tick).any(is_gone)
        {
            note(FaultKind::Zombie, "text", entry.id().0, "is a summary that outlives an input");
        }
    }
    Ok(faults)
}
