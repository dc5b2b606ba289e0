//! Telling the new parts of a message list from those that are only sent again.
//!
//! Which typed turns are new follows from the typed turns alone, so nothing that an agent or a
//! tool adds to a list can change it. Marks are keyed digests, and outlast a forget: reading the
//! list again must not undo it.

use std::collections::HashSet;

use memvouch_core::{
    Channel, Digest, IdMap,
    event::{Change, Strand},
    ledger::{
        SessionAt,
        lineage::{NOW, lineage},
    },
    messages::Part,
};

use super::choices::is_anonymous;
use crate::{error::Result, records::tx::Tx};

/// How many of a list's last known turns are asked which chat they came from.
const CHATS_TRIED: usize = 4;
/// Marks in one change.
const MARKS_MAX: usize = 256;

/// One part of a list.
pub(crate) struct Marked<'a> {
    pub part: &'a Part,
    /// Of its content, and of how often that content came before.
    pub mark: Digest,
    /// For a typed turn, of its content alone.
    pub turn: Option<Digest>,
}

/// Marks all but the system prompts, which often change from turn to turn. With `dated`, the same
/// words at another time are another turn.
pub(crate) fn marked<'a>(tx: &Tx, parts: &'a [Part], dated: bool) -> Vec<Marked<'a>> {
    let digester = tx.digester("mark");
    let mut times: IdMap<Digest, usize> = IdMap::default();
    let mark = |part: &'a Part| {
        let content = match part {
            Part::Input { channel, name, text, .. } => {
                digester.of(&[channel.as_str(), name.as_deref().unwrap_or_default(), text])
            }
            Part::Proposal { arguments } => digester.of(&[&arguments.to_string()]),
        };
        let with = |what: &str| digester.of(&[&content.to_string(), what]);
        let turn = match part {
            Part::Input { channel: Channel::Typed, said_at: Some(at), .. } if dated => {
                Some(with(&at.to_string()))
            }
            Part::Input { channel: Channel::Typed, .. } => Some(with("0")),
            _ => None,
        };
        let time = times.entry(content).and_modify(|time| *time += 1).or_default();
        Marked { part, mark: with(&time.to_string()), turn }
    };
    parts.iter().filter(|part| !is_system(part)).map(mark).collect()
}

pub(crate) fn is_system(part: &Part) -> bool {
    matches!(part, Part::Input { channel: Channel::System, .. })
}

/// The typed turns that a session and those that it continues have had, in order.
fn turns_of(tx: &Tx, session: SessionAt) -> Vec<Digest> {
    let line = Vec::from_iter(lineage(tx, session, NOW));
    line.iter().rev().flat_map(|(session, _)| &tx[*session].typed).copied().collect()
}

/// For each turn, whether it stands in `had`, after the last that did.
fn align(turns: &[Digest], had: &[Digest]) -> Vec<bool> {
    let mut places: IdMap<Digest, Vec<usize>> = IdMap::default();
    had.iter().enumerate().for_each(|(place, turn)| places.entry(*turn).or_default().push(place));
    let mut from = 0;
    let find = |turn: &Digest| {
        let found = places.get(turn).and_then(|all| all.get(all.partition_point(|p| *p < from)));
        found.inspect(|place| from = *place + 1).is_some()
    };
    turns.iter().map(find).collect()
}

/// What a role has had of a list's typed turns.
pub(crate) struct Recognised {
    /// For each turn, whether it is only sent again.
    pub old: Vec<bool>,
    /// The session of the chat that the list goes on from.
    pub chat: Option<SessionAt>,
}

/// Recognises a list's turns, in the session that it is for or else in any chat of the role. With
/// `typing`, the last of them has had no answer yet.
pub(crate) fn recognise(
    tx: &mut Tx,
    role: &str,
    session: Option<SessionAt>,
    turns: &[Digest],
    typing: bool,
) -> Result<Recognised> {
    let own = session.map(|session| turns_of(tx, session)).unwrap_or_default();
    let (mut old, mut chat, mut last) = (align(turns, &own), None, own.last().copied());
    // A lone turn that awaits its answer is a new chat, even if another began in the same way.
    if own.is_empty() && !(typing && turns.len() == 1) {
        let known = |turn: &Digest| tx.typed.get(role)?.get(turn).copied();
        let leading = turns.iter().map_while(known).count();
        let tried =
            Vec::from_iter(turns[..leading].iter().rev().take(CHATS_TRIED).filter_map(known));
        tx.load(tried.iter().copied().map(Strand::Session))?;
        let mut best = (0, 0);
        for id in tried {
            let candidate = tx.sessions.find(id).filter(|session| tx[*session].whole);
            let had = candidate.map(|session| turns_of(tx, session)).unwrap_or_default();
            // Where the order of a chat's turns is no longer known, each is still known as old.
            let shared = match had.is_empty() {
                true => leading,
                false => align(turns, &had).iter().take_while(|is_old| **is_old).count(),
            };
            // Of two sessions of one chat, the later has had more.
            if shared > 0 && (shared, had.len()) > best {
                (best, chat, last) = ((shared, had.len()), candidate, had.last().copied());
            }
        }
        old[..best.0].fill(true);
    }
    // The same words as earlier in the chat, but not as its last, are being typed again.
    if let Some(is_old) = old.last_mut().filter(|_| typing && turns.last().copied() != last) {
        *is_old = false;
    }
    Ok(Recognised { old, chat })
}

/// Has a new session inherit from the chat's, if the list holds the last thing that that took in.
/// A host that opens a session for each turn then stores each part once.
pub(crate) fn continue_from(
    tx: &mut Tx,
    session: SessionAt,
    chat: SessionAt,
    list: &[Marked<'_>],
) -> Result<()> {
    let last = lineage(tx, chat, NOW).find_map(|(session, _)| tx[session].marks.last());
    let goes_on = last.is_some_and(|last| list.iter().any(|part| part.mark == *last))
        && tx[session].parent.is_none()
        && tx[chat].opened.incognito == tx[session].opened.incognito
        && tx.project(chat) == tx.project(session)
        && lineage(tx, chat, NOW).all(|(earlier, _)| earlier != session);
    if !goes_on {
        return Ok(());
    }
    tx.append(Change::Continued(tx[session].opened.id, tx[chat].opened.id))
}

/// What a session has just taken in of a list.
#[derive(Default)]
pub(crate) struct ListRead {
    pub marks: Vec<Digest>,
    /// The user's turns among those parts, and those of them that nobody had read before.
    pub turns: Vec<Digest>,
    pub new: Vec<Digest>,
    /// The list's last turn.
    pub last: Option<Digest>,
}

pub(crate) fn note_read(tx: &mut Tx, session: SessionAt, mut read: ListRead) -> Result<()> {
    let (id, role) = (tx[session].opened.id, tx.session_role(session));
    // The chat's last turn names the session that has most of it.
    let holder = |turn: &Digest| tx.typed.get(&role).and_then(|known| known.get(turn));
    read.new.extend(read.last.filter(|last| !read.marks.is_empty() && holder(last) != Some(&id)));
    read.new.dedup();
    // One visitor's chat is nothing to the next, and would stay on record for good.
    read.new.retain(|_| !is_anonymous(&tx.log));
    let marks = read.marks.chunks(MARKS_MAX).map(|marks| Change::Marked(id, marks.to_vec()));
    let turns = read.turns.chunks(MARKS_MAX).map(|turns| Change::Typed(id, turns.to_vec()));
    let new = read.new.chunks(MARKS_MAX).map(|new| Change::Known(role.clone(), id, new.to_vec()));
    marks.chain(turns).chain(new).try_for_each(|change| tx.append(change))
}

/// The marks of what a session has taken in or inherited. An ancestor that has read on since
/// counts for nothing, since what it read then was not inherited.
pub(crate) fn marks_had(tx: &Tx, session: SessionAt) -> HashSet<Digest> {
    let stopped = |(session, until): &(SessionAt, u64)| {
        tx[*session].sources.last().is_none_or(|last| tx[*last].tick <= *until)
    };
    let line = lineage(tx, session, NOW).filter(stopped);
    line.flat_map(|(session, _)| &tx[session].marks).copied().collect()
}
