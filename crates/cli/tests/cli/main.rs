//! Runs the real binary on real stores.

mod backup;
mod context;
mod docs;
mod durability;
mod everyday;
mod help;
mod ingest;
mod integrity;
mod recovery;
mod replay;
mod review;
mod sandbox;
mod spaces;
mod terminal;
