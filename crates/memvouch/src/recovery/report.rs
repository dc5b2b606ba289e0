//! What a destructive operation touched, or would touch.

use std::collections::BTreeMap;

use memvouch_core::{RecordId, Status};

use super::Receipt;
use crate::{Result, Run, book::Book, cascade::Cascade, record::reply};

reply! {
    /// What a revoke, forget, rollback, sweep or key retirement touched, or would touch.
    #[derive(Default)]
    pub struct Report {
        /// False for a preview.
        pub applied: bool,
        /// The records that change.
        pub changes: Vec<Touched>,
        /// After a forget: descendants that a person confirmed, which stay.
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
        /// Its user. Tenant-wide memory has none.
        pub user: Option<String>,
        /// Its status before.
        pub from: Status,
        /// Its status after.
        pub to: Status,
        /// Its words, in a preview only.
        pub text: Option<String>,
    }
}

impl Report {
    pub(crate) fn absorb(&mut self, other: Self) {
        self.applied |= other.applied;
        self.changes.extend(other.changes);
        self.kept.extend(other.kept);
        self.users.extend(other.users);
        self.bodies_erased += other.bodies_erased;
        self.damaged_users.extend(other.damaged_users);
    }
}

impl Book {
    /// The records that the operation under way has moved, each with its status before.
    fn moved(&self) -> BTreeMap<usize, Status> {
        let start = self.committed_tick();
        let entries =
            self.ledger.touched.iter().rev().map(|record| (*record, &self.ledger.records[*record]));
        (entries.take(self.staged_changes().len()))
            .filter(|(_, entry)| entry.last().tick > start)
            .filter_map(|(record, entry)| {
                let before = entry.steps.iter().rfind(|step| step.tick <= start)?;
                Some((record, before.state.status_at(self.now)))
            })
            .collect()
    }

    pub fn touched(&self, record: usize, from: Status) -> Touched {
        let entry = &self.ledger.records[record];
        Touched {
            memory: entry.id(),
            user: self.user(),
            from,
            to: entry.status(self.now),
            text: None,
        }
    }
}

impl Cascade<'_> {
    /// Reports all that the cascade has done so far.
    pub fn report(&mut self) -> Report {
        let damaged_users = self.damaged.iter().cloned().collect();
        let mut report =
            Report { applied: self.run == Run::Apply, damaged_users, ..Report::default() };
        for book in self.opened() {
            let moved = book.moved();
            report.users.extend(book.user().filter(|_| !moved.is_empty()));
            report
                .changes
                .extend(moved.into_iter().map(|(record, from)| book.touched(record, from)));
            let erased = |change: &&_| matches!(change, memvouch_core::event::Change::Erased(_));
            report.bodies_erased += book.staged_changes().iter().filter(erased).count();
        }
        report
    }
}

impl crate::Memvouch {
    /// Finishes a report outside its cascade: a preview gets its texts, and deleted rows are
    /// cleared out of the database's files.
    pub(crate) fn finish(&self, tenant: &str, mut report: Report) -> Result<Report> {
        if report.applied {
            if report.bodies_erased > 0 {
                report.remains = self.scrub();
            }
            return Ok(report);
        }
        for list in [&mut report.changes, &mut report.kept] {
            for of_user in list.chunk_by_mut(|a, b| a.user == b.user) {
                let log = memvouch_store::LogId::new(
                    tenant,
                    of_user[0].user.as_deref().unwrap_or_default(),
                );
                self.read(&log, |book| {
                    of_user.iter_mut().try_for_each(|touched| {
                        let text = book.text(book.find(touched.memory, None)?)?;
                        touched.text = text.map(|text| text.text.clone());
                        Ok(())
                    })
                })?;
            }
        }
        Ok(report)
    }

    /// The deletion is committed by now, so a failure here is something to say and not an error.
    pub(crate) fn scrub(&self) -> Option<String> {
        self.parts.store.scrub().unwrap_or_else(|error| {
            Some(format!(
                "Deleted rows may stay in the database's files until the next sweep: {error}"
            ))
        })
    }
}
