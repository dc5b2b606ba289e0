//! The engine's promises, put to the test: the guarantee, tampering, erasure and recovery.

mod backup;
mod dropped;
mod erasure;
mod forget;
mod formats;
mod guarantee;
mod history;
mod incident;
mod keys;
mod model;
mod reindex;
mod revoke;
mod sealed;
mod spaces;
mod support;
mod sweep;
mod tampering;
mod trace;
mod turns;
