//! Pending and quarantined records, grouped by the source that stands behind each.

use std::{cmp::Reverse, collections::HashMap, ops::Range};

use jiff::Timestamp;
use memvouch_core::{Channel, Digest, RecordId, Status, event::Path};
use memvouch_store::LogId;

use super::{Page, if_sound, within};
use crate::{
    Explanation, Memvouch, Result, Reviewer, User,
    book::{Book, Finder},
    scope::tenant_log,
};

/// What stands behind a record: the last untrusted source that its session had read, or else
/// whoever wrote it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin {
    /// How it arrived.
    pub channel: Channel,
    /// Its URL, or else its path or tool. An outsider may have chosen this.
    pub name: Option<String>,
}

/// The held records of one origin.
#[derive(Debug, Clone)]
pub struct Group {
    /// Names the origin in later calls.
    pub key: Digest,
    /// The origin.
    pub origin: Origin,
    /// Its records, oldest first.
    pub records: Page<Explanation>,
}

/// Which held records to list.
#[derive(Debug, Clone)]
pub struct Held {
    /// Only the group with this key.
    pub only: Option<Digest>,
    /// These groups, the one that grew last first.
    pub groups: Range<usize>,
    /// These records of each.
    pub records: Range<usize>,
}

/// A held record: when it was written, which of the logs searched has it, and its id.
type Found = (Timestamp, usize, RecordId);

impl Book {
    /// Sorts records, given in log order, by their origin.
    pub(super) fn by_origin(&mut self, records: &[usize]) -> Result<Vec<(Origin, Vec<usize>)>> {
        let ledger = &self.ledger;
        // How far each session has been searched, so that a long one is not searched by the square.
        let mut searched: HashMap<usize, (u64, Option<usize>)> = HashMap::new();
        let mut by_source: HashMap<usize, Vec<usize>> = HashMap::new();
        let mut by_writer: HashMap<Channel, Vec<usize>> = HashMap::new();
        for &record in records {
            let entry = &ledger.records[record];
            let tick = entry.first().tick;
            let (source, writer) = match entry.written.path {
                Path::Staff => (None, Channel::System),
                Path::Statement | Path::Request => {
                    let copied = entry.extra().copied_from;
                    (copied.and_then(|id| ledger.sources.find(id)), Channel::Typed)
                }
                Path::Proposal | Path::Import => {
                    let (until, last) = searched.entry(entry.session).or_default();
                    let since = ledger
                        .seen_sources(entry.session, tick)
                        .take_while(|source| ledger.sources[*source].tick > *until)
                        .find(|source| ledger.sources[*source].observed.taints());
                    (*until, *last) = (tick, since.or(*last));
                    (*last, Channel::Assistant)
                }
            };
            match source {
                Some(source) => by_source.entry(source).or_default().push(record),
                None => by_writer.entry(writer).or_default().push(record),
            }
        }

        let mut origins = self.origins(&by_source.keys().copied().collect::<Vec<_>>())?;
        let read = by_source.into_iter().map(|(source, records)| {
            let name = origins.remove(&source).and_then(|origin| origin.url.or(origin.name));
            (Origin { channel: self.ledger.sources[source].observed.channel, name }, records)
        });
        let written = by_writer
            .into_iter()
            .map(|(channel, records)| (Origin { channel, name: None }, records));
        Ok(read.chain(written).collect())
    }

    fn with_status(&self, status: Status, role: Option<&str>) -> Vec<usize> {
        let has_it = |record: &usize| {
            self.ledger.records[*record].status(self.now) == status
                && role.is_none_or(|role| self.role_of(*record) == role)
        };
        (0..self.ledger.records.len()).filter(has_it).collect()
    }

    fn held_by_origin(
        &mut self,
        status: Status,
        role: Option<&str>,
    ) -> Result<Vec<(Origin, Vec<usize>)>> {
        self.by_origin(&self.with_status(status, role))
    }
}

/// The records with one status in some logs of a tenant.
struct Queue<'a> {
    engine: &'a Memvouch,
    tenant: &'a str,
    logs: Vec<LogId>,
    role: Option<&'a str>,
    status: Status,
}

impl Queue<'_> {
    fn keyer(&self) -> impl Fn(&Origin) -> Digest + use<> {
        let digester = self.engine.parts.keys.get().digester("origin", &tenant_log(self.tenant));
        move |origin| digester.of(&[origin.channel.as_str(), origin.name.as_deref().unwrap_or("")])
    }

    fn list(&self, held: &Held) -> Result<Page<Group>> {
        let mut origins: HashMap<Origin, Vec<Found>> = HashMap::new();
        for (place, log) in self.logs.iter().enumerate() {
            let in_log = if_sound(self.engine.read(log, |book| {
                let groups = book.held_by_origin(self.status, self.role)?.into_iter();
                let entries = &book.ledger.records;
                let found =
                    |record: usize| (entries[record].first().at, place, entries[record].id());
                let groups =
                    groups.map(|(origin, all)| (origin, all.into_iter().map(found).collect()));
                Ok(groups.collect::<Vec<(Origin, Vec<Found>)>>())
            }))?;
            for (origin, found) in in_log.into_iter().flatten() {
                origins.entry(origin).or_default().extend(found);
            }
        }
        let key = self.keyer();
        let mut groups: Vec<(Origin, Vec<Found>)> = origins.into_iter().collect();
        groups.retain(|(origin, _)| held.only.is_none_or(|only| only == key(origin)));
        groups.iter_mut().for_each(|(_, found)| found.sort_unstable());
        groups.sort_unstable_by_key(|(_, found)| Reverse(found.last().copied()));

        let mut items = Vec::new();
        for (origin, found) in within(&groups, &held.groups) {
            let mut records = Page { items: Vec::new(), total: found.len() };
            for &(_, log, id) in within(found, &held.records) {
                let explain = |book: &mut Book| book.explain(book.find(id, None)?);
                records.items.extend(if_sound(self.engine.read(&self.logs[log], explain))?);
            }
            items.push(Group { key: key(origin), origin: origin.clone(), records });
        }
        Ok(Page { items, total: groups.len() })
    }

    fn reject(&self, group: Digest) -> Result<usize> {
        let (key, mut rejected) = (self.keyer(), 0);
        for log in &self.logs {
            let in_log = self.engine.write(log, |book| {
                let groups = book.held_by_origin(self.status, self.role)?.into_iter();
                let named = groups.filter(|(origin, _)| key(origin) == group);
                let records: Vec<usize> = named.flat_map(|(_, records)| records).collect();
                records.iter().try_for_each(|r| book.decline(*r, &[self.status]).map(drop))?;
                Ok(records.len())
            });
            rejected += if_sound(in_log)?.unwrap_or(0);
        }
        Ok(rejected)
    }
}

impl User {
    fn queue(&self) -> Result<Queue<'_>> {
        // A queue passes over damaged logs, and this one's user must hear of the damage.
        self.engine.read(&self.log, |_| Ok(()))?;
        Ok(Queue {
            engine: &self.engine,
            tenant: &self.log.tenant,
            logs: vec![self.log.clone()],
            role: self.role.as_deref(),
            status: Status::Pending,
        })
    }

    /// The records that wait for the user.
    #[doc(hidden)]
    pub fn pending_groups(&self, held: &Held) -> Result<Page<Group>> {
        self.queue()?.list(held)
    }

    /// Turns down every pending record of a group, and says how many there were.
    #[doc(hidden)]
    pub fn reject_group(&self, key: Digest) -> Result<usize> {
        self.queue()?.reject(key)
    }
}

impl Reviewer {
    fn queue(&self) -> Result<Queue<'_>> {
        let users = self.engine.users_with(&self.tenant, Finder::Quarantine)?;
        Ok(Queue {
            engine: &self.engine,
            tenant: &self.tenant,
            logs: users.iter().map(|user| self.log_of(user)).collect(),
            role: None,
            status: Status::Quarantined,
        })
    }

    /// How many records wait for a reviewer, counting no further than `most`.
    #[doc(hidden)]
    pub fn quarantine_size(&self, most: usize) -> Result<usize> {
        let size = |book: &mut Book| Ok(book.with_status(Status::Quarantined, None).len());
        let mut total = 0;
        for log in self.queue()?.logs {
            total += if_sound(self.engine.read(&log, size))?.unwrap_or(0);
            if total >= most {
                return Ok(most);
            }
        }
        Ok(total)
    }

    /// The records that wait for a reviewer.
    #[doc(hidden)]
    pub fn quarantine_groups(&self, held: &Held) -> Result<Page<Group>> {
        self.queue()?.list(held)
    }

    /// Turns down every quarantined record of a group, and says how many there were.
    #[doc(hidden)]
    pub fn reject_group(&self, key: Digest) -> Result<usize> {
        self.queue()?.reject(key)
    }
}
