//! Opening and resuming sessions.

use memvouch_core::{
    Channel, SessionId,
    event::{BodyKind, Change, Opened, Strand},
    ledger::SessionAt,
};
use memvouch_journal::{body, keys::random_id};
use memvouch_text::{Finding, screen};

use super::observe::{Input, add_source};
use crate::{
    error::{Error, Result},
    records::tx::Tx,
    scope::check_id,
};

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
}

/// What stands in for a resumed conversation's activity, once that has passed its retention.
const DROPPED: &str = "earlier activity, since dropped";

pub(crate) fn open_session(tx: &mut Tx, role: &str, context: &Context) -> Result<SessionAt> {
    let Context { agent, task, model, parent, conversation, project, .. } = context.clone();
    agent.iter().try_for_each(|agent| check_id("agent", agent))?;
    model.iter().try_for_each(|model| check_id("model", model))?;
    conversation.iter().try_for_each(|id| check_id("conversation", id))?;
    if task.as_ref().is_some_and(|task| task.chars().count() > TASK_CHARS_MAX) {
        return Err(Error::Invalid(format!("task must be at most {TASK_CHARS_MAX} characters")));
    }
    let inherited = match parent.map(|id| (id, tx.enter(id))) {
        Some((id, Err(Error::NotFound(_)))) if tx.was_dropped(Strand::Session(id))? => None,
        Some((_, entered)) => tx.project(entered?),
        None => None,
    };
    let project = project.map(|name| tx.digester("project").of(&[&name])).or(inherited);
    let conversation = conversation.map(|name| tx.digester("conversation").of(&[role, &name]));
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
    let opened = Opened { id, role: role.to_owned(), agent, model, parent, conversation, project };
    tx.append(Change::Opened(opened))?;
    if let Some(task) = task.filter(|task| !screen(task).contains(&Finding::Secret)) {
        tx.keep(body(BodyKind::Task, id.0), role, &task)?;
    }
    let session = tx.enter(id)?;
    if was_dropped {
        add_source(tx, session, &Input::new(Channel::Unknown, "").named(DROPPED), "")?;
    }
    Ok(session)
}

/// A session for what a person does directly, with no model.
pub(crate) fn open_own_session(tx: &mut Tx, role: &str) -> Result<SessionAt> {
    open_session(tx, role, &Context::default())
}
