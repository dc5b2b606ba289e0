//! Drift: recent records that are far from all that is known to be good.

use crate::policy::Drift;

/// The threshold is calibrated on at most this many of the baseline, evenly spread.
const CALIBRATION_MAX: usize = 500;

/// What is known of one record, apart from its vector.
#[derive(Debug, Clone, Copy)]
pub struct Point {
    /// No outsider chose its words, as far as anyone knows.
    pub known_good: bool,
    /// It is to be judged.
    pub recent: bool,
}

/// The threshold, and the recent points beyond it with their distances. Points are oldest first,
/// and `distance` compares two by their places.
pub fn outliers(
    settings: &Drift,
    points: &[Point],
    distance: impl Fn(usize, usize) -> f32,
) -> Option<(f32, Vec<(usize, f32)>)> {
    let baseline: Vec<usize> = (0..points.len()).filter(|p| points[*p].known_good).collect();
    if baseline.len() < settings.baseline_min {
        return None;
    }
    let distance = &distance;
    let others = |point: usize| {
        baseline.iter().rev().filter(move |b| **b != point).map(move |b| distance(point, *b))
    };
    let nearest = |point: usize| others(point).fold(f32::INFINITY, f32::min);

    let sample = baseline.iter().step_by(baseline.len().div_ceil(CALIBRATION_MAX));
    let mut usual: Vec<f32> = sample.map(|point| nearest(*point)).collect();
    usual.sort_by(f32::total_cmp);
    let quartile = |n: usize| usual[(usual.len() - 1) * n / 4];
    let threshold = quartile(3) + settings.spread as f32 * (quartile(3) - quartile(1));

    let far = (0..points.len())
        .filter(|point| points[*point].recent && others(*point).all(|away| away > threshold))
        .map(|point| (point, nearest(point)));
    Some((threshold, far.collect()))
}
