//! Sealing: folding the tail into the archive, so that its events and small rows can go.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    sync::Arc,
};

use memvouch_core::{
    Commitment, Digest, IdMap,
    event::{BodyId, BodyKind, Change, Strand},
};
use memvouch_store::{BodyKey, BodyRow};

use crate::{
    archive::{Chunk, Listing, Pack, Page, page_of, read_nodes, write_node},
    bodies::{Plain, Pointer, body_key, pack, read_rows},
    chain::Logged,
    error::Result,
    rows::Place,
    strands::Strands,
};

const CHUNK_CHANGES_MAX: usize = 2_048;
const PACK_BYTES_MAX: usize = 256 << 10;
/// A search reads a collection's texts and vectors a few at a time, from anywhere in it.
const CHUNKS_PACK_BYTES_MAX: usize = 8 << 10;
/// A larger body gains nothing from a pack.
const MEMBER_BYTES_MAX: usize = 32 << 10;
/// A last chunk smaller than this is written again with what follows, so that chunks stay few.
const MERGE_BYTES_MAX: usize = 64 << 10;

/// What is to go, apart from erased bodies.
#[derive(Default)]
pub(crate) struct Removals {
    /// Strands to drop whole, and whether each is to be known as dropped.
    pub strands: BTreeMap<Strand, bool>,
    /// The ticks of changes on record that are no longer needed.
    pub changes: HashSet<u64>,
}

impl Removals {
    pub fn is_empty(&self) -> bool {
        self.strands.is_empty() && self.changes.is_empty()
    }
}

/// One seal under way.
pub(crate) struct Sealing<'a> {
    pub place: &'a Place,
    pub strands: &'a mut Strands,
    /// The bodies of the operation under way. Those that go into packs are taken out.
    pub staged: &'a mut BTreeMap<BodyId, Plain>,
    pub removals: &'a Removals,
    pub put: Vec<BodyRow>,
    pub delete: Vec<BodyKey>,
}

impl Sealing<'_> {
    /// Writes the new nodes, and gives the root.
    pub fn run(&mut self) -> Result<Pointer> {
        let (place, removals) = (self.place, self.removals);
        let mut touched = BTreeSet::from_iter(self.strands.tail.keys().copied());
        touched.extend(self.strands.outdated.iter().map(|(strand, _)| *strand));
        touched.extend(removals.strands.keys());
        touched.extend((!removals.changes.is_empty()).then_some(Strand::Records));

        let mut pages: BTreeMap<u8, Page> = BTreeMap::new();
        for strand in touched {
            let number = page_of(strand);
            let old = self.strands.archive.page(place, number)?;
            let page = pages.entry(number).or_insert_with(|| Page::clone(&old));
            let listing = page.remove(&strand).unwrap_or_default();
            let listing = match removals.strands.get(&strand) {
                Some(known) => self.drop_strand(strand, &listing)?.filter(|_| *known),
                None => Some(self.extend(strand, listing)?),
            };
            page.extend(listing.map(|listing| (strand, listing)));
        }

        let mut root = self.strands.archive.root(place)?.clone();
        for (number, page) in pages {
            self.retire(BodyKind::Archive, root.remove(&number).map(|(at, _)| at));
            if !page.is_empty() {
                let since = page.values().filter_map(|listing| listing.since).min();
                root.insert(number, (self.node(&Vec::from_iter(page)).0, since));
            }
        }
        self.retire(BodyKind::Archive, self.strands.archive.pointer());
        Ok(self.node(&root).0)
    }

    fn node(&mut self, node: &impl serde::Serialize) -> (Pointer, usize) {
        let (at, row) = write_node(self.place, node);
        let bytes = row.sealed.len();
        self.put.push(row);
        (at, bytes)
    }

    fn retire(&mut self, kind: BodyKind, rows: impl IntoIterator<Item = Pointer>) {
        self.delete.extend(rows.into_iter().map(|at| body_key((kind, at.0))));
    }

    fn drop_strand(&mut self, strand: Strand, listing: &Listing) -> Result<Option<Listing>> {
        let pointers = Vec::from_iter(listing.chunks.iter().map(|(at, _)| *at));
        for chunk in read_nodes::<Chunk>(self.place, &pointers)? {
            self.retire(BodyKind::Pack, chunk.packs.iter().map(|pack| pack.at));
            self.delete.extend(chunk.loose.iter().map(|(id, _)| body_key(*id)));
        }
        self.retire(BodyKind::Archive, pointers);
        for (id, _) in self.tail_bodies(strand) {
            self.staged.remove(&id);
            self.delete.push(body_key(id));
        }
        Ok(Some(Listing::default()))
    }

    /// The bodies that a strand's tail wrote and still has, in order.
    fn tail_bodies(&self, strand: Strand) -> Vec<(BodyId, Commitment)> {
        let (mut live, mut met) = (Vec::new(), HashSet::new());
        for logged in self.strands.tail.get(&strand).into_iter().flatten().rev() {
            match logged.change {
                Change::Kept(id, commitment) if met.insert(id) => live.push((id, commitment)),
                Change::Erased(id) => _ = met.insert(id),
                _ => {}
            }
        }
        live.reverse();
        live
    }

    /// Adds a strand's tail to its chunks, and writes again those that have lost something.
    fn extend(&mut self, strand: Strand, listing: Listing) -> Result<Listing> {
        let since = self.strands.since(strand, listing.since);
        let prunes = strand == Strand::Records && !self.removals.changes.is_empty();
        let tail = lasting(self.strands.tail.get(&strand).map_or(&[], Vec::as_slice));
        let new = self.tail_bodies(strand);
        let grows = !tail.is_empty() || !new.is_empty();

        let (mut chunks, mut open, count) = (Vec::new(), Open::default(), listing.chunks.len());
        for (place, (at, bytes)) in (1..).zip(listing.chunks) {
            let merges = grows && place == count && bytes < MERGE_BYTES_MAX;
            if merges || prunes || self.strands.outdated.contains(&(strand, at.0)) {
                self.reopen(strand, at, merges || bytes < MERGE_BYTES_MAX, &mut open)?;
            } else {
                chunks.extend(self.close(std::mem::take(&mut open))?);
                chunks.push((at, bytes));
            }
        }
        open.changes.extend(tail);
        let mut rows = Vec::new();
        for (id, commitment) in new {
            match self.staged.get(&id) {
                Some(plain) if plain.body.bytes().len() <= MEMBER_BYTES_MAX => {
                    open.members.extend(self.staged.remove_entry(&id));
                }
                Some(_) => open.loose.push((id, commitment)),
                None => rows.push((id, commitment)),
            }
        }
        self.gather(rows, &mut open)?;
        chunks.extend(self.close(open)?);
        Ok(Listing { chunks, since })
    }

    /// Takes small rows in as members. A damaged one stays as it is, for `verify` to name.
    fn gather(&mut self, rows: Vec<(BodyId, Commitment)>, open: &mut Open) -> Result<()> {
        let mut by_kind: BTreeMap<BodyKind, IdMap<u64, Commitment>> = BTreeMap::new();
        for ((kind, id), commitment) in &rows {
            by_kind.entry(*kind).or_default().insert(id.0, *commitment);
        }
        let mut found = IdMap::default();
        for (kind, expected) in by_kind {
            let read = read_rows(self.place, kind, None, &expected)?.into_iter();
            found.extend(read.map(|(id, plain)| ((kind, Digest(id)), plain)));
        }
        for (id, commitment) in rows {
            match found.remove(&id).filter(|plain| plain.body.bytes().len() <= MEMBER_BYTES_MAX) {
                Some(plain) => {
                    self.delete.push(body_key(id));
                    open.members.push((id, plain));
                }
                None => open.loose.push((id, commitment)),
            }
        }
        Ok(())
    }

    /// Takes a chunk apart. Its packs are opened if they have lost a member, or `all` of them.
    fn reopen(&mut self, strand: Strand, at: Pointer, all: bool, open: &mut Open) -> Result<()> {
        let mut chunk: Chunk = read_nodes(self.place, &[at])?.remove(0);
        self.retire(BodyKind::Archive, [at]);
        open.changes.extend(chunk.take_changes());
        // A strand that has not been read has lost nothing.
        let (bodies, is_read) = (&self.strands.bodies, self.strands.has_read(strand));
        let stays = |id: BodyId| !is_read || bodies.get(&id).is_some_and(|h| h.chunk == Some(at.0));
        open.loose.extend(chunk.loose.iter().filter(|(id, _)| stays(*id)));
        for pack in chunk.packs {
            let member = |id: &Digest| (pack.kind, *id);
            let is_whole = pack.members.iter().map(member).all(stays);
            if is_whole && !all {
                open.packs.push(pack);
                continue;
            }
            let expected = IdMap::from_iter([(pack.at.0.0, pack.at.1)]);
            let read = read_rows(self.place, BodyKind::Pack, None, &expected)?;
            match read.into_values().next() {
                Some(Plain { role, body }) => {
                    let members = pack.members.iter().map(member).zip(body.unpack());
                    let members = members.filter(|(id, _)| stays(*id));
                    let plain = |(id, body)| (id, Plain { role: role.clone(), body });
                    open.members.extend(members.map(plain));
                }
                None if is_whole => {
                    open.packs.push(pack);
                    continue;
                }
                // Its other members were unreadable already, and now count as missing.
                None => {
                    let lost = pack.members.iter().map(member).filter(|id| stays(*id));
                    open.loose.extend(lost.map(|id| (id, pack.at.1)));
                }
            }
            self.delete.push(body_key((BodyKind::Pack, pack.at.0)));
        }
        Ok(())
    }

    /// Writes changes and bodies as chunks of a bounded size.
    fn close(&mut self, open: Open) -> Result<Vec<(Pointer, usize)>> {
        let Open { mut changes, members, mut packs, loose } = open;
        changes.retain(|logged| {
            let is_on_record = logged.change.strand() == Strand::Records;
            !(is_on_record && self.removals.changes.contains(&logged.stamp.tick))
        });
        let mut groups: BTreeMap<(BodyKind, &str), Vec<Vec<&Member>>> = BTreeMap::new();
        let mut filled: BTreeMap<(BodyKind, &str), usize> = BTreeMap::new();
        for member @ ((kind, _), plain) in &members {
            let key = (*kind, plain.role.as_str());
            let (group, bytes) = (groups.entry(key).or_default(), filled.entry(key).or_default());
            *bytes += plain.body.bytes().len();
            let is_sampled = self.place.log.is_collection() && *kind != BodyKind::Sketch;
            let most = if is_sampled { CHUNKS_PACK_BYTES_MAX } else { PACK_BYTES_MAX };
            match group.last_mut() {
                Some(last) if *bytes <= most => last.push(member),
                _ => {
                    group.push(vec![member]);
                    *bytes = plain.body.bytes().len();
                }
            }
        }
        for ((kind, role), group) in groups {
            for members in group {
                let packed = pack(members.iter().map(|(_, plain)| &plain.body));
                let (at, row) = Pointer::to(self.place, BodyKind::Pack, role, &packed);
                let members = members.iter().map(|(id, _)| id.1).collect();
                packs.push(Arc::new(Pack { at, kind, bytes: packed.len(), members }));
                self.put.push(row);
            }
        }

        let has_bodies = !packs.is_empty() || !loose.is_empty();
        let count = changes.len().div_ceil(CHUNK_CHANGES_MAX).max(usize::from(has_bodies));
        let mut chunks = Vec::from_iter((0..count).map(|_| Chunk::default()));
        changes.into_iter().enumerate().for_each(|(n, c)| chunks[n / CHUNK_CHANGES_MAX].push(c));
        packs.into_iter().enumerate().for_each(|(n, pack)| chunks[n % count].packs.push(pack));
        loose.into_iter().enumerate().for_each(|(n, body)| chunks[n % count].loose.push(body));
        let write = |chunk: Chunk| {
            let (at, bytes) = self.node(&chunk);
            (at, bytes + chunk.packs.iter().map(|pack| pack.bytes).sum::<usize>())
        };
        Ok(chunks.into_iter().map(write).collect())
    }
}

/// A body that is to go into a pack.
type Member = (BodyId, Plain);

/// What is to become chunks.
#[derive(Default)]
struct Open {
    changes: Vec<Logged>,
    members: Vec<Member>,
    packs: Vec<Arc<Pack>>,
    loose: Vec<(BodyId, Commitment)>,
}

/// The changes that a chunk keeps. It lists its bodies instead of their comings and goings, but a
/// text that was written over is evidence of whose key did so.
fn lasting(tail: &[Logged]) -> Vec<Logged> {
    let before = std::iter::once(None).chain(tail.iter().map(|logged| Some(&logged.change)));
    let lasts = |(logged, before): &(&Logged, Option<&Change>)| match (&logged.change, before) {
        (Change::Kept((_, id), _), Some(Change::Written(first))) if first.id.0 == id.0 => false,
        (Change::Kept((kind, _), _), _) => *kind == BodyKind::Text,
        (Change::Erased(_) | Change::Tended(_), _) => false,
        _ => true,
    };
    tail.iter().zip(before).filter(lasts).map(|(logged, _)| logged.clone()).collect()
}
