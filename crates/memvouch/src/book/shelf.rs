//! The verified texts of one role.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use memvouch_core::{Commitment, IdMap, Lane, event::BodyKind};

use super::{Book, Likeness, Text, alike::Alike, body};
use crate::{Result, read::Index};

#[derive(Default)]
pub(crate) struct Shelf {
    /// How much of the ledger's `touched` list is reflected here.
    cursor: usize,
    texts: IdMap<usize, (Commitment, Arc<Text>)>,
    text_bytes: usize,
    alike: Alike,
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
        let indexes: usize = self.indexes.values().map(Index::weight).sum();
        self.text_bytes + self.texts.len() * 260 + self.alike.weight() + indexes
    }

    fn insert(&mut self, record: usize, commitment: Commitment, text: Text) {
        self.alike.insert(record, &text);
        self.text_bytes += text.text.len();
        self.texts.insert(record, (commitment, Arc::new(text)));
    }

    fn remove(&mut self, record: usize) {
        let Some((_, text)) = self.texts.remove(&record) else { return };
        self.text_bytes -= text.text.len();
        self.alike.remove(record, &text);
        // The indexes hold its words and its vector, so they go with it.
        self.indexes.retain(|_, index| !index.holds(record));
    }
}

impl Book {
    /// The role's shelf, brought up to date with the ledger.
    pub fn shelf(&mut self, role: &str) -> Result<&mut Shelf> {
        let mut shelf = self.shelves.remove(role).unwrap_or_default();
        let touched = self.ledger.touched[shelf.cursor..].iter().copied();
        let mut touched: Vec<usize> =
            touched.filter(|record| self.role_of(*record) == role).collect();
        touched.sort_unstable();
        touched.dedup();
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
        shelf.texts.reserve(bodies.len());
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
        let Shelf { alike, texts, .. } = self.shelf(role)?;
        Ok(alike.find(likeness, texts.iter().map(|(record, (_, text))| (*record, &**text))))
    }

    /// The role's active memories that are alike in this way, oldest first.
    pub fn memories_alike(&mut self, role: &str, likeness: &Likeness<'_>) -> Result<Vec<usize>> {
        let mut found = self.alike(role, likeness)?;
        found.retain(|record| self.ledger.records[*record].is_memory(self.now));
        Ok(found)
    }
}
