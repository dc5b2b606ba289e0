//! Memvouch for coding agents: MCP, hooks, scan and import.

pub mod baseline;
mod client;
mod composer;
mod conversation;
mod diff;
pub mod doctor;
mod files;
mod formats;
pub mod hook;
pub mod import;
pub mod install;
pub mod mcp;
mod memory;
pub mod past;
pub mod scan;
mod setup;

pub use client::Client;
pub use files::Places;
pub use memory::keep_token;
pub use setup::{Person, Setup};
