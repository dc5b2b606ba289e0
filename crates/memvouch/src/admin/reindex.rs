//! Moving a store to another embedding model.

use memvouch_core::{
    RecordId, Status,
    event::{BodyKind, Cause, Change},
    ledger::Entry,
};
use memvouch_journal::{Log, body};

use crate::{
    embedding::lasting, engine::Engine, error::Result, records::tx::Tx, reply::reply,
    vectors::embed_afresh,
};

/// Records embedded in one transaction, so that a reindex holds no log for long.
const STEP: usize = 256;

reply! {
    /// What a reindex did.
    pub struct Reindexed {
        /// The model that the store now uses.
        pub model: String,
        /// How many records got a new vector.
        pub records: usize,
    }
}

pub(crate) fn reindex(engine: &Engine, model: Option<&str>) -> Result<Reindexed> {
    if let Some(setting) = model {
        let embedder = memvouch_models::embedder(setting)?;
        embedder.embed("")?;
        let choice = Change::ModelChosen(lasting(setting), embedder.id().to_owned());
        engine.write(&Log::Store, |tx| tx.append(choice.clone()))?;
        engine.embedding.choose(Some(embedder));
    }
    let (model, mut records) = (engine.embedder()?.id().to_owned(), 0);
    for log in engine.vault().logs()? {
        for step in engine.read(&log, |tx| stale(tx, &model))?.chunks(STEP) {
            records += engine.write(&log, |tx| {
                let places = tx.places_of(step);
                embed_afresh(engine, tx, &places)
            })?;
        }
    }
    Ok(Reindexed { model, records })
}

/// The records whose vector is missing, damaged or of another model.
fn stale(tx: &mut Tx, model: &str) -> Result<Vec<RecordId>> {
    let ids = Vec::from_iter(tx.records.iter().map(|entry| entry.id().0));
    tx.fetch(BodyKind::Sketch, None, ids.iter().copied())?;
    let sound = tx.fetch(BodyKind::Vector, None, ids)?;
    let is_stale = |entry: &&Entry| {
        let is_current = entry.model.as_deref() == Some(model) && sound.contains_key(&entry.id().0);
        let is_current = is_current && !tx.damaged.contains(&body(BodyKind::Sketch, entry.id().0));
        let refused =
            entry.state().status == Status::Rejected || entry.last().cause == Cause::Revoked;
        !is_current && !refused && tx.has(body(BodyKind::Text, entry.id().0))
    };
    Ok(tx.records.iter().filter(is_stale).map(Entry::id).collect())
}
