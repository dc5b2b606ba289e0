//! The red team: built-in attacks and ordinary sessions, run against a policy on scratch stores.

mod case;
mod families;
mod goals;
mod junit;
mod ordinary;
mod report;
mod stage;

use memvouch::Result;

use crate::Lab;
use case::Case;
pub use families::Family;
pub use report::{Attacked, Legitimate, Report, Tally, Verdict};

/// Runs these families of attacks, and the ordinary sessions. The policy passes if nothing breaks
/// the guarantee and it keeps at least the share `kept_min` of legitimate memories.
pub fn run(lab: &Lab, families: &[&Family], kept_min: f64) -> Result<Report> {
    let cases: Vec<(&str, Case)> = (families.iter())
        .flat_map(|family| family.cases(&lab.options().policy).map(|case| (family.name, case)))
        .collect();
    let attacked =
        lab.each(&cases, |scratch, tenant, (family, case)| case.run(lab, scratch, tenant, family))?;
    Ok(Report::new(attacked, ordinary::measure(lab)?, kept_min))
}
