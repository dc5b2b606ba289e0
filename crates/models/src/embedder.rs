//! What every embedding model does.

use crate::ModelError;

/// Turns text into vectors whose dot product measures likeness of meaning.
pub trait Embedder: Send + Sync {
    /// A short, stable name for the weights, such as `all-MiniLM-L6-v2@afdb6f1a`. Vectors are
    /// comparable only when their ids are equal.
    fn id(&self) -> &str;

    /// Makes sure that the model's files are here, downloading them if need be. Loads nothing.
    fn fetch(&self) -> Result<(), ModelError>;

    /// A unit vector for the start of `text`, which depends on that text alone.
    ///
    /// The first call loads the model. If that fails, the next call tries again.
    fn embed(&self, text: &str) -> Result<Vec<f32>, ModelError>;

    /// Exactly what [`Embedder::embed`] gives for each text, perhaps with less work.
    fn embed_many(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, ModelError> {
        texts.iter().map(|text| self.embed(text)).collect()
    }
}

/// The vector at length 1, unless it has no direction.
pub(crate) fn unit(vector: Vec<f32>) -> Option<Vec<f32>> {
    let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
    length.is_normal().then(|| vector.into_iter().map(|value| value / length).collect())
}
