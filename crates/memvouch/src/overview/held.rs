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
    error::{Error, Result},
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
    /// Names the origin, and the records that it has now, in later calls.
    pub members: Members,
    /// The origin.
    pub origin: Upstream,
    /// Its records, oldest first.
    pub records: Page<Explanation>,
}

/// Which records a group had when it was listed.
#[derive(Debug, Clone, Copy)]
pub struct Members {
    /// Names the origin.
    pub key: Digest,
    /// How many records.
    pub count: usize,
    /// Binds their ids.
    pub digest: Digest,
}

/// Part of a queue.
#[derive(Debug, Clone)]
pub struct Groups {
    /// The groups asked for.
    pub page: Page<Group>,
    /// The users who are left out, since their logs fail verification.
    pub damaged_users: Vec<String>,
    /// How many of the records asked for are left out for the same reason.
    pub withheld: usize,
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

/// A held record: when it was written, which of the logs searched has it, its place and its id.
type Found = (Timestamp, usize, RecordAt, RecordId);
type ByOrigin = Vec<(Upstream, Vec<Found>)>;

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
            Path::Staff | Path::Host => (None, Channel::System),
            Path::Indexed => (entry.turns.first().copied(), Channel::Upload),
            Path::Shared => (None, Channel::Agent),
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

    fn members(&self, key: Digest, found: &[Found]) -> Members {
        let ids = String::from_iter(found.iter().map(|(.., id)| id.to_string()));
        let digester = self.engine.keys().digester("members", &Log::within(self.tenant, None));
        Members { key, count: found.len(), digest: digester.of(&[&ids]) }
    }

    /// The records of one origin or of each, oldest first; and the users who are passed over.
    fn gather(&self, only: Option<Digest>) -> Result<(ByOrigin, Vec<String>)> {
        let (mut origins, mut damaged) = (HashMap::<Upstream, Vec<Found>>::new(), Vec::new());
        for (place, log) in self.logs.iter().enumerate() {
            let in_log = if_sound(self.engine.read(log, |tx| {
                let groups = held_by_origin(tx, self.status, self.role)?.into_iter();
                let found = |at: RecordAt| (tx[at].first().at, place, at, tx[at].id());
                let groups =
                    groups.map(|(origin, all)| (origin, all.into_iter().map(found).collect()));
                Ok(groups.collect::<ByOrigin>())
            }))?;
            damaged.extend(in_log.is_none().then(|| log.id().user));
            for (origin, found) in in_log.into_iter().flatten() {
                origins.entry(origin).or_default().extend(found);
            }
        }
        let (key, mut groups) = (self.keyer(), Vec::from_iter(origins));
        groups.retain(|(origin, _)| only.is_none_or(|only| only == key(origin)));
        groups.iter_mut().for_each(|(_, found)| found.sort_unstable());
        Ok((groups, damaged))
    }

    pub fn list(&self, held: &Held) -> Result<Groups> {
        let ((mut groups, damaged_users), key) = (self.gather(held.only)?, self.keyer());
        groups.sort_unstable_by_key(|(_, found)| Reverse(found.last().copied()));
        let (mut items, mut withheld) = (Vec::new(), 0);
        for (origin, found) in within(&groups, &held.groups) {
            let mut records = Page { items: Vec::new(), total: found.len() };
            for &(_, log, _, id) in within(found, &held.records) {
                let explain = |tx: &mut Tx| explain(tx, tx.find(id, None)?);
                let shown = if_sound(self.engine.read(&self.logs[log], explain))?;
                withheld += usize::from(shown.is_none());
                records.items.extend(shown);
            }
            let members = self.members(key(origin), found);
            items.push(Group { members, origin: origin.clone(), records });
        }
        Ok(Groups { page: Page { items, total: groups.len() }, damaged_users, withheld })
    }

    /// Turns down those members, and none that came later.
    pub fn reject(&self, shown: Members) -> Result<usize> {
        let mut found = self.gather(Some(shown.key))?.0.pop().map(|g| g.1).unwrap_or_default();
        found.truncate(shown.count);
        if self.members(shown.key, &found).digest != shown.digest {
            return Err(Error::Conflict("some of those have been decided meanwhile".into()));
        }
        found.sort_unstable_by_key(|(_, log, ..)| *log);
        let mut rejected = 0;
        for of_log in found.chunk_by(|one, other| one.1 == other.1) {
            rejected += self.engine.write(&self.logs[of_log[0].1], |tx| {
                let mut held = tx.places_of(&Vec::from_iter(of_log.iter().map(|(.., id)| *id)));
                held.retain(|record| tx[*record].status(tx.now) == self.status);
                held.iter().try_for_each(|r| decline(tx, *r, &[self.status]).map(drop))?;
                Ok(held.len())
            })?;
        }
        Ok(rejected)
    }
}
