//! Work that no request waits for: retention, the audit, webhooks, and the isolated models.

pub(crate) mod audit;
pub(crate) mod check;
pub(crate) mod isolated;
pub(crate) mod maintain;
pub(crate) mod outbox;
pub(crate) mod upkeep;
pub(crate) mod webhook;
