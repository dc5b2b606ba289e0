//! Who is calling, and so which session a call belongs to.

use memvouch::{Actor, Bearer, DEFAULT, Error, Memvouch, Result, SPACES_MAX};
use serde_json::{Map, Value};

use crate::{
    conversation::{Conversation, McpCall},
    memory::{AnySession, Memory},
    setup::Person,
};

pub(super) enum Caller {
    /// A client that a person runs, and that may put a question to them.
    Person { person: Person, memory: Box<Memory>, own: Conversation },
    /// A model with the token of one session. Its host observes, and relays confirmations.
    Agent(Box<Bearer>),
}

impl Caller {
    pub fn of(bearer: Bearer, engine: &Memvouch) -> Result<Self> {
        match (bearer.actor(), bearer.user_id()) {
            (Actor::Agent, _) => Ok(Self::Agent(Box::new(bearer))),
            (Actor::User, Some(user)) => {
                let (tenant, user) = (bearer.tenant().to_owned(), user.to_owned());
                // The newer protocol has no sessions, so a token gets one a day.
                let id = format!("{} {}", bearer.id(), engine.now().strftime("%F"));
                let spaces = bearer.user(None)?.spaces()?.into_iter().map(|space| space.name);
                let person = Person {
                    tenant,
                    user,
                    role: DEFAULT.to_owned(),
                    spaces: spaces.take(SPACES_MAX).collect(),
                };
                let memory = Memory::Here(engine.clone(), person.clone()).into();
                Ok(Self::Person { person, memory, own: Conversation::hostless(id, None) })
            }
            _ => Err(Error::Forbidden("MCP takes a user's token or an agent's".into())),
        }
    }

    /// The session of a call: a hook's if its handle is genuine, and otherwise the caller's own.
    pub fn session(
        &self,
        engine: &Memvouch,
        tool: &str,
        arguments: &Map<String, Value>,
        handle: Option<&str>,
    ) -> Result<AnySession> {
        match self {
            Self::Person { person, memory, own } => {
                let call = McpCall { person, tool, arguments };
                let hooked = handle.and_then(|h| Conversation::from_handle(engine, h, &call));
                memory.session(hooked.as_ref().unwrap_or(own))
            }
            Self::Agent(bearer) => {
                let id = bearer.session_id().ok_or(Error::Unauthenticated)?;
                engine.resume(bearer.tenant(), bearer.user_id(), id).map(AnySession::Here)
            }
        }
    }
}
