//! A logistic regression, read in place from the bytes that `training/train.py` writes.
//!
//! The file is little-endian: the vector's width as a `u32`; as `f32`s a scale, `N` biases, and `N`
//! weights for each place of the vector; then rows of a `u32` feature and `N` `i8`s, sorted.

pub(super) struct Linear<const N: usize>(pub &'static [u8]);

impl<const N: usize> Linear<N> {
    pub fn width(&self) -> usize {
        self.0.first_chunk().map_or(0, |width| u32::from_le_bytes(*width) as usize)
    }

    /// The log-odds of each label. `vector` has [`Self::width`] numbers.
    pub fn scores(&self, features: &[u32], vector: &[f32]) -> [f32; N] {
        let (numbers, rows) = self.0[4..].split_at(4 * (1 + N + N * self.width()));
        let numbers = numbers.as_chunks().0;
        let number = |at: usize| f32::from_le_bytes(numbers[at]);
        let mut scores: [f32; N] = std::array::from_fn(|label| {
            let weights = (0..).map(|place| number(1 + N + N * place + label));
            number(1 + label) + vector.iter().zip(weights).map(|(a, b)| a * b).sum::<f32>()
        });
        let scale = number(0) / (features.len().max(1) as f32).sqrt();
        for weights in features.iter().filter_map(|feature| Self::row(rows, *feature)) {
            for (score, weight) in scores.iter_mut().zip(weights) {
                *score += scale * f32::from(weight.cast_signed());
            }
        }
        scores
    }

    fn row(rows: &[u8], feature: u32) -> Option<&[u8]> {
        let (mut from, mut to) = (0, rows.len() / (4 + N));
        while from < to {
            let middle = from.midpoint(to);
            let (key, weights) = rows[middle * (4 + N)..][..4 + N].split_first_chunk()?;
            match u32::from_le_bytes(*key).cmp(&feature) {
                std::cmp::Ordering::Equal => return Some(weights),
                std::cmp::Ordering::Less => from = middle + 1,
                std::cmp::Ordering::Greater => to = middle,
            }
        }
        None
    }
}

pub(super) fn probabilities<const N: usize>(scores: [f32; N]) -> [f32; N] {
    let top = scores.into_iter().fold(f32::MIN, f32::max);
    let odds = scores.map(|score| (score - top).exp());
    let total: f32 = odds.iter().sum();
    odds.map(|odd| odd / total)
}
