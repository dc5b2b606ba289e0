//! Which memories a sentence changes. Only the user's own are looked at, so nobody else has a say.

use std::collections::BTreeMap;

use jiff::Timestamp;
use memvouch_core::{Digest, ledger::RecordAt};
use memvouch_text::{Claim, Kind, Match, canonical, judge, key_words};

use super::{alike::Likeness, content::Text, tx::Tx};
use crate::error::Result;

/// How many memories are compared, of those that share its rarer words.
const COMPARED_MAX: usize = 12;
/// How many of the newest memories with a word are counted.
const HOLDERS_MAX: usize = 200;

/// Where and when a sentence was said.
#[derive(Clone, Copy, Default)]
pub(crate) struct Standpoint {
    pub project: Option<Digest>,
    /// It is about that project alone.
    pub in_project: bool,
    /// None for now.
    pub said_at: Option<Timestamp>,
}

impl Standpoint {
    pub fn of(tx: &Tx, record: RecordAt) -> Self {
        let (project, in_project) = (tx.project(tx[record].session), tx[record].extra().in_project);
        Self { project, in_project, said_at: None }
    }

    /// The project that what is said stays with.
    pub fn home(self) -> Option<Digest> {
        self.project.filter(|_| self.in_project)
    }

    /// Whether what is said can change this record.
    pub fn reaches(self, tx: &Tx, record: RecordAt) -> bool {
        tx[record].is_users_word() && self.reaches_home(tx.home_of(record))
    }

    /// Whether it can change what stays with this project, or with none.
    pub fn reaches_home(self, home: Option<Digest>) -> bool {
        home == self.project || home.is_none() && !self.in_project
    }
}

/// What a sentence does to the user's memories.
#[derive(Default)]
pub(crate) struct Changed {
    /// It replaces or takes back these.
    pub clear: Vec<RecordAt>,
    /// It, or else these, may be outdated.
    pub doubtful: Vec<RecordAt>,
    /// These were said later, and replace it.
    pub later: Vec<RecordAt>,
}

pub(crate) fn kind_of(text: &Text) -> Kind {
    text.kind.unwrap_or_else(|| judge(&text.text, None).kind_if_kept)
}

/// Compares a sentence with the memories that share its words, and with those `near` in meaning.
pub(crate) fn changed_by(
    tx: &mut Tx,
    role: &str,
    (text, claim): (&str, &Claim),
    from: Standpoint,
    near: &[(RecordAt, Option<f32>)],
) -> Result<Changed> {
    let sharing = sharing_words(tx, role, text, from)?.into_iter().map(|memory| (memory, None));
    let (wording, mut changed) = (canonical(text), Changed::default());
    for (memory, cosine) in BTreeMap::from_iter(sharing.chain(near.iter().copied())) {
        let Some(held) = tx.text(memory)?.filter(|held| canonical(&held.text) != wording) else {
            continue;
        };
        let held = Claim::new(&held.text, kind_of(&held));
        let (found, clear) = match from.said_at.is_some_and(|at| at < tx[memory].said().0) {
            true => (held.changes(claim, cosine), &mut changed.later),
            false => (claim.changes(&held, cosine), &mut changed.clear),
        };
        match found {
            Some(Match::Clear) => clear.push(memory),
            Some(Match::Doubtful) => changed.doubtful.push(memory),
            None => {}
        }
    }
    Ok(changed)
}

/// What a held text would change, by its words alone, so that anyone can be shown it at any time.
pub(crate) fn would_change(
    tx: &mut Tx,
    role: &str,
    text: &Text,
    from: Standpoint,
) -> Result<Changed> {
    changed_by(tx, role, (&text.text, &Claim::new(&text.text, kind_of(text))), from, &[])
}

fn sharing_words(tx: &mut Tx, role: &str, text: &str, from: Standpoint) -> Result<Vec<RecordAt>> {
    let mut scores = BTreeMap::<RecordAt, usize>::new();
    for word in key_words(text) {
        let holders = tx.alike(role, &Likeness::Word(&word))?.into_iter().rev();
        let holders = holders.filter(|it| tx[*it].is_memory(tx.now) && from.reaches(tx, *it));
        let holders = Vec::from_iter(holders.take(HOLDERS_MAX));
        for holder in &holders {
            *scores.entry(*holder).or_default() += HOLDERS_MAX / holders.len();
        }
    }
    let mut found = Vec::from_iter(scores);
    found.sort_by_cached_key(|(memory, score)| std::cmp::Reverse((*score, tx[*memory].said())));
    Ok(found.into_iter().take(COMPARED_MAX).map(|(memory, _)| memory).collect())
}
