//! Whether a record repeats what is being forgotten, by meaning or by a rare word.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    sync::LazyLock,
};

use memvouch_core::{event::BodyKind, ledger::RecordAt};
use memvouch_text::terms;
use rayon::prelude::*;
use simsimd::{SpatialSimilarity, f16};

use super::erase::strings_of;
use crate::{embedding::from_bytes, error::Result, records::tx::Tx};

/// A paraphrase can be as far as 0.3.
const COSINE_MIN: f64 = 0.28;
/// A word is rare unless more of the user's other memories have it than this, and than 1 in 20.
const HOLDERS_MAX: usize = 5;
/// Past this many comparisons, all that is not plainly alike is in doubt.
const PAIRS_MAX: usize = 50_000_000;

/// Words that say nothing of a subject, however few records a user has.
static COMMON: LazyLock<HashSet<String>> = LazyLock::new(|| {
    words(
        "a about after again all also always am an and any are as at be because been before being \
         best both but by call can could d day did do does doing don done each enjoy every favorite \
         favourite few first for from get go good got had has have he her here him his how i if in \
         into is it its just keep know last let like little live ll lot love m make many may me more \
         most mostly much must my name need never new next no not note now of off often on once one \
         only or other our out over own please prefer re really remember s said same say see she \
         should so some still such t take tell than that the their them then there these they thing \
         think this those time to too two up us use user usually ve very want was way we well were \
         what when where which while who why will with work would year you your",
    )
});

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Resemblance {
    Alike,
    /// A text or a vector is lacking, or the vectors are of different models.
    Doubtful,
    Unlike,
}

/// What is being forgotten.
pub(super) struct Subject(Vec<Gist>);

impl Subject {
    pub fn of(tx: &mut Tx, records: &BTreeSet<RecordAt>) -> Result<Self> {
        let gists = gists(tx, &Vec::from_iter(records.iter().copied()))?;
        Ok(Self(gists.into_iter().flatten().collect()))
    }

    /// Nothing is embedded here, since the tenant's writers are waiting.
    pub fn compare(
        &self,
        tx: &mut Tx,
        candidates: &[RecordAt],
    ) -> Result<BTreeMap<RecordAt, Resemblance>> {
        if candidates.is_empty() {
            return Ok(BTreeMap::new());
        }
        let rare = rare_words(tx, &self.0)?;
        let is_comparable = (1..=PAIRS_MAX).contains(&(self.0.len() * candidates.len()));
        let judge = |gist: &Option<Gist>| match gist {
            Some(gist) if !gist.words.is_disjoint(&rare) => Resemblance::Alike,
            Some(gist) if is_comparable => by_meaning(&self.0, gist),
            _ => Resemblance::Doubtful,
        };
        let judged: Vec<Resemblance> = gists(tx, candidates)?.par_iter().map(judge).collect();
        Ok(candidates.iter().copied().zip(judged).collect())
    }
}

struct Gist {
    words: HashSet<String>,
    /// With its model. A turn has one for each sentence, end to end.
    vector: Option<(std::sync::Arc<str>, Vec<f16>)>,
}

fn gists(tx: &mut Tx, records: &[RecordAt]) -> Result<Vec<Option<Gist>>> {
    let ids = Vec::from_iter(records.iter().map(|record| tx[*record].id().0));
    let vectors = tx.fetch(BodyKind::Vector, None, ids.iter().copied())?;
    let gist = |(&record, id): (&RecordAt, &u64)| {
        let Some(text) = tx.text(record)? else { return Ok(None) };
        let beside = strings_of(&serde_json::json!([text.value, text.key, text.fields]));
        let vector = vectors.get(id).map(|body| from_bytes(body.bytes()).collect());
        let words = words(&format!("{} {beside}", text.text));
        Ok(Some(Gist { words, vector: tx[record].model.clone().zip(vector) }))
    };
    records.iter().zip(&ids).map(gist).collect()
}

fn words(text: &str) -> HashSet<String> {
    let mut words = HashSet::new();
    terms(text, |term| _ = words.insert(term.to_owned()));
    words
}

/// Only the user's memories are counted, so an agent cannot make a word common by repeating it.
fn rare_words(tx: &mut Tx, forgotten: &[Gist]) -> Result<HashSet<String>> {
    let mut holders: HashMap<String, isize> = HashMap::new();
    for word in forgotten.iter().flat_map(|gist| gist.words.difference(&COMMON)) {
        *holders.entry(word.clone()).or_default() -= 1;
    }
    let mut memories = Vec::from_iter(tx.records.places());
    memories.retain(|at| tx[*at].is_memory(tx.now) && tx[*at].has_human_vouch());
    for &record in &memories {
        for word in tx.text(record)?.map(|text| words(&text.text)).unwrap_or_default() {
            holders.entry(word).and_modify(|count| *count += 1);
        }
    }
    holders.retain(|_, others| *others <= HOLDERS_MAX.max(memories.len() / 20).cast_signed());
    Ok(holders.into_keys().collect())
}

fn by_meaning(forgotten: &[Gist], candidate: &Gist) -> Resemblance {
    let mut found = Resemblance::Unlike;
    for gist in forgotten {
        match (&gist.vector, &candidate.vector) {
            (Some((model, ours)), Some((same, theirs))) if model == same && !theirs.is_empty() => {
                let cosine = |sentence| f16::dot(sentence, theirs).unwrap_or(1.0);
                if ours.chunks(theirs.len()).any(|sentence| cosine(sentence) >= COSINE_MIN) {
                    return Resemblance::Alike;
                }
            }
            _ => found = Resemblance::Doubtful,
        }
    }
    found
}
