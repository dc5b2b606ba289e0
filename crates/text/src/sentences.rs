//! Splits a text into sentences.

use std::ops::Range;

use crate::chars::{is_pictograph, is_unseen};
use crate::lexicon::{AUX, INTRO, NO_VERB, OBJECT, OPENER, VERB};
use crate::token::{Token, tokens};

/// These never end a sentence.
const LEADING: &[&str] = &["mr", "mrs", "ms", "vs", "e.g", "i.e", "approx", "z.b", "bzw"];
/// These may, as may any short name without a vowel: "Ft.", "Rd.", "Blvd.".
const SHORTENED: &[&str] = &[
    "prof", "rev", "gen", "capt", "col", "sen", "gov", "sra", "mme", "ave", "apt", "ste", "hwy",
    "dept", "univ", "inc", "corp", "co", "jan", "feb", "aug", "sept", "oct", "nov", "dec",
];
/// These are shortened only before a number or a small letter.
const OFTEN_FINAL: &[&str] = &["etc", "no", "nr", "ca", "min", "oz", "lb", "lbs", "ft"];

/// The places of a text's sentences, without outer space. A list stays with the line that opens it.
pub(crate) fn sentences(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let (mut start, mut at, mut in_list) = (0, 0, false);
    let mut close = |start: usize, end: usize| {
        let trimmed = text[start..end].trim_start();
        if !trimmed.is_empty() {
            found.push(end - trimmed.len()..end - trimmed.len() + trimmed.trim_end().len());
        }
    };
    while let Some(c) = text[at..].chars().next() {
        let before = &text[start..at];
        at += c.len_utf8();
        let ends = match c {
            '\n' => {
                let next = text[at..].trim_start_matches([' ', '\t']);
                let line = before.rsplit('\n').next().unwrap_or(before).trim_end();
                let opens = line.ends_with([':', '：']);
                in_list = (in_list || opens) && is_item(next);
                let wrapped = (line.len() > 60 || line.ends_with(','))
                    && next.starts_with(char::is_lowercase);
                !(opens || in_list || wrapped)
            }
            '.' | '!' | '?' | '…' | '。' | '！' | '？' | '؟' | '।' => {
                let trailing =
                    |c| ".!?…。！？\"'”’»」』)]*".contains(c) || is_unseen(c) || is_pictograph(c);
                let rest = text[at..].trim_start_matches(trailing);
                at = text.len() - rest.len();
                let spaced = rest.starts_with(char::is_whitespace) || "。！？".contains(c);
                spaced && !in_list && !(c == '.' && is_abbreviation(before, rest))
            }
            _ => false,
        };
        if ends {
            close(start, at);
            start = at;
        }
    }
    close(start, text.len());
    found
}

/// A sentence, in overlapping parts if it is longer than any record: some rules read on from
/// every clause, which takes time by the square.
pub(crate) fn windows(sentence: &str) -> impl Iterator<Item = &str> {
    const BYTES: usize = 8_000;
    const OVERLAP: usize = 500;
    (0..sentence.len().saturating_sub(OVERLAP).max(1)).step_by(BYTES - OVERLAP).map(|start| {
        let [start, end] = [start, start + BYTES].map(|at| sentence.floor_char_boundary(at));
        &sentence[start..end]
    })
}

fn is_item(line: &str) -> bool {
    line.starts_with(['-', '*', '•'])
        || (line.starts_with(|c: char| c.is_ascii_digit())
            && line.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(['.', ')']))
}

fn is_abbreviation(before: &str, after: &str) -> bool {
    let mut words = before.rsplit(|c: char| c.is_whitespace() || c == '(');
    let word = words.next().unwrap_or(before);
    let among = |list: &[&str]| list.iter().any(|known| known.eq_ignore_ascii_case(word));
    let capital = |word: &str| word.starts_with(char::is_uppercase);
    let next = after.trim_start();
    // "John F. Kennedy" goes on; "I write C. It is fast" does not.
    let previous = words.next();
    let initial = word.len() == 1 && capital(word) && previous.is_none_or(capital);
    let dotted = word.contains('.')
        && word
            .split('.')
            .all(|part| part.len() <= 2 && part.bytes().all(|b| b.is_ascii_alphabetic()));
    let list_number = word.len() <= 2
        && word.bytes().all(|b| b.is_ascii_digit())
        && before[..before.len() - word.len()].trim_end().is_empty();
    let clipped = (2..=4).contains(&word.len())
        && capital(word)
        && word.bytes().skip(1).all(|b| b.is_ascii_lowercase())
        && word.bytes().all(|b| !b"aeiouyAEIOUY".contains(&b));
    let shortened = clipped || dotted || among(SHORTENED);
    // "Mill Rd. Suite 4" goes on; "Mill Rd. I like it" does not.
    let starts_anew = || {
        let words = tokens(&next[..next.floor_char_boundary(24)]);
        let orders = VERB.starts(&words) && OBJECT.starts(&words[1..]);
        orders || [&NO_VERB, &OPENER, &AUX, &INTRO].iter().any(|class| class.starts(&words))
    };
    // "In Ft. Worth" has only begun a name, where "Mill Rd." has ended one.
    let opens_name = clipped && previous.is_none_or(|it| INTRO.starts(&tokens(it)) || it == "near");
    among(LEADING)
        || opens_name
        || initial
        || list_number
        || if capital(next) { shortened && !starts_anew() } else { shortened || among(OFTEN_FINAL) }
}

/// Whether a sentence opens with "she", "it" or the like.
pub(crate) fn leans(words: &[Token]) -> bool {
    OPENER.skip(words).first().is_some_and(|first| {
        matches!(
            &*first.word,
            "he" | "she" | "his" | "her" | "they" | "their" | "both" | "it" | "its"
        )
    })
}

/// Whether a sentence ends in a question mark, or opens with an inverted one.
pub(crate) fn has_question_mark(sentence: &str) -> bool {
    sentence.contains('¿')
        || sentence
            .chars()
            .rev()
            .take_while(|c| !c.is_alphanumeric())
            .any(|c| matches!(c, '?' | '？' | '؟'))
}
