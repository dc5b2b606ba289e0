//! Which model makes the store's vectors, and giving records theirs.

use std::{collections::BTreeSet, sync::Arc};

use memvouch_core::event::{BodyKind, Change};
use memvouch_models::{DEFAULT_EMBEDDER, Embedder};
use parking_lot::Mutex;
use simsimd::f16;

use crate::{
    Error, Memvouch, Result,
    book::{Book, body},
    parallel,
    scope::store_log,
};

const TEXTS_PER_BATCH: usize = 16;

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

impl Memvouch {
    /// The model that made this store's vectors. It loads nothing until it embeds.
    pub(crate) fn embedder(&self) -> Result<Arc<dyn Embedder>> {
        let embedding = &self.parts.embedding;
        if let Some(chosen) = embedding.chosen.lock().clone() {
            return Ok(chosen);
        }
        let (stored, id) = match self.model_choice() {
            // Each record names its own model too, so damage here need not stop every user.
            Err(Error::Integrity(_)) => embedding.first_choice()?,
            choice => choice?,
        };
        let embedder = embedding.load(embedding.setting.as_deref().unwrap_or(&stored))?;
        if embedder.id() != id {
            return Err(Error::Model(format!(
                "this store's vectors were made by {id}, not {}: use that model, or run \
                 `memvouch reindex` to change it",
                embedder.id()
            )));
        }
        Ok(Arc::clone(embedding.chosen.lock().get_or_insert(embedder)))
    }

    pub(crate) fn model_choice(&self) -> Result<(String, String)> {
        let choice = self.read(&store_log(), |book| Ok(book.ledger.model.clone()))?;
        choice.ok_or_else(|| Error::Integrity("the store's own log names no model".into()))
    }

    /// The id of the model that made this store's vectors.
    pub fn model(&self) -> Result<String> {
        Ok(self.model_choice()?.1)
    }

    /// Downloads the embedding model if it is not here yet, and starts loading it in the
    /// background. Without this, the first write or recall does both.
    pub fn prepare_model(&self) -> Result<()> {
        let embedder = self.embedder()?;
        embedder.fetch()?;
        std::thread::spawn(move || embedder.embed(""));
        Ok(())
    }

    /// Gives each of these records a vector from the store's model, unless it has one.
    pub(crate) fn embed(&self, book: &mut Book, records: &[usize]) -> Result<usize> {
        if records.is_empty() {
            return Ok(0);
        }
        let embedder = self.embedder()?;
        let lacks =
            |record: &usize| book.ledger.records[*record].model.as_deref() != Some(embedder.id());
        let lacking: BTreeSet<usize> = records.iter().copied().filter(lacks).collect();
        self.embed_afresh(book, &Vec::from_iter(lacking))
    }

    /// Gives each of these records that still has its text a new vector.
    pub(crate) fn embed_afresh(&self, book: &mut Book, records: &[usize]) -> Result<usize> {
        let embedder = self.embedder()?;
        let mut work = Vec::new();
        for &record in records {
            work.extend(book.text(record)?.map(|text| (record, text)));
        }
        let texts: Vec<&str> = work.iter().map(|(_, text)| text.text.as_str()).collect();
        let vectors = embed_all(&*embedder, &texts)?;
        book.keep_vectors(embedder.id(), work.iter().map(|(record, _)| *record).zip(vectors))?;
        Ok(work.len())
    }
}

impl Book {
    pub fn keep_vectors(
        &mut self,
        model: &str,
        vectors: impl IntoIterator<Item = (usize, Vec<f32>)>,
    ) -> Result<()> {
        let mut ids = Vec::new();
        for (record, vector) in vectors {
            let (id, role) = (self.ledger.records[record].id(), self.role_of(record).to_owned());
            let bytes: Vec<u8> =
                halves(&vector).iter().flat_map(|half| half.0.to_le_bytes()).collect();
            self.keep_bytes(body(BodyKind::Vector, id.0), &role, &bytes)?;
            ids.push(id);
        }
        ids.chunks(256)
            .try_for_each(|ids| self.append(Change::Embedded(model.into(), ids.to_vec())))
    }
}

/// Embeds on every core. No text's vector depends on the others, so the agent has no say in one.
fn embed_all(embedder: &dyn Embedder, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
    let batches = Vec::from_iter(texts.chunks(TEXTS_PER_BATCH));
    let mut vectors = Vec::with_capacity(texts.len());
    for batch in parallel::map(&batches, 1, |batch| embedder.embed_many(batch)) {
        vectors.extend(batch?);
    }
    Ok(vectors)
}
