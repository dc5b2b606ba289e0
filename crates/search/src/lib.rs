//! Memvouch's search: an index in memory, ranking by words, meaning and time, and a token estimate.
//!
//! Everything is pure, and every statistic comes from the docs that the caller admits, so nothing
//! outside them can move an order.

mod index;
mod meaning;
mod period;
mod rank;
mod sketch;
mod sought;
mod spread;
mod tokens;
mod vector;
mod wording;

pub use index::{Index, Pool};
pub use meaning::nearest;
pub use rank::{Hit, Method, Ranking, rank};
pub use sketch::{Guesses, Sketches, Weighed, sketch};
pub use sought::Sought;
pub use tokens::tokens;
pub use vector::Vector;
