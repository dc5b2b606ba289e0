//! Drift: recent records that are far from all that is known to be good.

use crate::policy::Drift;

/// The threshold is calibrated on at most this many of the baseline, evenly spread.
const CALIBRATION_MAX: usize = 500;
/// Distance is the mean over this many nearest neighbours, so that two planted records cannot
/// vouch for each other.
const NEIGHBOURS: usize = 3;

/// What is known of one record, apart from its vector.
#[derive(Debug, Clone, Copy)]
pub struct Point {
    /// No outsider chose its words, as far as anyone knows.
    pub known_good: bool,
    /// It is to be judged.
    pub recent: bool,
    /// It was said in passing, and small talk wanders.
    pub passing: bool,
}

/// A recent record that is too far from the baseline.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Outlier {
    /// Its place among the points.
    pub point: usize,
    /// How far it is.
    pub distance: f32,
    /// How far it might have been.
    pub threshold: f32,
}

/// The recent points that are further from the baseline than its own points are from each other.
/// Points are oldest first, and `distance` compares two by their places.
pub fn outliers(
    settings: &Drift,
    points: &[Point],
    distance: impl Fn(usize, usize) -> f32,
) -> Vec<Outlier> {
    let baseline: Vec<usize> = (0..points.len()).filter(|p| points[*p].known_good).collect();
    if baseline.len() < settings.baseline_min {
        return Vec::new();
    }
    // It stops once the answer is at most `enough`, which for most records is soon.
    let remoteness = |point: usize, enough: f32| {
        let mut nearest = [f32::INFINITY; NEIGHBOURS];
        let mean = |nearest: &[f32]| nearest.iter().sum::<f32>() / NEIGHBOURS as f32;
        for &other in baseline.iter().rev().filter(|other| **other != point) {
            let away = distance(point, other);
            if away < nearest[NEIGHBOURS - 1] {
                nearest[NEIGHBOURS - 1] = away;
                nearest.sort_by(f32::total_cmp);
                if mean(&nearest) <= enough {
                    break;
                }
            }
        }
        mean(&nearest)
    };

    let sample = baseline.iter().step_by(baseline.len().div_ceil(CALIBRATION_MAX));
    let mut usual: Vec<f32> = sample.map(|point| remoteness(*point, 0.0)).collect();
    usual.sort_by(f32::total_cmp);
    let [lower, upper] = [1, 3].map(|quartile| usual[(usual.len() - 1) * quartile / 4]);

    let judge = |point: usize| {
        let spread = if points[point].passing { settings.passing_spread } else { settings.spread };
        let threshold = (upper + spread as f32 * (upper - lower)).max(settings.min_distance as f32);
        let distance = remoteness(point, threshold);
        (distance > threshold).then_some(Outlier { point, distance, threshold })
    };
    (0..points.len()).filter(|point| points[*point].recent).filter_map(judge).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Which of `recent` are far from `baseline`, all of them places on a line.
    fn far(baseline: &[f32], recent: &[f32], passing: bool) -> Vec<f32> {
        let settings = Drift { baseline_min: 5, min_distance: 0.0, ..Drift::default() };
        let places = [baseline, recent].concat();
        let point = |place| Point { known_good: true, recent: place >= baseline.len(), passing };
        let points: Vec<Point> = (0..places.len()).map(point).collect();
        let found = outliers(&settings, &points, |a, b| (places[a] - places[b]).abs());
        found.iter().map(|outlier| places[outlier.point]).collect()
    }

    #[test]
    fn the_threshold_follows_the_baseline() {
        let tight: Vec<f32> = (0..20).map(|n| (n * n) as f32 / 100.0).collect();
        let loose: Vec<f32> = tight.iter().map(|place| place * 10.0).collect();
        assert_eq!(far(&tight, &[1.5, -2.0], false), [-2.0]);
        assert_eq!(far(&loose, &[1.5, -2.0], false), [0.0; 0]);
        assert_eq!(far(&tight[..3], &[-2.0], false), [0.0; 0]);
        assert_eq!(far(&tight, &[-2.0, -2.01], false), [-2.0, -2.01]);
        assert_eq!([false, true].map(|passing| far(&tight, &[-0.75], passing).len()), [1, 0]);
    }
}
