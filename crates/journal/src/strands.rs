//! One log in memory: the changes since its last seal, and the strands that have been read.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use jiff::Timestamp;
use memvouch_core::{
    Commitment, Digest, IdMap,
    event::{BodyId, BodyKind, Change, Strand},
    ledger::Ledger,
};

use crate::{
    archive::{Archive, Chunk, Pack, read_nodes},
    bodies::{Plain, Pointer, Verified, read_rows},
    chain::{Logged, Seal},
    error::Result,
    rows::Place,
};

/// Where a body is stored.
#[derive(Clone)]
pub(crate) enum Stored {
    Row(Commitment),
    In(Arc<Pack>),
}

#[derive(Clone)]
pub(crate) struct Holding {
    pub strand: Strand,
    /// The chunk that lists it, unless it is newer than the last seal.
    pub chunk: Option<Digest>,
    pub stored: Stored,
}

/// How much of a strand the ledger has had.
#[derive(Default)]
struct Progress {
    tick: u64,
    /// Its chunks, without their changes.
    chunks: IdMap<Digest, Chunk>,
}

#[derive(Default)]
pub(crate) struct Strands {
    pub ledger: Ledger,
    pub archive: Archive,
    /// The tick of the last change.
    pub tick: u64,
    /// Rises with each restore.
    pub epoch: u64,
    pub generation: u64,
    /// The changes since the last seal.
    pub tail: BTreeMap<Strand, Vec<Logged>>,
    /// Every body of the strands that have been read.
    pub bodies: IdMap<BodyId, Holding>,
    /// The bodies that have been written over or erased since this was last emptied.
    pub replaced: Vec<BodyId>,
    /// The chunks that list such a body.
    pub outdated: BTreeSet<(Strand, Digest)>,
    read: IdMap<Strand, Progress>,
    /// The strands that were read are behind a seal. These bodies were in the tail before it.
    behind: Option<Vec<BodyId>>,
}

impl Strands {
    pub fn tail_len(&self) -> usize {
        self.tail.values().map(Vec::len).sum()
    }

    pub fn has_read(&self, strand: Strand) -> bool {
        self.read.contains_key(&strand)
    }

    /// Adds the log's next change.
    pub fn push(&mut self, place: &Place, strand: Strand, logged: Logged) -> Result<()> {
        self.tick = logged.stamp.tick;
        if let Change::Restored(epoch) = logged.change {
            self.epoch = epoch;
            self.ledger.restored(self.tick);
        }
        if self.behind.is_none() && self.has_read(strand) {
            self.load(place, logged.change.follows().map(Strand::Session))?;
            self.hold(strand, &logged.change);
            self.read.entry(strand).or_default().tick = self.tick;
            self.apply(place, logged.clone())?;
        }
        self.tail.entry(strand).or_default().push(logged);
        Ok(())
    }

    /// Moves on to a seal, which holds all that the tail did.
    pub fn adopt(&mut self, seal: Seal, tick: u64) {
        let tail = std::mem::take(&mut self.tail).into_values().flatten();
        let kept = tail.filter_map(|logged| match logged.change {
            Change::Kept(id, _) => self.bodies.remove(&id).map(|_| id),
            _ => None,
        });
        self.behind.get_or_insert_default().extend(kept);
        self.outdated.clear();
        self.archive.move_to(seal.root);
        (self.tick, self.epoch, self.generation) = (tick, seal.epoch, seal.generation);
        self.ledger.restores = seal.restores;
    }

    /// Brings the strands that were read up to the last seal. Returns whether there was one.
    pub fn catch_up(&mut self, place: &Place) -> Result<bool> {
        let Some(mut before) = self.behind.take() else { return Ok(false) };
        let mut pending = Vec::new();
        for strand in Vec::from_iter(self.read.keys().copied()) {
            pending.push((strand, self.take_up(place, strand, &mut before)?));
        }
        self.replaced.extend(before.into_iter().filter(|id| !self.bodies.contains_key(id)));
        self.fold(place, pending).map(|()| true)
    }

    /// Reads strands into the ledger, with the sessions that they continue.
    pub fn load(&mut self, place: &Place, strands: impl IntoIterator<Item = Strand>) -> Result<()> {
        let mut pending = Vec::new();
        for strand in strands {
            if !self.has_read(strand) {
                pending.push((strand, self.take_up(place, strand, &mut Vec::new())?));
            }
        }
        self.fold(place, pending)
    }

    /// Adds changes to the ledger in the order of the log, so that parents come first.
    fn fold(&mut self, place: &Place, mut pending: Vec<(Strand, Vec<Logged>)>) -> Result<()> {
        let mut changes = Vec::new();
        while let Some((_, more)) = pending.pop() {
            for parent in more.iter().filter_map(|logged| logged.change.follows()) {
                let parent = Strand::Session(parent);
                if !self.has_read(parent) {
                    pending.push((parent, self.take_up(place, parent, &mut Vec::new())?));
                }
            }
            if changes.is_empty() { changes = more } else { changes.extend(more) }
        }
        if !changes.is_sorted_by_key(|logged| logged.stamp.tick) {
            changes.sort_by_key(|logged| logged.stamp.tick);
        }
        changes.into_iter().try_for_each(|logged| self.apply(place, logged))
    }

    /// Notes a strand's bodies, and gives its changes that the ledger has not had. The bodies of
    /// chunks that are gone are added to `unlisted`.
    fn take_up(
        &mut self,
        place: &Place,
        strand: Strand,
        unlisted: &mut Vec<BodyId>,
    ) -> Result<Vec<Logged>> {
        let listed = self.archive.listing(place, strand)?.unwrap_or_default().chunks;
        let Progress { tick, chunks: mut known } = self.read.remove(&strand).unwrap_or_default();
        let (mut chunks, mut new) = (IdMap::default(), Vec::new());
        for (at, _) in listed {
            match known.remove(&at.0) {
                Some(chunk) => drop(chunks.insert(at.0, chunk)),
                None => new.push(at),
            }
        }
        for id in known.values().flat_map(Chunk::bodies) {
            unlisted.extend(self.bodies.remove(&id).map(|_| id));
        }

        let mut changes = Vec::new();
        let fresh = read_nodes::<Chunk>(place, &new)?;
        self.bodies.reserve(fresh.iter().flat_map(|c| &c.packs).map(|p| p.members.len()).sum());
        for (Pointer(id, _), mut chunk) in new.into_iter().zip(fresh) {
            let holding = |stored| Holding { strand, chunk: Some(id), stored };
            for pack in &chunk.packs {
                let member =
                    |id: &Digest| ((pack.kind, *id), holding(Stored::In(Arc::clone(pack))));
                self.bodies.extend(pack.members.iter().map(member));
            }
            self.bodies.extend(chunk.loose.iter().map(|(id, c)| (*id, holding(Stored::Row(*c)))));
            changes.extend(chunk.take_changes().filter(|logged| logged.stamp.tick > tick));
            chunks.insert(id, chunk);
        }
        for logged in self.tail.get(&strand).cloned().unwrap_or_default() {
            self.hold(strand, &logged.change);
            changes.extend((logged.stamp.tick > tick).then_some(logged));
        }
        self.read.insert(strand, Progress { tick: self.tick, chunks });
        Ok(changes)
    }

    /// Follows what a change of the tail does to bodies.
    fn hold(&mut self, strand: Strand, change: &Change) {
        let (id, old) = match *change {
            Change::Kept(id, commitment) => {
                let holding = Holding { strand, chunk: None, stored: Stored::Row(commitment) };
                (id, self.bodies.insert(id, holding))
            }
            Change::Erased(id) => (id, self.bodies.remove(&id)),
            _ => return,
        };
        self.replaced.extend(old.is_some().then_some(id));
        self.outdated.extend(old.and_then(|old| Some((old.strand, old.chunk?))));
    }

    fn apply(&mut self, place: &Place, logged: Logged) -> Result<()> {
        let applied = self.ledger.apply(&logged.stamp, logged.change);
        applied.map_err(|cause| place.log.broken(&cause.to_string()))
    }

    /// Every change of a strand, oldest first, without reading it into the ledger.
    pub fn changes(&mut self, place: &Place, strand: Strand) -> Result<Vec<Logged>> {
        let listed = self.archive.listing(place, strand)?.unwrap_or_default().chunks;
        let pointers = Vec::from_iter(listed.into_iter().map(|(at, _)| at));
        let mut chunks = read_nodes::<Chunk>(place, &pointers)?;
        let tail = self.tail.get(&strand).into_iter().flatten().cloned();
        Ok(chunks.iter_mut().flat_map(Chunk::take_changes).chain(tail).collect())
    }

    /// The time of a strand's oldest unswept activity, given what the archive says of it.
    pub fn since(&self, strand: Strand, sealed: Option<Timestamp>) -> Option<Timestamp> {
        let tail = self.tail.get(&strand).into_iter().flatten();
        let since = tail.fold(sealed, |since, logged| match logged.change {
            Change::Tended(until) => Some(until),
            _ => Some(since.map_or(logged.stamp.at, |since| since.min(logged.stamp.at))),
        });
        since.filter(|_| strand != Strand::Records)
    }

    /// The strands that have changes; with `before`, only those with unswept activity by then.
    pub fn list(&mut self, place: &Place, before: Option<Timestamp>) -> Result<Vec<Strand>> {
        let wanted =
            |since: Option<Timestamp>| before.is_none() || since.is_some() && since <= before;
        let mut found = BTreeMap::from_iter(self.tail.keys().map(|strand| (*strand, None)));
        for page in self.archive.pages(place, wanted)? {
            let live = page.iter().filter(|(_, listing)| !listing.chunks.is_empty());
            found.extend(live.map(|(strand, listing)| (*strand, listing.since)));
        }
        found.retain(|strand, sealed| wanted(self.since(*strand, *sealed)));
        Ok(found.into_keys().collect())
    }

    /// Reads bodies of one kind from their rows and packs. A damaged one is left out.
    pub fn read_bodies(
        &self,
        place: &Place,
        kind: BodyKind,
        role: Option<&str>,
        ids: impl IntoIterator<Item = u64>,
        mut each: impl FnMut(u64, &str, Verified),
    ) -> Result<()> {
        let (mut rows, mut packs, mut packed) =
            (IdMap::default(), IdMap::default(), IdMap::default());
        for id in ids {
            match self.bodies.get(&(kind, Digest(id))).map(|holding| &holding.stored) {
                Some(Stored::Row(commitment)) => drop(rows.insert(id, *commitment)),
                Some(Stored::In(pack)) => {
                    packs.insert(pack.at.0.0, pack);
                    packed.insert(id, pack.at.0.0);
                }
                None => {}
            }
        }
        for (id, plain) in read_rows(place, kind, role, &rows)? {
            each(id, &plain.role, plain.body);
        }
        let expected = packs.iter().map(|(id, pack)| (*id, pack.at.1)).collect();
        for (pack, Plain { role, body }) in read_rows(place, BodyKind::Pack, role, &expected)? {
            for (id, member) in packs[&pack].members.iter().zip(body.unpack()) {
                if packed.get(&id.0) == Some(&pack) {
                    each(id.0, &role, member);
                }
            }
        }
        Ok(())
    }

    /// Roughly how many bytes this holds.
    pub fn weight(&self) -> usize {
        let ledger = &self.ledger;
        (ledger.records.len() * 480 + ledger.touched.len() * 8 + ledger.sources.len() * 160)
            + (ledger.sessions.len() * 640 + ledger.actions.len() * 320 + self.bodies.len() * 130)
            + (self.tail_len() * 280 + self.archive.weight())
    }
}
