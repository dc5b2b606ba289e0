//! The public types: one for each actor, and one for a scenario under way.

pub(crate) mod bearer;
pub(crate) mod member;
pub(crate) mod memvouch;
pub(crate) mod operator;
pub(crate) mod regression;
pub(crate) mod replay;
pub(crate) mod reviewer;
pub(crate) mod session;
pub(crate) mod space;
pub(crate) mod stage;
pub(crate) mod user;
