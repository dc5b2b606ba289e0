//! A coding agent's conversation as a session, and the signed handle that names one in a call.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use memvouch::{Context, Memvouch};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::setup::Person;

const HANDLE: &str = "agents session handle 1";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Conversation {
    pub id: String,
    pub agent: String,
    pub project: Option<String>,
    /// Whether the session is known to have observed all that the model has read.
    pub watched: bool,
}

impl Conversation {
    /// The conversation of an MCP client, whose context nobody reports.
    pub fn hostless(id: String, project: Option<String>) -> Self {
        Self { id: format!("mcp {id}"), agent: "mcp".into(), project, watched: false }
    }

    pub fn context(&self) -> Context {
        let mut context = Context::default();
        context.agent = Some(self.agent.clone());
        context.conversation = Some(self.id.clone());
        context.project.clone_from(&self.project);
        context
    }

    /// A handle that is good for this one call, so that a model gains nothing by copying it.
    pub fn handle(&self, engine: &Memvouch, call: &McpCall<'_>) -> String {
        let claim = BASE64_URL_SAFE_NO_PAD.encode(json!(self).to_string());
        format!("{claim}.{}", engine.sign(HANDLE, &call.bound_to(&claim)))
    }

    /// The conversation that a handle names, if a hook made it for this very call.
    pub fn from_handle(engine: &Memvouch, handle: &str, call: &McpCall<'_>) -> Option<Self> {
        let (claim, signature) = handle.split_once('.')?;
        engine.has_signed(HANDLE, &call.bound_to(claim), signature).then_some(())?;
        serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(claim).ok()?).ok()
    }
}

/// A call to one of the MCP tools, without its handle.
pub(crate) struct McpCall<'a> {
    pub person: &'a Person,
    pub tool: &'a str,
    pub arguments: &'a Map<String, Value>,
}

impl McpCall<'_> {
    /// The bytes to sign so that `claim` holds for this call alone.
    pub fn bound_to(&self, claim: &str) -> Vec<u8> {
        let Person { tenant, user, role, .. } = self.person;
        let mut bound = json!([claim, tenant, user, role, self.tool, self.arguments]);
        bound.sort_all_objects();
        bound.to_string().into_bytes()
    }
}
