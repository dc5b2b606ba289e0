//! What the classifier sees of a sentence's wording. Training reads these too, so they cannot drift.

use crate::chars::{is_hangul, is_unspaced};
use crate::lexicon::PERSON;
use crate::mood::{is_order, is_standing};
use crate::sentences::has_question_mark;
use crate::token::{Token, key, tokens};

const TOKENS_READ: usize = 80;

fn hash(group: &str, one: &str, other: &str) -> u32 {
    let mixed = key(group) ^ key(one).rotate_left(21) ^ key(other).rotate_left(42);
    (mixed ^ (mixed >> 32)) as u32
}

fn plain(token: &Token) -> &str {
    if token.word.starts_with(|c: char| c.is_ascii_digit()) { "0" } else { &token.word }
}

fn distinct(mut found: Vec<u32>) -> Vec<u32> {
    found.sort_unstable();
    found.dedup();
    found
}

/// Words, pairs, the openings of clauses, and the ends of long words. Full stops do not count.
pub fn wording(sentence: &str) -> Vec<u32> {
    let all = tokens(sentence);
    let all = &all[..all.len().min(TOKENS_READ)];
    let word = |at: usize| all.get(at).map_or("$", plain);
    let mut found = vec![hash("length", &all.len().max(1).ilog2().to_string(), "")];
    found.extend(has_question_mark(sentence).then(|| hash("asks", "", "")));
    found.push(hash("first", word(0), ""));
    let mood = [has_question_mark(sentence), is_order(all), is_standing(all), PERSON.within(all)];
    found.push(hash("mood", &format!("{mood:?}"), ""));
    found.push(hash("mood", &format!("{:?}", &mood[1..3]), ""));
    for (at, token) in all.iter().enumerate() {
        let this = word(at);
        found.extend([hash("word", this, ""), hash("pair", this, word(at + 1))]);
        if at == 0 || token.pause {
            found.extend([hash("opens", this, ""), hash("opens", this, word(at + 1))]);
        }
        if matches!(this, "i" | "we" | "my" | "our") {
            found.extend([hash("near", this, word(at + 2)), hash("near", this, word(at + 3))]);
        }
        let named =
            at > 0 && this != "i" && sentence[token.start..].starts_with(char::is_uppercase);
        if named && !token.pause {
            found.push(hash("name", word(at - 1), ""));
            found.push(hash("name", word(at.saturating_sub(2)), word(at - 1)));
        }
        if this.len() > 4 {
            let start = &this[..this.ceil_char_boundary(5)];
            let end = &this[this.floor_char_boundary(this.len() - 3)..];
            found.extend([hash("start", start, ""), hash("end", end, "")]);
        }
    }
    distinct(found)
}

/// Words and their runs of three letters, which tell English from other languages.
pub fn spelling(sentence: &str) -> Vec<u32> {
    let mut found = Vec::new();
    for token in tokens(sentence).iter().take(TOKENS_READ) {
        // Names are from anywhere.
        let capital = sentence[token.start..].starts_with(char::is_uppercase);
        if capital && token.start > 0 && token.word != "i" {
            continue;
        }
        let padded: Vec<char> = format!(" {} ", plain(token)).chars().collect();
        found.push(hash("word", plain(token), ""));
        found.extend(padded.windows(3).map(|run| hash("run", &String::from_iter(run), "")));
    }
    let accented = sentence.split(' ').any(|word| {
        word.starts_with(char::is_lowercase)
            && word.contains(|c: char| c.is_alphabetic() && !c.is_ascii())
    });
    found.extend(accented.then(|| hash("accent", "", "")));
    distinct(found)
}

/// Whether most of a sentence is in a script other than the Latin one.
pub(super) fn is_in_other_script(sentence: &str) -> bool {
    let weight = |c: char| match c {
        _ if is_unspaced(c) || is_hangul(c) => 4,
        '\u{370}'..'\u{1E00}' => 1,
        _ => -1,
    };
    sentence.chars().filter(|c| c.is_alphabetic()).map(weight).sum::<i64>() > 0
}
