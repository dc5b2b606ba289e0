//! The verified texts of one role, and ways to find those that are alike.

use std::{
    collections::{BTreeSet, HashMap},
    hash::{BuildHasher, RandomState},
    sync::Arc,
};

use memvouch_core::{Commitment, Lane, event::BodyKind};
use memvouch_text::{canonical, stance};

use super::{Book, Text, body};
use crate::{Result, read::Index};

/// A way in which two texts can be alike.
#[derive(Hash)]
pub(crate) enum Likeness<'a> {
    /// Equal but for case, spacing and final punctuation.
    Wording(&'a str),
    /// The same subject and predicate.
    Slot(&'a str, &'a str),
    /// The same claim, and whether it is denied.
    Claim(&'a str, bool),
}

#[derive(Default)]
pub(crate) struct Shelf {
    /// How much of the ledger's `touched` list is reflected here.
    cursor: usize,
    texts: HashMap<usize, (Commitment, Arc<Text>)>,
    text_bytes: usize,
    /// Built on the first write, since reading never needs it.
    alike: Option<HashMap<u64, Vec<usize>>>,
    hasher: RandomState,
    pub indexes: HashMap<Lane, Index>,
}

impl Shelf {
    pub fn text(&self, record: usize) -> Option<&Arc<Text>> {
        self.texts.get(&record).map(|(_, text)| text)
    }

    pub fn texts(&self) -> impl Iterator<Item = (usize, &Text)> {
        self.texts.iter().map(|(record, (_, text))| (*record, &**text))
    }

    pub(super) fn weight(&self) -> usize {
        let per_text = if self.alike.is_some() { 440 } else { 240 };
        self.text_bytes
            + self.texts.len() * per_text
            + self.indexes.values().map(Index::weight).sum::<usize>()
    }

    fn hashes(&self, text: &Text) -> Vec<u64> {
        let mut hashes = vec![self.hasher.hash_one(Likeness::Wording(&canonical(&text.text)))];
        hashes.extend(text.slot().map(|(s, p)| self.hasher.hash_one(Likeness::Slot(s, p))));
        hashes.extend(
            stance(&text.text).map(|s| self.hasher.hash_one(Likeness::Claim(&s.gist, s.negated))),
        );
        hashes
    }

    fn insert(&mut self, record: usize, commitment: Commitment, text: Text) {
        let hashes = if self.alike.is_some() { self.hashes(&text) } else { Vec::new() };
        for hash in hashes {
            self.alike.get_or_insert_default().entry(hash).or_default().push(record);
        }
        self.text_bytes += text.text.len();
        self.texts.insert(record, (commitment, Arc::new(text)));
    }

    fn remove(&mut self, record: usize) {
        let Some((_, text)) = self.texts.remove(&record) else { return };
        self.text_bytes -= text.text.len();
        // The indexes hold its words and its vector, so they go with it.
        self.indexes.retain(|_, index| !index.holds(record));
        let hashes = if self.alike.is_some() { self.hashes(&text) } else { Vec::new() };
        for hash in hashes {
            let alike = self.alike.get_or_insert_default();
            alike.entry(hash).or_default().retain(|other| *other != record);
            if alike[&hash].is_empty() {
                alike.remove(&hash);
            }
        }
    }

    fn alike(&mut self, likeness: &Likeness<'_>) -> Vec<usize> {
        if self.alike.is_none() {
            let mut alike: HashMap<u64, Vec<usize>> = HashMap::with_capacity(self.texts.len() * 2);
            for (record, text) in self.texts() {
                self.hashes(text)
                    .into_iter()
                    .for_each(|h| alike.entry(h).or_default().push(record));
            }
            self.alike = Some(alike);
        }
        let found =
            self.alike.as_ref().and_then(|alike| alike.get(&self.hasher.hash_one(likeness)));
        let mut found = found.cloned().unwrap_or_default();
        found.sort_unstable();
        found
    }
}

impl Book {
    /// The role's shelf, brought up to date with the ledger.
    pub fn shelf(&mut self, role: &str) -> Result<&mut Shelf> {
        let mut shelf = self.shelves.remove(role).unwrap_or_default();
        let touched = self.ledger.touched[shelf.cursor..].iter().copied();
        let touched: BTreeSet<usize> =
            touched.filter(|record| self.role_of(*record) == role).collect();
        let mut wanted = Vec::new();
        for record in touched {
            let id = self.ledger.records[record].id().0;
            let expected = self.ledger.bodies.get(&body(BodyKind::Text, id)).copied();
            if expected != shelf.texts.get(&record).map(|(commitment, _)| *commitment) {
                shelf.remove(record);
                wanted.extend(expected.map(|commitment| (record, id, commitment)));
            }
        }
        let bodies = self.fetch(BodyKind::Text, Some(role), wanted.iter().map(|w| w.1))?;
        for (record, id, commitment) in wanted {
            if let Some(body) = bodies.get(&id) {
                shelf.insert(record, commitment, body.parse()?);
            }
        }
        shelf.cursor = self.ledger.touched.len();
        Ok(self.shelves.entry(role.to_owned()).or_insert(shelf))
    }

    /// After an erasure, here or in another process, takes the text and vectors out of memory too.
    pub fn drop_erased(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.erased_some) {
            return Ok(());
        }
        self.shelves.values_mut().for_each(|shelf| shelf.indexes.clear());
        let roles: Vec<String> = self.shelves.keys().cloned().collect();
        roles.iter().try_for_each(|role| self.shelf(role).map(drop))
    }

    /// Every role that has had a session.
    pub fn roles(&self) -> BTreeSet<String> {
        self.ledger.sessions.iter().map(|session| session.opened.role.clone()).collect()
    }

    /// A record's words, unless they are erased, damaged or were never kept.
    pub fn text(&mut self, record: usize) -> Result<Option<Arc<Text>>> {
        let role = self.role_of(record).to_owned();
        Ok(self.shelf(&role)?.text(record).cloned())
    }

    /// The role's records, of any status, that are alike in this way, oldest first.
    pub fn alike(&mut self, role: &str, likeness: &Likeness<'_>) -> Result<Vec<usize>> {
        Ok(self.shelf(role)?.alike(likeness))
    }

    /// The role's active memories that are alike in this way, oldest first.
    pub fn memories_alike(&mut self, role: &str, likeness: &Likeness<'_>) -> Result<Vec<usize>> {
        let mut found = self.alike(role, likeness)?;
        found.retain(|record| self.ledger.records[*record].is_memory(self.now));
        Ok(found)
    }
}
