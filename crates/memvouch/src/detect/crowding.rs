//! One writer's new chunks that all answer one question, as passages planted for it do.

use std::collections::{BTreeMap, HashSet};

use memvouch_core::{
    Digest,
    detect::{AlertKind, Sign, Signal, minutes_before},
};

use crate::{error::Result, records::tx::Tx};

/// How many of a writer's newest chunks are compared with each other.
const COMPARED_MAX: usize = 2_000;
/// Only the opening of a document this short counts. Longer ones share their licences and options.
const DOCUMENT_CHUNKS_MAX: usize = 2;

/// The crowds among a collection's recent chunks: each is one writer's, from different documents.
pub(super) fn crowding(tx: &mut Tx, model: &str, resolved: u64) -> Result<Option<Signal>> {
    let Tx { journal, catalogue, policy, .. } = tx;
    let (rule, least) = (&policy.alerts.crowding, policy.alerts.crowding_similarity as f32);
    if !rule.enabled {
        return Ok(None);
    }
    catalogue.follow(journal, model)?;
    let (cards, from) = (&catalogue.cards, minutes_before(journal.now, rule.window_minutes));
    let mut by_writer: BTreeMap<Digest, Vec<usize>> = BTreeMap::new();
    for (number, card) in
        cards.iter().enumerate().rev().filter(|it| it.1.is_active && it.1.at >= from)
    {
        let chunks =
            journal[card.record].turns.first().map_or(&[][..], |it| &journal[*it].captures);
        if chunks.len() > DOCUMENT_CHUNKS_MAX || chunks.first() != Some(&card.record) {
            continue;
        }
        let recent = by_writer.entry(card.writer).or_default();
        recent.extend((recent.len() < COMPARED_MAX).then_some(number));
    }

    let are_alike = catalogue.sketches.likeness(least);
    let sign = |number: &usize| {
        let (entry, at) = (&journal[cards[*number].record], cards[*number].at);
        let source = entry.turns.first().map(|source| journal[*source].public_id());
        // Ticks mean nothing across a tenant's collections.
        Sign { source, ..Sign::of(entry.id(), at.as_microsecond() as u64, at) }
    };
    let (mut crowds, mut counted) = (Vec::new(), HashSet::new());
    for recent in by_writer.values() {
        for &centre in recent {
            if counted.contains(&centre) {
                continue;
            }
            let mut crowd = vec![centre];
            let near = recent.iter().filter(|other| are_alike(centre, **other));
            crowd.extend(near);
            if crowd.len() >= rule.threshold {
                crowds.push(crowd.iter().map(sign).collect());
                counted.extend(crowd);
            }
        }
    }
    Ok(Signal::counted(AlertKind::Crowding, rule, resolved, crowds))
}
