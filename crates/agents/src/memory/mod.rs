//! One person's memory, in a store on this machine or behind `memvouch serve`.

mod server;

use memvouch::{
    Block, Channel, Clearance, Confirmation, ContextQuery, Decision, Filter, Input, Listing,
    Memvouch, Observation, Proposal, Query, Recall, Record, RecordId, Result, Status, ToolCall,
};
use serde_json::{Value, json};

use self::server::Remote;
pub use self::server::keep_token;
use crate::{
    conversation::Conversation,
    setup::{Person, Setup},
};

#[derive(Clone)]
pub(crate) enum Memory {
    Here(Memvouch, Person),
    Served(Remote),
}

pub(crate) enum AnySession {
    Here(memvouch::Session),
    Served(Box<Remote>, Conversation),
}

impl Memory {
    pub fn open(setup: &Setup) -> Result<Self> {
        Ok(match &setup.server {
            Some(url) => Self::Served(Remote::at(url, setup)?),
            None => Self::Here(setup.open()?, setup.person.clone()),
        })
    }

    /// Opens or resumes the session. Whatever went unobserved counts as an `unknown` source.
    pub fn session(&self, conversation: &Conversation) -> Result<AnySession> {
        let session = match self {
            Self::Here(engine, person) => {
                let mut context = conversation.context();
                context.spaces.clone_from(&person.spaces);
                AnySession::Here(engine.session_with(&person.scope(), &context)?)
            }
            Self::Served(server) => AnySession::Served(server.clone().into(), conversation.clone()),
        };
        if !conversation.watched && !session.is_tainted()? {
            session.observe(&Input::new(Channel::Unknown, ""))?;
        }
        Ok(session)
    }

    /// The newest records with this status.
    pub fn newest(&self, status: Status, limit: usize) -> Result<Listing> {
        match self {
            Self::Here(engine, person) => {
                let mut filter = Filter::status(status);
                (filter.newest_first, filter.limit) = (true, Some(limit));
                person.records(engine)?.list(&filter)
            }
            Self::Served(server) => {
                server.get("memories", &format!("status={status}&newest_first=true&limit={limit}"))
            }
        }
    }

    pub fn show(&self, id: RecordId) -> Result<Record> {
        match self {
            Self::Here(engine, person) => Ok(person.records(engine)?.show(id)?.record),
            Self::Served(server) => server.get(&format!("memories/{id}"), ""),
        }
    }

    pub fn confirm(&self, confirmation: &Confirmation) -> Result<Decision> {
        let Confirmation { memory, text, digest, .. } = confirmation;
        match self {
            Self::Here(engine, person) => person.records(engine)?.confirm(confirmation),
            Self::Served(server) => {
                let shown = json!({ "text": text, "digest": digest });
                server.post(&format!("memories/{memory}/confirm"), shown)
            }
        }
    }

    pub fn ingest(&self, conversation: &Conversation, messages: &Value) -> Result<Observation> {
        match self {
            Self::Here(engine, person) => {
                let (scope, context) = (person.scope(), conversation.context());
                Ok(engine.ingest(&scope, &context, &messages.to_string())?.observation)
            }
            Self::Served(server) => server.opening("ingest", conversation, "log", messages),
        }
    }
}

impl AnySession {
    pub fn is_tainted(&self) -> Result<bool> {
        match self {
            Self::Here(session) => session.is_tainted(),
            Self::Served(server, conversation) => {
                Ok(server.in_session::<Value>(conversation, "", None)?["tainted"] != false)
            }
        }
    }

    pub fn observe(&self, input: &Input) -> Result<Observation> {
        self.call("/observe", input, |session| session.observe(input))
    }

    pub fn context(&self, query: &ContextQuery) -> Result<Block> {
        self.call("/context", query, |session| session.context(query.clone()))
    }

    pub fn recall(&self, query: &Query) -> Result<Recall> {
        self.call("/recall", query, |session| session.recall(query.clone()))
    }

    pub fn propose(&self, proposal: &Proposal) -> Result<Decision> {
        self.call("/propose", proposal, |session| session.propose(proposal))
    }

    pub fn check(&self, call: &ToolCall) -> Result<Clearance> {
        self.call("/check", call, |session| session.check(call))
    }

    fn call<T: serde::de::DeserializeOwned>(
        &self,
        path: &str,
        body: &impl serde::Serialize,
        here: impl FnOnce(&memvouch::Session) -> Result<T>,
    ) -> Result<T> {
        match self {
            Self::Here(session) => here(session),
            Self::Served(server, conversation) => {
                server.in_session(conversation, path, Some(&json!(body)))
            }
        }
    }
}
