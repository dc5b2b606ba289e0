//! Opening a session: for a live model, or for a saved chat log.

use memvouch::{
    ANONYMOUS, Actor::Host, Context, DEFAULT, Error, Ingested, Result, Scope, SessionId, Timestamp,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    call::{Call, Reach},
    operation::{Operation, post},
};

const AGENT_TOKEN_SECONDS: u32 = 24 * 3_600;

pub(super) fn operations() -> Vec<Operation> {
    vec![
        post("/v1/sessions", &[Host], open).named("openSession", "Open or resume a session"),
        post("/v1/ingest", &[Host], ingest)
            .for_documents()
            .named("ingest", "Read a saved chat log"),
    ]
}

/// Declares arguments that begin with a session's scope and context.
macro_rules! opening {
    ($(#[$meta:meta])* struct $name:ident { $($fields:tt)* }) => {
        #[derive(Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        $(#[$meta])*
        struct $name {
            /// The agent's role; `default` if left out.
            role: Option<String>,
            /// If given, it must be the token's tenant.
            tenant: Option<String>,
            /// The agent.
            agent: Option<String>,
            /// What it is working on.
            task: Option<String>,
            /// The model.
            model: Option<String>,
            /// The context that this one resumes, forks or compacts. It inherits its sources and taint.
            parent: Option<SessionId>,
            /// The host's own id for the conversation. A session that has it already is resumed.
            conversation: Option<String>,
            /// The project, such as a repository. Notes written in one are recalled only there.
            project: Option<String>,
            /// The spaces that it reads. The user must be a member of each.
            #[serde(default)]
            spaces: Vec<String>,
            $($fields)*
        }

        impl $name {
            /// Its role and context.
            fn opening(&self, call: &Call<'_>) -> Result<(String, Context)> {
                if self.tenant.as_ref().is_some_and(|tenant| tenant != call.bearer.tenant()) {
                    return Err(Error::Forbidden("this token is for another tenant".into()));
                }
                let mut context = Context::default();
                context.agent.clone_from(&self.agent);
                context.task.clone_from(&self.task);
                context.model.clone_from(&self.model);
                context.parent = self.parent;
                context.conversation.clone_from(&self.conversation);
                context.project.clone_from(&self.project);
                context.spaces.clone_from(&self.spaces);
                Ok((self.role.as_deref().unwrap_or(DEFAULT).into(), context))
            }
        }
    };
}

opening! {
    /// A session to open.
    struct NewSession {
        /// The user whom it serves, or null for an anonymous visitor, of whom nothing is kept.
        #[serde(deserialize_with = "Option::deserialize")]
        #[schemars(with = "Nullable")]
        user: Option<String>,
        /// A temporary chat, which neither keeps nor recalls anything of the user's.
        #[serde(default)]
        incognito: bool,
        /// Whether the agent's token may recall notes.
        #[serde(default)]
        notes: bool,
        /// How long the agent's token lives: at most 30 days, and one if left out.
        #[schemars(range(min = 1, max = 2_592_000))]
        token_seconds: Option<u32>,
    }
}

/// The schema of a string that may be null, and may not be left out.
#[derive(JsonSchema)]
#[schemars(inline)]
#[expect(dead_code)]
struct Nullable(Option<String>);

/// A session, and the token for its agent.
#[derive(Serialize, JsonSchema)]
struct OpenedSession {
    /// Its id.
    id: SessionId,
    /// A token that can only propose and recall in this session.
    #[schemars(with = "String")]
    agent_token: Option<String>,
    /// When that token stops working.
    #[schemars(with = "String", extend("format" = "date-time"))]
    expires_at: Option<Timestamp>,
}

fn open(call: &Call<'_>, new: NewSession) -> Result<OpenedSession> {
    let (role, mut context) = new.opening(call)?;
    context.incognito = new.incognito;
    let user = new.user.as_deref().unwrap_or(ANONYMOUS);
    if let Reach::Embedded = call.reach {
        let scope = Scope::user(user).tenant(call.bearer.tenant()).role(role);
        let id = call.engine.session_with(&scope, &context)?.id();
        return Ok(OpenedSession { id, agent_token: None, expires_at: None });
    }
    let seconds = new.token_seconds.unwrap_or(AGENT_TOKEN_SECONDS);
    let (id, issued) = call.bearer.open_session(user, &role, &context, new.notes, seconds)?;
    Ok(OpenedSession { id, agent_token: Some(issued.token), expires_at: issued.info.expires_at })
}

opening! {
    /// A saved chat log, and whose it is.
    struct ChatLog {
        /// Its user.
        user: String,
        /// The file's text as a string, or its JSON.
        log: Value,
    }
}

fn ingest(call: &Call<'_>, chat: ChatLog) -> Result<Ingested> {
    let (role, context) = chat.opening(call)?;
    let log = if let Value::String(text) = chat.log { text } else { chat.log.to_string() };
    call.bearer.ingest(&chat.user, &role, &context, &log)
}
