//! What a text affirms or denies.

use crate::requests::request_to_remember;
use crate::sentences::has_question_mark;
use crate::terms::stem;
use crate::token::tokens;

/// A claim without its polarity. Equal gists with opposite `negated` contradict each other.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stance {
    /// The stemmed content words, with the person and common opposites made the same.
    pub gist: String,
    /// Whether the text denies the gist.
    pub negated: bool,
}

/// The stance of a short text, or `None` for a question or a text with no content words.
pub fn stance(text: &str) -> Option<Stance> {
    if has_question_mark(text) {
        return None;
    }
    let all = tokens(text);
    let words = &all[request_to_remember(&all).unwrap_or(0)..];
    let (mut gist, mut negated) = (String::with_capacity(text.len()), false);
    for (at, token) in words.iter().enumerate() {
        let before = at.checked_sub(1).map_or("", |at| &*words[at].word);
        let after = words.get(at + 1);
        let word = match (before, &*token.word) {
            // "No, I eat meat" answers something else.
            (_, "no") if at == 0 && after.is_some_and(|next| next.pause) => continue,
            (_, "not") if after.is_some_and(|next| next.word == "only") => continue,
            (
                _,
                "not" | "no" | "never" | "nicht" | "kein" | "keine" | "nie" | "nunca" | "nao"
                | "non" | "pas" | "jamais" | "не" | "不" | "没",
            ) => {
                negated = !negated;
                continue;
            }
            ("no" | "any", "longer" | "more") => continue,
            (_, "turn" | "turned" | "switch" | "switched")
                if after.is_some_and(|next| matches!(&*next.word, "on" | "off")) =>
            {
                continue;
            }
            ("turn" | "turned" | "switch" | "switched", "on") => "enable",
            ("turn" | "turned" | "switch" | "switched", "off") => "disable",
            (_, "URL" | "EMAIL") => &text[token.start..token.end],
            (_, "has") => "have",
            (_, "goes") => "go",
            (_, word) if is_empty_word(word) => continue,
            (_, word) => word,
        };
        let stemmed = stem(word);
        let (root, opposite) = root(&stemmed);
        negated ^= opposite;
        if !root.is_empty() {
            gist.extend([if gist.is_empty() { "" } else { " " }, root]);
        }
    }
    (!gist.is_empty()).then_some(Stance { gist, negated })
}

/// The user, articles, helping verbs and emphasis.
fn is_empty_word(word: &str) -> bool {
    matches!(
        word,
        "i" | "me"
            | "my"
            | "user"
            | "s"
            | "their"
            | "the"
            | "a"
            | "an"
            | "any"
            | "some"
            | "do"
            | "does"
            | "am"
            | "is"
            | "are"
            | "be"
            | "should"
            | "must"
            | "always"
            | "ever"
            | "anymore"
            | "now"
            | "still"
            | "really"
            | "actually"
            | "please"
            | "very"
            | "ne"
            | "n"
    )
}

/// The stem that stands for a family of synonyms and opposites, and whether this is an opposite.
fn root(stem: &str) -> (&str, bool) {
    match stem {
        "love" | "enjoy" | "ador" => ("like", false),
        "dislik" | "hate" | "detest" | "loath" => ("like", true),
        "permit" => ("allow", false),
        "forbid" | "forbidden" | "disallow" | "prohibit" | "deni" | "ban" | "block" => {
            ("allow", true)
        }
        "disabl" | "deactiv" => ("enabl", true),
        "activ" => ("enabl", false),
        "distrust" | "mistrust" | "untrust" => ("trust", true),
        "exclud" => ("includ", true),
        "reject" => ("accept", true),
        "disagre" => ("agre", true),
        "unsaf" => ("safe", true),
        "unavail" => ("avail", true),
        "unabl" => ("abl", true),
        "fals" => ("true", true),
        "stop" | "quit" | "avoid" => ("", true),
        other => (other, false),
    }
}
