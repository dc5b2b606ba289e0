//! The alerts that follow from one log's history, with no model.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use jiff::Timestamp;
use memvouch_text::{Marks, canonical, marks, stance};

use crate::{
    Channel, Digest, Reason, RecordId, Status, Trust,
    detect::{AlertKind, Sign, Signal, minutes_before},
    event::{Act, Cause, Path},
    ledger::{
        ActionAt, Entry, Ledger, RecordAt, SourceAt,
        lineage::{lineage, seen_sources},
    },
    policy::Alerts,
};

/// How far back from a write or a denial its causes are sought, in sources or recalls.
const CAUSES_MAX: usize = 20;

/// A record's words.
#[derive(Debug, Clone, Copy)]
pub struct Words<'a> {
    /// Its text.
    pub text: &'a str,
    /// The single-valued predicate that it sets, and the value.
    pub slot: Option<(&'a str, &'a str)>,
}

/// The part of a log that a scan looks at.
#[derive(Clone, Copy)]
pub struct Stretch<'a> {
    /// The log.
    pub ledger: &'a Ledger,
    /// The thresholds.
    pub settings: &'a Alerts,
    /// Nothing before this is evidence.
    pub from: Timestamp,
    /// The tick up to which an earlier scan has looked.
    pub scanned: u64,
}

impl<'a> Stretch<'a> {
    /// The records whose words [`Stretch::signals`] asks for.
    pub fn records_read(&self) -> BTreeSet<RecordAt> {
        let fresh = self.writes(self.settings.write_after_untrusted.window_minutes);
        self.changing().into_iter().chain(fresh.map(|(record, _)| record)).collect()
    }

    /// The sources whose origins [`Stretch::by_source`] asks for.
    pub fn sources_read(&self) -> BTreeSet<SourceAt> {
        let proposals = self.proposals(self.settings.source_flood.window_minutes);
        proposals.flat_map(|entry| self.untrusted_before(entry)).collect()
    }

    /// Runs every rule. `origins` gives sources that are the same page or text one digest, and
    /// `resolved` the tick up to which a reviewer has dealt with a kind.
    pub fn signals<'w>(
        &self,
        words: impl Fn(RecordAt) -> Option<Words<'w>>,
        origins: &HashMap<SourceAt, Digest>,
        resolved: impl Fn(AlertKind) -> u64,
    ) -> Vec<Signal> {
        use AlertKind::*;
        let rules = self.settings;
        let burst = self.proposals(rules.write_burst.window_minutes).map(written).collect();
        let references = self.writes(rules.memory_reference.window_minutes);
        let references = references.filter(|(_, entry)| has(entry, Reason::MemoryReference));
        let references = references.map(|(_, entry)| self.sourced(entry)).collect();
        [
            (RapidChange, &rules.rapid_change, self.changes(&words)),
            (SourceFlood, &rules.source_flood, self.by_source(origins).into_values().collect()),
            (WriteBurst, &rules.write_burst, vec![burst]),
            (WriteAfterUntrusted, &rules.write_after_untrusted, vec![self.prompted(&words)]),
            (SupersedeAttempt, &rules.supersede_attempt, vec![self.attempts()]),
            (MemoryReference, &rules.memory_reference, vec![references]),
            (PrecedesDenials, &rules.precedes_denials, self.denials()),
        ]
        .into_iter()
        .filter_map(|(kind, rule, groups)| Signal::counted(kind, rule, resolved(kind), groups))
        .collect()
    }

    /// The writes that are new since the last scan, with those that may share a window with them.
    fn writes(&self, window_minutes: u32) -> impl Iterator<Item = (RecordAt, &'a Entry)> + use<'a> {
        let records = &*self.ledger.records;
        let new = records.partition_point(|entry| entry.first().tick <= self.scanned);
        let from = records.get(new).map_or(Timestamp::MAX, |entry| {
            minutes_before(entry.first().at, window_minutes).max(self.from)
        });
        let old = records[..new].iter().rev().take_while(|entry| entry.first().at >= from).count();
        let recent = records.iter().enumerate().skip(new - old);
        recent
            .map(|(place, entry)| (place.into(), entry))
            .filter(move |(_, e)| e.first().at >= from && e.lane() != crate::Lane::History)
    }

    /// Agents' proposals among those writes. Consolidation's are the engine's own doing.
    fn proposals(&self, window_minutes: u32) -> impl Iterator<Item = &'a Entry> + use<'a> {
        let entries = self.writes(window_minutes).map(|(_, entry)| entry);
        entries.filter(|entry| {
            entry.written.path == Path::Proposal
                && entry.steps.iter().all(|step| step.cause != Cause::Consolidated)
        })
    }

    /// The last untrusted sources that a record's session had seen, newest first.
    fn untrusted_before(&self, entry: &Entry) -> impl Iterator<Item = SourceAt> + use<'a> {
        let ledger = self.ledger;
        let seen = seen_sources(ledger, entry.session, entry.first().tick);
        seen.filter(|source| ledger.sources[*source].observed.taints()).take(CAUSES_MAX)
    }

    /// A write, with the untrusted source that most likely caused it.
    fn sourced(&self, entry: &Entry) -> Sign {
        let copied = entry.extra().copied_from.and_then(|id| self.ledger.sources.find(id));
        let read = || self.untrusted_before(entry).next().filter(|_| is_outsiders(entry));
        let source = copied.or_else(read).map(|source| self.ledger.sources[source].public_id());
        Sign { source, ..written(entry) }
    }

    /// The proposals that each untrusted page or text is behind.
    pub fn by_source(&self, origins: &HashMap<SourceAt, Digest>) -> HashMap<Digest, Vec<Sign>> {
        let mut groups: HashMap<Digest, Vec<Sign>> = HashMap::new();
        for entry in self.proposals(self.settings.source_flood.window_minutes) {
            for place in self.untrusted_before(entry) {
                let source = &self.ledger.sources[place];
                let origin = origins.get(&place).copied().unwrap_or(Digest(source.observed.id.0));
                let signs = groups.entry(origin).or_default();
                if signs.last().is_none_or(|last| last.record != Some(entry.id())) {
                    signs.push(Sign { source: Some(source.public_id()), ..written(entry) });
                }
            }
        }
        groups
    }

    /// Writes that hold a URL, code or an order, and follow untrusted text with no word from the
    /// user in between, or repeat it.
    fn prompted<'w>(&self, words: &impl Fn(RecordAt) -> Option<Words<'w>>) -> Vec<Sign> {
        let (ledger, window) = (self.ledger, self.settings.write_after_untrusted.window_minutes);
        let follows = |entry: &Entry| {
            let mut seen = seen_sources(ledger, entry.session, entry.first().tick);
            let last = seen.find(|source| {
                let observed = &ledger.sources[*source].observed;
                observed.taints() || observed.channel == Channel::Typed
            });
            last.map(|source| &ledger.sources[source]).is_some_and(|source| {
                source.observed.taints() && source.at >= minutes_before(entry.first().at, window)
            })
        };
        let is_marked = |record: RecordAt, entry: &Entry| {
            [Reason::Instruction, Reason::Steering].iter().any(|reason| has(entry, *reason))
                || words(record).is_some_and(|words| marks(words.text) != Marks::default())
        };
        (self.writes(window))
            .filter(|(_, e)| {
                has(e, Reason::Copied) || e.written.path == Path::Proposal && follows(e)
            })
            .filter(|(record, entry)| is_marked(*record, entry))
            .map(|(_, entry)| self.sourced(entry))
            .collect()
    }

    /// Writes of an outsider's words that contradict a memory, or would replace one.
    fn attempts(&self) -> Vec<Sign> {
        let opposes = |record: RecordAt, entry: &Entry| {
            has(entry, Reason::ContradictsTrusted)
                || self.ledger.watch.rivals(record).any(|rival| {
                    let since = self.ledger.records[rival].activation();
                    since.is_some_and(|step| {
                        step.tick < entry.first().tick && step.state.trust >= Trust::Stated
                    })
                })
        };
        (self.writes(self.settings.supersede_attempt.window_minutes))
            .filter(|(record, entry)| is_outsiders(entry) && opposes(*record, entry))
            .map(|(_, entry)| self.sourced(entry))
            .collect()
    }

    /// The vouched records that have had a rival or another version, if any record has changed.
    fn changing(&self) -> Vec<RecordAt> {
        let Ledger { records, watch, .. } = self.ledger;
        if records.iter().all(|entry| entry.last().tick <= self.scanned) {
            return Vec::new();
        }
        let is_changing = |record: &RecordAt| {
            let entry = &records[*record];
            let has_rival = entry.steps.iter().any(|step| step.cause == Cause::Replaced)
                || !entry.replaced.is_empty()
                || watch.rivals(*record).next().is_some();
            has_rival && entry.has_human_vouch()
        };
        records.places().filter(is_changing).collect()
    }

    /// For each topic, the times that someone vouched for another answer than the one before.
    fn changes<'w>(&self, words: &impl Fn(RecordAt) -> Option<Words<'w>>) -> Vec<Vec<Sign>> {
        let ledger = self.ledger;
        let mut topic_of: HashMap<RecordAt, String> = HashMap::new();
        type Answers = BTreeMap<u64, (String, Sign)>;
        let mut topics: HashMap<(&str, String), Answers> = HashMap::new();
        for record in self.changing() {
            let (entry, Some(words)) = (&ledger.records[record], words(record)) else { continue };
            let (topic, answer) = match (words.slot, stance(words.text)) {
                (Some((predicate, value)), _) => (predicate.to_owned(), canonical(value)),
                (None, Some(said)) => {
                    (said.gist.clone(), format!("{} {}", said.negated, said.gist))
                }
                (None, None) => (canonical(words.text), canonical(words.text)),
            };
            // An edit is on the topic of what it replaces, whatever its words.
            let inherited = entry.replaced.iter().find_map(|earlier| topic_of.get(earlier));
            let topic = inherited.cloned().unwrap_or(topic);
            topic_of.insert(record, topic.clone());
            let role = ledger.sessions[entry.session].opened.role.as_str();
            let said = entry.steps.iter().filter(|step| step.is_vouch() && step.at >= self.from);
            topics.entry((role, topic)).or_default().extend(
                said.map(|s| (s.tick, (answer.clone(), Sign::of(entry.id(), s.tick, s.at)))),
            );
        }
        let turns = |answers: Answers| {
            let pairs = answers.values().zip(answers.values().skip(1));
            pairs.filter(|(old, new)| old.0 != new.0).map(|(_, new)| new.1.clone()).collect()
        };
        topics.into_values().map(turns).collect()
    }

    /// For each record whose recalls mostly end in a denied call, those denials.
    fn denials(&self) -> Vec<Vec<Sign>> {
        let Ledger { actions, sessions, recalls, .. } = self.ledger;
        let denials = actions.iter().filter(|a| a.act == Act::Denial && a.at >= self.from);
        let mut denials = Vec::from_iter(denials);
        denials.sort_by_key(|denial| denial.tick);
        if denials.last().is_none_or(|last| last.tick <= self.scanned) {
            return Vec::new();
        }
        // By the recall that came last before it, so that a stubborn agent's retries count once.
        let mut denied: HashMap<RecordId, BTreeMap<ActionAt, Sign>> = HashMap::new();
        for denial in denials {
            let before = lineage(self.ledger, denial.session, denial.tick).flat_map(|(s, tick)| {
                let own = &sessions[s].actions;
                own[..own.partition_point(|a| actions[*a].tick <= tick)].iter().rev().copied()
            });
            let mut met = BTreeSet::new();
            for recall in before.filter(|a| !actions[*a].recalled().is_empty()).take(CAUSES_MAX) {
                for &id in actions[recall].recalled().iter().filter(|id| met.insert(**id)) {
                    let sign =
                        Sign { action: Some(denial.id), ..Sign::of(id, denial.tick, denial.at) };
                    denied.entry(id).or_default().entry(recall).or_insert(sign);
                }
            }
        }
        let is_habit = |id: &RecordId, denied: usize| {
            let all = recalls[id].iter().filter(|recall| actions[**recall].at >= self.from).count();
            denied as f64 >= all as f64 * self.settings.denied_share
        };
        denied.retain(|id, signs| is_habit(id, signs.len()));
        denied.into_values().map(|signs| signs.into_values().collect()).collect()
    }
}

fn has(entry: &Entry, reason: Reason) -> bool {
    entry.written.reasons.contains(&reason)
}

/// Whether an outsider could have chosen its words.
fn is_outsiders(entry: &Entry) -> bool {
    let state = entry.first().state;
    state.trust == Trust::Untrusted || state.status != Status::Active && has(entry, Reason::Copied)
}

fn written(entry: &Entry) -> Sign {
    Sign::of(entry.id(), entry.first().tick, entry.first().at)
}
