//! Opening and resuming sessions.

use memvouch_core::{
    Channel, Digest, SessionId,
    event::{BodyKind, Change, Opened, Strand},
    ledger::SessionAt,
    policy::CaptureMode,
    spaces::Spaced,
};
use memvouch_journal::{Depth, Log, body, keys::random_id};
use memvouch_text::{Finding, screen};

use super::{
    choices::{adopt_turns, chosen_mode, is_anonymous},
    observe::{Input, add_source},
};
use crate::{
    engine::Engine,
    error::{Error, Result},
    records::tx::Tx,
    scope::{ANONYMOUS, Scope, check_id},
};

/// The most spaces that one session reads.
pub const SPACES_MAX: usize = 16;
const TASK_CHARS_MAX: usize = 2_000;

/// What is recorded about a session, and so about every record that it writes.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Context {
    /// The agent.
    pub agent: Option<String>,
    /// What it is working on. Unlike the other fields, this is erased when the user is forgotten.
    pub task: Option<String>,
    /// The model.
    pub model: Option<String>,
    /// The context that this one resumes, forks or compacts. It inherits its sources and taint.
    pub parent: Option<SessionId>,
    /// The host's own id for the conversation. A session that has it already is resumed.
    pub conversation: Option<String>,
    /// The project, such as a repository. Notes written in one are recalled only there.
    pub project: Option<String>,
    /// The user's `name` in the messages of a group chat, if it is not their id.
    pub speaker: Option<String>,
    /// A temporary chat, which neither keeps nor recalls anything of the user's. Give it each time
    /// that a `conversation` is opened. A session with an incognito `parent` is incognito too.
    pub incognito: bool,
    /// The spaces that it reads, of each of which its user must be a member. Left empty, a resumed
    /// conversation keeps those that it had.
    pub spaces: Vec<String>,
}

/// What stands in for a resumed conversation's activity, once that has passed its retention.
const DROPPED: &str = "earlier activity, since dropped";

/// What stands in for the untrusted text that a conversation read while memory was off, or on.
const ELSEWHERE: &str = "another part of this conversation";

/// Opens a host's session. A conversation that began anonymously brings its taint along.
pub(crate) fn open_for_host(
    engine: &Engine,
    scope: &Scope,
    context: &Context,
) -> Result<SessionId> {
    let (log, visitors) = (scope.log()?, Log::within(&scope.tenant, Some(ANONYMOUS)));
    let visit = match context.conversation.as_ref().filter(|_| log != visitors) {
        Some(name) => engine.logs.read(&visitors, Depth::End, |tx| {
            let visit = other_part(tx, conversation_id(tx, &scope.role, name, true))?;
            Ok(visit.map(|visit| (tx[visit].marks.clone(), tx[visit].is_tainted())))
        })?,
        None => None,
    };
    let depth = if visit.is_some() { Depth::Records } else { Depth::End };
    engine.write_once_at(&log, depth, |tx| {
        let session = open_session(tx, &scope.role, context)?;
        if let Some((turns, tainted)) = &visit {
            adopt_turns(tx, turns)?;
            share_taint(tx, session, *tainted)?;
        }
        Ok(tx[session].opened.id)
    })
}

/// A conversation has one session for its incognito turns, and one for the rest.
fn conversation_id(tx: &Tx, role: &str, name: &str, incognito: bool) -> Digest {
    tx.digester(if incognito { "incognito" } else { "conversation" }).of(&[role, name])
}

fn other_part(tx: &mut Tx, conversation: Digest) -> Result<Option<SessionAt>> {
    let id = SessionId(conversation.0);
    // Entering one that is not there would leave a note of that in the cache.
    let is_there = tx.sessions.find(id).is_some_and(|session| tx[session].whole)
        || !tx.changes(Strand::Session(id))?.is_empty();
    is_there.then(|| tx.enter(id)).transpose()
}

fn share_taint(tx: &mut Tx, session: SessionAt, tainted: bool) -> Result<()> {
    if tainted && !tx[session].is_tainted() {
        add_source(tx, session, &Input::new(Channel::Unknown, "").named(ELSEWHERE), "")?;
    }
    Ok(())
}

pub(crate) fn open_session(tx: &mut Tx, role: &str, context: &Context) -> Result<SessionAt> {
    let mut context = context.clone();
    let parent = match context.parent.map(|id| (id, tx.enter(id))) {
        Some((id, Err(Error::NotFound(_)))) if tx.was_dropped(Strand::Session(id))? => None,
        Some((_, entered)) => Some(entered?),
        None => None,
    };
    context.incognito |=
        is_anonymous(&tx.log) || parent.is_some_and(|parent| tx[parent].opened.incognito);
    let other = context.conversation.as_ref();
    let other = other.map(|name| conversation_id(tx, role, name, !context.incognito));
    let other = other.map(|id| other_part(tx, id)).transpose()?.flatten();
    let exposure = other.map(|other| tx[other].exposure(u64::MAX));
    let session = open_or_resume(tx, role, &context, parent)?;
    let lacks = |unverified| unverified && !tx[session].exposure(u64::MAX).unverified;
    let tainted = exposure.is_some_and(|it| it.tainted || lacks(it.unverified));
    share_taint(tx, session, tainted)?;
    name_spaces(tx, session, context.spaces).map(|()| session)
}

fn name_spaces(tx: &mut Tx, session: SessionAt, mut spaces: Vec<String>) -> Result<()> {
    let id = tx[session].opened.id;
    spaces.sort_unstable();
    spaces.dedup();
    if spaces.len() > SPACES_MAX {
        return Err(Error::Invalid(format!("a session reads at most {SPACES_MAX} spaces")));
    }
    let is_news = !spaces.is_empty() && tx.spaces.reads.get(&id) != Some(&spaces);
    if is_news { tx.space(Spaced::Reads(id, spaces)) } else { Ok(()) }
}

fn open_or_resume(
    tx: &mut Tx,
    role: &str,
    context: &Context,
    from: Option<SessionAt>,
) -> Result<SessionAt> {
    let Context { agent, task, model, parent, conversation, project, incognito, .. } =
        context.clone();
    agent.iter().try_for_each(|agent| check_id("agent", agent))?;
    model.iter().try_for_each(|model| check_id("model", model))?;
    conversation.iter().try_for_each(|id| check_id("conversation", id))?;
    if task.as_ref().is_some_and(|task| task.chars().count() > TASK_CHARS_MAX) {
        return Err(Error::Invalid(format!("task must be at most {TASK_CHARS_MAX} characters")));
    }
    let inherited = from.and_then(|parent| tx.project(parent));
    let project = project.map(|name| tx.digester("project").of(&[&name])).or(inherited);
    let conversation = conversation.map(|name| conversation_id(tx, role, &name, incognito));
    let id = SessionId(conversation.map_or_else(random_id, |digest| digest.0));
    match conversation.map(|_| tx.enter(id)) {
        None | Some(Err(Error::NotFound(_))) => {}
        Some(known) => {
            // Resuming must not quietly drop the taint of a parent that the host names.
            let (known, other) = (known?, "this conversation began with another parent");
            let same_parent = parent.is_none() || parent == tx[known].opened.parent;
            return same_parent.then_some(known).ok_or_else(|| Error::Conflict(other.into()));
        }
    }

    let was_dropped = conversation.is_some() && tx.was_dropped(Strand::Session(id))?;
    let opened = Opened {
        id,
        role: role.to_owned(),
        agent,
        model,
        parent,
        conversation,
        project,
        incognito,
    };
    tx.append(Change::Opened(opened))?;
    if let Some(task) = task.filter(|task| !incognito && !screen(task).contains(&Finding::Secret)) {
        tx.load([Strand::Records])?;
        if chosen_mode(tx, None) == CaptureMode::All {
            tx.keep(body(BodyKind::Task, id.0), role, &task)?;
        }
    }
    let session = tx.enter(id)?;
    if was_dropped {
        add_source(tx, session, &Input::new(Channel::Unknown, "").named(DROPPED), "")?;
    }
    Ok(session)
}

/// A session for what a person does directly, with no model.
pub(crate) fn open_own_session(tx: &mut Tx, role: &str) -> Result<SessionAt> {
    open_own_session_in(tx, role, None)
}

/// The same, in a project that is known only by its digest.
pub(crate) fn open_own_session_in(
    tx: &mut Tx,
    role: &str,
    project: Option<Digest>,
) -> Result<SessionAt> {
    if is_anonymous(&tx.log) {
        return Err(Error::Invalid("nothing is kept for an anonymous visitor".into()));
    }
    let (id, role) = (SessionId(random_id()), role.to_owned());
    let (agent, model, parent, conversation, incognito) = Default::default();
    tx.append(Change::Opened(Opened {
        id,
        role,
        agent,
        model,
        parent,
        conversation,
        project,
        incognito,
    }))?;
    tx.enter(id)
}
