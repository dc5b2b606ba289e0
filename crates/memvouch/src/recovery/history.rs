//! Looking back: a user's history, the difference between two moments, snapshots and export.

use std::collections::BTreeSet;

use jiff::{Timestamp, tz::TimeZone};
use memvouch_core::{
    RecordId, Status,
    event::{BodyKind, Change},
};

use super::parse_moment;
use crate::{
    Error, Explanation, Record, Result, Reviewer, Transition, User,
    book::{Book, body},
    record::{Time, reply},
    scope::{check_id, tenant_log},
};

reply! {
    /// How the active records differ between two moments. Erased records never appear.
    #[derive(Default)]
    pub struct Diff {
        /// Active at the second moment and not at the first, as they were at the second.
        pub added: Vec<Record>,
        /// Active at the first moment and not at the second, as they were at the second.
        pub removed: Vec<Record>,
        /// Active at both with another trust or expiry, as they were at the second.
        pub changed: Vec<Record>,
    }

    /// A named moment of a tenant.
    pub struct Snapshot {
        /// Its name.
        pub name: String,
        /// The moment.
        #[schemars(with = "Time")]
        pub at: Timestamp,
    }
}

impl User {
    /// Every change to the user's records, oldest first; or only to one record and its versions.
    pub fn history(&self, memory: Option<RecordId>) -> Result<Vec<Transition>> {
        self.engine.read(&self.log, |book| {
            let mut records: Vec<usize> =
                (0..book.ledger.records.len()).filter(|r| self.sees(book, *r)).collect();
            if let Some(id) = memory {
                let mut family = BTreeSet::from([book.find(id, self.role.as_deref())?]);
                let links: Vec<(usize, usize)> = (records.iter())
                    .flat_map(|later| {
                        book.ledger.records[*later]
                            .replaced
                            .iter()
                            .map(|earlier| (*earlier, *later))
                    })
                    .collect();
                // Links run in log order, so one pass each way follows a chain to both its ends.
                for (earlier, later) in links.iter().chain(links.iter().rev()) {
                    if family.contains(earlier) || family.contains(later) {
                        family.extend([*earlier, *later]);
                    }
                }
                records = family.into_iter().collect();
            }
            let mut all = Vec::new();
            for record in records {
                all.extend(book.transitions(record)?);
            }
            all.sort_by_key(|(tick, _)| *tick);
            Ok(all.into_iter().map(|(_, transition)| transition).collect())
        })
    }

    /// What became active, stopped being active, or changed between two moments.
    pub fn diff(&self, from: Timestamp, to: Timestamp) -> Result<Diff> {
        self.engine.read(&self.log, |book| {
            let [added, removed, changed] = book.differences(from, to, self.role.as_deref());
            let mut at_end = |records: &[usize]| book.views(records, Some(to));
            Ok(Diff {
                added: at_end(&added)?,
                removed: at_end(&removed)?,
                changed: at_end(&changed)?,
            })
        })
    }

    /// Every record that still has its text, in any status, with its sources and history.
    pub fn export(&self) -> Result<Vec<Explanation>> {
        self.engine.read(&self.log, |book| {
            let kept = |record: &usize| {
                let text = body(BodyKind::Text, book.ledger.records[*record].id().0);
                self.sees(book, *record) && book.has(text)
            };
            let records: Vec<usize> = (0..book.ledger.records.len()).filter(kept).collect();
            records.into_iter().map(|record| book.explain(record)).collect()
        })
    }
}

impl Book {
    /// The records that were added, removed and changed between two moments.
    pub fn differences(
        &self,
        from: Timestamp,
        to: Timestamp,
        role: Option<&str>,
    ) -> [Vec<usize>; 3] {
        let [mut added, mut removed, mut changed] = Default::default();
        for (record, entry) in self.ledger.records.iter().enumerate() {
            let active = |at| {
                entry.step_at(at).map(|s| s.state).filter(|s| s.status_at(at) == Status::Active)
            };
            let hidden = role.is_some_and(|role| self.role_of(record) != role);
            let list: &mut Vec<usize> = match (active(from), active(to)) {
                _ if hidden || entry.state().status == Status::Erased => continue,
                (None, Some(_)) => &mut added,
                (Some(_), None) => &mut removed,
                (before, after) if before != after => &mut changed,
                _ => continue,
            };
            list.push(record);
        }
        [added, removed, changed]
    }
}

impl Reviewer {
    /// Names this moment, for use wherever a time is asked for. It copies nothing, so it cannot
    /// keep what is forgotten later.
    pub fn snapshot(&self, name: &str) -> Result<Snapshot> {
        check_id("a snapshot's name", name)?;
        if parse_moment(name, self.engine.now(), &TimeZone::UTC).is_ok() {
            return Err(Error::Invalid("a snapshot's name must not read as a time".into()));
        }
        self.engine.write_once(&tenant_log(&self.tenant), |book| {
            if book.ledger.snapshots.contains_key(name) {
                return Err(Error::Conflict(format!("there is a snapshot named {name:?} already")));
            }
            book.append(Change::Snapshot(name.to_owned()))?;
            Ok(Snapshot { name: name.to_owned(), at: book.now })
        })
    }

    /// The tenant's snapshots, oldest first.
    pub fn snapshots(&self) -> Result<Vec<Snapshot>> {
        let named =
            self.engine.read_tenant(&self.tenant, |book| Ok(book.ledger.snapshots.clone()))?;
        let mut snapshots: Vec<Snapshot> =
            named.into_iter().map(|(name, at)| Snapshot { name, at }).collect();
        snapshots.sort_by_key(|snapshot| snapshot.at);
        Ok(snapshots)
    }

    /// The moment that a snapshot's name or a date means. A time with no offset is read in `zone`.
    pub fn moment(&self, text: &str, zone: &TimeZone) -> Result<Timestamp> {
        let named = self
            .engine
            .read_tenant(&self.tenant, |book| Ok(book.ledger.snapshots.get(text).copied()))?;
        named.map_or_else(|| parse_moment(text, self.engine.now(), zone), Ok)
    }
}
