//! Tokens for word search.

use std::borrow::Cow;

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

use crate::chars::{
    fold, is_apostrophe, is_hangul, is_southeast_asian, is_unseen, is_unspaced, is_word,
};

/// Calls `each` with the search terms of a text, in order: [`words`], each put through [`stem`].
pub fn terms(text: &str, mut each: impl FnMut(&str)) {
    words(text, |word| each(&stem(word)));
}

/// The English stem of a word from [`words`]. Other scripts and numbers stay as they are.
pub fn stem(word: &str) -> Cow<'_, str> {
    // Every suffix that the stemmer knows ends in one of these letters, so most words skip it.
    let may_change = (3..=40).contains(&word.len())
        && word.ends_with(['s', 'd', 'g', 'y', 'e', 'l', 'i', 'n', 'r', 'm', 't', 'c'])
        && word.bytes().all(|b| b.is_ascii_lowercase());
    if may_change { Stemmer::create(Algorithm::English).stem(word) } else { Cow::Borrowed(word) }
}

/// Calls `each` with the words of a text, in order, in lower case and without accents.
///
/// Chinese, Japanese and Korean give single characters and pairs; Thai and its neighbours give
/// pairs. An apostrophe splits a word, and the "s" of a possessive is dropped.
pub fn words(text: &str, each: impl FnMut(&str)) {
    if text.is_ascii() {
        split(text.chars(), each);
    } else {
        split(
            text.chars().filter(|&c| !is_unseen(c)).map(|c| if c == '™' { ' ' } else { c }).nfkc(),
            each,
        );
    }
}

fn split(chars: impl Iterator<Item = char>, mut each: impl FnMut(&str)) {
    let mut word = String::with_capacity(32);
    let mut paired: Option<char> = None;
    let mut after_apostrophe = false;
    for c in chars.chain([' ']) {
        if c.is_ascii_alphanumeric() {
            word.push(c.to_ascii_lowercase());
            paired = None;
            continue;
        }
        let pairs = is_unspaced(c) || is_hangul(c);
        if !pairs && is_word(c) && !is_apostrophe(c) {
            fold(c, |folded| word.push(folded));
            paired = None;
            continue;
        }
        if !(word.is_empty() || after_apostrophe && word == "s") {
            each(&word);
        }
        after_apostrophe = is_apostrophe(c) && !word.is_empty();
        word.clear();
        if pairs {
            if let Some(before) = paired {
                word.extend([before, c]);
                each(&word);
                word.clear();
            }
            if !is_southeast_asian(c) {
                each(c.encode_utf8(&mut [0; 4]));
            }
        }
        paired = pairs.then_some(c);
    }
}
