//! Links between records that cannot both be right. A link retires neither; the user does.

use std::cmp::Reverse;

use memvouch_core::{
    Lane, RecordId, Status,
    detect::{Basis, Link, Watched},
    event::Change,
    ledger::{Entry, RecordAt},
};
use memvouch_text::{canonical, stance};

use super::{alike::Likeness, content::Text, tx::Tx};
use crate::error::Result;

/// How many rivals of each standing one write is linked to.
const LINKS_MAX: usize = 10;

pub(crate) fn is_live(status: Status) -> bool {
    matches!(status, Status::Active | Status::Pending | Status::Quarantined)
}

/// A past turn or a request to forget says nothing of what is true now.
fn makes_claim(entry: &Entry) -> bool {
    entry.lane() != Lane::History && entry.extra().forgets.is_none()
}

/// Whose word a record is. Nothing casts doubt on a record that stands higher.
fn standing(entry: &Entry) -> u8 {
    match entry.lane() {
        Lane::Notes | Lane::History | Lane::Shared | Lane::Documents => 0,
        Lane::Memories if !entry.has_human_vouch() => 1,
        Lane::Memories if entry.is_users_word() => 2,
        Lane::Memories => 3,
    }
}

/// Whether an active rival stands higher than a record, or as high and was said later; or
/// whether what it was shared from has been replaced.
pub(crate) fn is_possibly_outdated(tx: &Tx, record: RecordAt) -> bool {
    let (records, rank) = (&tx.records, |entry: &Entry| (standing(entry), entry.said()));
    let mut rivals = tx.watch.open_rivals(record).map(|rival| &records[rival]);
    tx.spaces.outdated.contains(&records[record].id())
        || rivals.any(|rival| {
            rival.status(tx.now) == Status::Active && rank(rival) > rank(&records[record])
        })
}

/// Links what the operation under way wrote or activated to what it plainly contradicts.
pub(crate) fn link_staged(tx: &mut Tx) -> Result<()> {
    let staged = tx.staged().filter_map(|change| match change {
        Change::Written(written) => Some(written.id),
        Change::Moved(moved) if moved.state.status == Status::Active => Some(moved.id),
        _ => None,
    });
    let mut records: Vec<RecordAt> = staged.filter_map(|id| tx.records.find(id)).collect();
    records.retain(|record| is_live(tx[*record].status(tx.now)) && makes_claim(&tx[*record]));
    for record in records {
        for (rival, basis) in plain_rivals(tx, record)? {
            link_pair(tx, record, rival, basis, None)?;
        }
    }
    Ok(())
}

pub(crate) fn link_pair(
    tx: &mut Tx,
    a: RecordAt,
    b: RecordAt,
    basis: Basis,
    score: Option<f32>,
) -> Result<bool> {
    let link = Link { pair: [a, b].map(|r| tx.records[r].id()), basis, score };
    let is_new = tx.watch.links.find(link.id()).is_none();
    is_new.then(|| tx.note(Watched::Linked(link))).transpose().map(|_| is_new)
}

/// The live records that deny this one, or give its predicate another value.
fn plain_rivals(tx: &mut Tx, record: RecordAt) -> Result<Vec<(RecordAt, Basis)>> {
    let Some(text) = tx.text(record)? else { return Ok(Vec::new()) };
    let role = tx.role_of(record).to_owned();
    let mut found = opposites(tx, &role, &text)?;
    let by_gate = tx.records[record].extra().contradicts.iter();
    found.extend(by_gate.filter_map(|id| Some((tx.records.find(*id)?, Basis::Value))));

    // Each standing has its own room, so that no flood of notes keeps two memories apart.
    let (mut rivals, mut room) = (Vec::new(), [LINKS_MAX; 4]);
    for (rival, basis) in found {
        let room = &mut room[usize::from(standing(&tx.records[rival]))];
        if *room > 0 && rival != record && share_ground(tx, record, rival)? {
            *room -= 1;
            rivals.push((rival, basis));
        }
    }
    Ok(rivals)
}

/// The role's live records of the other polarity or with another value, newest first.
pub(crate) fn opposites(tx: &mut Tx, role: &str, text: &Text) -> Result<Vec<(RecordAt, Basis)>> {
    let mut found = Vec::new();
    let single_valued = &tx.policy.capture.single_valued;
    let slot = text.slot().filter(|(_, predicate)| single_valued.iter().any(|p| p == predicate));
    if let (Some((subject, predicate)), Some(value)) = (slot, &text.value) {
        for other in tx.alike(role, &Likeness::Slot(subject, predicate))? {
            let held = tx.text(other)?.and_then(|text| text.value.as_deref().map(canonical));
            let differs = held.is_some_and(|held| held != canonical(value));
            found.extend(differs.then_some((other, Basis::Value)));
        }
    }
    if let Some(stance) = stance(&text.text) {
        let denials = tx.alike(role, &Likeness::Claim(&stance.gist, !stance.negated))?;
        found.extend(denials.into_iter().map(|other| (other, Basis::Negation)));
    }
    found.retain(|(other, _)| is_live(tx[*other].status(tx.now)) && makes_claim(&tx[*other]));
    found.sort_by_key(|(other, _)| Reverse(*other));
    Ok(found)
}

/// Whether two records hold at the same time and can be recalled in the same project.
pub(crate) fn share_ground(tx: &mut Tx, a: RecordAt, b: RecordAt) -> Result<bool> {
    let apart = tx.home_of(a).zip(tx.home_of(b)).is_some_and(|(a, b)| a != b);
    let texts = tx.text(a)?.zip(tx.text(b)?);
    Ok(!apart && texts.is_some_and(|(a, b)| a.fields.overlap_in_time(&b.fields)))
}

/// Links a record to those that the model finds it to contradict. Returns how many are new.
pub(crate) fn link_scored(
    tx: &mut Tx,
    record: RecordAt,
    opposed: &[(RecordId, f32)],
) -> Result<usize> {
    let mut linked = 0;
    for &(id, score) in opposed {
        if let Some(rival) = tx.records.find(id)
            && share_ground(tx, record, rival)?
        {
            linked += usize::from(link_pair(tx, record, rival, Basis::Model, Some(score))?);
        }
    }
    Ok(linked)
}
