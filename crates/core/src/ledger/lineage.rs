//! Provenance. A proposal's parents are all that its session had seen by then, so the edges
//! follow from the order of the log and a long session does not store them by the square.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    state::Ledger,
    table::{ActionAt, RecordAt, SessionAt, SourceAt},
};
use crate::RecordId;

/// The tick that stands for now.
pub const NOW: u64 = u64::MAX;

/// A point in the provenance graph of one log.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Node {
    /// A source.
    Source(SourceAt),
    /// A typed turn as its session read it, apart from the memories that it made.
    Turn(SourceAt),
    /// A session.
    Session(SessionAt),
    /// A record.
    Record(RecordAt),
    /// A record of another log.
    Shared(RecordId),
}

/// Everything downstream of some nodes.
#[derive(Debug, Default)]
pub struct Reach {
    /// Each record, with the node that it was reached through; none for a starting point.
    pub records: BTreeMap<RecordAt, Option<Node>>,
    /// Each session, with the tick from which it was affected and the node that affected it.
    pub sessions: BTreeMap<SessionAt, (u64, Option<Node>)>,
}

/// Everything upstream of a point in a session.
#[derive(Debug, Default)]
pub struct Ancestry {
    /// The sources.
    pub sources: BTreeSet<SourceAt>,
    /// The recalled records.
    pub records: BTreeSet<RecordAt>,
    /// The sessions, each with the last tick that counts.
    pub sessions: BTreeMap<SessionAt, u64>,
}

/// The session and its ancestors, each with the last tick that counts for a moment in it.
pub fn lineage(
    ledger: &Ledger,
    session: SessionAt,
    tick: u64,
) -> impl Iterator<Item = (SessionAt, u64)> {
    std::iter::successors(Some((session, tick)), |&(session, tick)| {
        ledger[session].parent.filter(|(_, since)| *since <= tick)
    })
}

/// The sources that a session had seen by a tick, inherited ones too, newest first.
pub fn seen_sources(
    ledger: &Ledger,
    session: SessionAt,
    tick: u64,
) -> impl Iterator<Item = SourceAt> {
    lineage(ledger, session, tick).flat_map(|(session, tick)| {
        between(&ledger[session].sources, 0, tick, |s| ledger[s].tick).iter().rev().copied()
    })
}

/// The records that a session had recalled by a tick, inherited ones too, with repeats.
pub fn seen_records(
    ledger: &Ledger,
    session: SessionAt,
    tick: u64,
) -> impl Iterator<Item = RecordId> {
    lineage(ledger, session, tick).flat_map(|(session, tick)| {
        let actions = between(&ledger[session].actions, 0, tick, |a| ledger[a].tick);
        actions.iter().flat_map(|action| ledger[*action].recalled()).copied()
    })
}

/// Whether a session or an ancestor saw something since revoked, or began before its user was
/// forgotten.
pub fn is_revoked(ledger: &Ledger, session: SessionAt) -> bool {
    lineage(ledger, session, NOW).any(|(session, until)| {
        let session = &ledger[session];
        ledger.revoked_sessions.get(&session.opened.id).is_some_and(|tick| *tick <= until)
            || ledger.cleared.is_some_and(|(at, tick)| session.at <= at && session.tick < tick)
    })
}

/// All that a proposal made at this tick of the session would descend from. The walk goes on
/// through a recalled record only if `through` says so.
pub fn ancestry(
    ledger: &Ledger,
    starts: impl IntoIterator<Item = (SessionAt, u64)>,
    through: impl Fn(RecordAt) -> bool,
) -> Ancestry {
    let (mut found, mut work) = (Ancestry::default(), Vec::from_iter(starts));
    while let Some((place, tick)) = work.pop() {
        let done = found.sessions.get(&place).copied().unwrap_or(0);
        if tick <= done {
            continue;
        }
        found.sessions.insert(place, tick);
        let session = &ledger[place];
        work.extend(session.parent.filter(|(_, since)| *since <= tick));
        found.sources.extend(between(&session.sources, done, tick, |s| ledger[s].tick));
        let actions = between(&session.actions, done, tick, |a| ledger[a].tick);
        for record in actions.iter().flat_map(|a| ledger.places_of(ledger[*a].recalled())) {
            if found.records.insert(record) && through(record) {
                let entry = &ledger[record];
                found.sources.extend(&entry.turns);
                if entry.written.path.is_derived() {
                    work.push((entry.session, entry.first().tick));
                }
            }
        }
    }
    found
}

/// All that descends from the starting points, in a ledger that has read every session.
///
/// A proposal that the user has since typed themselves stands on that turn, and is spared.
pub fn descendants(ledger: &Ledger, starts: impl IntoIterator<Item = Node>) -> Reach {
    let mut reach = Reach::default();
    // Earliest first, so that each session is entered once, at its earliest affected tick.
    let mut work: BTreeSet<(u64, Node, Option<Node>)> =
        starts.into_iter().map(|node| (0, node, None)).collect();
    while let Some((tick, node, via)) = work.pop_first() {
        let next = Some(node);
        let recalled_by = |id: RecordId| {
            let recalls = ledger.recalls.get(&id).into_iter().flatten().map(|a| &ledger[*a]);
            recalls.map(move |action| (action.tick, Node::Session(action.session), next))
        };
        match node {
            Node::Source(place) => {
                let source = &ledger[place];
                work.insert((source.tick, Node::Session(source.session), next));
                work.extend(source.captures.iter().map(|r| (tick, Node::Record(*r), next)));
            }
            Node::Turn(place) => {
                work.insert((ledger[place].tick, Node::Session(ledger[place].session), next));
            }
            Node::Shared(id) => work.extend(recalled_by(id)),
            Node::Record(place) if !reach.records.contains_key(&place) => {
                reach.records.insert(place, via);
                work.extend(recalled_by(ledger[place].id()));
            }
            Node::Session(place) if !reach.sessions.contains_key(&place) => {
                reach.sessions.insert(place, (tick, via));
                let written = |record: RecordAt| ledger[record].first().tick;
                let later = between(&ledger[place].proposals, tick, NOW, written).iter();
                let unsaid = later.filter(|record| ledger[**record].turns.is_empty());
                work.extend(unsaid.map(|r| (written(*r), Node::Record(*r), next)));
                work.extend(ledger[place].children.iter().filter_map(|&child| {
                    let (_, since) = ledger[child].parent.filter(|(_, since)| *since > tick)?;
                    Some((since, Node::Session(child), next))
                }));
            }
            Node::Record(_) | Node::Session(_) => {}
        }
    }
    reach
}

/// The actions of the reached sessions, from the moment that each was affected.
pub fn actions_within(ledger: &Ledger, reach: &Reach) -> Vec<ActionAt> {
    let since = |(session, (tick, _)): (&SessionAt, &(u64, _))| {
        between(&ledger[*session].actions, tick.saturating_sub(1), NOW, |a| ledger[a].tick)
    };
    let mut actions = Vec::from_iter(reach.sessions.iter().flat_map(since).copied());
    actions.sort_by_key(|action| ledger[*action].tick);
    actions
}

/// The part of a list in log order whose ticks are after `after` and up to `until`.
fn between<At: Copy>(places: &[At], after: u64, until: u64, tick: impl Fn(At) -> u64) -> &[At] {
    let end = |limit| places.partition_point(|place| tick(*place) <= limit);
    &places[end(after)..end(until)]
}
