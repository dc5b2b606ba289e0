//! Memvouch's vocabulary, policy, gate and log format, with no I/O and no clock.

#[macro_use]
mod vocabulary;

pub mod action;
pub mod detect;
pub mod event;
mod fields;
pub mod gate;
mod ids;
pub mod imports;
pub mod json;
pub mod ledger;
pub mod messages;
pub mod policy;
pub mod rules;
pub mod spaces;
pub mod steps;

pub use fields::Fields;
pub use ids::*;
pub use vocabulary::*;

/// The longest text of a record, in characters.
pub const TEXT_CHARS_MAX: usize = 2_000;

/// The moment `days` days of 24 hours after `from`, or the end of time.
pub fn days_after(from: jiff::Timestamp, days: u32) -> jiff::Timestamp {
    let span = jiff::SignedDuration::from_hours(i64::from(days) * 24);
    from.checked_add(span).unwrap_or(jiff::Timestamp::MAX)
}
