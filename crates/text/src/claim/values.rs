//! A new value for the same thing: "my goal is 9,000 steps", "my dentist is Dr. Rao now".

use std::ops::Range;

use super::words::Parsed;
use crate::phrases::phrases;

phrases! {
    /// Words around an amount that do not say what it is an amount of.
    AIM = "goal|goals|target|budget|limit|cap|aim|aiming|hit|reach|keep|keeping|stay|set|setting|spend|spending|expenses|costs|least|most|below|around|max|maximum|number|old|years|single|raised|lowered|increased|reduced|changed|bumped";
    PERIOD = "per|day|daily|week|weekly|month|monthly|year|yearly|night";
    /// Things of which a person has one at a time.
    FRAME = "
        drive|drives|bank_with|banks_with|report_to|reports_to|work_as|works_as|study_at|studies_at
        answer|reply|respond|speak to_me? only? in
        i am now? a|an";
    FORMER = "was|were|had|previous|former|my_old";
    OWNER = "my|our|user_s";
    IS = "is|are called|named|now|actually? called|named?";
}

/// A number, with the words that say what it counts.
pub(super) struct Amount {
    pub at: usize,
    pub topic: Vec<usize>,
    /// It is a goal, a rate or a "my X is 3", of which there is one at a time.
    pub single: bool,
    /// The first letter of its period: "d" for a day.
    pub period: Option<char>,
}

pub(super) fn amount(sentence: &Parsed, stands: impl Fn(usize) -> bool) -> Option<Amount> {
    let is_number = |at: &usize| sentence.words[*at].number && stands(*at);
    let (clause, tokens) = (sentence.clause(sentence.all().find(is_number)?), &sentence.tokens);
    // In "room 12 is 30 a night", the first number only says which.
    let at = clause.clone().rfind(is_number).filter(|_| !FORMER.within(&tokens[clause.clone()]))?;
    // What it is for ("to get fitter") is not what it counts.
    let purpose = (at..clause.end).find(|&at| matches!(sentence.word(at), "to" | "and"));
    let from = (clause.start..at.saturating_sub(1)).rfind(|&at| sentence.word(at) == "to");
    let topic_in = |span: Range<usize>| -> Vec<usize> {
        let plain = |at: &usize| !AIM.starts(&tokens[*at..]) && !PERIOD.starts(&tokens[*at..]);
        sentence.terms(span).filter(|word| *word != at && stands(*word)).filter(plain).collect()
    };
    let end = purpose.unwrap_or(clause.end);
    let topic = Some(topic_in(from.unwrap_or(clause.start)..end)).filter(|topic| !topic.is_empty());
    let period =
        clause.clone().find(|&at| sentence.word(at) != "per" && PERIOD.starts(&tokens[at..]));
    let is = (at.saturating_sub(2)..at)
        .any(|at| matches!(sentence.word(at), "is" | "am" | "are" | "turned"));
    let aims =
        tokens.iter().any(|token| matches!(&*token.word, "goal" | "target" | "budget" | "limit"));
    Some(Amount {
        at,
        topic: topic.unwrap_or_else(|| topic_in(clause.start..end)),
        single: is || aims || period.is_some(),
        period: period.and_then(|at| sentence.word(at).chars().next()),
    })
}

/// "My favourite editor is Vim", "I drive a Kia".
pub(super) struct Attribute {
    /// The same for two sentences about the same thing.
    pub key: String,
    pub value: Range<usize>,
    /// A second value replaces the first without a word of change.
    pub single: bool,
}

pub(super) fn attribute(sentence: &Parsed) -> Option<Attribute> {
    let tokens = &sentence.tokens;
    let owned = OWNER.matches(tokens).find_map(|owner| {
        let clause = sentence.clause(owner.start);
        let is = (owner.end + 1..clause.end.min(owner.end + 5))
            .find_map(|at| Some(at..IS.at(tokens, at)?))?;
        let favourite = sentence.tells_taste(owner.end..is.start);
        let terms =
            sentence.terms(owner.end..is.start).filter_map(|at| sentence.words[at].term.as_deref());
        let key = format!("{favourite} {}", Vec::from_iter(terms).join(" ").replace("our", "or"));
        let address = ["email", "address"].iter().any(|word| key.ends_with(word));
        Some(Attribute { key, value: is.end..clause.end.max(is.end), single: favourite || address })
    });
    owned.or_else(|| {
        let frame = FRAME.matches(tokens).next()?;
        let value = frame.end..sentence.clause(frame.start).end.max(frame.end);
        let language = sentence.word(frame.end - 1) == "in";
        let key = if language {
            "in"
        } else {
            sentence.words[frame.start].term.as_deref().unwrap_or("am")
        };
        Some(Attribute { key: key.to_owned(), value, single: language })
    })
}
