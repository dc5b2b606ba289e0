//! Erasable bodies. Nothing read from the store is used until it matches the log's commitment.

use std::sync::Arc;

use memvouch_core::{
    Commitment, Digest, IdMap,
    event::{BodyId, BodyKind, Change},
};
use memvouch_store::{BodyKey, BodyQuery, BodyRow, LogId};
use serde::{Serialize, de::DeserializeOwned};

use super::Book;
use crate::{
    Error, Result,
    keys::{KeySet, random},
    parallel,
};

const SALT_LEN: usize = 16;
const BODIES_PER_THREAD_MIN: usize = 256;
/// A long session's digests are worth keeping between turns, up to a point.
const OPENED_BYTES_MAX: usize = 64 << 20;

/// A body that the log vouches for. Only this module can make one.
#[derive(Clone)]
pub(crate) struct Verified(Arc<[u8]>);

impl Verified {
    /// The body, if it is the one committed to.
    pub fn check(salted: &[u8], role: &str, expected: Commitment) -> Option<Self> {
        let holds = salted.len() >= SALT_LEN && Commitment::to(role, salted) == expected;
        holds.then(|| Self(salted.into()))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0[SALT_LEN..]
    }

    pub fn salted(&self) -> &[u8] {
        &self.0
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(self.bytes()).map_err(|_| {
            Error::Storage("a newer release wrote to this store: upgrade memvouch".into())
        })
    }

    pub(super) fn weight(&self) -> usize {
        self.0.len() + 64
    }
}

pub(crate) fn body_key((kind, id): BodyId) -> BodyKey {
    BodyKey { kind: kind.as_str().to_owned(), id: id.0 }
}

pub(crate) fn open_body(
    keys: &KeySet,
    log: &LogId,
    row: &mut BodyRow,
    expected: Commitment,
) -> Option<Verified> {
    Verified::check(keys.unseal(log, &mut row.sealed)?, &row.role, expected)
}

impl Book {
    pub fn has(&self, id: BodyId) -> bool {
        self.ledger.bodies.contains_key(&id)
    }

    /// Writes a body, over any of the same name.
    pub fn keep_bytes(&mut self, id: BodyId, role: &str, bytes: &[u8]) -> Result<()> {
        let body = Verified([&random::<SALT_LEN>(), bytes].concat().into());
        self.append(Change::Kept(id, Commitment::to(role, body.salted())))?;
        self.staged.put.insert(id, (role.to_owned(), body));
        Ok(())
    }

    pub fn keep(&mut self, id: BodyId, role: &str, value: &impl Serialize) -> Result<()> {
        self.keep_bytes(id, role, &serde_json::to_vec(value).expect("a body is plain data"))
    }

    /// Stages a body that the log already commits to, for a restore.
    pub fn put_back(&mut self, id: BodyId, role: String, body: Verified) {
        self.staged.put.insert(id, (role, body));
    }

    /// Deletes a body and its tags. Returns whether there was one.
    pub fn erase(&mut self, id: BodyId) -> Result<bool> {
        let had = self.has(id);
        if had {
            self.append(Change::Erased(id))?;
            self.staged.put.remove(&id);
            self.untag(body_key(id));
        }
        Ok(had)
    }

    /// Reads bodies of one kind in one query. An erased one is left out; so is a damaged one,
    /// which is noted.
    pub fn fetch(
        &mut self,
        kind: BodyKind,
        role: Option<&str>,
        ids: impl IntoIterator<Item = u64>,
    ) -> Result<IdMap<u64, Verified>> {
        let mut found = IdMap::default();
        let mut wanted = Vec::new();
        for id in ids.into_iter().filter(|id| self.has((kind, Digest(*id)))) {
            let name = (kind, Digest(id));
            match self.staged.put.get(&name).map(|(_, body)| body).or(self.opened.get(&name)) {
                Some(body) => drop(found.insert(id, body.clone())),
                None => wanted.push(id),
            }
        }
        if wanted.is_empty() {
            return Ok(found);
        }
        wanted.sort_unstable();
        wanted.dedup();
        found.reserve(wanted.len());

        // When most are wanted, one scan beats a lookup for each.
        let scan = wanted.len() > 256 && wanted.len() * 2 > self.ledger.records.len();
        let query =
            BodyQuery { kind: Some(kind.as_str()), role, ids: (!scan).then_some(&wanted[..]) };
        let keys = self.parts.keys.get();
        let mut rows = self.parts.store.bodies(&self.log, &query)?;
        rows.retain(|row| wanted.binary_search(&row.key.id).is_ok());
        let (log, expected) = (&self.log, &self.ledger.bodies);
        let opened = parallel::map(&rows, BODIES_PER_THREAD_MIN, |row| {
            let expected = expected[&(kind, Digest(row.key.id))];
            open_body(&keys, log, &mut row.clone(), expected).map(|body| (row.key.id, body))
        });
        found.extend(opened.into_iter().flatten());
        self.damaged.extend(
            wanted.iter().filter(|id| !found.contains_key(id)).map(|id| (kind, Digest(*id))),
        );
        Ok(found)
    }

    /// Like [`Book::fetch`], and keeps what it read for next time.
    pub fn fetch_cached(
        &mut self,
        kind: BodyKind,
        ids: impl IntoIterator<Item = u64>,
    ) -> Result<IdMap<u64, Verified>> {
        let found = self.fetch(kind, None, ids)?;
        if self.opened_bytes > OPENED_BYTES_MAX {
            (self.opened, self.opened_bytes) = Default::default();
        }
        for (id, body) in &found {
            if self.opened.insert((kind, Digest(*id)), body.clone()).is_none() {
                self.opened_bytes += body.weight();
            }
        }
        Ok(found)
    }

    /// Reads bodies that a decision rests on. Damage to any of them is an error.
    pub fn require(&mut self, kind: BodyKind, ids: &[u64]) -> Result<IdMap<u64, Verified>> {
        let found = self.fetch_cached(kind, ids.iter().copied())?;
        match ids.iter().find(|id| !found.contains_key(id) && self.has((kind, Digest(**id)))) {
            Some(id) => Err(self.broken(&format!("the {kind} of {id:016x} is altered or missing"))),
            None => Ok(found),
        }
    }

    /// Reads one body, unless it is erased.
    pub fn read<T: DeserializeOwned>(&mut self, (kind, id): BodyId) -> Result<Option<T>> {
        self.require(kind, &[id.0])?.get(&id.0).map(Verified::parse).transpose()
    }
}
