//! Erasable bodies. Nothing read from the store is used until it matches the log's commitment.

use std::{ops::Range, sync::Arc};

use memvouch_core::{
    Commitment, Digest, IdMap,
    event::{BodyId, BodyKind},
};
use memvouch_store::{BodyKey, BodyRow};
use rayon::prelude::*;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    error::{Error, Result},
    keys::{random, random_id},
    rows::Place,
};

const SALT_LEN: usize = 16;
/// Below this, a second thread costs more than it saves.
const SHARED_BYTES_MIN: usize = 1 << 19;

/// Names the body of this kind that belongs to a record, source, session or action.
pub fn body(kind: BodyKind, id: u64) -> BodyId {
    (kind, Digest(id))
}

pub(crate) fn body_key((kind, id): BodyId) -> BodyKey {
    BodyKey { kind: kind.as_str().to_owned(), id: id.0 }
}

/// Commits to a body, salt included, and to the role that may read it.
pub fn commit(role: &str, salted: &[u8]) -> Commitment {
    let mut hasher = blake3::Hasher::new();
    hasher.update(&(role.len() as u64).to_be_bytes()).update(role.as_bytes()).update(salted);
    Commitment(hasher.finalize().into())
}

/// A body that the log vouches for. Only this module can make one.
#[derive(Clone)]
pub struct Verified(Arc<Vec<u8>>, Range<usize>);

impl Verified {
    /// Its content.
    pub fn bytes(&self) -> &[u8] {
        &self.0[self.1.clone()]
    }

    /// Its content, as JSON.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(self.bytes()).map_err(|_| Error::too_new())
    }

    /// A copy that does not keep the rest of its pack in memory.
    pub(crate) fn alone(&self) -> Self {
        Self(Arc::new(self.bytes().to_vec()), 0..self.1.len())
    }

    /// The bodies in a pack, each after its length.
    pub(crate) fn unpack(&self) -> impl Iterator<Item = Self> {
        let mut rest = self.1.clone();
        std::iter::from_fn(move || {
            let length = u32::from_le_bytes(*self.0.get(rest.clone())?.first_chunk()?) as usize;
            let member = rest.start + 4..rest.start + 4 + length;
            rest.start = member.end;
            (member.end <= rest.end).then(|| Self(Arc::clone(&self.0), member))
        })
    }
}

/// Bodies as one, for [`Verified::unpack`].
pub(crate) fn pack<'a>(members: impl Iterator<Item = &'a Verified>) -> Vec<u8> {
    let mut packed = Vec::new();
    for member in members {
        packed.extend((member.1.len() as u32).to_le_bytes());
        packed.extend(member.bytes());
    }
    packed
}

/// A body with the role that may read it.
#[derive(Clone)]
pub(crate) struct Plain {
    pub role: String,
    pub body: Verified,
}

impl Plain {
    /// Salts new content.
    pub fn new(role: &str, bytes: &[u8]) -> Self {
        let salted = [&random::<SALT_LEN>(), bytes].concat();
        let content = SALT_LEN..salted.len();
        Self { role: role.to_owned(), body: Verified(Arc::new(salted), content) }
    }

    /// Of one that [`Plain::new`] made.
    pub fn commitment(&self) -> Commitment {
        commit(&self.role, &self.body.0)
    }

    /// Encrypts one that [`Plain::new`] made.
    pub fn row(&self, place: &Place, id: BodyId) -> BodyRow {
        let sealed = place.vault.keys.get().seal(&place.id, &self.body.0);
        BodyRow { key: body_key(id), role: self.role.clone(), sealed }
    }

    /// Decrypts a row, if it is the one committed to.
    pub fn open(place: &Place, mut row: BodyRow, expected: Commitment) -> Option<Self> {
        let salted = place.vault.keys.get().unseal(&place.id, &mut row.sealed)?;
        Self::check(row.role, row.sealed, salted, expected)
    }

    pub fn check(
        role: String,
        bytes: Vec<u8>,
        salted: Range<usize>,
        expected: Commitment,
    ) -> Option<Self> {
        let holds = salted.len() >= SALT_LEN && commit(&role, &bytes[salted.clone()]) == expected;
        let content = salted.start + SALT_LEN..salted.end;
        holds.then(|| Self { role, body: Verified(Arc::new(bytes), content) })
    }
}

/// Names a body of the archive, and commits to it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pointer(pub Digest, pub Commitment);

impl Pointer {
    /// Encrypts new content under a new id.
    pub fn to(place: &Place, kind: BodyKind, role: &str, bytes: &[u8]) -> (Self, BodyRow) {
        let (id, plain) = (Digest(random_id()), Plain::new(role, bytes));
        (Self(id, plain.commitment()), plain.row(place, (kind, id)))
    }
}

/// Reads rows of one kind in one query, and leaves out any that is not as committed to.
pub(crate) fn read_rows(
    place: &Place,
    kind: BodyKind,
    role: Option<&str>,
    expected: &IdMap<u64, Commitment>,
) -> Result<IdMap<u64, Plain>> {
    let mut ids = Vec::from_iter(expected.keys().copied());
    ids.sort_unstable();
    let rows = place.bodies(kind, role, &ids)?;
    let is_large = rows.iter().map(|row| row.sealed.len()).sum::<usize>() >= SHARED_BYTES_MIN;
    let open = |row: BodyRow| {
        let id = row.key.id;
        Some((id, Plain::open(place, row, *expected.get(&id)?)?))
    };
    Ok(match is_large {
        true => rows.into_par_iter().filter_map(open).collect::<Vec<_>>().into_iter().collect(),
        false => rows.into_iter().filter_map(open).collect(),
    })
}
