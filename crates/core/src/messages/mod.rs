//! Reads chat logs, as model APIs, agent frameworks and chat products write them.
//!
//! Trust comes only from the log's structure: text can lower it, and never raises it. Whatever is
//! not understood becomes an `unknown` input. Parts depend only on what came before them, so a
//! longer version of a log gives the same parts and then more.

mod blocks;
mod branch;
mod calls;
mod chats;
mod documents;
mod fields;
mod formats;
mod items;
mod message;
mod part;
mod raw;
mod reader;
mod speakers;
mod text;
mod time;
mod tools;
mod wrappers;

#[cfg(test)]
mod tests;

pub use chats::{Chat, chats};
pub use documents::{parse, parts};
pub use part::{MessageError, Part};
pub use speakers::{attribute, sole_speaker};
