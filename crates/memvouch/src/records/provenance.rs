//! Where records came from, reading the activity that this takes.

use std::collections::{HashMap, HashSet};

use memvouch_core::{
    Channel, Class, Lane, Trust,
    event::{BodyKind, Strand},
    ledger::{
        RecordAt, SessionAt, SourceAt,
        lineage::{ancestry, seen_sources},
    },
};
use memvouch_journal::tags::Origin;

use super::tx::Tx;
use crate::{error::Result, record::SourceRef};

/// The origins of these sources. An erased or damaged one is left out.
pub(crate) fn origins_of(tx: &mut Tx, sources: &[SourceAt]) -> Result<HashMap<SourceAt, Origin>> {
    let ids: Vec<u64> = sources.iter().map(|s| tx.sources[*s].observed.id.0).collect();
    let bodies = tx.fetch_cached(BodyKind::Origin, ids.iter().copied())?;
    let found =
        sources.iter().zip(&ids).filter_map(|(source, id)| Some((*source, bodies.get(id)?)));
    found.map(|(source, body)| Ok((source, body.parse()?))).collect()
}

pub(crate) fn source_refs(tx: &mut Tx, sources: &[SourceAt]) -> Result<Vec<SourceRef>> {
    let origins = origins_of(tx, sources)?;
    Ok(sources.iter().map(|source| source_ref(tx, *source, origins.get(source))).collect())
}

pub(crate) fn source_ref(tx: &Tx, source: SourceAt, origin: Option<&Origin>) -> SourceRef {
    let source = &tx.sources[source];
    SourceRef {
        id: source.public_id(),
        session: source.observed.session,
        channel: source.observed.channel,
        name: origin.and_then(|origin| origin.name.clone()),
        url: origin.and_then(|origin| origin.url.clone()),
        version: origin.and_then(|origin| origin.version.clone()),
        untrusted: source.observed.taints(),
        observed_at: source.at,
    }
}

/// Reads the activity of the sessions that proposed any of these records.
pub(crate) fn load_writers(tx: &mut Tx, records: &[RecordAt]) -> Result<()> {
    let derived = records.iter().map(|r| &tx[*r].written).filter(|w| w.path.is_derived());
    let strands = Vec::from_iter(derived.map(|written| Strand::Session(written.session)));
    Ok(tx.load(strands)?)
}

/// The sources that a session had seen by a tick, and those behind each note that it had recalled.
pub(crate) fn parents_of(tx: &mut Tx, session: SessionAt, tick: u64) -> Result<Vec<SourceAt>> {
    let mut read = HashSet::new();
    loop {
        let found = ancestry(tx, [(session, tick)], |record| tx[record].lane() == Lane::Notes);
        let unread = found.sessions.keys().filter(|s| !tx[**s].whole && read.insert(**s));
        let unread = Vec::from_iter(unread.map(|s| Strand::Session(tx[*s].opened.id)));
        if unread.is_empty() {
            return Ok(found.sources.into_iter().collect());
        }
        tx.load(unread)?;
    }
}

/// A record's sources, newest first: the turns that said it, and what its session had seen, once
/// [`load_writers`] has read that.
pub(crate) fn sources_of(tx: &Tx, record: RecordAt) -> impl Iterator<Item = SourceAt> {
    let entry = &tx.records[record];
    let derived = entry.written.path.is_derived();
    let seen = derived.then(|| seen_sources(tx, entry.session, entry.first().tick));
    entry.turns.iter().rev().copied().chain(seen.into_iter().flatten())
}

/// The channel that best says where a record's words came from.
pub(crate) fn channel_of(tx: &Tx, record: RecordAt) -> Channel {
    let (ledger, entry) = (&tx.journal, &tx.records[record]);
    if let Some(turn) = entry.turns.first() {
        return ledger.sources[*turn].observed.channel;
    }
    let mut seen = seen_sources(ledger, entry.session, entry.first().tick)
        .map(|s| &ledger.sources[s].observed);
    match (entry.written.class, entry.first().state.trust == Trust::Untrusted) {
        (Class::VerifiedFact, _) => Channel::Tool,
        (_, true) => {
            seen.find(|source| source.taints()).map_or(Channel::Agent, |source| source.channel)
        }
        (_, false) => Channel::Assistant,
    }
}
