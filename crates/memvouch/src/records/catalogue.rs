//! The sketches of a collection's chunks: all that a search holds of them in memory.

use jiff::Timestamp;
use memvouch_core::{Digest, IdMap, Status, event::BodyKind, ledger::RecordAt};
use memvouch_journal::Journal;
use memvouch_search::Sketches;

use crate::error::Result;

const SKETCHES_PER_READ: usize = 8_192;

/// One chunk, with a copy of what the filters read, so that they scan one list.
pub(crate) struct Card {
    pub record: RecordAt,

    pub writer: Digest,
    pub at: Timestamp,
    pub is_active: bool,
}

#[derive(Default)]
pub(crate) struct Catalogue {
    /// How much of the ledger's `touched` list is reflected here.
    cursor: usize,
    model: String,
    pub cards: Vec<Card>,
    /// Under the same numbers as the cards.
    pub sketches: Sketches,
    numbers: IdMap<RecordAt, usize>,
}

impl Catalogue {
    pub fn weight(&self) -> usize {
        self.sketches.weight() + self.cards.len() * (size_of::<Card>() + 32)
    }

    /// Catches up with the ledger. A chunk whose sketch is damaged or of another model stays out.
    pub fn follow(&mut self, journal: &mut Journal, model: &str) -> Result<()> {
        if self.model != model {
            *self = Self { model: model.to_owned(), ..Self::default() };
        }
        let mut touched = journal.touched[self.cursor..].to_vec();
        touched.sort_unstable();
        touched.dedup();
        touched.retain(|record| {
            let entry = &journal[*record];
            let is_active =
                entry.state().status == Status::Active && entry.model.as_deref() == Some(model);
            let known = self.numbers.get(record);
            known.into_iter().for_each(|number| self.cards[*number].is_active = is_active);
            is_active && known.is_none()
        });
        for page in touched.chunks(SKETCHES_PER_READ) {
            let ids = Vec::from_iter(page.iter().map(|record| journal[*record].id().0));
            let stored = journal.fetch(BodyKind::Sketch, None, ids.iter().copied())?;
            for (&record, id) in page.iter().zip(&ids) {
                let (entry, versions) = (&journal[record], &journal.spaces.versions);
                if let Some(version) = entry.written.turn.and_then(|turn| versions.get(&turn))
                    && let Some(number) = stored.get(id).and_then(|s| self.sketches.push(s.bytes()))
                {
                    let (writer, at) = (version.writer, entry.first().at);
                    self.cards.push(Card { record, writer, at, is_active: true });
                    self.numbers.insert(record, number);
                }
            }
        }
        self.cursor = journal.touched.len();
        Ok(())
    }
}
