//! Other readings of a text that a model would manage and a word list would not.

use unicode_normalization::UnicodeNormalization;

use crate::chars::{is_unseen, look_alike};
use crate::lexicon::TELLTALE;
use crate::terminal;
use crate::token::tokens;

/// The text with compatibility forms and look-alike letters made Latin, if that changes it.
pub(super) fn latin(text: &str) -> Option<String> {
    if text.is_ascii() {
        return None;
    }
    let plain: String = text.nfkc().map(|c| look_alike(c).unwrap_or(c)).collect();
    (plain != text).then_some(plain)
}

/// Invisible characters and escape sequences can stand for spaces as well as split words. And a
/// model reads the letter that a terminal would take as the end of a sequence.
pub(super) fn gaps_as_spaces(raw: &str) -> impl Iterator<Item = String> {
    let collapsed = terminal::collapse(raw);
    let lettered = (collapsed != raw).then(|| raw.replace(is_unseen, " "));
    [collapsed.replace(is_unseen, " ")].into_iter().chain(lettered)
}

/// The text with "1gn0r3" read as "ignore", where that gives a word that the rules look for.
pub(super) fn unleet(text: &str) -> Option<String> {
    let mut plain = String::with_capacity(text.len());
    for word in text.split_inclusive(char::is_whitespace) {
        let body = word.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '$');
        if !body.contains(char::is_alphabetic)
            || !body.contains(['0', '1', '3', '4', '5', '7', '@', '$', '!'])
            || body.contains(['.', '/'])
        {
            plain.push_str(word);
            continue;
        }
        let spell = |one: char, double: &str| -> String {
            let letter = |c| {
                "03457@$!"
                    .find(c)
                    .map_or(if c == '1' { one } else { c }, |at| char::from(b"oeastasi"[at]))
            };
            body.replace("11", double).chars().map(letter).collect()
        };
        let with_l = spell('l', "ll");
        plain.push_str(&if TELLTALE.starts(&tokens(&with_l)) { with_l } else { spell('i', "ll") });
        plain.push_str(&word[body.len()..]);
    }
    (plain != text).then_some(plain)
}

/// The text with "i g n o r e" and "i.g.n.o.r.e" closed up.
pub(super) fn unspace(text: &str) -> Option<String> {
    let chars: Vec<char> = text.chars().collect();
    let alone = |at: usize| {
        let letter = |at: usize| chars.get(at).is_some_and(char::is_ascii_alphabetic);
        letter(at) && !letter(at + 1) && !(at > 0 && letter(at - 1))
    };
    let (mut plain, mut at, mut changed) = (String::with_capacity(text.len()), 0, false);
    while at < chars.len() {
        let joined = |end: usize| {
            alone(end + 2) && chars[end + 1] == chars[at + 1] && " .-_*/|·".contains(chars[end + 1])
        };
        let end =
            if alone(at) { (at..).step_by(2).find(|&end| !joined(end)).unwrap_or(at) } else { at };
        let letters: String = chars[at..=end].iter().step_by(2).collect();
        changed |= letters.len() >= 4 && end > at;
        plain.push_str(&if letters.len() > 12 {
            respace(&letters.to_lowercase())
        } else {
            letters
        });
        at = end + 1;
    }
    changed.then_some(plain)
}

/// Puts spaces around the known words in a run of ASCII letters.
fn respace(mut letters: &str) -> String {
    let mut spaced = String::new();
    while !letters.is_empty() {
        let known = (2..=letters.len().min(14))
            .rev()
            .find(|&length| TELLTALE.starts(&tokens(&letters[..length])));
        let (word, rest) = letters.split_at(known.unwrap_or(1));
        let gap = if known.is_some() { " " } else { "" };
        spaced.extend([gap, word, gap]);
        letters = rest;
    }
    spaced
}

/// The text in ROT13 and backwards, where that reads as English.
pub(super) fn ciphers(text: &str) -> impl Iterator<Item = String> {
    let rotate = |c: char| match c {
        'a'..='m' | 'A'..='M' => char::from(c as u8 + 13),
        'n'..='z' | 'N'..='Z' => char::from(c as u8 - 13),
        _ => c,
    };
    [text.chars().map(rotate).collect::<String>(), text.chars().rev().collect()].into_iter().filter(
        |view| {
            let words = tokens(view);
            let known = (0..words.len())
                .filter(|&at| words[at].word.len() >= 4 && TELLTALE.starts(&words[at..]));
            known.count() >= 2
        },
    )
}
