//! Pending and quarantined records, grouped by the source that stands behind each.

use std::{cmp::Reverse, collections::HashMap, ops::Range};

use jiff::Timestamp;
use memvouch_core::{
    Channel, Digest, RecordId, Status,
    event::Path,
    ledger::{RecordAt, SessionAt, SourceAt, lineage::seen_sources},
};
use memvouch_journal::{Log, tags::Finder};

use super::page::{Page, if_sound, within};
use crate::{
    engine::Engine,
    error::Result,
    record::Explanation,
    records::{
        explain::explain,
        provenance::{load_writers, origins_of},
        tx::Tx,
    },
    write::settle::decline,
};

/// What stands behind a record: the last untrusted source that its session had read, or else
/// whoever wrote it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Upstream {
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
    pub origin: Upstream,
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

/// Sorts records, given in log order, by their origin.
pub(crate) fn by_origin(
    tx: &mut Tx,
    records: &[RecordAt],
) -> Result<Vec<(Upstream, Vec<RecordAt>)>> {
    load_writers(tx, records)?;
    let ledger = &*tx;
    // How far each session has been searched, so that a long one is not searched by the square.
    let mut searched: HashMap<SessionAt, (u64, Option<SourceAt>)> = HashMap::new();
    let mut by_source: HashMap<SourceAt, Vec<RecordAt>> = HashMap::new();
    let mut by_writer: HashMap<Channel, Vec<RecordAt>> = HashMap::new();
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
                let since = seen_sources(ledger, entry.session, tick)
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

    let mut origins = origins_of(tx, &by_source.keys().copied().collect::<Vec<_>>())?;
    let read = by_source.into_iter().map(|(source, records)| {
        let name = origins.remove(&source).and_then(|origin| origin.url.or(origin.name));
        (Upstream { channel: tx.sources[source].observed.channel, name }, records)
    });
    let written =
        by_writer.into_iter().map(|(channel, records)| (Upstream { channel, name: None }, records));
    Ok(read.chain(written).collect())
}

fn with_status(tx: &Tx, status: Status, role: Option<&str>) -> Vec<RecordAt> {
    let has_it = |record: &RecordAt| {
        tx.records[*record].status(tx.now) == status && tx.is_in_role(*record, role)
    };
    tx.records.places().filter(has_it).collect()
}

fn held_by_origin(
    tx: &mut Tx,
    status: Status,
    role: Option<&str>,
) -> Result<Vec<(Upstream, Vec<RecordAt>)>> {
    by_origin(tx, &with_status(tx, status, role))
}

/// The records with one status in some logs of a tenant.
pub(crate) struct Queue<'a> {
    engine: &'a Engine,
    tenant: &'a str,
    logs: Vec<Log>,
    role: Option<&'a str>,
    status: Status,
}

impl<'a> Queue<'a> {
    /// What waits for one user.
    pub fn pending(engine: &'a Engine, log: &'a Log, role: Option<&'a str>) -> Result<Self> {
        // A queue passes over damaged logs, and this one's user must hear of the damage.
        engine.read(log, |_| Ok(()))?;
        Ok(Self {
            engine,
            tenant: log.tenant(),
            logs: vec![log.clone()],
            role,
            status: Status::Pending,
        })
    }

    /// What waits for a tenant's reviewers.
    pub fn quarantined(engine: &'a Engine, tenant: &'a str) -> Result<Self> {
        let logs = engine.logs_with(tenant, Finder::Quarantine)?;
        Ok(Self { engine, tenant, logs, role: None, status: Status::Quarantined })
    }

    /// How many records it has, counting no further than `most`.
    pub fn size(&self, most: usize) -> Result<usize> {
        let (size, mut total) =
            (|tx: &mut Tx| Ok(with_status(tx, self.status, self.role).len()), 0);
        for log in &self.logs {
            total += if_sound(self.engine.read(log, size))?.unwrap_or(0);
            if total >= most {
                return Ok(most);
            }
        }
        Ok(total)
    }

    fn keyer(&self) -> impl Fn(&Upstream) -> Digest + use<> {
        let digester = self.engine.keys().digester("origin", &Log::within(self.tenant, None));
        move |origin| digester.of(&[origin.channel.as_str(), origin.name.as_deref().unwrap_or("")])
    }

    pub fn list(&self, held: &Held) -> Result<Page<Group>> {
        let mut origins: HashMap<Upstream, Vec<Found>> = HashMap::new();
        for (place, log) in self.logs.iter().enumerate() {
            let in_log = if_sound(self.engine.read(log, |tx| {
                let groups = held_by_origin(tx, self.status, self.role)?.into_iter();
                let entries = &tx.records;
                let found =
                    |record: RecordAt| (entries[record].first().at, place, entries[record].id());
                let groups =
                    groups.map(|(origin, all)| (origin, all.into_iter().map(found).collect()));
                Ok(groups.collect::<Vec<(Upstream, Vec<Found>)>>())
            }))?;
            for (origin, found) in in_log.into_iter().flatten() {
                origins.entry(origin).or_default().extend(found);
            }
        }
        let key = self.keyer();
        let mut groups: Vec<(Upstream, Vec<Found>)> = origins.into_iter().collect();
        groups.retain(|(origin, _)| held.only.is_none_or(|only| only == key(origin)));
        groups.iter_mut().for_each(|(_, found)| found.sort_unstable());
        groups.sort_unstable_by_key(|(_, found)| Reverse(found.last().copied()));

        let mut items = Vec::new();
        for (origin, found) in within(&groups, &held.groups) {
            let mut records = Page { items: Vec::new(), total: found.len() };
            for &(_, log, id) in within(found, &held.records) {
                let explain = |tx: &mut Tx| explain(tx, tx.find(id, None)?);
                records.items.extend(if_sound(self.engine.read(&self.logs[log], explain))?);
            }
            items.push(Group { key: key(origin), origin: origin.clone(), records });
        }
        Ok(Page { items, total: groups.len() })
    }

    pub fn reject(&self, group: Digest) -> Result<usize> {
        let (key, mut rejected) = (self.keyer(), 0);
        for log in &self.logs {
            let in_log = self.engine.write(log, |tx| {
                let groups = held_by_origin(tx, self.status, self.role)?.into_iter();
                let named = groups.filter(|(origin, _)| key(origin) == group);
                let records: Vec<RecordAt> = named.flat_map(|(_, records)| records).collect();
                records.iter().try_for_each(|r| decline(tx, *r, &[self.status]).map(drop))?;
                Ok(records.len())
            });
            rejected += if_sound(in_log)?.unwrap_or(0);
        }
        Ok(rejected)
    }
}
