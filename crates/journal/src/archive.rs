//! Sealed changes: a tree of bodies whose root one signed event commits to.
//!
//! The root points to pages, a page to each of its strands' chunks, and a chunk to packs of small
//! bodies. Every pointer is a commitment, so one strand can be read alone and still be known to be
//! whole, or known not to exist. No node ever changes: a seal writes new ones.

use std::{
    collections::{BTreeMap, hash_map::Entry},
    sync::Arc,
};

use jiff::Timestamp;
use memvouch_core::{
    Commitment, Digest, IdMap,
    event::{BodyId, BodyKind, Change, Strand},
    ledger::Stamp,
};
use memvouch_store::BodyRow;
use rayon::prelude::*;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    bodies::{Plain, Pointer, read_rows},
    chain::Logged,
    error::{Error, Result},
    rows::Place,
};

const SESSION_PAGES: u8 = 64;

/// For each page, where it is and the oldest [`Listing::since`] on it.
pub(crate) type Root = BTreeMap<u8, (Pointer, Option<Timestamp>)>;
pub(crate) type Page = BTreeMap<Strand, Listing>;

pub(crate) fn page_of(strand: Strand) -> u8 {
    match strand {
        Strand::Session(id) => (id.0 % u64::from(SESSION_PAGES)) as u8,
        Strand::Records => SESSION_PAGES,
        Strand::Replies(_) | Strand::Trail(_) => SESSION_PAGES + 1,
    }
}

/// One strand. With no chunks, it is known to have been dropped.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Listing {
    /// Oldest first, each with the bytes that it and its packs hold.
    pub chunks: Vec<(Pointer, usize)>,
    /// The time of its oldest activity that is not yet swept.
    pub since: Option<Timestamp>,
}

/// A stretch of one strand.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Chunk {
    runs: Vec<Stamped>,
    pub packs: Vec<Arc<Pack>>,
    /// The bodies that stay rows of their own.
    pub loose: Vec<(BodyId, Commitment)>,
}

/// The time, release and key that some changes share, and those changes with their ticks.
type Stamped = (Timestamp, Arc<str>, Arc<str>, Vec<(u64, Change)>);

/// Small bodies of one kind and role, stored as one.
#[derive(Serialize, Deserialize)]
pub(crate) struct Pack {
    pub at: Pointer,
    pub kind: BodyKind,
    pub bytes: usize,
    pub members: Vec<Digest>,
}

impl Chunk {
    pub fn push(&mut self, Logged { stamp, key, change }: Logged) {
        match self.runs.last_mut() {
            Some(run) if (run.0, &run.1, &run.2) == (stamp.at, &stamp.writer, &key) => {
                run.3.push((stamp.tick, change));
            }
            _ => self.runs.push((stamp.at, stamp.writer, key, vec![(stamp.tick, change)])),
        }
    }

    pub fn take_changes(&mut self) -> impl Iterator<Item = Logged> + use<> {
        std::mem::take(&mut self.runs).into_iter().flat_map(|(at, writer, key, changes)| {
            changes.into_iter().map(move |(tick, change)| {
                let stamp = Stamp { tick, at, writer: Arc::clone(&writer) };
                Logged { stamp, key: Arc::clone(&key), change }
            })
        })
    }

    /// Every body that it holds.
    pub fn bodies(&self) -> impl Iterator<Item = BodyId> {
        let packed = self.packs.iter().flat_map(|p| p.members.iter().map(|id| (p.kind, *id)));
        packed.chain(self.loose.iter().map(|(id, _)| *id))
    }
}

/// Encrypts a node. It holds no text, so its length after compression tells nothing of any.
pub(crate) fn write_node(place: &Place, node: &impl Serialize) -> (Pointer, BodyRow) {
    let json = serde_json::to_vec(node).expect("a node is plain data");
    Pointer::to(place, BodyKind::Archive, "", &lz4_flex::compress_prepend_size(&json))
}

/// Reads nodes, in order. Damage to any is a fault of the whole log.
pub(crate) fn read_nodes<T: DeserializeOwned + Send>(
    place: &Place,
    pointers: &[Pointer],
) -> Result<Vec<T>> {
    let expected = pointers.iter().map(|pointer| (pointer.0.0, pointer.1)).collect();
    let found = read_rows(place, BodyKind::Archive, None, &expected)?;
    let parse = |pointer: &Pointer| {
        let lost =
            || place.log.broken(&format!("its sealed part {} is altered or missing", pointer.0));
        let Plain { body, .. } = found.get(&pointer.0.0).ok_or_else(lost)?;
        let json = lz4_flex::decompress_size_prepended(body.bytes()).ok();
        json.and_then(|json| serde_json::from_slice(&json).ok()).ok_or_else(Error::too_new)
    };
    match pointers.len() {
        ..8 => pointers.iter().map(parse).collect(),
        _ => pointers.par_iter().map(parse).collect(),
    }
}

/// The part of the tree above the chunks, as far as it has been read.
#[derive(Default)]
pub(crate) struct Archive {
    at: Option<Pointer>,
    root: Option<Root>,
    /// By id, so that those which a seal left alone are not read again.
    pages: IdMap<Digest, Arc<Page>>,
}

impl Archive {
    pub fn pointer(&self) -> Option<Pointer> {
        self.at
    }

    pub fn move_to(&mut self, root: Pointer) {
        (self.at, self.root) = (Some(root), None);
    }

    pub fn root(&mut self, place: &Place) -> Result<&Root> {
        if self.root.is_none() {
            let root: Root = read_nodes(place, self.at.as_slice())?.pop().unwrap_or_default();
            self.pages.retain(|id, _| root.values().any(|(page, _)| page.0 == *id));
            self.root = Some(root);
        }
        Ok(self.root.get_or_insert_default())
    }

    pub fn page(&mut self, place: &Place, number: u8) -> Result<Arc<Page>> {
        let Some(&(at, _)) = self.root(place)?.get(&number) else { return Ok(Arc::default()) };
        if let Entry::Vacant(unread) = self.pages.entry(at.0) {
            let listed: Vec<(Strand, Listing)> = read_nodes(place, &[at])?.remove(0);
            unread.insert(Arc::new(listed.into_iter().collect()));
        }
        Ok(Arc::clone(&self.pages[&at.0]))
    }

    pub fn listing(&mut self, place: &Place, strand: Strand) -> Result<Option<Listing>> {
        Ok(self.page(place, page_of(strand))?.get(&strand).cloned())
    }

    /// The pages that are `wanted`, judged by their oldest unswept activity.
    pub fn pages(
        &mut self,
        place: &Place,
        wanted: impl Fn(Option<Timestamp>) -> bool,
    ) -> Result<Vec<Arc<Page>>> {
        let root = self.root(place)?.iter().filter(|(_, (_, since))| wanted(*since));
        let numbers = Vec::from_iter(root.map(|(number, _)| *number));
        numbers.into_iter().map(|number| self.page(place, number)).collect()
    }

    pub fn weight(&self) -> usize {
        self.pages.values().map(|page| page.len() * 160).sum()
    }
}
