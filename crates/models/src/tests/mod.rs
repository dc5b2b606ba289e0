//! Tests, with real models and loopback servers.
