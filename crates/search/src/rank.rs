//! The order of the docs for a query: by meaning, wording, time, and what was said around them.

use crate::{Pool, Sought, index::Field, meaning, spread::highest, wording::Matches};

/// The share of a neighbour's lead that a doc gains: an answer often follows the turn that names
/// its topic.
const NEIGHBOUR_SHARE: f32 = 0.35;
/// A chat is told by time and not by session, since an agent can cause a new session.
const CHAT_GAP_SECONDS: u64 = 30 * 60;
/// What a doc gains by having been said in the period that the query names. It is no filter, since
/// people tell of things later.
const PERIOD_GAIN: f32 = 2.0;
const FIRST_BATCH: usize = 32;

/// The weights of a ranking. Each is beside 1 for a doc's own meaning, in z-scores.
#[derive(Debug, Clone, Copy)]
pub struct Method {
    wording: f32,
    /// Whether words such as "my" count. They tell short statements apart, and are noise in turns.
    every_word: bool,
    chat_meaning: f32,
    chat_wording: f32,
    /// How much of what the docs have in common is taken out of the query.
    sharpening: f32,
    /// The smallest deviations of cosines and of BM25 that count as whole ones. Among a few like
    /// turns, trifles would otherwise outweigh the time asked for.
    least_meaning: f32,
    least_wording: f32,
}

impl Method {
    /// For texts that stand alone, with one vector each.
    pub const STATEMENTS: Self = Self {
        wording: 0.7,
        every_word: true,
        chat_meaning: 0.0,
        chat_wording: 0.0,
        sharpening: 0.0,
        least_meaning: 0.0,
        least_wording: 0.0,
    };

    /// For the turns of chats, with a vector for each sentence.
    pub const TURNS: Self = Self {
        wording: 0.6,
        every_word: false,
        chat_meaning: 0.6,
        chat_wording: 0.2,
        sharpening: 0.5,
        least_meaning: 0.07,
        least_wording: 0.4,
    };
}

/// A doc that was found.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hit {
    /// Which of the pools it is in.
    pub pool: usize,
    /// Its number in that pool's index.
    pub doc: u32,
    /// The cosine between the query and its nearest sentence.
    pub similarity: f32,
    /// Whether it bears on the query at all, and is not just the best of what there is.
    pub bears: bool,
}

/// Every doc of some pools, best first. It sorts no more of them than are taken.
pub struct Ranking<'a> {
    field: Field<'a>,
    sought: &'a Sought,
    scores: Vec<f32>,
    sorted: Vec<usize>,
    taken: usize,
    /// The highest similarity of those taken.
    best: f32,
}

/// Ranks the docs of the pools as one list. With nothing to look for, the newest come first.
pub fn rank<'a>(pools: &'a [Pool<'a>], sought: &'a Sought, method: Method) -> Ranking<'a> {
    let field = Field::new(pools);
    let is_topical = !sought.is_open() && sought.vector.is_some() && field.len > 0;
    let scores =
        if is_topical { by_likeness(&field, sought, method) } else { by_time(&field, sought) };
    Ranking { field, sought, scores, sorted: Vec::new(), taken: 0, best: 0.0 }
}

/// The period's docs first, and newer before older.
fn by_time(field: &Field<'_>, sought: &Sought) -> Vec<f32> {
    let seconds = field.map(|index, doc| index.docs[doc as usize].second);
    let mut order = Vec::from_iter(0..field.len);
    order.sort_by_key(|place| (sought.is_within(seconds[*place]), seconds[*place]));
    let mut scores = vec![0.0; field.len];
    order.into_iter().enumerate().for_each(|(rank, place)| scores[place] = rank as f32);
    scores
}

fn by_likeness(field: &Field<'_>, sought: &Sought, method: Method) -> Vec<f32> {
    let matches = Matches::new(field, sought.stems(method.every_word));
    let gains = field.map(|index, doc| {
        if sought.is_within(index.docs[doc as usize].second) { PERIOD_GAIN } else { 0.0 }
    });
    let mut own = matches.scores(method.least_wording);
    own.iter_mut().zip(gains).for_each(|(score, gain)| *score = method.wording * *score + gain);

    let least = method.least_meaning * (1.0 - sought.baseline);
    let meanings = match &sought.vector {
        Some(query) if method.sharpening > 0.0 => {
            let query = meaning::sharpened(field, query, method.sharpening);
            meaning::scores(field, &query, least, &own)
        }
        Some(query) => meaning::scores(field, query, least, &own),
        None => vec![0.0; field.len],
    };
    own.iter_mut().zip(&meanings).for_each(|(score, meaning)| *score += meaning);

    let (mut scores, chats) = with_neighbours(field, &own);
    if method.chat_meaning > 0.0 {
        let (wordings, mut start) = (matches.grouped(&chats).scores(method.least_wording), 0);
        for (chat, wording) in chats.chunk_by(|a, b| a == b).zip(wordings) {
            let turns = start..start + chat.len();
            let meaning = meanings[turns.clone()].iter().sum::<f32>() / chat.len() as f32;
            let gain = method.chat_meaning * meaning + method.chat_wording * wording;
            start = turns.end;
            scores[turns].iter_mut().for_each(|score| *score += gain);
        }
    }
    scores
}

/// The scores after each spoken doc has lent to its neighbours, and the number of each doc's chat.
fn with_neighbours(field: &Field<'_>, own: &[f32]) -> (Vec<f32>, Vec<u32>) {
    let (mut scores, mut chats, mut begun) = (own.to_vec(), Vec::with_capacity(own.len()), 0);
    for pool in field.pools {
        let mut last = None;
        for doc in pool.docs.iter().map(|doc| &pool.index.docs[*doc as usize]) {
            let after = chats.len();
            let before = doc.spoken.then(|| last.replace((after, doc.second))).flatten();
            match before.filter(|(_, second)| doc.second.abs_diff(*second) <= CHAT_GAP_SECONDS) {
                // Only the lesser gains, and only part of the way, so the best match of a passage
                // is never overtaken by the turns around it.
                Some((before, _)) => {
                    let lead = NEIGHBOUR_SHARE * (own[after] - own[before]);
                    scores[before] += lead.max(0.0);
                    scores[after] += (-lead).max(0.0);
                }
                None => begun += 1,
            }
            chats.push(begun - 1);
        }
    }
    (scores, chats)
}

impl Iterator for Ranking<'_> {
    type Item = Hit;

    fn next(&mut self) -> Option<Hit> {
        if self.taken == self.sorted.len() && self.taken < self.scores.len() {
            self.sorted = highest(&self.scores, FIRST_BATCH.max(self.taken * 8));
        }
        let (pool, doc) = self.field.locate(*self.sorted.get(self.taken)?);
        self.taken += 1;
        let index = self.field.pools[pool].index;
        let similarity = self.sought.vector.as_ref().map_or(0.0, |it| index.similarity(doc, it));
        self.best = self.best.max(similarity);
        let floor = self.sought.floor(self.field.len, self.best);
        let bears = self.sought.is_met_by(index, doc, similarity, floor);
        Some(Hit { pool, doc, similarity, bears })
    }
}
