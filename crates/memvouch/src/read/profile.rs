//! The profile: what a model should know of the user whatever they ask.

use std::cmp::Reverse;

use memvouch_core::Lane;
use memvouch_text::Kind;

use super::search::{Found, Search};
use crate::{
    error::Result,
    records::{alike::Likeness, tx::Tx},
};

/// In the order that they are given room.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Need,
    Name,
    Order,
}

/// The user's needs, name and standing orders, and of each the most recently said first.
pub(super) fn profile_of(tx: &mut Tx, search: &Search) -> Result<Vec<Found>> {
    let (indexes, mut standing) = (search.indexes(tx, Lane::Memories)?, Vec::new());
    for (pool, (index, role)) in indexes.iter().zip(&search.reader.roles).enumerate() {
        let names = tx.memories_alike(role, &Likeness::Slot("user", "name"))?;
        for (number, doc) in (0..).zip(&index.docs).filter(|(_, doc)| search.allows(doc)) {
            let rank = match index.kind(number) {
                Kind::Need => Standing::Need,
                _ if names.contains(&doc.record) => Standing::Name,
                Kind::Order => Standing::Order,
                _ => continue,
            };
            standing.push((rank, Reverse((doc.said_at, doc.tick)), pool, number));
        }
    }
    standing.sort_unstable();
    Ok(standing.into_iter().map(|(_, _, pool, doc)| Found::new(&indexes, pool, doc)).collect())
}
