//! What a destructive operation touched, or would touch.

use std::collections::{BTreeMap, HashSet};

use memvouch_core::{RecordId, Status, event::Change, ledger::RecordAt};
use memvouch_journal::{Log, Run, keys::sha256_hex};

use super::receipt::Receipt;
use crate::{
    engine::{Cascade, Engine},
    error::{Error, Result},
    records::tx::Tx,
    reply::reply,
    write::share::sharer_of,
};

reply! {
    /// What a revoke, forget, rollback, sweep or key retirement touched, or would touch.
    #[derive(Default)]
    pub struct Report {
        /// False for a preview.
        pub applied: bool,
        /// The records that change.
        pub changes: Vec<Touched>,
        /// After a forget: the descendants that stay, being confirmed or unlike what was forgotten.
        pub kept: Vec<Touched>,
        /// The users whose records change.
        pub users: Vec<String>,
        /// How many texts, vectors, digests, queries and other bodies are deleted.
        pub bodies_erased: usize,
        /// Users who were passed over because their logs fail verification.
        pub damaged_users: Vec<String>,
        /// After a forget: signed proof of it.
        pub receipt: Option<Receipt>,
        /// What of the deleted rows the database may still hold, and for how long.
        pub remains: Option<String>,
    }

    /// One record in a report.
    pub struct Touched {
        /// The record.
        pub memory: RecordId,
        /// Its user. What is tenant-wide or in a space has none.
        pub user: Option<String>,
        /// Its space.
        #[serde(default)]
        pub space: Option<String>,
        /// Its status before.
        pub from: Status,
        /// Its status after.
        pub to: Status,
        /// Its words, in a preview only.
        pub text: Option<String>,
    }
}

impl Report {
    /// Stands for the changes, so that [`crate::Bearer::as_previewed`] can hold a run to them.
    pub fn fingerprint(&self) -> String {
        let line = |Touched { memory, from, to, .. }: &Touched| format!("{memory} {from} {to}\n");
        sha256_hex(String::from_iter(self.changes.iter().map(line)).as_bytes())
    }

    /// Refuses changes other than those that the request had previewed.
    pub(super) fn held_to_preview(self, engine: &Engine) -> Result<Self> {
        match engine.previewed.as_deref().is_none_or(|shown| shown == self.fingerprint()) {
            true => Ok(self),
            false => Err(Error::Conflict("the records have changed since the preview".into())),
        }
    }

    pub(crate) fn absorb(&mut self, other: Self) {
        self.applied |= other.applied;
        self.changes.extend(other.changes);
        self.kept.extend(other.kept);
        self.users.extend(other.users);
        self.bodies_erased += other.bodies_erased;
        self.damaged_users.extend(other.damaged_users);
    }
}

/// The records that the operation under way has moved, each with its status before.
fn moved(tx: &Tx) -> BTreeMap<RecordAt, Status> {
    let before = |change: &Change| {
        let Change::Moved(moved) = change else { return None };
        let record = tx.records.find(moved.id)?;
        let step = tx[record].steps.iter().rfind(|step| step.tick <= tx.committed_tick())?;
        Some((record, step.state.status_at(tx.now)))
    };
    tx.staged().filter_map(before).collect()
}

pub(super) fn touched(tx: &Tx, record: RecordAt, from: Status) -> Touched {
    let (memory, to) = (tx[record].id(), tx[record].status(tx.now));
    Touched {
        memory,
        user: tx.user(),
        space: tx.log.space().map(str::to_owned),
        from,
        to,
        text: None,
    }
}

pub(super) fn damaged_users(cascade: &Cascade<'_>) -> Vec<String> {
    cascade.damaged.iter().map(Log::owner).collect()
}

/// Reports all that a cascade has done so far.
pub(crate) fn report(cascade: &mut Cascade<'_>) -> Report {
    let (applied, damaged_users) = (cascade.run == Run::Apply, damaged_users(cascade));
    let mut report = Report { applied, damaged_users, ..Report::default() };
    for tx in cascade.opened() {
        let moved = moved(tx);
        report.users.extend(tx.user().filter(|_| !moved.is_empty()));
        report.changes.extend(moved.into_iter().map(|(record, from)| touched(tx, record, from)));
        report.bodies_erased += tx.staged().filter(|c| matches!(c, Change::Erased(_))).count();
    }
    report
}

/// A report as a user may see it: without what it touched of other members'.
pub(super) fn seen_by(cascade: &mut Cascade<'_>, user: Option<&str>, mut report: Report) -> Report {
    let Some(user) = user else { return report };
    let mut shared = HashSet::new();
    for tx in cascade.opened().filter(|tx| matches!(tx.log, Log::Space(..))) {
        shared.extend(tx.records.iter().filter(|it| sharer_of(it) == Some(user)).map(|it| it.id()));
    }
    for list in [&mut report.changes, &mut report.kept] {
        list.retain(|it| match &it.space {
            Some(_) => shared.contains(&it.memory),
            None => it.user.as_deref().is_none_or(|owner| owner == user),
        });
    }
    report.users.retain(|other| other == user);
    report
}

/// Finishes a report outside its cascade: a preview gets its texts, and deleted rows are cleared
/// out of the database's files.
pub(crate) fn finish(engine: &Engine, tenant: &str, mut report: Report) -> Result<Report> {
    if report.applied {
        report.remains = (report.bodies_erased > 0).then(|| scrub(engine)).flatten();
        return Ok(report);
    }
    for list in [&mut report.changes, &mut report.kept] {
        for run in list.chunk_by_mut(|a, b| (&a.user, &a.space) == (&b.user, &b.space)) {
            let space = run[0].space.clone().map(|name| Log::Space(tenant.to_owned(), name));
            let log = space.unwrap_or_else(|| Log::within(tenant, run[0].user.as_deref()));
            if !add_texts(engine, &log, run)? && log.space().is_some() {
                add_texts(engine, &log.collection(), run)?;
            }
        }
    }
    Ok(report)
}

/// Gives their texts to those that are in this log, and says whether all are.
fn add_texts(engine: &Engine, log: &Log, run: &mut [Touched]) -> Result<bool> {
    engine.read(log, |tx| {
        for touched in &mut *run {
            let Some(record) = tx.records.find(touched.memory) else { continue };
            touched.text = tx.text(record)?.map(|text| text.text.clone());
        }
        Ok(run.iter().all(|touched| tx.records.find(touched.memory).is_some()))
    })
}

/// The deletion is committed by now, so a failure here is something to say and not an error.
pub(crate) fn scrub(engine: &Engine) -> Option<String> {
    engine.vault().store.scrub().unwrap_or_else(|error| {
        Some(format!("Deleted rows may stay in the database's files until the next sweep: {error}"))
    })
}
