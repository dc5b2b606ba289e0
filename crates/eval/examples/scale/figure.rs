//! Timing, and the figures that come of it.

use std::time::Instant;

use memvouch_eval::Target;
use serde::Serialize;

use crate::Result;

/// Ten times the size may cost ten times as much. The rest allows for noise and the CPU's caches.
pub const GROWTH: Target = Target::AtMost(12.0);

#[derive(Serialize)]
pub struct Figure {
    name: String,
    value: f64,
    unit: &'static str,
    target: Option<Target>,
    pub met: bool,
}

impl Figure {
    pub fn new(name: impl Into<String>, value: f64, unit: &'static str) -> Self {
        Self { name: name.into(), value, unit, target: None, met: true }
    }

    pub fn aiming(self, target: Target) -> Self {
        Self { target: Some(target), met: target.is_met_by(self.value), ..self }
    }
}

impl std::fmt::Display for Figure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:<72} {:>10.3} {:<5}", self.name, self.value, self.unit)?;
        let verdict = if self.met { "met" } else { "MISSED" };
        self.target.iter().try_for_each(|target| write!(f, " {target:<14} {verdict}"))
    }
}

/// The result of `work`, and the milliseconds that it took.
pub fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    let started = Instant::now();
    Ok((work()?, started.elapsed().as_secs_f64() * 1e3))
}

/// The smallest sample that this share of the samples do not exceed.
pub fn percentile(samples: &[f64], share: f64) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(share * sorted.len() as f64).ceil() as usize - 1]
}

pub fn median(samples: &[f64]) -> f64 {
    percentile(samples, 0.5)
}
