//! Memvouch's HTTP service: the JSON API, the console and MCP over one engine.
//!
//! It holds the database's credentials and the keyring, so that agents and their hosts need
//! only tokens. What they may ask is the table in [`memvouch_api`].

mod dispatch;
mod failure;
mod identity;
mod input;
mod jwt;
mod limits;
mod listen;
mod logs;
mod maintenance;
mod metrics;
mod openapi;
mod probes;
mod security;
mod server;
mod service;
mod settings;

pub use logs::log_to_stderr;
pub use server::Server;
pub use settings::{IdentityProvider, Settings};
pub use tracing::Level;
