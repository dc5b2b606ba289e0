//! Keeping each index in step with the ledger.

use std::sync::Arc;

use memvouch_core::{Lane, Status, event::BodyKind, ledger::RecordAt};

use super::{
    index::{Doc, Index},
    tx::Tx,
};
use crate::error::Result;

/// Vectors read from the store at a time, so that a large lane is never in memory twice.
const VECTORS_PER_READ: usize = 4_096;

/// The lane's active records from the ledger's `cursor`th change on that an index lacks.
fn unindexed(tx: &Tx, role: &str, lane: Lane, index: Option<&Index>) -> Vec<Doc> {
    let touched = tx.touched[index.map_or(0, |index| index.cursor)..].iter();
    let mut docs: Vec<Doc> = touched
        .filter(|record| !index.is_some_and(|index| index.holds(**record)))
        .filter_map(|&record| {
            let entry = &tx.records[record];
            let (state, step) = (entry.state(), entry.activation()?);
            let wanted = state.status == Status::Active && entry.lane() == lane;
            (wanted && tx.role_of(record) == role).then(|| Doc {
                record,
                id: entry.id(),
                tick: step.tick,
                at: step.said_at,
                terms: 0,
                state,
                class: entry.written.class,
                spoken: !entry.written.path.is_derived(),
                project: tx.project(entry.session).filter(|_| lane == Lane::Notes),
            })
        })
        .collect();
    docs.sort_by_key(|doc| doc.tick);
    docs.dedup_by_key(|doc| doc.record);
    docs
}

fn index_of<'a>(tx: &'a Tx, role: &str, lane: Lane, model: &str) -> Option<&'a Index> {
    tx.shelves
        .get(role)?
        .indexes
        .get(&lane)
        .map(|index| &**index)
        .filter(|index| index.model == model)
}

/// The lane's active records that have no vector from this model.
pub(crate) fn unembedded(tx: &Tx, role: &str, lane: Lane, model: &str) -> Vec<RecordAt> {
    let docs = unindexed(tx, role, lane, index_of(tx, role, lane, model));
    let records = docs.into_iter().map(|doc| doc.record);
    records.filter(|record| tx.records[*record].model.as_deref() != Some(model)).collect()
}

/// Brings the lane's index up to date. A record whose text or vector is damaged stays out.
pub(crate) fn sync_index(tx: &mut Tx, role: &str, lane: Lane, model: &str) -> Result<Arc<Index>> {
    let kept = tx.shelf(role)?.indexes.remove(&lane).filter(|index| index.model == model);
    let index = match kept {
        Some(index) if index.cursor == tx.touched.len() => index,
        kept => Arc::new(caught_up(tx, role, lane, model, kept.map(Arc::unwrap_or_clone))?),
    };
    tx.shelf(role)?.indexes.insert(lane, Arc::clone(&index));
    Ok(index)
}

fn caught_up(
    tx: &mut Tx,
    role: &str,
    lane: Lane,
    model: &str,
    kept: Option<Index>,
) -> Result<Index> {
    let mut docs = unindexed(tx, role, lane, kept.as_ref());
    let in_order =
        |index: &Index| index.docs.last().zip(docs.first()).is_none_or(|(a, b)| a.tick < b.tick);
    let mut index = match kept {
        Some(index) if in_order(&index) => index,
        kept => {
            if kept.is_some() {
                docs = unindexed(tx, role, lane, None);
            }
            Index::new(model)
        }
    };
    let waiting = docs.len();
    docs.retain(|doc| tx.records[doc.record].model.as_deref() == Some(model));
    let complete = docs.len() == waiting;

    for record in &tx.touched[index.cursor..] {
        index.restate(*record, tx[*record].state());
    }
    if complete {
        index.cursor = tx.touched.len();
    }

    let mut docs = docs.into_iter();
    while docs.len() > 0 {
        let page: Vec<Doc> = docs.by_ref().take(VECTORS_PER_READ).collect();
        let ids: Vec<u64> = page.iter().map(|d| d.id.0).collect();
        let vectors = tx.fetch(BodyKind::Vector, Some(role), ids.iter().copied())?;
        let shelf = tx.shelf(role)?;
        for (doc, id) in page.into_iter().zip(ids) {
            if let (Some(text), Some(vector)) = (shelf.text(doc.record), vectors.get(&id)) {
                index.push(doc, text, vector.bytes());
            }
        }
        index.reserve(docs.len());
    }
    Ok(index)
}
