//! A scenario's steps and expectations, as they are written.

mod expect;
mod step;

pub use expect::Expect;
pub use step::{Op, Step, StepError, parse};
