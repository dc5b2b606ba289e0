//! Message lists: taking in only the parts that are new.

use memvouch_core::{
    Channel, Digest, Reason, SessionId,
    ledger::{
        SessionAt,
        lineage::{NOW, lineage},
    },
    messages::{self, Part},
    policy::CaptureMode,
};
use serde_json::Value;

use super::{
    choices::{chosen_mode, is_anonymous},
    decided::{Decided, Taken, observation},
    observe::{Input, Turn},
    proposal::Proposal,
    propose::{Vetting, propose, refuse},
    resent::{
        ListRead, Marked, Recognised, continue_from, is_system, marked, marks_had, note_read,
        recognise,
    },
    sessions::{Context, open_session},
    turn::observe,
};
use crate::{
    engine::Engine,
    error::{Error, Result},
    input::from_json,
    record::Observation,
    records::tx::Tx,
    reply::reply,
    scope::Scope,
    tool::is_own_reply,
};

/// What kind of list it is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reading {
    /// A chat under way. Its host has passed its `propose_memory` calls on already.
    Growing,
    /// The same, in a thread that others may have written in: only the turn being typed is captured.
    Live,
    /// A saved log, whose `propose_memory` calls go through the gate.
    Saved,
}

reply! {
    /// What became of a chat log.
    pub struct Ingested {
        /// The session that holds it. None if the log was empty.
        pub session: Option<SessionId>,
        /// What was new in it.
        #[serde(flatten)]
        pub observation: Observation,
    }
}

/// Reads a saved log into the session that has had its start, or else a new one.
pub(crate) fn ingest(
    engine: &Engine,
    scope: &Scope,
    context: &Context,
    mut parts: Vec<Part>,
) -> Result<Ingested> {
    let speaker = context.speaker.clone().or_else(|| messages::sole_speaker(&parts));
    messages::attribute(&mut parts, &scope.user, speaker.as_deref())?;
    engine.write_once(&scope.log()?, |tx| read_saved(engine, tx, &scope.role, context, &parts))
}

fn read_saved(
    engine: &Engine,
    tx: &mut Tx,
    role: &str,
    context: &Context,
    parts: &[Part],
) -> Result<Ingested> {
    // Reading it now would make its turns old for good, with nothing kept.
    if context.incognito || is_anonymous(&tx.log) || chosen_mode(tx, None) == CaptureMode::Off {
        return Err(Error::Conflict("memory is off for this user, so no log is read".into()));
    }
    let list = marked(tx, parts, true);
    if list.is_empty() {
        return Ok(Ingested { session: None, observation: Observation::default() });
    }
    let is_named = context.conversation.is_some() || context.parent.is_some();
    let session = match if is_named { None } else { session_of_log(tx, role, &list)? } {
        Some(id) => tx.enter(id)?,
        None => open_session(tx, role, context)?,
    };
    let observation = take_in(engine, tx, session, parts, Reading::Saved)?;
    Ok(Ingested { session: Some(tx[session].opened.id), observation })
}

/// The session that has had all of a saved log, or a start of it and nothing else.
fn session_of_log(tx: &mut Tx, role: &str, list: &[Marked<'_>]) -> Result<Option<SessionId>> {
    let chat = recognise(tx, role, None, &keys(list), false)?.chat;
    let is_same =
        |chat: &SessionAt| tx[*chat].marks.iter().zip(list).all(|(had, part)| *had == part.mark);
    let opened = chat.filter(is_same).map(|chat| &tx[chat].opened);
    Ok(opened.filter(|opened| !opened.incognito).map(|opened| opened.id))
}

/// What a list is known by: its typed turns or, if it has none, its first part.
fn keys(list: &[Marked<'_>]) -> Vec<Digest> {
    let first = list.first().filter(|_| list.iter().all(|part| part.turn.is_none()));
    list.iter().filter_map(|part| part.turn).chain(first.map(|part| part.mark)).collect()
}

/// Where the turn being typed begins: the last typed parts, if nothing has answered them yet.
/// In a live thread it is one message, since the one before may be another person's.
fn typing_from(list: &[Marked<'_>], reading: Reading) -> Option<usize> {
    let is_answer = |part: &Marked<'_>| {
        matches!(part.part, Part::Proposal { .. } | Part::Input { channel: Channel::Assistant, .. })
    };
    let from = list.iter().rposition(is_answer).map_or(0, |answer| answer + 1);
    let opens = |part: &Marked<'_>| {
        matches!(part.part, Part::Input { channel: Channel::Typed, continues: false, .. })
    };
    let first = match reading {
        Reading::Growing => list[from..].iter().position(|part| part.turn.is_some()),
        Reading::Live => list[from..].iter().rposition(opens),
        Reading::Saved => None,
    };
    first.map(|first| from + first)
}

/// Takes in the parts that are new to the session.
pub(crate) fn take_in(
    engine: &Engine,
    tx: &mut Tx,
    session: SessionAt,
    parts: &[Part],
    reading: Reading,
) -> Result<Observation> {
    let (role, is_saved) = (tx.session_role(session), reading == Reading::Saved);
    let (list, mut taken) = (marked(tx, parts, is_saved), Taken::default());
    let typing = typing_from(&list, reading);
    let Recognised { old, chat } =
        recognise(tx, &role, Some(session), &keys(&list), typing.is_some())?;
    chat.map(|chat| continue_from(tx, session, chat, &list)).transpose()?;
    if tx[session].observed_at.is_none() && parts.iter().any(is_system) {
        observe(engine, tx, session, &Input::new(Channel::System, ""), Turn::Known, &mut taken)?;
    }

    let has_old = lineage(tx, session, NOW).any(|(session, _)| !tx[session].typed.is_empty());
    // Another session has put these through the gate already.
    let (had, gated) =
        (marks_had(tx, session), chat.map(|chat| marks_had(tx, chat)).unwrap_or_default());
    let (mut old, mut read) = (old.into_iter(), ListRead::default());
    for (place, Marked { part, mark, turn }) in list.iter().enumerate() {
        let age = turn.and_then(|_| match (old.next(), typing.is_some_and(|from| place >= from)) {
            (Some(true), _) => Some(Turn::Known),
            (_, true) => Some(Turn::Now),
            // In a thread that others may have written in, nobody saw who typed this.
            _ => (reading != Reading::Live).then_some(Turn::Earlier),
        });
        read.last = turn.filter(|_| age.is_some()).or(read.last);
        if age.map_or(had.contains(mark), |age| age == Turn::Known && has_old) {
            continue;
        }
        read.marks.push(*mark);
        read.turns.extend(turn.filter(|_| age.is_some()));
        read.new.extend(turn.filter(|_| age.is_some_and(|age| age != Turn::Known)));
        match part {
            Part::Input { channel, name, url, text, said_at, .. } => {
                let channel = match channel {
                    Channel::Typed if age.is_none() => Channel::Unknown,
                    _ if is_own_reply(*channel, text) => Channel::System,
                    _ => *channel,
                };
                let (name, url, said_at) = (name.clone(), url.clone(), *said_at);
                let input = Input { name, url, said_at, ..Input::new(channel, text.clone()) };
                observe(engine, tx, session, &input, age.unwrap_or(Turn::Known), &mut taken)?;
            }
            Part::Proposal { arguments } if is_saved && !gated.contains(mark) => {
                taken.decided.push(propose_logged(engine, tx, session, arguments)?);
            }
            Part::Proposal { .. } => {}
        }
    }
    read.last = read.last.or(list.first().filter(|_| is_saved).map(|first| first.mark));
    note_read(tx, session, read)?;
    observation(engine, tx, taken)
}

/// A malformed call is the agent's doing, so it is refused alone and the log is read on.
fn propose_logged(
    engine: &Engine,
    tx: &mut Tx,
    session: SessionAt,
    arguments: &Value,
) -> Result<Decided> {
    let proposal = from_json::<Proposal>(arguments.clone());
    match proposal.and_then(|proposal| propose(engine, tx, session, &proposal, &Vetting::default()))
    {
        Err(Error::Invalid(_)) => refuse(tx, session, Reason::Malformed),
        proposed => Ok(proposed?.decided),
    }
}
