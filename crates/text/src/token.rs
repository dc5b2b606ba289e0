//! The words that rules match: folded, with contractions spelled out.

use crate::address::{Address, address, is_address_char};
use crate::chars::{fold, is_apostrophe, is_hangul, is_unseen, is_unspaced, is_word};

/// The words that stand for an address. Real words are never in upper case.
pub(crate) const URL: &str = "URL";
pub(crate) const EMAIL: &str = "EMAIL";

#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub word: String,
    pub key: u64,
    /// Where it stands in the text. The parts of a contraction share a place.
    pub start: usize,
    pub end: usize,
    /// A comma, colon, dash or the like comes before it.
    pub pause: bool,
}

/// FNV-1a, so that matching compares numbers.
pub(crate) fn key(word: &str) -> u64 {
    word.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// Splits a text into tokens, reading through invisible characters.
pub(crate) fn tokens(text: &str) -> Vec<Token> {
    let mut found = Vec::new();
    let (mut at, mut checked, mut pause) = (0, 0, false);
    while let Some(c) = text[at..].chars().next() {
        let (start, rest) = (at, &text[at..]);
        at += c.len_utf8();
        if !is_word(c) || is_unseen(c) {
            let dash = c == '-' && (text[..start].ends_with(' ') || text[at..].starts_with(' '));
            pause |= dash || ",;:.!?()[]{}|—–…，、；：\n".contains(c);
            continue;
        }
        let mut push = |word: &str, end| {
            found.push(Token {
                word: word.to_owned(),
                key: key(word),
                start,
                end,
                pause: std::mem::take(&mut pause),
            });
        };
        if is_unspaced(c) || is_hangul(c) {
            push(&text[start..at], at);
            continue;
        }
        if start >= checked {
            let run = rest.split(|c| !is_address_char(c)).next().unwrap_or(rest);
            checked = start + run.len();
            if let Some((kind, _)) = address(run) {
                at = start + run.trim_end_matches(['.', '!', '?', ':']).len();
                push(if kind == Address::Url { URL } else { EMAIL }, at);
                continue;
            }
        }
        let inside = |c| {
            (is_word(c) && !is_unspaced(c) && !is_hangul(c)) || is_unseen(c) || is_apostrophe(c)
        };
        let written =
            rest.split(|c| !inside(c)).next().unwrap_or(rest).trim_end_matches(is_apostrophe);
        at = at.max(start + written.len());
        let mut word = String::with_capacity(written.len());
        for c in written.chars().filter(|&c| !is_unseen(c)) {
            fold(if is_apostrophe(c) { '\'' } else { c }, |c| word.push(c));
        }
        spell_out(&word, |part| push(part, at));
    }
    found
}

fn spell_out(word: &str, mut each: impl FnMut(&str)) {
    let (head, tail) = match word {
        "im" => ("i", "am"),
        "ive" => ("i", "have"),
        "u" => ("you", ""),
        "pls" | "plz" => ("please", ""),
        "whats" => ("what", "is"),
        "thats" => ("that", "is"),
        "heres" => ("here", "is"),
        "let's" | "lets" => ("let", "us"),
        "can't" | "cant" | "cannot" => ("can", "not"),
        "won't" | "wont" => ("will", "not"),
        "dont" | "doesnt" | "didnt" | "isnt" | "arent" | "wasnt" | "shouldnt" => {
            (&word[..word.len() - 2], "not")
        }
        _ => match word.split_once('\'') {
            None => (word, ""),
            Some((head, "t")) if head.ends_with('n') => (&head[..head.len() - 1], "not"),
            Some((head, "m")) => (head, "am"),
            Some((head, "re")) => (head, "are"),
            Some((head, "ve")) => (head, "have"),
            Some((head, "ll")) => (head, "will"),
            Some((head, "d")) => (head, "would"),
            Some((
                head @ ("it" | "that" | "what" | "there" | "here" | "he" | "she" | "who" | "how"
                | "where"),
                "s",
            )) => (head, "is"),
            Some(parts) => parts,
        },
    };
    [head, tail].into_iter().filter(|part| !part.is_empty()).for_each(&mut each);
}
