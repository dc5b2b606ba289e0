//! Running the rules that need no model over what is new in one log.

use std::collections::HashMap;

use jiff::Timestamp;
use memvouch_core::{
    Channel, Digest, RecordId,
    detect::{AlertKind, History, Sign, Signal, Words, minutes_before},
    event::BodyKind,
};
use memvouch_store::LogId;

use crate::{
    Error, Memvouch, Result,
    book::{Book, Finder},
};

/// How far this process has scanned a log.
#[derive(Clone, Copy)]
pub(super) struct Scanned {
    epoch: u64,
    seq: u64,
    tick: u64,
}

/// For each kind of alert, how far a reviewer has dealt with one log's evidence.
pub(super) type Resolved = HashMap<AlertKind, u64>;

impl Memvouch {
    pub(super) fn scan_if_changed(&self, log: &LogId) -> Result<usize> {
        let scanned = self.parts.watcher.scanned.lock().get(log).map(|scanned| scanned.seq);
        if scanned == Some(self.head_of(log)?) { Ok(0) } else { self.scan(log) }
    }

    /// Where a log claims to end. This is only a hint, and nothing is verified.
    pub(super) fn head_of(&self, log: &LogId) -> Result<u64> {
        Ok(self.parts.store.last_event(log)?.map_or(0, |last| last.seq))
    }

    /// Raises the alerts that a log calls for, and returns how many are new or have grown.
    pub(super) fn scan(&self, log: &LogId) -> Result<usize> {
        let before = self.parts.watcher.scanned.lock().get(log).copied();
        let found = self.resolved(log).and_then(|resolved| {
            self.read(log, |book| {
                let epoch = book.ledger.epoch;
                let tick = before.filter(|before| before.epoch == epoch).map_or(0, |b| b.tick);
                let mut signals = book.signals(tick, &resolved)?;
                signals.extend((!book.damaged.is_empty()).then(|| self.damage(book.faults())));
                Ok((signals, Scanned { epoch, seq: book.head.seq, tick: book.ledger.tick }))
            })
        });
        match found {
            Err(Error::Integrity(_)) => self.raise(log, &[self.damage(vec![None])]),
            found => {
                let (signals, scanned) = found?;
                let raised = self.raise(log, &signals)?;
                self.parts.watcher.scanned.lock().insert(log.clone(), scanned);
                Ok(raised)
            }
        }
    }

    pub(super) fn resolved(&self, log: &LogId) -> Result<Resolved> {
        self.read_tenant(&log.tenant, |book| {
            let reach = |kind: &AlertKind| (*kind, book.ledger.watch.resolved(&log.user, *kind));
            Ok(AlertKind::ALL.iter().map(reach).collect())
        })
    }

    /// The signal for these faults, each with its record if it has one. It is new whenever there
    /// are more of them.
    pub(super) fn damage(&self, faults: Vec<Option<RecordId>>) -> Signal {
        let (count, at) = (faults.len(), self.now());
        let sign = |record| Sign { order: count as u64, at, record, source: None, action: None };
        Signal {
            kind: AlertKind::Integrity,
            severity: self.parts.policy.alerts.integrity_severity,
            signs: faults.into_iter().map(sign).collect(),
            measured: count as f64,
            threshold: 1.0,
        }
    }
}

impl Book {
    fn faults(&self) -> Vec<Option<RecordId>> {
        let record = |(kind, id): &(BodyKind, Digest)| {
            matches!(kind, BodyKind::Text | BodyKind::Vector).then_some(RecordId(id.0))
        };
        self.damaged.iter().map(record).collect()
    }

    /// The moment before which nothing is evidence.
    pub(super) fn lookback(&self) -> Timestamp {
        minutes_before(self.now, self.parts.policy.alerts.lookback_days * 24 * 60)
    }

    pub(super) fn history_since(&self, scanned: u64) -> History<'_> {
        let (ledger, settings) = (&self.ledger, &self.parts.policy.alerts);
        History { ledger, settings, from: self.lookback(), scanned }
    }

    fn signals(&mut self, scanned: u64, resolved: &Resolved) -> Result<Vec<Signal>> {
        let mut texts = HashMap::new();
        for record in self.history_since(scanned).records_read() {
            texts.extend(self.text(record)?.map(|text| (record, text)));
        }
        let origins = self.origins_since(scanned)?;
        let words = |record: usize| {
            let text = texts.get(&record)?;
            let slot = text.predicate.as_deref().zip(text.value.as_deref());
            Some(Words { text: &text.text, slot })
        };
        Ok(self.history_since(scanned).signals(words, &origins, |kind| resolved[&kind]))
    }

    /// One digest for each page, file or text behind recent proposals, the same for every user.
    pub(super) fn origins_since(&mut self, scanned: u64) -> Result<HashMap<usize, Digest>> {
        let sources = Vec::from_iter(self.history_since(scanned).sources_read());
        let (origins, tagger) = (self.origins(&sources)?, self.tagger());
        let digests = origins.into_iter().filter_map(|(source, origin)| {
            // A tool's name stands for all that it ever returns, which is not one source.
            let is_tool = self.ledger.sources[source].observed.channel == Channel::Tool;
            let name = origin.url.or(origin.name.filter(|_| !is_tool));
            Some((source, name.map(|name| tagger.tag(Finder::Name(&name))).or(origin.digest)?))
        });
        Ok(digests.collect())
    }
}
