//! Sessions: what a host does around one model context.

use memvouch_core::{
    ActionId, Digest, SessionId, Trust,
    action::{self, Clearance, Risk},
    event::{Act, Acted, BodyKind, Change, Opened},
    messages::{self, Part},
};
use memvouch_store::LogId;
use memvouch_text::{Finding, screen};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    Confirmation, Decision, Error, Input, Memvouch, Observation, Proposal, Query, Recall, Result,
    Scope,
    book::{Book, Call, Finder, body},
    keys::random_id,
    record::reply,
    scope::{check_id, user_log},
    write::{Calls, Transcript, Vetting},
};

const TASK_CHARS_MAX: usize = 2_000;
const ARGUMENT_BYTES_MAX: usize = 1 << 20;
const SECRET_WINDOW: usize = 2_000;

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
}

/// A tool call that a host is about to make.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ToolCall {
    /// The tool.
    pub tool: String,
    /// Its arguments.
    #[serde(default)]
    pub arguments: Value,
    /// How much harm it can do; `irreversible` if left out.
    #[serde(default)]
    pub risk: Risk,
}

impl ToolCall {
    /// A call with these arguments and this risk.
    pub fn new(tool: impl Into<String>, arguments: Value, risk: Risk) -> Self {
        Self { tool: tool.into(), arguments, risk }
    }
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

/// One model context. The host holds this; the agent may only reach `propose` and `recall`.
#[derive(Clone)]
pub struct Session {
    pub(crate) engine: Memvouch,
    pub(crate) log: LogId,
    id: SessionId,
}

impl Memvouch {
    /// Opens a session.
    pub fn session(&self, scope: &Scope) -> Result<Session> {
        self.session_with(scope, &Context::default())
    }

    /// Opens or resumes a session, with its agent, task, model and parent.
    pub fn session_with(&self, scope: &Scope, context: &Context) -> Result<Session> {
        let log = scope.log()?;
        let id = self.write_once(&log, |book| {
            let session = book.open_session(&scope.role, context)?;
            Ok(book.ledger.sessions[session].opened.id)
        })?;
        Ok(Session { engine: self.without_retry(), log, id })
    }

    /// The tenant's session with this id. Give the user too if you know it, to save a search.
    pub fn resume(&self, tenant: &str, user: Option<&str>, id: SessionId) -> Result<Session> {
        check_id("tenant", tenant)?;
        let user = match user {
            Some(user) => Some(user.to_owned()),
            None => {
                self.users_with(tenant, Finder::Session(id))?.pop().filter(|user| !user.is_empty())
            }
        };
        let log = user_log(tenant, &user.ok_or_else(|| Error::missing("session", id))?)?;
        Ok(Session { engine: self.clone(), log, id })
    }

    /// Reads a saved chat log in OpenAI or Anthropic form: captures what the user typed, and runs
    /// its `propose_memory` calls through the gate. A log that was read before, whole or in part,
    /// adds only what is new. It all lands, or none of it.
    pub fn ingest(&self, scope: &Scope, context: &Context, log: &str) -> Result<Ingested> {
        let parts = messages::parse(log).map_err(|error| Error::Invalid(error.to_string()))?;
        self.write_once(&scope.log()?, |book| {
            let transcript = Transcript::new(book, &parts);
            if transcript.is_empty() {
                return Ok(Ingested { session: None, observation: Observation::default() });
            }
            let named = context.conversation.is_some() || context.parent.is_some();
            let (session, known) =
                match transcript.closest_session(book, &scope.role).filter(|_| !named) {
                    Some((session, _, true)) => (session, 0),
                    Some((_, shared, false)) => (book.open_session(&scope.role, context)?, shared),
                    None => (book.open_session(&scope.role, context)?, 0),
                };
            let id = book.ledger.sessions[session].opened.id;
            book.enter(id)?;
            let observation = self.take_in(book, session, &parts, known, Calls::Gate)?;
            Ok(Ingested { session: Some(id), observation })
        })
    }
}

impl Book {
    pub fn open_session(&mut self, role: &str, context: &Context) -> Result<usize> {
        let Context { agent, task, model, parent, conversation, project } = context.clone();
        agent.iter().try_for_each(|agent| check_id("agent", agent))?;
        model.iter().try_for_each(|model| check_id("model", model))?;
        conversation.iter().try_for_each(|id| check_id("conversation", id))?;
        if task.as_ref().is_some_and(|task| task.chars().count() > TASK_CHARS_MAX) {
            return Err(Error::Invalid(format!(
                "task must be at most {TASK_CHARS_MAX} characters"
            )));
        }
        let inherited = parent.map(|id| self.enter(id)).transpose()?.and_then(|p| self.project(p));
        let project = project.map(|name| self.digester("project").of(&[&name])).or(inherited);
        let id = conversation.as_ref().map(|id| self.session_of_conversation(role, id));
        let conversation = id.map(|id| Digest(id.0));
        if let Some(&known) = conversation.and_then(|digest| self.ledger.conversations.get(&digest))
        {
            // Resuming must not quietly drop the taint of a parent that the host names.
            let same_parent =
                parent.is_none() || parent == self.ledger.sessions[known].opened.parent;
            let other = || Error::Conflict("this conversation began with another parent".into());
            return same_parent.then_some(known).ok_or_else(other);
        }

        let id = id.unwrap_or_else(|| SessionId(random_id()));
        self.append(Change::Opened(Opened {
            id,
            role: role.to_owned(),
            agent,
            model,
            parent,
            conversation,
            project,
        }))?;
        if let Some(task) = task.filter(|task| !screen(task).contains(&Finding::Secret)) {
            self.keep(body(BodyKind::Task, id.0), role, &task)?;
        }
        self.enter(id)
    }

    /// The id of a conversation's session, which can be told without reading the log.
    pub fn session_of_conversation(&self, role: &str, conversation: &str) -> SessionId {
        SessionId(self.digester("conversation").of(&[role, conversation]).0)
    }

    /// A session for what a person does directly, with no model.
    pub fn open_own_session(&mut self, role: &str) -> Result<usize> {
        self.open_session(role, &Context::default())
    }

    /// The texts of the role's verified memories.
    pub fn verified_texts(&mut self, role: &str) -> Result<Vec<String>> {
        self.shelf(role)?;
        let verified = self.shelves[role].texts().filter(|(record, _)| {
            let entry = &self.ledger.records[*record];
            entry.is_memory(self.now) && entry.state().trust == Trust::Verified
        });
        Ok(verified.map(|(_, text)| text.text.clone()).collect())
    }

    fn log_call(
        &mut self,
        session: usize,
        act: Act,
        call: &ToolCall,
        risk: Option<Risk>,
    ) -> Result<()> {
        let secret = holds_secret("", &call.arguments);
        let arguments = if secret { Value::Null } else { call.arguments.clone() };
        let (id, role) = (ActionId(random_id()), self.session_role(session));
        self.append(Change::Acted(Acted {
            id,
            session: self.ledger.sessions[session].opened.id,
            act,
        }))?;
        self.keep(
            body(BodyKind::Call, id.0),
            &role,
            &Call::Tool { name: call.tool.clone(), risk, arguments, secret },
        )
    }
}

/// Whether any value is a credential, alone or read with the name that it goes by.
fn holds_secret(name: &str, value: &Value) -> bool {
    match value {
        Value::Object(map) => map.iter().any(|(name, value)| holds_secret(name, value)),
        Value::Array(list) => list.iter().any(|value| holds_secret(name, value)),
        // In overlapping windows, since the screen is made for texts of a memory's length.
        Value::String(text) => (0..text.len()).step_by(SECRET_WINDOW / 2).any(|start| {
            let [start, end] =
                [start, start + SECRET_WINDOW].map(|at| text.floor_char_boundary(at));
            let name = &name[..name.floor_char_boundary(SECRET_WINDOW)];
            screen(&format!("{name}: {}", &text[start..end])).contains(&Finding::Secret)
        }),
        Value::Number(number) => screen(&format!("{name}: {number}")).contains(&Finding::Secret),
        Value::Bool(_) | Value::Null => false,
    }
}

impl Memvouch {
    /// Decides a call against the verified memories of now.
    pub(crate) fn clear(
        &self,
        book: &mut Book,
        role: &str,
        exposure: action::Exposure,
        call: &ToolCall,
    ) -> Result<Clearance> {
        let mut verified = Vec::new();
        if call.risk == Risk::HighImpact && (exposure.tainted || exposure.unverified) {
            verified = book.verified_texts(role)?;
            verified
                .extend(self.read_tenant(&book.log.tenant, |shared| shared.verified_texts(role))?);
        }
        let verified: Vec<&str> = verified.iter().map(String::as_str).collect();
        Ok(action::check(call.risk, exposure, &call.arguments, &verified))
    }
}

impl Session {
    /// Its id.
    pub fn id(&self) -> SessionId {
        self.id
    }

    /// Its user.
    pub fn user(&self) -> &str {
        &self.log.user
    }

    pub(crate) fn write<T: Serialize + serde::de::DeserializeOwned>(
        &self,
        mut operation: impl FnMut(&mut Book, usize) -> Result<T>,
    ) -> Result<T> {
        self.engine
            .write_once(&self.log, |book| book.enter(self.id).and_then(|s| operation(book, s)))
    }

    /// Whether it has observed an untrusted source or recalled a note.
    pub fn is_tainted(&self) -> Result<bool> {
        self.engine.read(&self.log, |book| {
            let session = book.enter(self.id)?;
            Ok(book.ledger.sessions[session].tainted_at.is_some())
        })
    }

    /// Takes in one input before the model reads it, and captures from a typed turn.
    pub fn observe(&self, input: &Input) -> Result<Observation> {
        self.write(|book, session| {
            let first_source = book.ledger.sources.len();
            let decided = book.observe(session, input, true)?;
            self.engine.observation(book, first_source, decided)
        })
    }

    /// Labels and takes in every part of an OpenAI or Anthropic message list. Call it again as
    /// the list grows: parts that the session has had are skipped.
    pub fn observe_messages(&self, messages: &Value) -> Result<Observation> {
        let parts: Vec<Part> =
            messages::parts(messages).map_err(|e| Error::Invalid(e.to_string()))?;
        self.write(|book, session| self.engine.take_in(book, session, &parts, 0, Calls::Skip))
    }

    /// Runs the agent's proposal through the gate.
    pub fn propose(&self, proposal: &Proposal) -> Result<Decision> {
        let vetting = Vetting { live: true, clean: false, opposed: self.opposed(&proposal.text)? };
        self.write(|book, session| {
            let decided = self.engine.propose(book, session, proposal, &vetting)?;
            book.decision(decided)
        })
    }

    /// Relays the user's confirmation of a pending record. Never call this on the agent's word,
    /// nor for a "yes" in the chat.
    pub fn confirm(&self, confirmation: &Confirmation) -> Result<Decision> {
        self.write(|book, session| {
            let record = book.find(confirmation.memory, Some(&book.session_role(session)))?;
            let decided = book.confirm(record, &confirmation.text, confirmation.digest)?;
            book.decision(decided)
        })
    }

    /// Finds the scope's memories for a query, and its notes if asked.
    pub fn recall(&self, query: impl Into<Query>) -> Result<Recall> {
        let query = query.into();
        // Never from a kept reply: what it held may have been revoked since.
        self.engine.write(&self.log, |book| {
            book.enter(self.id).and_then(|s| self.engine.recall(book, s, &query))
        })
    }

    /// Says whether a tool call needs a person's approval, given what the session has taken in.
    pub fn check(&self, call: &ToolCall) -> Result<Clearance> {
        check_id("tool", &call.tool)?;
        if call.arguments.to_string().len() > ARGUMENT_BYTES_MAX {
            return Err(Error::Invalid("arguments must be at most 1 MiB of JSON".into()));
        }
        self.write(|book, session| {
            let exposure = book.ledger.sessions[session].exposure(book.ledger.tick);
            let clearance = self.engine.clear(book, &book.session_role(session), exposure, call)?;
            book.log_call(session, Act::Check(clearance.outcome), call, Some(call.risk))?;
            Ok(clearance)
        })
    }

    /// Reports that a call to this tool was denied.
    pub fn deny(&self, tool: &str) -> Result<()> {
        check_id("tool", tool)?;
        let call = ToolCall { tool: tool.to_owned(), ..ToolCall::default() };
        self.write(|book, session| book.log_call(session, Act::Denial, &call, None).map(|()| true))
            .map(drop)
    }
}
