//! One route of the API. The router and the OpenAPI file are both made from these, and none can
//! be made without saying who may call it.

use std::str::FromStr;

use axum::http::Method;
use memvouch::{Actor, Bearer, Error, Result};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{input::Arguments, service::Service};

const BODY_BYTES_MAX: usize = 1 << 20;
const DOCUMENT_BYTES_MAX: usize = 32 << 20;

/// A request whose bearer may use its route.
pub(crate) struct Call<'a> {
    pub service: &'a Service,
    pub bearer: Bearer,
    /// The id in its path, if the route has one.
    pub id: &'a str,
}

impl Call<'_> {
    pub fn id<T: FromStr<Err = String>>(&self) -> Result<T> {
        self.id.parse().map_err(|cause| Error::NotFound(format!("nothing has this id: {cause}")))
    }
}

/// No arguments, or nothing to say in reply.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Empty {}

type Handler = Box<dyn Fn(&Call<'_>, &Arguments) -> Result<Vec<u8>> + Send + Sync>;
type Describe = fn(&mut SchemaGenerator) -> Schema;

pub(crate) struct Route {
    pub method: Method,
    pub path: &'static str,
    pub actors: &'static [Actor],
    /// Its `operationId`.
    pub name: &'static str,
    pub summary: &'static str,
    pub body_bytes_max: usize,
    /// Whether its body may be a JSON list.
    pub takes_lists: bool,
    /// What to do before refusing a body for its size.
    pub if_too_large: Option<fn(&Call<'_>) -> Result<()>>,
    pub request: Describe,
    pub reply: Describe,
    pub handle: Handler,
}

/// A route that reads, with its arguments in the query.
pub(crate) fn get<
    A: DeserializeOwned + JsonSchema + 'static,
    R: Serialize + JsonSchema + 'static,
>(
    path: &'static str,
    actors: &'static [Actor],
    handle: fn(&Call<'_>, A) -> Result<R>,
) -> Route {
    Route { method: Method::GET, request: A::json_schema, ..post(path, actors, handle) }
}

/// A route with its arguments in a JSON body.
pub(crate) fn post<
    A: DeserializeOwned + JsonSchema + 'static,
    R: Serialize + JsonSchema + 'static,
>(
    path: &'static str,
    actors: &'static [Actor],
    handle: fn(&Call<'_>, A) -> Result<R>,
) -> Route {
    let handle = move |call: &Call<'_>, arguments: &Arguments| {
        let reply = handle(call, arguments.parse()?)?;
        Ok(serde_json::to_vec(&reply).expect("a reply is plain data"))
    };
    Route {
        method: Method::POST,
        path,
        actors,
        name: "",
        summary: "",
        body_bytes_max: BODY_BYTES_MAX,
        takes_lists: false,
        if_too_large: None,
        request: SchemaGenerator::subschema_for::<A>,
        reply: SchemaGenerator::subschema_for::<R>,
        handle: Box::new(handle),
    }
}

impl Route {
    pub fn named(self, name: &'static str, summary: &'static str) -> Self {
        Self { name, summary, ..self }
    }

    pub fn taking_lists(self) -> Self {
        Self { takes_lists: true, ..self }
    }

    /// Lets the body be as large as a document or a chat log.
    pub fn for_documents(self) -> Self {
        Self { body_bytes_max: DOCUMENT_BYTES_MAX, ..self }
    }
}
