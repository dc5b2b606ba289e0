//! Tests, with real models and loopback servers.

mod chat;
mod downloads;
mod inference;
mod server;
mod supplied;
