//! Conflicts, as the user sees and settles them.

use memvouch_core::{
    Class, ConflictId, Lane, RecordId, Status, Trust,
    detect::{Basis, Link, Watched},
    event::{Cause, Change, Moved, State},
};
use memvouch_journal::Log;

use crate::{
    engine::Engine,
    error::{Error, Result},
    reach::spaces_of,
    record::Record,
    records::{
        content::Text,
        links::{is_live, opposites},
        list::{Filter, list},
        tx::Tx,
        views::{view, views},
    },
    reply::reply,
    write::{settle::decline, store::supersede},
};

reply! {
    /// Two records that cannot both be right.
    pub struct Conflict {
        /// Its id.
        pub id: ConflictId,
        /// Why they are thought to conflict.
        pub basis: Basis,
        /// The entailment model's score, if that is why.
        pub score: Option<f32>,
        /// The one that was last said earlier.
        pub older: Record,
        /// The other.
        pub newer: Record,
    }
}

impl Conflict {
    fn new(link: Link, older: Record, newer: Record) -> Self {
        Self { id: link.id(), basis: link.basis, score: link.score, older, newer }
    }
}

fn linked_conflicts(tx: &mut Tx, role: Option<&str>) -> Result<Vec<Conflict>> {
    let watch = &tx.watch;
    let open = watch.links.iter().rev().filter(|link| !watch.settled.contains(&link.id()));
    let mut conflicts = Vec::new();
    for link in open.copied().collect::<Vec<_>>() {
        let mut pair = [tx.find(link.pair[0], None)?, tx.find(link.pair[1], None)?];
        pair.sort_by_key(|record| tx[*record].said());
        let live = pair.iter().all(|r| is_live(tx.records[*r].status(tx.now)));
        if live
            && tx.is_in_role(pair[0], role)
            && let Ok([older, newer]) = <[Record; 2]>::try_from(views(tx, &pair, None)?)
        {
            conflicts.push(Conflict::new(link, older, newer));
        }
    }
    Ok(conflicts)
}

/// The user's records that plainly contradict these shared memories. No log holds both.
fn conflicts_with(tx: &mut Tx, role: Option<&str>, shared: Vec<Record>) -> Result<Vec<Conflict>> {
    let mut conflicts = Vec::new();
    for theirs in shared {
        let text = Text::derived(theirs.text.clone(), &tx.policy.capture.single_valued);
        let roles = if theirs.space.is_some() { tx.roles() } else { [theirs.role.clone()].into() };
        let opposed = roles.iter().map(|role| opposites(tx, role, &text));
        for (record, basis) in opposed.collect::<Result<Vec<_>>>()?.concat() {
            let pair = [theirs.id, tx.records[record].id()];
            let link = Link { pair, basis, score: None };
            if tx.is_in_role(record, role) && !tx.watch.settled.contains(&link.id()) {
                let mut pair = [theirs.clone(), view(tx, record)?];
                pair.sort_by_key(|record| record.said_at);
                let [older, newer] = pair;
                conflicts.push(Conflict::new(link, older, newer));
            }
        }
    }
    Ok(conflicts)
}

/// Retires `loser` on the user's word that `winner` is right.
fn choose(tx: &mut Tx, winner: &Record, loser: &Record) -> Result<()> {
    if winner.status != Status::Active {
        let (id, status) = (winner.id, winner.status);
        return Err(Error::Conflict(format!("{id} is {status}: only an active one can be kept")));
    }
    if loser.space.is_some() {
        return Err(Error::Forbidden(
            "only its members can replace what a space has approved".into(),
        ));
    }
    if tx.user().is_some() && (loser.class == Class::Policy || loser.user.is_none()) {
        let rule = "operators alone change policy and tenant-wide memories";
        return Err(Error::Forbidden(rule.into()));
    }
    let lost = tx.find(loser.id, None)?;
    match (loser.status, loser.lane, winner.lane) {
        (Status::Quarantined, ..) => return Ok(()),
        (Status::Pending, ..) => return decline(tx, lost, &[Status::Pending]).map(drop),
        (_, Lane::Memories | Lane::Shared, Lane::Notes) => {
            let advice = "a note cannot replace a memory: edit the memory instead";
            return Err(Error::Conflict(advice.into()));
        }
        _ => supersede(tx, &[loser.id])?,
    }
    // A note's fate leaves no trace on a memory.
    let same_lane = loser.lane == winner.lane;
    let Some(won) = tx.records.by_id(winner.id).filter(|_| same_lane) else {
        return Ok(());
    };
    // Choosing the text over a verified one is confirming it.
    let state = match (winner.trust, loser.trust) {
        (Trust::Stated, Trust::Verified) => {
            State { trust: Trust::Verified, expires_at: None, ..won.state() }
        }
        _ => won.state(),
    };
    tx.append(Change::Moved(Moved {
        replaces: vec![loser.id],
        ..Moved::new(winner.id, state, Cause::Chosen)
    }))
}

/// The unsettled conflicts among a log's active and held records, newest first.
pub(crate) fn conflicts_in(
    engine: &Engine,
    tx: &mut Tx,
    role: Option<&str>,
) -> Result<Vec<Conflict>> {
    let mut conflicts = linked_conflicts(tx, role)?;
    if tx.log.user().is_some() {
        let shared =
            engine.read(&tx.log.above(), |shared| list(shared, &Filter::default(), None, None))?;
        conflicts.extend(conflicts_with(tx, role, shared.memories)?);
        for space in spaces_of(engine, tx.log.tenant(), tx.log.user())? {
            let log = Log::Space(tx.log.tenant().to_owned(), space.name);
            let shared = engine.read(&log, |space| list(space, &Filter::default(), None, None))?;
            conflicts.extend(conflicts_with(tx, role, shared.memories)?);
        }
    }
    Ok(conflicts)
}

pub(crate) fn settle_conflict(
    tx: &mut Tx,
    mut conflict: Conflict,
    keep: Option<RecordId>,
) -> Result<Conflict> {
    let Conflict { id, older, newer, .. } = &mut conflict;
    match keep {
        None => {}
        Some(keep) if keep == older.id => choose(tx, older, newer)?,
        Some(keep) if keep == newer.id => choose(tx, newer, older)?,
        Some(keep) => return Err(Error::Invalid(format!("{keep} is not part of {id}"))),
    }
    tx.note(Watched::Settled(*id))?;
    for record in [older, newer] {
        if let Some(place) = tx.records.find(record.id) {
            *record = view(tx, place)?;
        }
    }
    Ok(conflict)
}
