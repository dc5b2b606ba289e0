//! Finding the texts of a shelf that are alike, without comparing each with each.

use std::{
    collections::HashMap,
    hash::{BuildHasher, RandomState},
};

use memvouch_core::ledger::RecordAt;
use memvouch_text::{canonical, stance, word_starts};

use super::content::Text;

/// A way in which two texts can be alike.
#[derive(Hash)]
pub(crate) enum Likeness<'a> {
    /// Equal but for case, spacing and final punctuation.
    Wording(&'a str),
    /// The same subject and predicate.
    Slot(&'a str, &'a str),
    /// The same claim, and whether it is denied.
    Claim(&'a str, bool),
    /// Filed under the same key.
    Key(&'a str),
    /// A word that starts like this one, from `key_words`.
    Word(&'a str),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Way {
    Wording,
    Slot,
    Claim,
    Key,
    Word,
}

impl Way {
    fn hashes(self, hasher: &RandomState, text: &Text) -> Vec<u64> {
        let hash = |likeness: Likeness<'_>| hasher.hash_one(likeness);
        let one = match self {
            Self::Word => {
                return word_starts(&text.text).iter().map(|it| hash(Likeness::Word(it))).collect();
            }
            Self::Wording => Some(hash(Likeness::Wording(&canonical(&text.text)))),
            Self::Slot => text.slot().map(|(s, p)| hash(Likeness::Slot(s, p))),
            Self::Claim => stance(&text.text).map(|s| hash(Likeness::Claim(&s.gist, s.negated))),
            Self::Key => text.key.as_deref().map(|key| hash(Likeness::Key(key))),
        };
        Vec::from_iter(one)
    }
}

/// A table for each way of likeness, built when it is first asked for: reading a claim from
/// every text takes longer than a whole recall.
#[derive(Default)]
pub(crate) struct Alike {
    tables: HashMap<Way, HashMap<u64, Vec<RecordAt>>>,
    hasher: RandomState,
}

impl Alike {
    pub fn weight(&self) -> usize {
        self.tables.values().map(|table| table.len() * 80).sum()
    }

    pub fn insert(&mut self, record: RecordAt, text: &Text) {
        for (way, table) in &mut self.tables {
            for hash in way.hashes(&self.hasher, text) {
                table.entry(hash).or_default().push(record);
            }
        }
    }

    pub fn remove(&mut self, record: RecordAt, text: &Text) {
        for (way, table) in &mut self.tables {
            for hash in way.hashes(&self.hasher, text) {
                let records = table.entry(hash).or_default();
                records.retain(|other| *other != record);
                if records.is_empty() {
                    table.remove(&hash);
                }
            }
        }
    }

    /// The records among `texts` that are alike in this way, oldest first.
    pub fn find<'a>(
        &mut self,
        likeness: &Likeness<'_>,
        texts: impl Iterator<Item = (RecordAt, &'a Text)>,
    ) -> Vec<RecordAt> {
        let way = match likeness {
            Likeness::Wording(_) => Way::Wording,
            Likeness::Slot(..) => Way::Slot,
            Likeness::Claim(..) => Way::Claim,
            Likeness::Key(_) => Way::Key,
            Likeness::Word(_) => Way::Word,
        };
        let table = self.tables.entry(way).or_insert_with(|| {
            let mut table: HashMap<u64, Vec<RecordAt>> = HashMap::new();
            for (record, text) in texts {
                for hash in way.hashes(&self.hasher, text) {
                    table.entry(hash).or_default().push(record);
                }
            }
            table
        });
        let mut found = table.get(&self.hasher.hash_one(likeness)).cloned().unwrap_or_default();
        found.sort_unstable();
        found
    }
}
