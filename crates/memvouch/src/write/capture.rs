//! Captures: the user's own words. Nothing here may depend on what the agent wrote.

use jiff::Timestamp;
use memvouch_core::{
    Class, Outcome, Reason, Status, Trust,
    detect::Basis,
    event::{Cause, Change, Extra, Moved, Path, State, Written},
    gate::{self, Candidate, Quota, Verdict},
    ledger::{RecordAt, SourceAt},
};
use memvouch_text::{Kind, Slot, canonical};

use super::{
    copied::copied_from,
    decided::Decided,
    judged::Judged,
    store::{add_tags, displace, draft_of, full_quotas, state_for, vouched_state, write_record},
};
use crate::{
    error::Result,
    records::{
        alike::Likeness,
        changes::{Changed, Standpoint},
        content::Text,
        links::link_pair,
        rivals::{rivals_of, tombstone, twins_of},
        tx::Tx,
    },
    vectors::keep_vectors,
};

/// How a statement came to be said.
#[derive(Clone, Copy)]
pub(crate) struct Saying {
    pub turn: SourceAt,
    /// None for now, which is later than anything on record, whatever the clock did.
    pub said_at: Option<Timestamp>,
    /// It is the turn being typed, which alone can bring back what was forgotten.
    pub is_now: bool,
    /// The turn is too long to vouch for.
    pub is_long: bool,
    /// The record that it is a new version of.
    pub edits: Option<RecordAt>,
    /// The source that all of an unproven turn counts as copied from.
    pub copies: Option<SourceAt>,
}

impl Saying {
    pub fn standpoint(self, tx: &Tx, in_project: bool) -> Standpoint {
        let project = tx.project(tx[self.turn].session);
        Standpoint { project, in_project: in_project && project.is_some(), said_at: self.said_at }
    }
}

/// What is to be one memory.
pub(crate) struct Statement {
    pub judged: Judged,
    pub kind: Kind,
    pub slot: Option<Slot>,
    pub changed: Changed,
    /// It is about the project that it was said in.
    pub in_project: bool,
    pub lapses_at: Option<Timestamp>,
    pub tags: Vec<String>,
    /// History is owed it, if it is held and then accepted.
    pub of_turn: bool,
    /// It is the first that the model cannot read.
    pub is_unread: bool,
}

/// Takes one statement of a typed turn through the gate.
pub(crate) fn capture_statement(
    tx: &mut Tx,
    saying: Saying,
    statement: Statement,
) -> Result<Decided> {
    let Saying { turn, said_at, edits, .. } = saying;
    let Statement { judged, kind, changed, tags, .. } = statement;
    let Judged { text: words, mut facts, meaning } = judged;
    let (session, turn_id, explicit) = (tx[turn].session, tx[turn].observed.id, facts.explicit);
    let (role, from) = (tx.session_role(session), saying.standpoint(tx, statement.in_project));
    let text = Text { kind: Some(kind), tags, ..Text::with_slot(statement.slot, words) };
    let (mut copied, mut twins) = (None, Vec::new());
    if !facts.too_long {
        if facts.copied {
            copied = copied_from(tx, turn, &text.text, explicit)?.or(saying.copies);
        }
        // A verified fact is there at the agent's whim, so the user's words never merge with one.
        twins = twins_of(tx, &role, &text.text)?;
        twins.retain(|twin| tx[*twin].is_users_word() && tx.home_of(*twin) == from.home());
    }
    let mut twin = twins.first().copied();
    // An edit of capitals or punctuation is still an edit.
    if edits.is_some() && !twin.map_or(Ok(true), |twin| says(tx, twin, &text.text))? {
        twin = None;
    }
    facts.forgotten = twins.is_empty() && !facts.too_long && is_outranked(tx, saying, &text.text);
    facts.full = full_quotas(tx);
    facts.full.retain(|quota| *quota == Quota::Memories && twins.is_empty());
    let Verdict { outcome, mut reasons } = gate::decide(&tx.policy, Candidate::Capture, &facts);

    let mut stored = vouched_state(tx, explicit, said_at.unwrap_or(tx.now));
    stored.expires_at = stored.expires_at.into_iter().chain(statement.lapses_at).min();
    if let Some(twin) = twin
        && (outcome == Outcome::Stored
            || outcome == Outcome::Pending && says(tx, twin, &text.text)?)
    {
        // Words that may be another's renew what the user said before, and change nothing else.
        let changed = if outcome == Outcome::Stored { &changed.clear[..] } else { &[] };
        renew(tx, twin, saying, stored, changed)?;
        add_tags(tx, twin, &text.tags)?;
        let sanitized = facts.sanitized.then_some(Reason::Sanitized);
        let reasons = sanitized.into_iter().chain([Reason::Duplicate]).collect();
        return Ok(Decided { outcome: Outcome::Stored, reasons, record: twin });
    }

    let (state, edits) = (state_for(tx, outcome, stored, Trust::Stated), edits.map(|r| tx[r].id()));
    if let Some(record) = held_twin(tx, &role, &text.text, state.status)?
        && edits
            .is_none_or(|id| [Some(tx[record].id()), tx[record].extra().edits].contains(&Some(id)))
    {
        let moved = Moved::new(tx[record].id(), state, Cause::Renewed);
        tx.append(Change::Moved(Moved { turn: Some(turn_id), ..moved }))?;
        return Ok(Decided { outcome, reasons, record });
    }

    let mut rivals = rivals_of(tx, &role, &text)?;
    let later = said_since(tx, &[&rivals[..], &changed.later].concat(), said_at)
        .filter(|_| outcome == Outcome::Stored);
    reasons.extend(later.map(|_| Reason::Outdated));
    reasons.extend(statement.is_unread.then_some(Reason::OtherLanguage));
    rivals.extend(&changed.clear);
    rivals.extend(twins.into_iter().filter(|_| outcome == Outcome::Stored).chain(saying.edits));
    rivals.retain(|_| later.is_none());
    rivals.sort_unstable();
    rivals.dedup();
    let extra = Extra {
        copied_from: copied.map(|source| tx[source].observed.id),
        edits,
        in_project: from.in_project,
        of_turn: statement.of_turn && matches!(outcome, Outcome::Pending | Outcome::Quarantined),
        ..Extra::default()
    };
    let path = if explicit { Path::Request } else { Path::Statement };
    let class = match saying.edits {
        Some(edited) => tx[edited].written.class,
        None if kind.is_preference() => Class::Preference,
        None => Class::Fact,
    };
    let written = Written {
        said_at,
        reasons: reasons.clone(),
        turn: Some(turn_id),
        replaces: tx.ids(&rivals),
        extra: (extra != Extra::default()).then(|| Box::new(extra)),
        ..draft_of(tx, session, path, class, state)
    };
    let record = write_record(tx, written, &text)?;
    if let Some(meaning) = meaning.filter(|_| outcome != Outcome::Rejected) {
        keep_vectors(tx, &meaning.model, [(record, meaning.vector)])?;
    }
    for rival in changed.doubtful.iter().filter(|_| outcome != Outcome::Rejected) {
        if !rivals.contains(rival) {
            link_pair(tx, record, *rival, Basis::Change, None)?;
        }
    }
    if let Some(later) = later {
        displace(tx, Moved::new(tx[later].id(), tx[later].state(), Cause::Prevailed), &[record])?;
    }
    Ok(Decided { outcome, reasons, record })
}

/// Whether these words were forgotten, and are not being typed afresh.
pub(crate) fn is_outranked(tx: &Tx, saying: Saying, text: &str) -> bool {
    let Some(forgotten_at) = tx.tombstones.get(&tombstone(tx, text)) else { return false };
    !saying.is_now || saying.said_at.is_some_and(|at| at <= *forgotten_at)
}

/// The last said of these memories, if that was after `said_at`.
fn said_since(tx: &Tx, memories: &[RecordAt], said_at: Option<Timestamp>) -> Option<RecordAt> {
    let last = memories.iter().copied().max_by_key(|memory| tx[*memory].said())?;
    (tx[last].said().0 > said_at?).then_some(last)
}

/// Saying it again adds the turn to a memory's sources, and never lowers its trust, life or date.
fn renew(
    tx: &mut Tx,
    record: RecordAt,
    saying: Saying,
    said: State,
    changed: &[RecordAt],
) -> Result<()> {
    let (id, old) = (tx[record].id(), tx[record].state());
    let expires_at = old.expires_at.zip(said.expires_at).map(|(old, new)| old.max(new));
    let state = State { status: Status::Active, trust: old.trust.max(said.trust), expires_at };
    let said_at = saying.said_at.map(|at| at.max(tx[record].said().0));
    let (role, text) = (tx.role_of(record).to_owned(), tx.text(record)?.unwrap_or_default());
    let mut rivals = rivals_of(tx, &role, &text)?;
    rivals.retain(|rival| {
        said_since(tx, &[*rival], said_at).is_none() && Some(*rival) != saying.edits
    });
    rivals.extend(saying.edits.iter().chain(changed));
    rivals.retain(|rival| *rival != record);
    rivals.sort_unstable();
    rivals.dedup();
    let turn = Some(tx[saying.turn].observed.id);
    displace(tx, Moved { turn, said_at, ..Moved::new(id, state, Cause::Renewed) }, &rivals)
}

/// Whether a record has exactly this text.
pub(crate) fn says(tx: &mut Tx, record: RecordAt, text: &str) -> Result<bool> {
    Ok(tx.text(record)?.is_some_and(|kept| kept.text == text))
}

/// A capture of these very words that is held already, so that nobody is asked twice.
fn held_twin(tx: &mut Tx, role: &str, text: &str, status: Status) -> Result<Option<RecordAt>> {
    if matches!(status, Status::Pending | Status::Quarantined) {
        for record in tx.alike(role, &Likeness::Wording(&canonical(text)))? {
            let entry = &tx.records[record];
            if entry.status(tx.now) == status
                && !entry.written.path.is_derived()
                && entry.extra().forgets.is_none()
                && says(tx, record, text)?
            {
                return Ok(Some(record));
            }
        }
    }
    Ok(None)
}
