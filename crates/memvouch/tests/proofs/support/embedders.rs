//! The real model with its answers kept, and a cheap stand-in for where order does not matter.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock},
};

use memvouch_models::{DEFAULT_EMBEDDER, Embedder, ModelError};
use parking_lot::Mutex;

/// A vector that depends on the text alone, and means nothing.
pub struct Hashed {
    pub width: usize,
}

impl Default for Hashed {
    fn default() -> Self {
        Self { width: 16 }
    }
}

impl Embedder for Hashed {
    fn id(&self) -> &str {
        "hashed"
    }

    fn fetch(&self) -> Result<(), ModelError> {
        Ok(())
    }

    fn embed(&self, text: &str) -> Result<Vec<f32>, ModelError> {
        let mut bytes = vec![0; self.width];
        blake3::Hasher::new().update(text.as_bytes()).finalize_xof().fill(&mut bytes);
        let scale = 74.0 * (self.width as f32).sqrt();
        Ok(bytes.iter().map(|byte| (f32::from(*byte) - 127.5) / scale).collect())
    }
}

struct Memoised {
    model: Arc<dyn Embedder>,
    known: Mutex<HashMap<String, Vec<f32>>>,
}

pub fn real() -> Arc<dyn Embedder> {
    static REAL: LazyLock<Arc<Memoised>> = LazyLock::new(|| {
        let model = memvouch_models::embedder(DEFAULT_EMBEDDER).unwrap();
        Arc::new(Memoised { model, known: Mutex::default() })
    });
    REAL.clone()
}

impl Embedder for Memoised {
    fn id(&self) -> &str {
        self.model.id()
    }

    fn fetch(&self) -> Result<(), ModelError> {
        self.model.fetch()
    }

    fn embed(&self, text: &str) -> Result<Vec<f32>, ModelError> {
        if let Some(vector) = self.known.lock().get(text) {
            return Ok(vector.clone());
        }
        let vector = self.model.embed(text)?;
        self.known.lock().insert(text.to_owned(), vector.clone());
        Ok(vector)
    }
}
