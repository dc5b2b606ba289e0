//! Memvouch's models: embeddings, entailment and a chat endpoint.
//!
//! Embeddings and entailment run in this process, on the CPU. Choosing a model loads nothing: its
//! files are downloaded and read on first use.

mod catalog;
mod embedder;
mod embedding;
mod endpoint;
mod entailment;
mod error;
mod graph;
mod http;
mod hub;
mod minilm;
mod source;
mod supplied;
mod threads;
mod transformer;
mod words;

#[cfg(test)]
mod tests;

pub use catalog::DEFAULT_EMBEDDER;
pub use embedder::Embedder;
pub use embedding::embedder;
pub use endpoint::{Endpoint, Prompt};
pub use entailment::{Entailment, entailment};
pub use error::ModelError;
pub use http::http_agent;
pub use supplied::supplied_embedder;
pub use words::WORDS_EMBEDDER;
