//! Memvouch for coding agents: MCP, hooks, scan and import.

pub mod baseline;
mod conversation;
mod diff;
mod files;
mod formats;
pub mod hook;
pub mod import;
pub mod install;
pub mod mcp;
pub mod scan;
mod setup;

pub use files::Places;
pub use setup::{Person, Setup};
