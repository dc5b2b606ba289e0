//! An attack's path, with its channels, classes and human decisions and none of its words.

use memvouch_core::{
    Channel, Class, Status,
    ledger::{Ledger, Node, Reach},
};

use crate::{engine::Cascade, error::Result, recover::target::Spread};

/// Enough to show the path, and below any rate limit.
const HOPS_MAX: usize = 50;

/// One step on the path, in a session of the user with this number.
pub(crate) struct Hop {
    pub user: usize,
    pub session: usize,
    pub kind: HopKind,
}

pub(crate) enum HopKind {
    /// The session begins to be affected, perhaps through its parent.
    Open(Option<usize>),
    Read(Channel),
    Recall,
    /// A proposal, which is the incident's target if it is the `start`.
    Propose {
        class: Class,
        confirmed: bool,
        start: bool,
    },
    /// The user typed it.
    Typed,
}

/// The first hops, user by user, in the order that they happened.
pub(super) fn path(cascade: &mut Cascade<'_>, spread: &Spread) -> Result<Vec<Hop>> {
    let mut all = Vec::new();
    for (user, (log, (_, reach))) in
        (1..).zip(spread.iter().filter(|(log, _)| log.user().is_some()))
    {
        let mut hops = hops(cascade.tx(log)?, reach);
        hops.sort_by_key(|(tick, ..)| *tick);
        let hops = hops.into_iter().map(|(_, session, kind)| Hop { user, session, kind });
        all.extend(hops.take(HOPS_MAX - all.len()));
    }
    Ok(all)
}

/// Each hop's tick, session and kind.
fn hops(ledger: &Ledger, reach: &Reach) -> Vec<(u64, usize, HopKind)> {
    let mut hops = Vec::new();
    for (&session, &(tick, via)) in &reach.sessions {
        let session = session.into();
        let (parent, cause) = match via {
            Some(Node::Session(parent)) => (Some(parent.into()), None),
            Some(Node::Record(_)) => (None, Some(HopKind::Recall)),
            Some(Node::Source(s)) => {
                (None, Some(HopKind::Read(ledger.sources[s].observed.channel)))
            }
            _ => (None, Some(HopKind::Read(Channel::Unknown))),
        };
        hops.push((tick, session, HopKind::Open(parent)));
        hops.extend(cause.map(|kind| (tick, session, kind)));
    }
    for (&record, via) in &reach.records {
        let entry = &ledger.records[record];
        let (tick, mut session) = (entry.first().tick, entry.session.into());
        if !entry.written.path.is_derived() || matches!(via, Some(Node::Source(_))) {
            hops.push((tick, session, HopKind::Typed));
        } else if entry.first().state.status != Status::Rejected || via.is_none() {
            if via.is_none() {
                // The target is this record, and not the rest of its session.
                session = ledger.sessions.len() + usize::from(record);
                hops.push((tick, session, HopKind::Open(None)));
            }
            let (class, confirmed) = (entry.written.class, entry.has_human_vouch());
            hops.push((tick, session, HopKind::Propose { class, confirmed, start: via.is_none() }));
        }
    }
    hops
}
