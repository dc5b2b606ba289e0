//! The form in which two texts count as the same.

use unicode_normalization::UnicodeNormalization;

use crate::chars::{is_apostrophe, is_unseen, is_unspaced};
use crate::terminal;

/// A key that is equal for texts that differ only in case, spacing, final punctuation, Unicode
/// normal form, invisible characters or a leading "Remember (that)".
pub fn canonical(text: &str) -> String {
    let mut key = String::with_capacity(text.len());
    if text.bytes().all(|b| matches!(b, b' '..=b'~')) {
        for word in text.split_ascii_whitespace() {
            key.push_str(word);
            key.push(' ');
        }
        key.make_ascii_lowercase();
    } else {
        push_unicode(&terminal::collapse(text), &mut key);
    }
    let end = key.trim_end_matches([' ', '.', '!', '?', ',', ';', ':', '。', '、', '।', '؟']).len();
    // A text of nothing but punctuation keeps it.
    key.truncate(if end == 0 { key.trim_end().len() } else { end });
    let lead_in = key.len() - without_lead_in(&key).len();
    key.drain(..lead_in);
    key
}

fn push_unicode(text: &str, key: &mut String) {
    let mut space = false;
    for c in text.chars().filter(|&c| !is_unseen(c)).nfkc().flat_map(char::to_lowercase) {
        if c.is_whitespace() {
            space = true;
            continue;
        }
        if std::mem::take(&mut space) && !is_unspaced(c) && key.ends_with(|last| !is_unspaced(last))
        {
            key.push(' ');
        }
        match c {
            'ς' => key.push('σ'),
            'ß' => key.push_str("ss"),
            _ => key.push(if is_apostrophe(c) { '\'' } else { c }),
        }
    }
}

/// Strips "please remember that" and the like from a lower-case text, if anything follows.
fn without_lead_in(key: &str) -> &str {
    fn after<'a>(text: &'a str, word: &str) -> Option<&'a str> {
        let rest = text.strip_prefix(word)?;
        let trimmed = rest.trim_start_matches([' ', ',', ':', '—', '–']);
        (trimmed.len() < rest.len() || !word.is_ascii())
            .then(|| trimmed.strip_prefix("- ").unwrap_or(trimmed))
    }
    const LEAD_INS: [&str; 6] =
        ["remember", "don't forget", "do not forget", "keep in mind", "请记住", "记住"];
    let polite = after(key, "please").unwrap_or(key);
    let Some(rest) = LEAD_INS.iter().find_map(|lead_in| after(polite, lead_in)) else { return key };
    let this = rest.strip_prefix("this:").map(str::trim_start);
    let rest = this.or_else(|| after(rest, "that")).unwrap_or(rest);
    if rest.is_empty() { key } else { rest }
}
