//! Indexes and views over one log.

pub(crate) mod alike;
pub(crate) mod catalogue;
pub(crate) mod changes;
pub(crate) mod content;
pub(crate) mod documents;
pub(crate) mod explain;
pub(crate) mod index;
pub(crate) mod indexing;
pub(crate) mod links;
pub(crate) mod list;
pub(crate) mod membership;
pub(crate) mod provenance;
pub(crate) mod replies;
pub(crate) mod rivals;
pub(crate) mod shelf;
pub(crate) mod tx;
pub(crate) mod views;
