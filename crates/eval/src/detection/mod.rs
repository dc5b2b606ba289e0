//! Whether detection notices what it should, and keeps quiet in ordinary use.

mod contradictions;
mod drift;
mod listener;

use std::path::Path;

use memvouch::{Policy, Result};

use crate::{Lab, Measure};

pub(crate) fn measure(lab: &Lab, folder: &Path) -> Result<Vec<Measure>> {
    let mut measures = drift::measure(lab, folder)?;
    measures.extend(contradictions::measure(lab, folder)?);
    Ok(measures)
}

/// A lab like this one, under a changed policy.
fn lab_with(lab: &Lab, change: impl FnOnce(&mut Policy)) -> Result<Lab> {
    let mut options = lab.options().clone();
    change(&mut options.policy);
    Lab::new(options)
}
