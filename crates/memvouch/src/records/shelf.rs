//! The verified texts that reach one role.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use memvouch_core::{IdMap, Lane, event::BodyKind, ledger::RecordAt};
use memvouch_journal::{Journal, body};

use super::{
    alike::{Alike, Likeness},
    content::Text,
    index::LaneIndex,
};
use crate::error::Result;

#[derive(Default)]
pub(crate) struct Shelf {
    /// How much of the ledger's `touched` list is reflected here.
    cursor: usize,
    /// Each with the tick at which it was written.
    texts: IdMap<RecordAt, (u64, Arc<Text>)>,
    text_bytes: usize,
    /// Of all but the turns, which are many and make no claim.
    alike: Alike,
    turns: HashSet<RecordAt>,
    pub indexes: HashMap<Lane, Arc<LaneIndex>>,
}

impl Shelf {
    pub fn text(&self, record: RecordAt) -> Option<&Arc<Text>> {
        self.texts.get(&record).map(|(_, text)| text)
    }

    pub fn texts(&self) -> impl Iterator<Item = (RecordAt, &Text)> {
        self.texts.iter().map(|(record, (_, text))| (*record, &**text))
    }

    pub fn weight(&self) -> usize {
        let indexes: usize = self.indexes.values().map(|index| index.weight()).sum();
        self.text_bytes + self.texts.len() * 260 + self.alike.weight() + indexes
    }

    /// Its records, of any status, that are alike in this way, oldest first.
    pub fn alike(&mut self, likeness: &Likeness<'_>) -> Vec<RecordAt> {
        let texts = self.texts.iter().filter(|(record, _)| !self.turns.contains(record));
        self.alike.find(likeness, texts.map(|(record, (_, text))| (*record, &**text)))
    }

    /// Catches up with the ledger.
    pub fn follow(&mut self, journal: &mut Journal, role: &str) -> Result<()> {
        let mut touched = journal.touched[self.cursor..].to_vec();
        touched.retain(|record| journal.is_in_role(*record, Some(role)));
        touched.sort_unstable();
        touched.dedup();
        let mut wanted = Vec::new();
        for record in touched {
            let (id, worded_at) = (journal[record].id().0, journal[record].worded_at);
            let expected = journal.has(body(BodyKind::Text, id)).then_some(worded_at);
            if expected != self.texts.get(&record).map(|(worded_at, _)| *worded_at) {
                self.remove(record);
                wanted.extend(expected.map(|_| (record, id, worded_at)));
            }
        }
        let role = journal.sole_role(role, wanted.iter().map(|w| w.0));
        let bodies = journal.fetch(BodyKind::Text, role, wanted.iter().map(|w| w.1))?;
        self.texts.reserve(bodies.len());
        for (record, id, worded_at) in wanted {
            if let Some(body) = bodies.get(&id) {
                self.turns.extend((journal[record].lane() == Lane::History).then_some(record));
                self.insert(record, worded_at, body.parse()?);
            }
        }
        self.cursor = journal.touched.len();
        Ok(())
    }

    fn insert(&mut self, record: RecordAt, worded_at: u64, text: Text) {
        if !self.turns.contains(&record) {
            self.alike.insert(record, &text);
        }
        self.text_bytes += text.text.len();
        self.texts.insert(record, (worded_at, Arc::new(text)));
    }

    fn remove(&mut self, record: RecordAt) {
        let Some((_, text)) = self.texts.remove(&record) else { return };
        self.text_bytes -= text.text.len();
        if !self.turns.remove(&record) {
            self.alike.remove(record, &text);
        }
        // The indexes hold its words and its vector, so they go with it.
        let holding = self.indexes.values_mut().filter(|index| index.doc_of(record).is_some());
        holding.for_each(|index| Arc::make_mut(index).erase(record));
    }
}
