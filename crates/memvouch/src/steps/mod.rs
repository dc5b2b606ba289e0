//! A scenario's steps and expectations, as they are written.

pub(crate) mod expect;
pub(crate) mod step;
