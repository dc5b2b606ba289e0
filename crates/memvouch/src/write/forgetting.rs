//! Typed requests to forget. Records are only disabled here, with the time at which they go.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};
use memvouch_core::{
    Channel, Class, Lane, Outcome, Reason, Status, Trust, days_after,
    event::{Cause, Change, Extra, Forgets, Moved, Path, State, Written},
    ledger::{
        Entry, Node, RecordAt, SourceAt,
        lineage::{descendants, seen_sources},
    },
};
use memvouch_text::{Claim, Kind, Match, judge, key_words};

use super::{
    decided::Decided,
    judged::{Meaning, nearest},
    store::{displace, draft_of, state_for, write_record},
};
use crate::{
    error::{Error, Result},
    records::{
        changes::Standpoint,
        content::Text,
        rivals::{rivals_of, tombstone, twins_of},
        tx::Tx,
    },
};

/// How long the user can have back what they asked to have forgotten.
const GRACE_DAYS: u32 = 7;
/// With more clear matches than these, the user is asked first.
const MEMORIES_MAX: usize = 5;
const TURNS_MAX: usize = 25;
/// How long ago "that" may have been said, if it was in another session.
const ELSEWHERE_MAX: SignedDuration = SignedDuration::from_hours(1);

/// The user's records that a request means.
#[derive(Default)]
pub(crate) struct Meant {
    pub records: Vec<RecordAt>,
    /// It can be carried out without asking.
    pub is_clear: bool,
}

/// Whether a record still has words that a request could take. What is held for a reviewer or
/// revoked is evidence, and stays as it is.
fn is_open(entry: &Entry) -> bool {
    let state = entry.state().status;
    let is_undone = state == Status::Disabled && entry.last().cause == Cause::RolledBack;
    is_undone || matches!(state, Status::Active | Status::Pending | Status::Superseded)
}

fn is_users(entry: &Entry) -> bool {
    is_open(entry) && entry.is_users_word() && entry.extra().forgets.is_none()
}

/// The user's last turn before this one, and what it said.
pub(crate) fn last_turn(tx: &Tx, turn: SourceAt) -> (Option<SourceAt>, Meant) {
    let said = |turn: SourceAt| {
        let records = BTreeSet::from_iter(tx[turn].captures.iter().copied()).into_iter();
        Vec::from_iter(records.filter(|it| is_open(&tx[*it]) || is_held_turn(&tx[*it])))
    };
    let mut earlier = seen_sources(tx, tx[turn].session, tx[turn].tick - 1);
    let last = earlier.find(|source| tx[*source].observed.channel == Channel::Typed);
    if let Some(last) = last {
        return (Some(last), Meant { records: said(last), is_clear: true });
    }
    let role = tx.session_role(tx[turn].session);
    let own = tx.records.rows().rev().filter(|(at, it)| tx.role_of(*at) == role && is_users(it));
    let elsewhere = own.filter_map(|(_, entry)| entry.turns.last().copied()).next();
    let elsewhere = elsewhere.filter(|it| tx.now.duration_since(tx[*it].at) <= ELSEWHERE_MAX);
    (None, Meant { records: elsewhere.map(said).unwrap_or_default(), is_clear: false })
}

/// A typed sentence that awaits a reviewer, and that the user may still take back.
fn is_held_turn(entry: &Entry) -> bool {
    entry.state().status == Status::Quarantined && entry.steps.len() == 1
}

/// The user's records, said by the time of the request, that these words name.
pub(crate) fn named(
    tx: &mut Tx,
    role: &str,
    words: &str,
    meaning: Option<&Meaning>,
    from: Standpoint,
) -> Result<Meant> {
    let (asked, keys) = (Claim::new(words, Kind::Fact), key_words(words));
    let near = meaning.map(|it| nearest(tx, role, it, from)).transpose()?.unwrap_or_default();
    let mut own = Vec::from_iter(tx.records.places());
    own.retain(|record| {
        let entry = &tx[*record];
        is_users(entry)
            && tx.is_in_role(*record, Some(role))
            && from.said_at.is_none_or(|at| entry.said().0 <= at)
    });
    let (mut clear, mut doubtful) = (Vec::new(), Vec::new());
    for record in own {
        let Some(text) = tx.text(record)? else { continue };
        let cosine = near.iter().find(|near| near.0 == record).and_then(|near| near.1);
        let lines = text.text.lines().filter(|line| cosine.is_some() || shares(&keys, line));
        let claim = |line| Claim::new(line, text.kind.unwrap_or_else(|| judge(line, None).kind));
        match lines.filter_map(|line| asked.names(&claim(line), cosine)).max() {
            Some(Match::Clear) => clear.push(record),
            Some(Match::Doubtful) if tx[record].is_memory(tx.now) => doubtful.push(record),
            _ => {}
        }
    }
    let turns = clear.iter().filter(|it| tx[**it].lane() == Lane::History).count();
    let memories = clear.iter().filter(|it| tx[**it].is_memory(tx.now)).count();
    if memories == 0 && !doubtful.is_empty() {
        return Ok(Meant { records: [clear, doubtful].concat(), is_clear: false });
    }
    Ok(Meant { records: clear, is_clear: memories <= MEMORIES_MAX && turns <= TURNS_MAX })
}

fn shares(keys: &[String], text: &str) -> bool {
    key_words(text).iter().any(|word| keys.contains(word))
}

/// All that the user has said or been noted for in a role, up to a record.
pub(crate) fn everything(tx: &Tx, role: &str, before: Option<RecordAt>) -> Vec<RecordAt> {
    let earlier = tx.records.rows().take_while(|(record, _)| Some(*record) != before);
    let taken = earlier.filter(|(record, entry)| {
        let is_note = entry.lane() == Lane::Notes && is_open(entry);
        (is_users(entry) || is_note) && tx.is_in_role(*record, Some(role))
    });
    taken.map(|(record, _)| record).collect()
}

/// Holds a request until the user confirms it.
pub(crate) fn hold_request(
    tx: &mut Tx,
    turn: SourceAt,
    text: String,
    (forgets, records): (Forgets, &[RecordAt]),
    doubts: &[Reason],
) -> Result<Decided> {
    let stated = State { status: Status::Pending, trust: Trust::Stated, expires_at: None };
    let state = state_for(tx, Outcome::Pending, stated, Trust::Stated);
    let reasons = [&[Reason::AsksToForget], doubts].concat();
    let written = Written {
        reasons: reasons.clone(),
        turn: Some(tx[turn].observed.id),
        replaces: tx.ids(records),
        extra: Some(Box::new(Extra { forgets: Some(forgets), ..Extra::default() })),
        ..draft_of(tx, tx[turn].session, Path::Request, Class::Fact, state)
    };
    let record = write_record(tx, written, &Text { text, ..Text::default() })?;
    Ok(Decided { outcome: Outcome::Pending, reasons, record })
}

/// Carries out a request that the user has confirmed. The request goes with what it names.
pub(crate) fn grant_request(tx: &mut Tx, request: RecordAt, forgets: Forgets) -> Result<()> {
    let mut records = match forgets {
        Forgets::Everything => everything(tx, tx.role_of(request), Some(request)),
        Forgets::Named | Forgets::LastTurn => tx.places_of(&tx[request].written.replaces),
    };
    records.retain(|record| is_open(&tx[*record]));
    records.push(request);
    match forgets {
        Forgets::LastTurn => take_back(tx, &records, |_| false).map(drop),
        Forgets::Named | Forgets::Everything => forget_named(tx, &records).map(drop),
    }
}

/// Disables records with their earlier versions. Returns all that went.
pub(crate) fn forget_named(tx: &mut Tx, records: &[RecordAt]) -> Result<Vec<RecordAt>> {
    let (mut versions, mut work) = (BTreeSet::new(), records.to_vec());
    while let Some(record) = work.pop() {
        if versions.insert(record) {
            let earlier = tx[record].replaced.iter();
            work.extend(earlier.filter(|it| tx[**it].state().status == Status::Superseded));
        }
    }
    disable(tx, versions, |_| false)
}

/// Disables what a turn said, and brings back what that had replaced. Those for which `at_once`
/// holds get no days of grace. Returns all that went.
pub(crate) fn take_back(
    tx: &mut Tx,
    records: &[RecordAt],
    at_once: impl Fn(&Entry) -> bool,
) -> Result<Vec<RecordAt>> {
    let is_new =
        |record: &&RecordAt| tx[**record].is_memory(tx.now) && tx[**record].turns.len() == 1;
    let replaced = records.iter().filter(is_new).flat_map(|record| &tx[*record].replaced);
    let replaced = Vec::from_iter(replaced.copied());
    let gone = disable(tx, records.iter().copied().collect(), at_once)?;
    for record in replaced {
        if tx[record].state().status == Status::Superseded {
            bring_back(tx, record)?;
        }
    }
    Ok(gone)
}

/// The user's turns go with their records, and so do the agent's notes that share a word with them
/// and may have come of them.
fn disable(
    tx: &mut Tx,
    mut records: BTreeSet<RecordAt>,
    at_once: impl Fn(&Entry) -> bool,
) -> Result<Vec<RecordAt>> {
    if records.is_empty() {
        return Ok(Vec::new());
    }
    tx.load_all()?;
    let turns = BTreeSet::from_iter(records.iter().flat_map(|record| &tx[*record].turns).copied());
    let mut keys = BTreeSet::new();
    for &record in &records {
        keys.extend(tx.text(record)?.iter().flat_map(|text| key_words(&text.text)));
    }
    let history = turns.iter().flat_map(|turn| &tx[*turn].captures).copied();
    records.extend(history.filter(|it| tx[*it].lane() == Lane::History && is_open(&tx[*it])));
    let starts = turns.into_iter().map(Node::Turn).chain(records.iter().copied().map(Node::Record));
    let is_urgent = records.iter().any(|record| at_once(&tx[*record]));
    for note in descendants(tx, starts).records.into_keys() {
        if tx[note].lane() == Lane::Notes && is_open(&tx[note]) {
            let words = tx.text(note)?.map(|text| key_words(&text.text)).unwrap_or_default();
            records.extend(words.iter().any(|word| keys.contains(word)).then_some(note));
        }
    }

    // All texts are read before any record moves, so that the shelves catch up once.
    let mut tombstones = Vec::new();
    for &record in &records {
        let text = tx.text(record)?.filter(|_| tx[record].is_users_word());
        tombstones.extend(text.map(|text| tombstone(tx, &text.text)));
    }
    tombstones.into_iter().try_for_each(|it| tx.append(Change::Tombstone(it, tx.now)))?;
    for &record in &records {
        let entry = &tx[record];
        let goes_now = if entry.lane() == Lane::Notes { is_urgent } else { at_once(entry) };
        let end: Timestamp = if goes_now { tx.now } else { days_after(tx.now, GRACE_DAYS) };
        let state = State { status: Status::Disabled, expires_at: Some(end), ..entry.state() };
        tx.shift(record, state, Cause::AskedToForget)?;
    }
    Ok(records.into_iter().collect())
}

/// Undoes a replacement, or a request to forget within its days of grace.
pub(crate) fn reinstate(tx: &mut Tx, record: RecordAt) -> Result<Decided> {
    let (entry, id) = (&tx[record], tx[record].id());
    let is_spared = entry.goes_at().is_some_and(|end| end > tx.now)
        && entry.last().cause == Cause::AskedToForget;
    let is_replaced = entry.state().status == Status::Superseded && entry.is_users_word();
    if !(is_spared || is_replaced) || entry.activation().is_none() {
        return Err(Error::Conflict(format!(
            "{id} is {}: only what was replaced, or forgotten by asking in the last {GRACE_DAYS} \
             days, can be reinstated",
            entry.status(tx.now)
        )));
    }
    bring_back(tx, record)?;
    for turn in tx[record].turns.clone() {
        let mut out = tx[turn].captures.clone();
        out.retain(|it| tx[*it].last().cause == Cause::AskedToForget);
        // A turn stays out for as long as anything else that it said does.
        if out.iter().all(|it| tx[*it].lane() == Lane::History) {
            out.into_iter().try_for_each(|history| bring_back(tx, history))?;
        }
    }
    Ok(Decided { outcome: Outcome::Stored, reasons: Vec::new(), record })
}

/// Gives a record the state in which it was last active, in place of its rivals.
fn bring_back(tx: &mut Tx, record: RecordAt) -> Result<()> {
    let active = tx[record].steps.iter().rfind(|step| step.state.status == Status::Active);
    let (Some(state), Some(text)) = (active.map(|step| step.state), tx.text(record)?) else {
        return Ok(());
    };
    let (role, mut rivals) = (tx.role_of(record).to_owned(), Vec::new());
    if tx[record].lane_in(state) == Lane::Memories {
        rivals = [rivals_of(tx, &role, &text)?, twins_of(tx, &role, &text.text)?].concat();
        rivals.retain(|it| tx[*it].is_users_word() && tx.home_of(*it) == tx.home_of(record));
        rivals.sort_unstable();
        rivals.dedup();
    }
    displace(tx, Moved::new(tx[record].id(), state, Cause::Reinstated), &rivals)
}
