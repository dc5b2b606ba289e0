//! One request to an operation: who makes it, from where, and what it asks.

use std::str::FromStr;

use memvouch::{Bearer, Error, Memvouch, Result, Run, Session};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

/// Who calls an operation, and about what.
pub struct Call<'a> {
    /// The store.
    pub engine: &'a Memvouch,
    /// The caller.
    pub bearer: Bearer,
    /// The id in the operation's path, if it has one.
    pub id: &'a str,
    /// How the caller reaches the store.
    pub reach: Reach<'a>,
}

/// How a caller reaches the store.
#[derive(Clone, Copy)]
pub enum Reach<'a> {
    /// It holds the keys in its own process, so it needs no tokens and no pages.
    Embedded,
    /// Through a server.
    Served {
        /// Where browsers reach the console, with no final slash.
        public_url: &'a str,
    },
}

impl Call<'_> {
    pub(crate) fn id<T: FromStr<Err = String>>(&self) -> Result<T> {
        self.id.parse().map_err(|cause| Error::NotFound(format!("nothing has this id: {cause}")))
    }

    /// For a host: the session in the path.
    pub(crate) fn session(&self) -> Result<Session> {
        self.bearer.session(self.id()?)
    }
}

/// What a request asks, before its operation gives it a type.
#[derive(Clone, Copy)]
pub enum Arguments<'a> {
    /// The query of a URL.
    Query(&'a str),
    /// JSON as text, since a tree has already dropped a field that was given twice.
    Json(&'a str),
}

impl Arguments<'_> {
    /// Reads them as `T`, naming the field at fault.
    pub(crate) fn parse<T: DeserializeOwned>(self) -> Result<T> {
        let parsed = match self {
            Self::Query(query) => {
                let pairs = url::form_urlencoded::parse(query.as_bytes());
                serde_path_to_error::deserialize(serde_urlencoded::Deserializer::new(pairs))
                    .map_err(|error| error.to_string())
            }
            Self::Json(text) => {
                serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(text))
                    .map_err(|error| error.to_string())
            }
        };
        parsed.map_err(Error::Invalid)
    }
}

/// No arguments, or nothing to say in reply.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Empty {}

pub(crate) fn run(dry_run: bool) -> Run {
    if dry_run { Run::Preview } else { Run::Apply }
}
