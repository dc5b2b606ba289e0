//! Calls to chat models, each kept away from what it must not read.
//!
//! | Job | Reads | Its answer becomes |
//! |---|---|---|
//! | summariser | one untrusted document | an untrusted source |
//! | extractor | one memory that the user typed | words for search and listing |
//! | consolidator | old notes | a proposal |
//!
//! No call has tools or history, and none is made with a log held.

pub(crate) mod consolidate;
pub(crate) mod endpoint;
pub(crate) mod extract;
pub(crate) mod summarise;
