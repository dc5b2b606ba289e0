//! The bodies that a journal has lately checked, and keeps for next time.

use memvouch_core::{IdMap, event::BodyId};

use crate::bodies::Verified;

/// A long session's digests are worth keeping between turns, up to a point.
const BYTES_MAX: usize = 64 << 20;

#[derive(Default)]
pub(crate) struct Lately {
    pub bodies: IdMap<BodyId, Verified>,
    pub bytes: usize,
}

impl Lately {
    pub fn keep<'a>(&mut self, found: impl Iterator<Item = (BodyId, &'a Verified)>) {
        if self.bytes > BYTES_MAX {
            *self = Self::default();
        }
        for (id, body) in found {
            self.bodies.entry(id).or_insert_with(|| {
                self.bytes += body.bytes().len() + 128;
                body.alone()
            });
        }
    }
}
