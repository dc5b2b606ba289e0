//! Finding the texts of a shelf that are alike, without comparing each with each.

use std::{
    collections::HashMap,
    hash::{BuildHasher, RandomState},
};

use memvouch_core::{IdMap, ledger::RecordAt};
use memvouch_text::{canonical, stance, word_starts, words};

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

/// The hashes of the words met so far in one pass, which saves stemming each again.
type Met = HashMap<Box<str>, Vec<u64>>;

impl Way {
    fn hashes(self, hasher: &RandomState, met: &mut Met, text: &Text) -> Vec<u64> {
        let hash = |likeness: Likeness<'_>| hasher.hash_one(likeness);
        let one = match self {
            Self::Word => {
                let mut all = Vec::with_capacity(text.text.len() / 4);
                words(&text.text, |word| match met.get(word) {
                    Some(known) => all.extend(known),
                    None => {
                        let starts = word_starts(word);
                        let new = starts.iter().map(|start| hash(Likeness::Word(start)));
                        all.extend(&*met.entry(word.into()).or_insert(new.collect()));
                    }
                });
                all.sort_unstable();
                all.dedup();
                return all;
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
    tables: HashMap<Way, IdMap<u64, Vec<RecordAt>>>,
    hasher: RandomState,
}

impl Alike {
    pub fn weight(&self) -> usize {
        self.tables.values().map(|table| table.len() * 80).sum()
    }

    pub fn insert(&mut self, record: RecordAt, text: &Text) {
        for (way, table) in &mut self.tables {
            for hash in way.hashes(&self.hasher, &mut Met::new(), text) {
                table.entry(hash).or_default().push(record);
            }
        }
    }

    pub fn remove(&mut self, record: RecordAt, text: &Text) {
        for (way, table) in &mut self.tables {
            for hash in way.hashes(&self.hasher, &mut Met::new(), text) {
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
            let (mut table, mut met) = (IdMap::<u64, Vec<RecordAt>>::default(), Met::new());
            for (record, text) in texts {
                for hash in way.hashes(&self.hasher, &mut met, text) {
                    table.entry(hash).or_default().push(record);
                }
            }
            table
        });
        let Some(found) = table.get_mut(&self.hasher.hash_one(likeness)) else { return Vec::new() };
        // In place, so that a common word's long list is sorted only once.
        found.sort_unstable();
        found.clone()
    }
}
