//! Putting scores on one scale, and picking the highest.

/// The mean and the standard deviation of some scores.
#[derive(Clone, Copy)]
pub(crate) struct Spread {
    centre: f32,
    scale: f32,
}

impl Spread {
    /// A deviation under `least` counts as that, so that trifling differences stay trifling.
    pub fn of(values: &[f32], least: f32) -> Self {
        let centre = mean(values, |value| value);
        let deviation = mean(values, |value| (value - centre).powi(2)).sqrt().max(least);
        Self { centre, scale: if deviation > 1e-6 { deviation.recip() } else { 0.0 } }
    }

    pub fn z(self, value: f32) -> f32 {
        (value - self.centre) * self.scale
    }
}

/// The values as z-scores.
pub(crate) fn standardised(mut values: Vec<f32>, least: f32) -> Vec<f32> {
    let spread = Spread::of(&values, least);
    values.iter_mut().for_each(|value| *value = spread.z(*value));
    values
}

/// Summed in eight lanes, which is quicker and loses less.
pub(crate) fn mean(values: &[f32], of: impl Fn(f32) -> f32) -> f32 {
    let (eights, rest) = values.as_chunks::<8>();
    let mut lanes = [0.0; 8];
    for eight in eights {
        lanes.iter_mut().zip(eight).for_each(|(lane, value)| *lane += of(*value));
    }
    let sum: f32 = lanes.into_iter().chain(rest.iter().map(|value| of(*value))).sum();
    sum / values.len().max(1) as f32
}

/// The places of the `count` highest scores, highest first. Later ones win ties.
pub(crate) fn highest(scores: &[f32], count: usize) -> Vec<usize> {
    let better = |a: &(f32, usize), b: &(f32, usize)| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1));
    let (mut kept, mut floor) = (Vec::new(), f32::NEG_INFINITY);
    for (place, &score) in scores.iter().enumerate().rev() {
        // Most docs are far from the top, and need never be compared.
        if score > floor {
            kept.push((score, place));
            if kept.len() > count.saturating_mul(2) {
                floor = kept.select_nth_unstable_by(count, better).1.0;
                kept.truncate(count);
            }
        }
    }
    kept.sort_unstable_by(better);
    kept.into_iter().take(count).map(|(_, place)| place).collect()
}
