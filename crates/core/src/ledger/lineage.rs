//! Provenance. A proposal's parents are all that its session had seen by then, so the edges
//! follow from the order of the log and a long session does not store them by the square.

use std::collections::{BTreeMap, BTreeSet};

use super::Ledger;
use crate::RecordId;

/// A point in the provenance graph of one log.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Node {
    /// A source.
    Source(usize),
    /// A typed turn as its session read it, apart from the memories that it made.
    Turn(usize),
    /// A session.
    Session(usize),
    /// A record.
    Record(usize),
    /// A record of the tenant's log.
    Shared(RecordId),
}

/// Everything downstream of some nodes.
#[derive(Debug, Default)]
pub struct Reach {
    /// Each record, with the node that it was reached through; none for a starting point.
    pub records: BTreeMap<usize, Option<Node>>,
    /// Each session, with the tick from which it was affected and the node that affected it.
    pub sessions: BTreeMap<usize, (u64, Option<Node>)>,
}

/// Everything upstream of a point in a session.
#[derive(Debug, Default)]
pub struct Ancestry {
    /// The sources.
    pub sources: BTreeSet<usize>,
    /// The recalled records.
    pub records: BTreeSet<usize>,
    /// The sessions, each with the last tick that counts.
    pub sessions: BTreeMap<usize, u64>,
}

impl Ledger {
    /// The session and its ancestors, each with the last tick that counts for a moment in it.
    pub fn lineage(&self, session: usize, tick: u64) -> impl Iterator<Item = (usize, u64)> {
        std::iter::successors(Some((session, tick)), |&(session, _)| {
            let session = &self.sessions[session];
            Some((session.parent?, session.tick))
        })
    }

    /// The sources that a session had seen by a tick, inherited ones too, newest first.
    pub fn seen_sources(&self, session: usize, tick: u64) -> impl Iterator<Item = usize> {
        self.lineage(session, tick).flat_map(|(session, tick)| {
            let sources = &self.sessions[session].sources;
            let seen = sources.partition_point(|s| self.sources[*s].tick <= tick);
            sources[..seen].iter().rev().copied()
        })
    }

    /// The records that a session had recalled by a tick, inherited ones too, with repeats.
    pub fn seen_records(&self, session: usize, tick: u64) -> impl Iterator<Item = RecordId> {
        self.lineage(session, tick).flat_map(|(session, tick)| {
            let actions = self.sessions[session].actions.iter().map(|a| &self.actions[*a]);
            actions.take_while(move |a| a.tick <= tick).flat_map(|a| a.recalled()).copied()
        })
    }

    /// All that a proposal made at this tick of the session would descend from.
    /// The walk goes on through a recalled record only if `through` says so.
    pub fn ancestry(&self, session: usize, tick: u64, through: impl Fn(usize) -> bool) -> Ancestry {
        let mut found = Ancestry::default();
        let mut work = vec![(session, tick)];
        while let Some((place, tick)) = work.pop() {
            let done = found.sessions.get(&place).copied().unwrap_or(0);
            if tick <= done {
                continue;
            }
            found.sessions.insert(place, tick);
            let session = &self.sessions[place];
            work.extend(session.parent.map(|parent| (parent, session.tick)));
            found.sources.extend(between(&session.sources, done, tick, |s| self.sources[s].tick));
            let actions = between(&session.actions, done, tick, |a| self.actions[a].tick);
            let recalled = actions.iter().flat_map(|a| self.actions[*a].recalled());
            for record in recalled.filter_map(|id| self.records.find(*id)) {
                if found.records.insert(record) && through(record) {
                    let entry = &self.records[record];
                    found.sources.extend(&entry.turns);
                    if entry.written.path.is_derived() {
                        work.push((entry.session, entry.first().tick));
                    }
                }
            }
        }
        found
    }

    /// All that descends from the starting points. The cost grows with the answer alone.
    ///
    /// A proposal that the user has since typed themselves stands on that turn, and is spared.
    pub fn reach(&self, starts: impl IntoIterator<Item = Node>) -> Reach {
        let mut reach = Reach::default();
        // Earliest first, so that each session is entered once, at its earliest affected tick.
        let mut work: BTreeSet<(u64, Node, Option<Node>)> =
            starts.into_iter().map(|node| (0, node, None)).collect();
        while let Some((tick, node, via)) = work.pop_first() {
            let next = Some(node);
            let recalled_by = |id: RecordId| {
                let recalls = self.recalls.get(&id).into_iter().flatten();
                recalls
                    .map(|a| &self.actions[*a])
                    .map(move |a| (a.tick, Node::Session(a.session), next))
            };
            match node {
                Node::Source(place) => {
                    let source = &self.sources[place];
                    work.insert((source.tick, Node::Session(source.session), next));
                    work.extend(source.captures.iter().map(|r| (tick, Node::Record(*r), next)));
                }
                Node::Turn(place) => {
                    let source = &self.sources[place];
                    work.insert((source.tick, Node::Session(source.session), next));
                }
                Node::Shared(id) => work.extend(recalled_by(id)),
                Node::Record(place) if !reach.records.contains_key(&place) => {
                    reach.records.insert(place, via);
                    work.extend(recalled_by(self.records[place].id()));
                }
                Node::Session(place) if !reach.sessions.contains_key(&place) => {
                    reach.sessions.insert(place, (tick, via));
                    let session = &self.sessions[place];
                    let written = |r: usize| self.records[r].first().tick;
                    let later = between(&session.proposals, tick, u64::MAX, written).iter();
                    let unsaid = later.filter(|r| self.records[**r].turns.is_empty());
                    work.extend(unsaid.map(|r| (written(*r), Node::Record(*r), next)));
                    let opened = |s: usize| self.sessions[s].tick;
                    let children = between(&session.children, tick, u64::MAX, opened).iter();
                    work.extend(children.map(|s| (opened(*s), Node::Session(*s), next)));
                }
                Node::Record(_) | Node::Session(_) => {}
            }
        }
        reach
    }

    /// The actions of the reached sessions, from the moment that each was affected.
    pub fn actions_within<'a>(&'a self, reach: &'a Reach) -> impl Iterator<Item = usize> {
        reach.sessions.iter().flat_map(|(session, (tick, _))| {
            let actions = &self.sessions[*session].actions;
            between(actions, tick.saturating_sub(1), u64::MAX, |a| self.actions[a].tick)
                .iter()
                .copied()
        })
    }
}

/// The part of a list in log order whose ticks are after `after` and up to `until`.
fn between(places: &[usize], after: u64, until: u64, tick: impl Fn(usize) -> u64) -> &[usize] {
    let end = |limit| places.partition_point(|place| tick(*place) <= limit);
    &places[end(after)..end(until)]
}
