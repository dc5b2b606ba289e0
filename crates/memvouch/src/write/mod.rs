//! The write path: typed turn or proposal, then sanitise, screen, gate, and log.

pub(crate) mod capture;
pub(crate) mod choices;
pub(crate) mod copied;
pub(crate) mod decided;
pub(crate) mod document;
pub(crate) mod examine;
pub(crate) mod facts;
pub(crate) mod import;
pub(crate) mod index;
pub(crate) mod members;
pub(crate) mod observe;
pub(crate) mod proposal;
pub(crate) mod propose;
pub(crate) mod received;
pub(crate) mod resent;
pub(crate) mod roles;
pub(crate) mod sessions;
pub(crate) mod settle;
pub(crate) mod share;
pub(crate) mod staff;
pub(crate) mod store;
pub(crate) mod transcript;
