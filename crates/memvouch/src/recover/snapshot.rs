//! Snapshots. Each has a time of its own, which stands for the place that every log had reached.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use memvouch_core::{
    event::{BodyId, BodyKind, Change},
    ledger::Cut,
};
use memvouch_journal::{Depth, Journal, Log, body};

use super::moment::parse_moment;
use crate::{
    engine::Engine,
    error::{Error, Result},
    reply::{Time, reply},
    scope::check_id,
};

reply! {
    /// A named moment of a tenant.
    pub struct Snapshot {
        /// Its name.
        pub name: String,
        /// The moment.
        #[schemars(with = "Time")]
        pub at: Timestamp,
    }
}

/// The epoch and tick of each log of a tenant, by its name there. A damaged log has none.
type Places = BTreeMap<String, Option<(u64, u64)>>;

fn places_at(at: Timestamp) -> BodyId {
    body(BodyKind::Places, at.as_microsecond().cast_unsigned())
}

/// A time, with the places that it stands for if it is a snapshot's.
pub(super) struct Moment {
    at: Timestamp,
    places: Option<Places>,
}

impl Moment {
    pub fn of(engine: &Engine, tenant: &str, at: Timestamp) -> Result<Self> {
        let places = engine.read_tenant(tenant, |tx| tx.read(places_at(at)))?;
        Ok(Self { at, places })
    }

    /// The moment in one log.
    pub fn cut(&self, journal: &Journal) -> Cut {
        let place = |places: &Places| match places.get(&journal.log.id().user) {
            None => Some(0),
            Some(None) => None,
            Some(Some((epoch, tick))) if *epoch == journal.epoch() => Some(*tick),
            // After a restore from an earlier copy, the same ticks name other changes.
            Some(Some((_, tick))) => journal.restores.last().map(|restore| *restore.min(tick)),
        };
        Cut { at: self.at, tick: self.places.as_ref().and_then(place) }
    }
}

/// What a time means in one log, which must not be held meanwhile.
pub(crate) fn cut(engine: &Engine, log: &Log, at: Timestamp) -> Result<Cut> {
    let moment = Moment::of(engine, log.tenant(), at)?;
    engine.logs.read(log, Depth::End, |tx| Ok(moment.cut(tx)))
}

pub(crate) fn snapshot(engine: &Engine, tenant: &str, name: &str) -> Result<Snapshot> {
    check_id("a snapshot's name", name)?;
    if parse_moment(name, engine.now(), &TimeZone::UTC).is_ok() {
        return Err(Error::Invalid("a snapshot's name must not read as a time".into()));
    }
    let mut places = Places::new();
    for log in engine.vault().logs_of(tenant)? {
        let place = match engine.logs.read(&log, Depth::End, |tx| Ok((tx.epoch(), tx.tick()))) {
            Err(Error::Integrity(_)) => None,
            place => Some(place?),
        };
        places.insert(log.id().user, place);
    }
    engine.write_once(&Log::within(tenant, None), |tx| {
        if tx.snapshots.contains_key(name) {
            return Err(Error::Conflict(format!("there is a snapshot named {name:?} already")));
        }
        let mut at = tx.now;
        while tx.snapshots.values().any(|taken| *taken == at) {
            at += SignedDuration::from_micros(1);
        }
        tx.now = at;
        tx.append(Change::Snapshot(name.to_owned()))?;
        tx.keep(places_at(at), "", &places)?;
        Ok(Snapshot { name: name.to_owned(), at })
    })
}

pub(crate) fn snapshots(engine: &Engine, tenant: &str) -> Result<Vec<Snapshot>> {
    let named = engine.read_tenant(tenant, |tx| Ok(tx.snapshots.clone()))?;
    let mut snapshots = Vec::from_iter(named.into_iter().map(|(name, at)| Snapshot { name, at }));
    snapshots.sort_by_key(|snapshot| snapshot.at);
    Ok(snapshots)
}

pub(crate) fn moment(
    engine: &Engine,
    tenant: &str,
    text: &str,
    zone: &TimeZone,
) -> Result<Timestamp> {
    let named = engine.read_tenant(tenant, |tx| Ok(tx.snapshots.get(text).copied()))?;
    named.map_or_else(|| parse_moment(text, engine.now(), zone), Ok)
}
