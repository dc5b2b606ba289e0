//! Memvouch's HTTP service: the JSON API, the console and MCP over one engine.
//!
//! It holds the database's credentials and the keyring, so that agents and their hosts need
//! only tokens. Who may do what is the engine's rule, in [`memvouch::Bearer`].

mod dispatch;
mod failure;
mod identity;
mod input;
mod limits;
mod listen;
mod logs;
mod maintenance;
mod metrics;
mod openapi;
mod page;
mod probes;
mod route;
mod routes;
mod security;
mod server;
mod service;
mod settings;

pub use logs::log_to_stderr;
pub use server::Server;
pub use settings::{IdentityProvider, Settings};
pub use tracing::Level;
