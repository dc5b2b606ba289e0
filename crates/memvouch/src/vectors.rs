//! Giving records their vectors.

use std::collections::BTreeSet;

use memvouch_core::{
    Lane,
    event::{BodyKind, Change, Strand},
    ledger::RecordAt,
};
use memvouch_journal::body;
use memvouch_models::Embedder;
use rayon::prelude::*;

use crate::{embedding::halves, engine::Engine, error::Result, records::tx::Tx};

const TEXTS_PER_BATCH: usize = 16;

/// Gives each of these records a vector from the store's model, unless it has one.
pub(crate) fn embed(engine: &Engine, tx: &mut Tx, records: &[RecordAt]) -> Result<usize> {
    if records.is_empty() {
        return Ok(0);
    }
    let embedder = engine.embedder()?;
    let lacks = |record: &RecordAt| tx.records[*record].model.as_deref() != Some(embedder.id());
    let lacking: BTreeSet<RecordAt> = records.iter().copied().filter(lacks).collect();
    embed_afresh(engine, tx, &Vec::from_iter(lacking))
}

/// Gives each of these records that still has its text a new vector.
pub(crate) fn embed_afresh(engine: &Engine, tx: &mut Tx, records: &[RecordAt]) -> Result<usize> {
    if records.is_empty() {
        return Ok(0);
    }
    let embedder = engine.embedder()?;
    let mut work = Vec::new();
    for &record in records {
        work.extend(tx.text(record)?.map(|text| (record, text)));
    }
    // A turn has a vector for each of its lines, end to end.
    let parts = Vec::from_iter(work.iter().map(|(record, text)| match tx[*record].lane() {
        Lane::History => Vec::from_iter(text.text.lines()),
        _ => vec![text.text.as_str()],
    }));
    let mut made = embed_all(&*embedder, &parts.concat())?.into_iter();
    let vectors = parts.iter().map(|parts| made.by_ref().take(parts.len()).flatten().collect());
    keep_vectors(tx, embedder.id(), work.iter().map(|(record, _)| *record).zip(vectors))?;
    Ok(work.len())
}

pub(crate) fn keep_vectors(
    tx: &mut Tx,
    model: &str,
    vectors: impl IntoIterator<Item = (RecordAt, Vec<f32>)>,
) -> Result<()> {
    let mut ids = Vec::new();
    for (record, vector) in vectors {
        let (id, role) = (tx.records[record].id(), tx.role_of(record).to_owned());
        let bytes: Vec<u8> = halves(&vector).iter().flat_map(|half| half.0.to_le_bytes()).collect();
        tx.journal.keep(Strand::Records, body(BodyKind::Vector, id.0), &role, &bytes)?;
        if tx.log.is_collection()
            && let Some(text) = tx.text(record)?
        {
            let sketch = memvouch_search::sketch(&text.text, &vector);
            tx.journal.keep(Strand::Records, body(BodyKind::Sketch, id.0), &role, &sketch)?;
        }
        ids.push(id);
    }
    ids.chunks(256).try_for_each(|ids| tx.append(Change::Embedded(model.into(), ids.to_vec())))
}

/// Embeds on every core. No text's vector depends on the others, so the agent has no say in one.
pub(crate) fn embed_all(embedder: &dyn Embedder, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
    if texts.len() <= TEXTS_PER_BATCH {
        return Ok(embedder.embed_many(texts)?);
    }
    let batches = texts.par_chunks(TEXTS_PER_BATCH).map(|batch| Ok(embedder.embed_many(batch)?));
    Ok(batches.collect::<Result<Vec<_>>>()?.concat())
}

/// Downloads the model if need be, and starts loading it in the background.
pub(crate) fn prepare_model(engine: &Engine) -> Result<()> {
    let embedder = engine.embedder()?;
    embedder.fetch()?;
    std::thread::spawn(move || embedder.embed(""));
    Ok(())
}
