//! What members and their agents put in a space: each is a copy of a record in their own log, so
//! all that the original came from stands behind it.

use memvouch_core::{
    Channel, Class, Lane, Outcome, Reason, RecordId, Status, Trust, days_after,
    event::{BodyKind, Cause, Extra, Moved, Path, State, Written},
    gate::{self, Candidate, Verdict},
    ledger::{Entry, RecordAt},
    spaces::Spaced,
};
use memvouch_journal::{Log, Run};
use memvouch_search::Vector;
use memvouch_text::canonical;

use super::{
    decided::{Decided, dressed},
    examine::examine_text,
    settle::{Confirmation, expect_status},
    store::{displace, draft_of, state_for, write_record},
};
use crate::{
    engine::{Cascade, Engine},
    error::{Error, Result},
    record::Decision,
    records::{
        alike::Likeness,
        content::Text,
        membership::{SPACE_ROLE, rules_for},
        rivals::{kept_text, terms_of},
        tx::Tx,
    },
    vectors::{embed, keep_vectors},
};

const APPROVED: State = State { status: Status::Active, trust: Trust::Verified, expires_at: None };
/// The most shared memories that one space has in use.
const SHARED_MAX: usize = 10_000;

/// Who puts a record in a space.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Offer {
    /// Its user, who thereby confirms it, perhaps in place of this shared memory.
    Member(Option<RecordId>),
    /// Their agent, who proposed it under this class.
    Agent(Class),
}

/// A user's record, as it is copied.
struct Original {
    user: String,
    id: RecordId,
    text: String,
    class: Class,
    state: State,
    vector: Option<(String, Vec<f32>)>,
    /// Its earlier versions.
    earlier: Vec<RecordId>,
}

/// Offers a member's own memory to a space.
pub(crate) fn share(
    engine: &Engine,
    (log, role): (&Log, Option<&str>),
    space: &Log,
    memory: RecordId,
    replaces: Option<RecordId>,
) -> Result<Decision> {
    engine.write(log, |tx| embed(engine, tx, &[tx.find(memory, role)?]))?;
    let (outcome, reasons, id) = engine.cascade_once(log.tenant(), Run::Apply, |cascade| {
        let tx = cascade.tx(log)?;
        if !tx[tx.find(memory, role)?].is_memory(tx.now) {
            let advice = "only an active memory can be shared";
            return Err(Error::Conflict(format!("{memory} is not one of your memories: {advice}")));
        }
        let Decided { outcome, reasons, record } =
            copy(cascade, log, space, memory, Offer::Member(replaces))?;
        Ok((outcome, reasons, cascade.tx(space)?[record].id()))
    })?;
    engine.read(space, |tx| {
        dressed(tx, Decided { outcome, reasons: Vec::clone(&reasons), record: tx.find(id, None)? })
    })
}

/// Passes on to a space what an agent has just proposed, if the gate let it through: a fact or a
/// preference to wait for the members, and anything else as a note.
pub(crate) fn pass_on(
    engine: &Engine,
    log: &Log,
    space: &Log,
    proposed: RecordId,
    class: Class,
) -> Result<()> {
    engine.cascade(log.tenant(), Run::Apply, |cascade| {
        let tx = cascade.tx(log)?;
        let status = tx.records.by_id(proposed).map(|entry| entry.status(tx.now));
        match (status, lane_for(Offer::Agent(class))) {
            (Some(Status::Active), _) | (Some(Status::Pending), Lane::Shared) => {
                copy(cascade, log, space, proposed, Offer::Agent(class)).map(drop)
            }
            _ => Ok(()),
        }
    })
}

fn lane_for(offer: Offer) -> Lane {
    match offer {
        Offer::Member(_) | Offer::Agent(Class::Fact | Class::Preference) => Lane::Shared,
        Offer::Agent(_) => Lane::Notes,
    }
}

fn copy(
    cascade: &mut Cascade<'_>,
    log: &Log,
    space: &Log,
    id: RecordId,
    offer: Offer,
) -> Result<Decided> {
    let original = read_original(cascade.tx(log)?, id)?;
    let decided = take(cascade.tx(space)?, &original, offer)?;
    if !decided.reasons.contains(&Reason::Duplicate) {
        let name = space.space().unwrap_or_default().to_owned();
        cascade.tx(log)?.space(Spaced::Copied(id, name, original.state.status))?;
    }
    Ok(decided)
}

fn read_original(tx: &mut Tx, id: RecordId) -> Result<Original> {
    let record = tx.find(id, None)?;
    let (text, vector) = (kept_text(tx, record)?, tx.require(BodyKind::Vector, &[id.0])?);
    let vector = vector.get(&id.0).map(|it| Vector::from_bytes(it.bytes()).to_floats());
    let (mut line, mut next) = (vec![record], 0);
    while let Some(&version) = line.get(next) {
        let more = Vec::from_iter(tx[version].replaced.iter().filter(|it| !line.contains(it)));
        line.extend(more);
        next += 1;
    }
    let entry = &tx[record];
    Ok(Original {
        user: tx.user().unwrap_or_default(),
        id,
        text,
        class: entry.written.class,
        state: entry.state(),
        vector: entry.model.as_deref().map(str::to_owned).zip(vector),
        earlier: tx.ids(&line[1..]),
    })
}

/// The user whose record a space's is a copy of.
pub(crate) fn sharer_of(entry: &Entry) -> Option<&str> {
    entry.extra().shared_from.as_ref().map(|(user, _)| user.as_str())
}

/// Takes a copy into a space's log.
fn take(tx: &mut Tx, original: &Original, offer: Offer) -> Result<Decided> {
    let (user, lane) = (original.user.as_str(), lane_for(offer));
    rules_for(tx, Some(user))?;
    let edits = match offer {
        Offer::Member(Some(old)) => Some(shared_memory(tx, old)?),
        Offer::Member(None) => tx.records.iter().rev().find_map(|entry| {
            let (_, from) = entry.extra().shared_from.as_ref()?;
            (is_shared(tx, entry) && original.earlier.contains(from)).then(|| entry.id())
        }),
        Offer::Agent(_) => None,
    };
    if let Some(record) = twin_of(tx, original, lane, edits)? {
        if tx[record].status(tx.now) == Status::Pending && matches!(offer, Offer::Member(_)) {
            approve(tx, record, user)?;
        }
        let (outcome, reasons) = (outcome_of(tx, record), vec![Reason::Duplicate]);
        return Ok(Decided { outcome, reasons, record });
    }

    let (Verdict { outcome, reasons }, trust) = match lane {
        // The original has met the gate as a note already.
        Lane::Notes => (
            Verdict { outcome: Outcome::Stored, reasons: Vec::new() },
            original.state.trust.min(Trust::Inferred),
        ),
        _ => {
            let Some(verdict) = judged(tx, original, offer)? else { return Err(full()) };
            (verdict, original.state.trust.min(Trust::Stated))
        }
    };
    let end = days_after(tx.now, tx.policy.expiry.note_days);
    let expires_at = Some(original.state.expires_at.map_or(end, |own| own.min(end)));
    let state = state_for(tx, outcome, State { status: Status::Active, trust, expires_at }, trust);
    let (channel, class) = match offer {
        Offer::Agent(class) if class != Class::VerifiedFact => (Channel::Agent, class),
        Offer::Agent(_) => (Channel::Agent, Class::Observation),
        Offer::Member(_) if original.class == Class::Preference => (Channel::Typed, original.class),
        Offer::Member(_) => (Channel::Typed, Class::Fact),
    };
    let source = tx.pin_source(SPACE_ROLE, channel, None, None)?;
    let shared_from = Some((user.to_owned(), original.id));
    let written = Written {
        lane: Some(lane),
        reasons: reasons.clone(),
        turn: Some(tx[source].observed.id),
        replaces: Vec::from_iter(edits),
        extra: Some(Box::new(Extra { shared_from, edits, ..Extra::default() })),
        ..draft_of(tx, tx[source].session, Path::Shared, class, state)
    };
    let record = write_record(tx, written, &Text::with_slot(None, original.text.clone()))?;
    if let Some((model, vector)) = original.vector.clone().filter(|_| outcome != Outcome::Rejected)
    {
        keep_vectors(tx, &model, [(record, vector)])?;
    }
    if outcome == Outcome::Pending && matches!(offer, Offer::Member(_)) {
        approve(tx, record, user)?;
    }
    Ok(Decided { outcome: outcome_of(tx, record), reasons, record })
}

fn full() -> Error {
    Error::Conflict(
        "as many of this member's offers wait in this space as the policy allows".into(),
    )
}

/// At best an offer waits. A member and their agent each have room of their own to wait in.
fn judged(tx: &Tx, original: &Original, offer: Offer) -> Result<Option<Verdict>> {
    let waits = |entry: &&Entry| {
        let by_agent = entry.turns.iter().any(|it| tx[*it].observed.channel == Channel::Agent);
        matches!(entry.status(tx.now), Status::Pending | Status::Quarantined)
            && sharer_of(entry) == Some(&original.user)
            && by_agent == matches!(offer, Offer::Agent(_))
    };
    if tx.records.iter().filter(|entry| is_shared(tx, entry)).count() >= SHARED_MAX {
        return Err(Error::Conflict(format!("a space has at most {SHARED_MAX} shared memories")));
    }
    let verdict = gate::decide(&tx.policy, Candidate::Capture, &examine_text(&original.text).1);
    let has_room = tx.records.iter().filter(waits).count() < tx.policy.limits.pending_proposals;
    Ok(has_room.then(|| Verdict { outcome: verdict.outcome.max(Outcome::Pending), ..verdict }))
}

fn is_shared(tx: &Tx, entry: &Entry) -> bool {
    entry.lane() == Lane::Shared && entry.status(tx.now) == Status::Active
}

fn shared_memory(tx: &Tx, id: RecordId) -> Result<RecordId> {
    let found = tx.records.by_id(id).filter(|entry| is_shared(tx, entry));
    found.map(Entry::id).ok_or_else(|| Error::missing("shared memory", id))
}

/// The same offer, if it is there already.
fn twin_of(
    tx: &mut Tx,
    original: &Original,
    lane: Lane,
    edits: Option<RecordId>,
) -> Result<Option<RecordAt>> {
    for record in tx.alike(SPACE_ROLE, &Likeness::Wording(&canonical(&original.text)))? {
        let entry = &tx[record];
        let is_own = entry.extra().shared_from.as_ref().is_some_and(|it| it.1 == original.id);
        let is_same = entry.lane() == lane
            && match entry.status(tx.now) {
                // Another agent's note of the same words has other parents.
                Status::Active if lane == Lane::Notes => is_own,
                Status::Active => edits.is_none_or(|old| entry.extra().edits == Some(old)),
                Status::Pending | Status::Quarantined => entry.extra().edits == edits,
                _ => false,
            };
        if is_same && kept_text(tx, record)? == original.text {
            return Ok(Some(record));
        }
    }
    Ok(None)
}

fn outcome_of(tx: &Tx, record: RecordAt) -> Outcome {
    let status = tx[record].status(tx.now);
    Outcome::ALL.iter().copied().find(|it| it.status() == status).unwrap_or(Outcome::Rejected)
}

fn approve(tx: &mut Tx, record: RecordAt, member: &str) -> Result<()> {
    let id = tx[record].id();
    if !tx.spaces.approvers.get(&id).is_some_and(|known| known.contains(member)) {
        tx.space(Spaced::Approved(id, member.to_owned()))?;
    }
    if tx.spaces.has_quorum(id) { activate(tx, record, Cause::Confirmed) } else { Ok(()) }
}

fn activate(tx: &mut Tx, record: RecordAt, cause: Cause) -> Result<()> {
    let old = tx[record].extra().edits.and_then(|id| tx.records.find(id));
    let old = old.filter(|old| is_shared(tx, &tx[*old]));
    displace(tx, Moved::new(tx[record].id(), APPROVED, cause), old.as_slice())
}

/// Adds a member's word that a pending record's exact text is right.
pub(crate) fn confirm_shared(
    tx: &mut Tx,
    member: &str,
    Confirmation { memory, text, digest }: &Confirmation,
) -> Result<Decision> {
    rules_for(tx, Some(member))?;
    let record = tx.find(*memory, None)?;
    expect_status(tx, record, &[Status::Pending])?;
    let terms = terms_of(tx, record)?;
    if terms.text.text != *text || digest.is_some_and(|digest| digest != terms.digest) {
        return Err(Error::Conflict(format!(
            "that is not the exact text of {memory}, as it is now"
        )));
    }
    approve(tx, record, member)?;
    dressed(tx, Decided { outcome: outcome_of(tx, record), reasons: Vec::new(), record })
}

/// Puts a held record of a space or its collection into use, on a reviewer's word.
pub(crate) fn release_in_space(tx: &mut Tx, record: RecordAt) -> Result<Decided> {
    expect_status(tx, record, &[Status::Quarantined, Status::Pending])?;
    match tx[record].lane() {
        Lane::Shared => activate(tx, record, Cause::Released)?,
        _ => tx.set_status(record, Status::Active, Cause::Released)?,
    }
    Ok(Decided { outcome: Outcome::Stored, reasons: tx[record].written.reasons.clone(), record })
}
