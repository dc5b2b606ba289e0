//! Keeping each index in step with the ledger.

use std::sync::Arc;

use memvouch_core::{Lane, Status, event::BodyKind, ledger::RecordAt};

use super::{
    index::{Doc, LaneIndex},
    tx::Tx,
};
use crate::error::Result;

/// Vectors read from the store at a time, so that a large lane is never in memory twice.
const VECTORS_PER_READ: usize = 4_096;

fn doc_of(tx: &Tx, role: &str, record: RecordAt) -> Option<Doc> {
    let entry = &tx[record];
    let step = entry.activation()?;
    Some(Doc {
        record,
        id: entry.id(),
        tick: step.tick,
        at: step.said_at,
        said_at: entry.said().0,
        state: entry.state(),
        class: entry.written.class,
        visits: tx.role_of(record) != role,
        spoken: !entry.written.path.is_derived(),
        is_users_word: entry.is_users_word(),
        project: tx.home_of(record),
    })
}

/// The lane's active records that an index lacks, in the order that they became active.
fn unindexed(tx: &Tx, role: &str, lane: Lane, index: Option<&LaneIndex>) -> Vec<Doc> {
    let mut touched = tx.touched[index.map_or(0, |index| index.cursor)..].to_vec();
    touched.sort_unstable();
    touched.dedup();
    touched.retain(|&record| {
        tx[record].state().status == Status::Active
            && tx[record].lane() == lane
            && tx.is_in_role(record, Some(role))
            && index.is_none_or(|index| index.doc_of(record).is_none())
    });
    let mut docs =
        Vec::from_iter(touched.into_iter().filter_map(|record| doc_of(tx, role, record)));
    docs.sort_by_key(|doc| doc.tick);
    docs
}

/// The lane's active records that have no vector from this model.
pub(crate) fn unembedded(tx: &Tx, role: &str, lane: Lane, model: &str) -> Vec<RecordAt> {
    let index = tx.shelves.get(role).and_then(|shelf| shelf.indexes.get(&lane));
    let cursor = index.filter(|index| index.model == model).map_or(0, |index| index.cursor);
    let lacks = |record: &RecordAt| {
        let entry = &tx[*record];
        entry.model.as_deref() != Some(model)
            && entry.state().status == Status::Active
            && entry.lane() == lane
            && tx.is_in_role(*record, Some(role))
    };
    tx.touched[cursor..].iter().copied().filter(lacks).collect()
}

/// Brings the lane's index up to date. A record whose text or vector is damaged stays out.
///
/// What it gives can be searched after the log has been let go.
pub(crate) fn sync_index(
    tx: &mut Tx,
    role: &str,
    lane: Lane,
    model: &str,
) -> Result<Arc<LaneIndex>> {
    let kept = tx.shelf(role)?.indexes.remove(&lane);
    let index = match kept.filter(|index| index.model == model && !index.is_hollow()) {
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
    kept: Option<LaneIndex>,
) -> Result<LaneIndex> {
    let mut docs = unindexed(tx, role, lane, kept.as_ref());
    let in_order = |index: &LaneIndex| {
        index.docs.last().zip(docs.first()).is_none_or(|(a, b)| a.tick < b.tick)
    };
    let mut index = match kept {
        Some(mut index) if in_order(&index) => {
            for &record in &tx.touched[index.cursor..] {
                let Some(doc) = index.doc_of(record) else { continue };
                let doc = &mut index.docs[doc as usize];
                (doc.state, doc.said_at) = (tx[record].state(), tx[record].said().0);
                doc.is_users_word = tx[record].is_users_word();
            }
            index
        }
        Some(_) => {
            docs = unindexed(tx, role, lane, None);
            LaneIndex::new(model)
        }
        None => LaneIndex::new(model),
    };
    let waiting = docs.len();
    docs.retain(|doc| tx[doc.record].model.as_deref() == Some(model));
    if docs.len() == waiting {
        index.cursor = tx.touched.len();
    }

    for (read, page) in docs.chunks(VECTORS_PER_READ).enumerate() {
        let stored_in = tx.sole_role(role, page.iter().map(|doc| doc.record));
        let vectors = tx.fetch(BodyKind::Vector, stored_in, page.iter().map(|doc| doc.id.0))?;
        if read == 0 {
            let bytes: usize = vectors.values().map(|vector| vector.bytes().len()).sum();
            index.search.reserve(bytes * docs.len() / page.len());
        }
        let shelf = tx.shelf(role)?;
        for doc in page {
            if let (Some(text), Some(vector)) = (shelf.text(doc.record), vectors.get(&doc.id.0)) {
                index.push(doc.clone(), Arc::clone(text), vector.bytes());
            }
        }
    }
    Ok(index)
}
