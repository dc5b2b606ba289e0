//! Scenarios: JSON Lines of steps with expectations, run through the real engine.

mod expect;
mod replay;
mod step;

pub use replay::{Played, Replay};
use step::Op;
pub use step::{Step, parse};
