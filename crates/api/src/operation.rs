//! One row of the table. None can be made without saying who may call it.

use memvouch::{Actor, Result};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Serialize, de::DeserializeOwned};

use crate::call::{Arguments, Call};

const BODY_BYTES_MAX: usize = 1 << 20;
const DOCUMENT_BYTES_MAX: usize = 32 << 20;

type Handler = Box<dyn Fn(&Call<'_>, Arguments<'_>) -> Result<String> + Send + Sync>;
type Describe = fn(&mut SchemaGenerator) -> Schema;

/// How an operation is called over HTTP.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// It only reads, and has its arguments in the query.
    Get,
    /// It has its arguments in a JSON body.
    Post,
}

/// Something that a client can ask of a store.
pub struct Operation {
    /// Its `operationId`.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    /// Its method.
    pub method: Method,
    /// Its path, with at most one `{id}`.
    pub path: &'static str,
    /// Who may call it.
    pub actors: &'static [Actor],
    /// The largest body that a server reads for it.
    pub body_bytes_max: usize,
    /// Whether its body may be a JSON list.
    pub takes_lists: bool,
    /// What to do before refusing a body for its size.
    pub if_too_large: Option<fn(&Call<'_>) -> Result<()>>,
    /// The schema of its arguments.
    pub request: Describe,
    /// The schema of its reply.
    pub reply: Describe,
    pub(crate) handle: Handler,
}

pub(crate) fn get<
    A: DeserializeOwned + JsonSchema + 'static,
    R: Serialize + JsonSchema + 'static,
>(
    path: &'static str,
    actors: &'static [Actor],
    handle: fn(&Call<'_>, A) -> Result<R>,
) -> Operation {
    Operation { method: Method::Get, request: A::json_schema, ..post(path, actors, handle) }
}

pub(crate) fn post<
    A: DeserializeOwned + JsonSchema + 'static,
    R: Serialize + JsonSchema + 'static,
>(
    path: &'static str,
    actors: &'static [Actor],
    handle: fn(&Call<'_>, A) -> Result<R>,
) -> Operation {
    let handle = move |call: &Call<'_>, arguments: Arguments<'_>| {
        let reply = handle(call, arguments.parse()?)?;
        Ok(serde_json::to_string(&reply).expect("a reply is plain data"))
    };
    Operation {
        name: "",
        summary: "",
        method: Method::Post,
        path,
        actors,
        body_bytes_max: BODY_BYTES_MAX,
        takes_lists: false,
        if_too_large: None,
        request: SchemaGenerator::subschema_for::<A>,
        reply: SchemaGenerator::subschema_for::<R>,
        handle: Box::new(handle),
    }
}

impl Operation {
    /// Carries it out, and gives the reply as JSON.
    pub fn answer(&self, call: &Call<'_>, arguments: Arguments<'_>) -> Result<String> {
        call.bearer.require(self.actors)?;
        (self.handle)(call, arguments)
    }

    pub(crate) fn named(self, name: &'static str, summary: &'static str) -> Self {
        Self { name, summary, ..self }
    }

    pub(crate) fn taking_lists(self) -> Self {
        Self { takes_lists: true, ..self }
    }

    /// Lets the body be as large as a document or a chat log.
    pub(crate) fn for_documents(self) -> Self {
        Self { body_bytes_max: DOCUMENT_BYTES_MAX, ..self }
    }
}
