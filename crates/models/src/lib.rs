//! Memvouch's models: embeddings, entailment and a chat endpoint.
