//! Memvouch's models: embeddings, entailment and a chat endpoint.
//!
//! Embeddings and entailment run in this process, on the CPU. Choosing a model loads nothing: its
//! files are downloaded and read on first use.

mod catalog;
mod chat;
mod embedding;
mod entailment;
mod error;
mod graph;
mod http;
mod hub;
mod minilm;
mod source;
mod threads;
mod transformer;

#[cfg(test)]
mod tests;

pub use chat::{Endpoint, Prompt};
pub use embedding::{DEFAULT_EMBEDDER, Embedder, embedder};
pub use entailment::{Entailment, entailment};
pub use error::ModelError;
pub use http::http_agent;
