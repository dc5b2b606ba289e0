//! Memvouch's journal: signed logs, encrypted bodies, and transactions on them.
//!
//! All the cryptography is in this crate, and no policy or model. To audit it, read in this order:
//!
//! | Module | Says |
//! |---|---|
//! | `keys` | how each key is derived, and what signs, encrypts and digests |
//! | `chain` | how events are signed and checked |
//! | `bodies` | how an erasable body is committed to and checked |
//! | `archive`, `seal` | how old events become a tree of bodies under one signed event |
//! | `checkpoint`, `follow`, `refresh` | how a cut or replaced log is noticed |
//! | `batch`, `logs`, `cascade` | how an operation is committed whole |
//! | `inspect`, `backup`, `salvage` | how rows are checked, copied, and read past damage |

mod archive;
pub mod backup;
mod batch;
mod bodies;
mod cache;
mod cascade;
mod chain;
mod checkpoint;
mod error;
mod follow;
pub mod inspect;
mod journal;
pub mod keys;
mod lately;
mod log;
mod logs;
pub mod private;
mod refresh;
mod retag;
mod rows;
pub mod salvage;
mod seal;
mod staged;
mod strands;
pub mod tags;
mod v1;
mod vault;

pub use bodies::{Verified, body, commit};
pub use cache::Follower;
pub use cascade::{Cascade, Run};
pub use chain::Logged;
pub use checkpoint::{Checkpoint, Checkpoints};
pub use error::{Error, Result};
pub use journal::Journal;
pub use log::Log;
pub use logs::{Depth, Listener, Logs};
pub use retag::retag;
pub use rows::Rows;
pub use vault::{Clock, Vault};
