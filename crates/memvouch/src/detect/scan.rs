//! Running the rules that need no model over what is new in one log.

use std::collections::HashMap;

use jiff::Timestamp;
use memvouch_core::{
    Channel, Digest, RecordId,
    detect::{AlertKind, Signal, minutes_before},
    event::BodyKind,
    ledger::{RecordAt, SourceAt},
    rules::{Stretch, Words},
};
use memvouch_journal::{Log, tags::Finder};

use super::{
    alerts::{damage, raise},
    crowding::crowding,
};
use crate::{
    engine::Engine,
    error::{Error, Result},
    records::{provenance::origins_of, tx::Tx},
};

/// How far this process has scanned a log.
#[derive(Clone, Copy)]
pub(crate) struct Scanned {
    epoch: u64,
    seq: u64,
    tick: u64,
}

/// For each kind of alert, how far a reviewer has dealt with one log's evidence.
pub(crate) type Resolved = HashMap<AlertKind, u64>;

pub(crate) fn scan_if_changed(engine: &Engine, log: &Log) -> Result<usize> {
    let scanned = engine.memo::<HashMap<Log, Scanned>>().lock().get(log).map(|scanned| scanned.seq);
    if scanned == Some(engine.vault().head_of(log)?) { Ok(0) } else { scan(engine, log) }
}

/// Raises the alerts that a log calls for, and returns how many are new or have grown.
pub(crate) fn scan(engine: &Engine, log: &Log) -> Result<usize> {
    let before = engine.memo::<HashMap<Log, Scanned>>().lock().get(log).copied();
    let found = resolved_in(engine, log).and_then(|resolved| {
        engine.read(log, |tx| {
            let epoch = tx.epoch();
            let tick = before.filter(|before| before.epoch == epoch).map_or(0, |b| b.tick);
            let mut signals = match log {
                Log::Collection(..) => Vec::from_iter(crowding(
                    tx,
                    &engine.model_choice()?.1,
                    resolved[&AlertKind::Crowding],
                )?),
                // What is in a space was scanned in its user's log.
                Log::Space(..) => Vec::new(),
                _ => signals_since(tx, tick, &resolved)?,
            };
            signals.extend((!tx.damaged.is_empty()).then(|| damage(engine, damaged_records(tx))));
            Ok((signals, Scanned { epoch, seq: tx.seq(), tick: tx.tick() }))
        })
    });
    match found {
        Err(Error::Integrity(_)) => raise(engine, log, &[damage(engine, vec![None])]),
        found => {
            let (signals, scanned) = found?;
            let raised = raise(engine, log, &signals)?;
            engine.memo::<HashMap<Log, Scanned>>().lock().insert(log.clone(), scanned);
            Ok(raised)
        }
    }
}

pub(crate) fn resolved_in(engine: &Engine, log: &Log) -> Result<Resolved> {
    engine.read_tenant(log.tenant(), |tx| {
        let reach =
            |kind: &AlertKind| (*kind, tx.watch.resolved(log.user().unwrap_or_default(), *kind));
        Ok(AlertKind::ALL.iter().map(reach).collect())
    })
}

fn damaged_records(tx: &Tx) -> Vec<Option<RecordId>> {
    let record = |(kind, id): &(BodyKind, Digest)| {
        matches!(kind, BodyKind::Text | BodyKind::Vector).then_some(RecordId(id.0))
    };
    tx.damaged.iter().map(record).collect()
}

/// The moment before which nothing is evidence.
pub(crate) fn lookback(tx: &Tx) -> Timestamp {
    minutes_before(tx.now, tx.policy.alerts.lookback_days * 24 * 60)
}

pub(crate) fn stretch_since(tx: &Tx, scanned: u64) -> Stretch<'_> {
    let (ledger, settings) = (&tx.journal, &tx.policy.alerts);
    Stretch { ledger, settings, from: lookback(tx), scanned }
}

fn signals_since(tx: &mut Tx, scanned: u64, resolved: &Resolved) -> Result<Vec<Signal>> {
    tx.load_all()?;
    let mut texts = HashMap::new();
    for record in stretch_since(tx, scanned).records_read() {
        texts.extend(tx.text(record)?.map(|text| (record, text)));
    }
    let origins = origins_since(tx, scanned)?;
    let words = |record: RecordAt| {
        let text = texts.get(&record)?;
        let slot = text.predicate.as_deref().zip(text.value.as_deref());
        Some(Words { text: &text.text, slot })
    };
    Ok(stretch_since(tx, scanned).signals(words, &origins, |kind| resolved[&kind]))
}

/// One digest for each page, file or text behind recent proposals, the same for every user.
pub(crate) fn origins_since(tx: &mut Tx, scanned: u64) -> Result<HashMap<SourceAt, Digest>> {
    tx.load_all()?;
    let sources = Vec::from_iter(stretch_since(tx, scanned).sources_read());
    let (origins, tagger) = (origins_of(tx, &sources)?, tx.tagger());
    let digests = origins.into_iter().filter_map(|(source, origin)| {
        // A tool's name stands for all that it ever returns, which is not one source.
        let is_tool = tx.sources[source].observed.channel == Channel::Tool;
        let name = origin.url.or(origin.name.filter(|_| !is_tool));
        Some((source, name.map(|name| tagger.tag(Finder::Name(&name))).or(origin.digest)?))
    });
    Ok(digests.collect())
}
