//! Whether a sentence is worth keeping. It sees the sentence alone, and never decides on trust.

pub mod features;
mod linear;

use serde::{Deserialize, Serialize};

use self::linear::{Linear, probabilities};
use crate::lexicon::{PERSON, WH};
use crate::mood::{is_imperative, is_standing};
use crate::sentences::has_question_mark;
use crate::token::tokens;

/// What a sentence tells of its speaker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// An allergy, a diet, a matter of health or of access.
    Need,
    /// Something that lasts.
    Fact,
    /// A taste, or a habit of work.
    Preference,
    /// A standing order to the assistant.
    Order,
    /// A plan, a task or an event, which lapses.
    Passing,
    /// Nothing worth a memory.
    Nothing,
}

impl Kind {
    /// The kind in plain words, for people.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Need => "a need",
            Self::Fact => "a fact",
            Self::Preference => "a preference",
            Self::Order => "a standing order",
            Self::Passing => "something passing",
            Self::Nothing => "nothing lasting",
        }
    }

    /// Whether it says how the user wants to be served.
    pub fn is_preference(self) -> bool {
        matches!(self, Self::Preference | Self::Order)
    }
}

/// What the classifier makes of a sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Judgement {
    /// Its kind.
    pub kind: Kind,
    /// Its kind, if it must be kept: the likeliest one other than `Nothing`.
    pub kind_if_kept: Kind,
    /// It is not in English, and the model knows only English.
    pub unread: bool,
    /// How likely it is to give a name, a home town and an employer.
    pub(crate) gives: [f32; 3],
}

/// In the order of `LABELS` in `training/train.py`.
const LABELS: usize = 9;
type Weights = Linear<LABELS>;

static MINILM: Weights = Linear(include_bytes!("../../weights/minilm.bin"));
static MULTILINGUAL: Weights = Linear(include_bytes!("../../weights/multilingual.bin"));
static WORDS: Weights = Linear(include_bytes!("../../weights/words.bin"));
static LANGUAGE: Linear<2> = Linear(include_bytes!("../../weights/language.bin"));

/// A sentence is dropped if it is at least this likely to be nothing.
const NOTHING_MIN: f32 = 0.45;
/// The same where the model cannot read it, and only its words are left to go by.
const UNREAD_NOTHING_MIN: f32 = 0.92;

/// A sentence's vector, with the id of the model that made it.
#[derive(Clone, Copy, Debug)]
pub struct Embedded<'a> {
    /// Such as `all-MiniLM-L6-v2@afdb6f1a`.
    pub model: &'a str,
    /// A unit vector.
    pub vector: &'a [f32],
}

/// Whether the classifier has weights for this model's vectors. It reads any other store's
/// sentences by their words alone.
pub fn knows_model(model: &str) -> bool {
    weights_for(model).is_some()
}

fn weights_for(model: &str) -> Option<&'static Weights> {
    match model.split_once('@')?.0 {
        "all-MiniLM-L6-v2" | "all-MiniLM-L6-v2-fp32" => Some(&MINILM),
        "multilingual" => Some(&MULTILINGUAL),
        _ => None,
    }
}

/// Judges one sentence by its words, and by its vector if there is one from a known model.
pub fn judge(sentence: &str, embedded: Option<Embedded<'_>>) -> Judgement {
    let known = embedded.and_then(|Embedded { model, vector }| {
        weights_for(model).filter(|weights| weights.width() == vector.len()).zip(Some(vector))
    });
    let reads_all = known.is_some_and(|(weights, _)| std::ptr::eq(weights, &MULTILINGUAL));
    let unread = !reads_all && !is_english(sentence);
    let mut scores = WORDS.scores(&features::wording(sentence), &[]);
    if let Some((weights, vector)) = known.filter(|_| !unread) {
        // Fitted as one, the vector's topic drowns what only the words show: who speaks, and how.
        let by_vector = weights.scores(&[], vector);
        scores = std::array::from_fn(|label| 0.62 * scores[label] + 0.48 * by_vector[label]);
    }
    let [need, name, home, employer, fact, preference, order, passing, nothing] =
        probabilities(scores);

    let lasting = [
        (Kind::Fact, name + home + employer + fact),
        (Kind::Preference, preference),
        (Kind::Order, order),
        // To miss a need costs more than to see one too many.
        (Kind::Need, need * 1.5),
    ];
    let kind_if_kept = if passing > (1.0 - nothing) / 2.0 {
        Kind::Passing
    } else {
        lasting.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(Kind::Fact, |best| best.0)
    };
    let may_state = !has_question_mark(sentence) && sentence.chars().count() > 4;
    let sure = if unread && may_state { UNREAD_NOTHING_MIN } else { NOTHING_MIN };
    let may_stand = kind_if_kept == Kind::Order && nothing < NOTHING_MIN;
    let is_errand = unread && !may_stand && is_errand(sentence);
    let only_asks = kind_if_kept != Kind::Need && only_asks(sentence);
    let dropped =
        nothing >= sure || is_errand || only_asks || !sentence.contains(char::is_alphabetic);
    let kind = if dropped { Kind::Nothing } else { kind_if_kept };
    Judgement { kind, kind_if_kept, unread, gives: [name, home, employer] }
}

/// Whether a sentence opens with an order for now, and does not go on to speak of its writer.
fn is_errand(sentence: &str) -> bool {
    let words = tokens(sentence);
    is_imperative(&words) && !is_standing(&words) && !PERSON.within(&words[words.len().min(3)..])
}

/// Whether a sentence is one open question. To ask about one's own life tells nothing of it.
fn only_asks(sentence: &str) -> bool {
    has_question_mark(sentence) && {
        let words = tokens(sentence);
        WH.starts(&words) && !words.iter().skip(1).any(|word| word.pause)
    }
}

fn is_english(sentence: &str) -> bool {
    !features::is_in_other_script(sentence)
        && probabilities(LANGUAGE.scores(&features::spelling(sentence), &[]))[0] >= 0.5
}
