//! Which model makes the store's vectors, and their stored form.

use std::sync::Arc;

use memvouch_models::{DEFAULT_EMBEDDER, Embedder};
use parking_lot::Mutex;
use simsimd::{SpatialSimilarity, f16};

use crate::error::{Error, Result};

pub(crate) struct Embedding {
    /// What the caller asked for, if anything.
    setting: Option<String>,
    given: Option<Arc<dyn Embedder>>,
    chosen: Mutex<Option<Arc<dyn Embedder>>>,
}

impl Embedding {
    pub fn new(setting: Option<String>, given: Option<Arc<dyn Embedder>>) -> Self {
        Self { setting, given, chosen: Mutex::new(None) }
    }

    /// The setting and id of the model for a new store.
    pub fn first_choice(&self) -> Result<(String, String)> {
        let setting = self.setting.as_deref().unwrap_or(DEFAULT_EMBEDDER);
        Ok((lasting(setting), self.load(setting)?.id().to_owned()))
    }

    fn load(&self, setting: &str) -> Result<Arc<dyn Embedder>> {
        self.given.clone().map_or_else(|| Ok(memvouch_models::embedder(setting)?), Ok)
    }

    /// The model that made the store's vectors, given how to read the store's own choice.
    pub fn chosen(
        &self,
        stored: impl FnOnce() -> Result<(String, String)>,
    ) -> Result<Arc<dyn Embedder>> {
        if let Some(chosen) = self.chosen.lock().clone() {
            return Ok(chosen);
        }
        let (stored, id) = match stored() {
            // Each record names its own model too, so damage here need not stop every user.
            Err(Error::Integrity(_)) => self.first_choice()?,
            choice => choice?,
        };
        let embedder = self.load(self.setting.as_deref().unwrap_or(&stored))?;
        if embedder.id() != id {
            return Err(Error::Model(format!(
                "this store's vectors were made by {id}, not {}: use that model, or run \
                 `memvouch reindex` to change it",
                embedder.id()
            )));
        }
        Ok(Arc::clone(self.chosen.lock().get_or_insert(embedder)))
    }

    pub fn choose(&self, embedder: Option<Arc<dyn Embedder>>) {
        *self.chosen.lock() = embedder;
    }
}

/// A setting that means the same from any working folder.
pub(crate) fn lasting(setting: &str) -> String {
    let folder = std::fs::canonicalize(setting).ok().filter(|path| path.is_dir());
    folder.map_or_else(|| setting.to_owned(), |path| path.to_string_lossy().into_owned())
}

/// A vector as it is stored and searched: half precision, which halves both and moves no ranking.
pub(crate) fn halves(vector: &[f32]) -> Vec<f16> {
    vector.iter().map(|value| f16::from_f32(*value)).collect()
}

pub(crate) fn from_bytes(bytes: &[u8]) -> impl Iterator<Item = f16> {
    bytes.as_chunks::<2>().0.iter().map(|pair| f16(u16::from_le_bytes(*pair)))
}

pub(crate) fn cosine(a: &[f16], b: &[f16]) -> f32 {
    f16::dot(a, b).unwrap_or(0.0) as f32
}
