//! What a query asks for, and whether a doc bears on it.

use std::ops::Range;

use jiff::{Timestamp, tz::TimeZone};
use memvouch_text::{stem, words};

use crate::{Index, Vector, period};

/// English words that name no topic.
const FUNCTION_WORDS: &str = "a about after again ago all also am an and any anything are as at be \
    been before being both but by can could d did didn do does doesn doing don earlier everything \
    for from had has have having he her here hers him his how i if in into is isn it its just last \
    lately ll m many me more most much my myself no not of off on once only or other our out over \
    own please previously re recently s same she should so some something such t than that the \
    their them then there these they things this those through time to too under up us ve very \
    was we were what when where which while who whom why will with would you your";
/// Words for the telling itself, by which a query asks after earlier talk.
const TELLING_WORDS: &str = "ask asked asking chat chats chatted conversation conversations \
    discuss discussed discussing know mention mentioned remember remind said say saying talk \
    talked talking tell told";

/// The cosine that a doc needs among ten, and what each tenfold adds: more docs, more flukes.
const FLOOR_AMONG_TEN: f32 = 0.2;
const FLOOR_PER_TENFOLD: f32 = 0.06;
/// It also needs this share of the best doc's cosine: beside a true match, a faint one is padding.
const FLOOR_SHARE_OF_BEST: f32 = 0.5;
const FLOOR_MAX: f32 = 0.35;
/// How the floor falls with the share of the query's topics that a doc names, and how far. Being
/// of the time that it asks after counts as much as words can.
const RELIEF_BY_WORDS: f32 = 1.5;
const RELIEF_MAX: f32 = 0.5;

/// A query, ready to rank with.
#[derive(Debug, Clone, Default)]
pub struct Sought {
    /// Every stem; those that are not of function words; and of those, the ones that name a topic.
    all: Vec<String>,
    content: Vec<String>,
    topics: Vec<String>,
    /// The seconds that it names.
    period: Option<Range<i64>>,
    /// It asks after what was said or done.
    looks_back: bool,
    /// It would be content with anything that was said, or said then.
    asks_for_all: bool,
    pub(crate) vector: Option<Vector>,
    pub(crate) baseline: f32,
}

impl Sought {
    /// Reads a query's words. "Yesterday" and the like count from `now`, in `zone`.
    pub fn new(query: &str, now: Timestamp, zone: &TimeZone) -> Self {
        let mut said = Vec::new();
        words(query, |word| said.push(word.to_owned()));
        let among = |list: &str, word: &str| list.split(' ').any(|known| known == word);
        let has = |list: &str| said.iter().any(|word| among(list, word));
        let looks_back = has("did were") || has(TELLING_WORDS) && has("about have was");
        let today = now.to_zoned_datetime(zone.clone()).date();
        let (timely, days) = period::find(&said, today, looks_back).unzip();

        let stems = |wanted: &dyn Fn(usize, &str) -> bool| {
            let kept = said.iter().enumerate().filter(|(place, word)| wanted(*place, word));
            let mut stems = Vec::from_iter(kept.map(|(_, word)| stem(word).into_owned()));
            stems.sort_unstable();
            stems.dedup();
            stems
        };
        let is_timely = |place| timely.as_ref().is_some_and(|timely| timely.contains(&place));
        Self {
            all: stems(&|_, _| true),
            content: stems(&|_, word| !among(FUNCTION_WORDS, word)),
            topics: stems(&|place, word| {
                !(among(FUNCTION_WORDS, word) || among(TELLING_WORDS, word) || is_timely(place))
            }),
            asks_for_all: looks_back && (days.is_some() || has(TELLING_WORDS) && has("what tell"))
                || timely.as_ref().is_some_and(|timely| timely.len() == said.len()),
            period: days.and_then(|days| period::seconds(&days, zone)),
            looks_back,
            ..Self::default()
        }
    }

    /// Gives it the query's vector, and the cosine that its model gives to unrelated texts.
    #[must_use]
    pub fn meaning(self, vector: &[f32], baseline: f32) -> Self {
        Self { vector: Some(Vector::new(vector)), baseline: baseline.clamp(0.0, 0.95), ..self }
    }

    /// Whether it has a vector, without which a hit's similarity means nothing.
    pub fn has_meaning(&self) -> bool {
        self.vector.is_some()
    }

    /// The moments that it names, such as those of yesterday.
    pub fn period(&self) -> Option<Range<Timestamp>> {
        let Range { start, end } = self.period.clone()?;
        Some(Timestamp::from_second(start).ok()?..Timestamp::from_second(end).ok()?)
    }

    pub(crate) fn stems(&self, every_word: bool) -> &[String] {
        if every_word || self.content.is_empty() { &self.all } else { &self.content }
    }

    pub(crate) fn is_within(&self, second: i64) -> bool {
        self.period.as_ref().is_some_and(|period| period.contains(&second))
    }

    /// Whether it asks after the past and names no topic, as in "what did we talk about?".
    pub(crate) fn is_open(&self) -> bool {
        self.topics.is_empty() && self.asks_for_all
    }

    /// The cosine that a doc needs, among so many of which the nearest has the cosine `best`.
    pub(crate) fn floor(&self, among: usize, best: f32) -> f32 {
        let by_chance =
            FLOOR_AMONG_TEN + FLOOR_PER_TENFOLD * (among as f32 / 10.0).log10().max(0.0);
        by_chance.max(FLOOR_SHARE_OF_BEST * self.beyond_baseline(best)).min(FLOOR_MAX)
    }

    pub(crate) fn is_met_by(&self, index: &Index, doc: u32, cosine: f32, floor: f32) -> bool {
        let is_within = self.is_within(index.docs[doc as usize].second);
        if self.is_open() {
            return is_within || self.period.is_none();
        }
        let shared = self.topics.iter().filter(|topic| index.says(doc, topic)).count();
        self.is_near(shared, is_within, cosine, floor)
    }

    pub(crate) fn topics(&self) -> &[String] {
        &self.topics
    }

    /// Whether a doc that has this many of its topics, and this cosine, bears on it.
    pub(crate) fn is_near(&self, shared: usize, is_within: bool, cosine: f32, floor: f32) -> bool {
        let named = shared as f32 / self.topics.len().max(1) as f32;
        let relief = match is_within && self.looks_back {
            true => RELIEF_MAX,
            false => RELIEF_MAX.min(RELIEF_BY_WORDS * named),
        };
        // A name or a code means little to a model, so words alone can be enough.
        named > 0.5 || self.has_meaning() && self.beyond_baseline(cosine) >= floor * (1.0 - relief)
    }

    fn beyond_baseline(&self, cosine: f32) -> f32 {
        (cosine - self.baseline) / (1.0 - self.baseline)
    }
}
