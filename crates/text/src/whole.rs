//! Whether a tool argument stands whole in a memory.

use crate::chars::{is_apostrophe, is_hangul, is_kana, is_pictograph, is_unspaced, is_word};

/// Whether `value` stands in `text` as whole tokens, with the same case.
///
/// Quotes, brackets and sentence punctuation may surround it. Part of an address, a path or a
/// number does not count, and neither does an empty value.
pub fn appears_whole(value: &str, text: &str) -> bool {
    let (Some(first), Some(last)) = (value.chars().next(), value.chars().next_back()) else {
        return false;
    };
    if value.trim().is_empty() {
        return false;
    }
    let mut from = 0;
    while let Some(found) = text[from..].find(value) {
        let at = from + found;
        let (before, after) = (&text[..at], &text[at + value.len()..]);
        let opens =
            is_edge(first, before.chars().rev(), "\"'`([{<*“‘«„¿¡") || is_label(before, first);
        if opens && is_edge(last, after.chars(), "\"'`)]}>*”’»“.,;:!?…") {
            return true;
        }
        from = at + first.len_utf8();
    }
    false
}

/// Whether a token that ends in `inner` ends there, reading outwards past `wrapping` punctuation.
fn is_edge(inner: char, outwards: impl Iterator<Item = char> + Clone, wrapping: &str) -> bool {
    let mut rest = outwards.clone().take(16).skip_while(|&c| wrapping.contains(c));
    let Some(next) = rest.next() else { return outwards.clone().nth(15).is_none() };
    let touches = outwards.clone().next() == Some(next);
    if next.is_whitespace() {
        // Digits in groups, as in "NL91 0417 1643" or "1 000", are one number.
        let grouped = touches && next != '\n' && inner.is_ascii_digit();
        return !(grouped && rest.next().is_some_and(|c| c.is_ascii_digit()));
    }
    if is_unspaced(next) || is_hangul(next) {
        // These scripts show no word boundaries, so only a change of script is one.
        let same_script =
            (is_unspaced(inner) || is_hangul(inner)) && is_kana(inner) == is_kana(next);
        let scales = inner.is_ascii_digit() && "十百千万萬亿億만억".contains(next);
        return !(touches && (same_script || scales));
    }
    if next == 's' && outwards.clone().next().is_some_and(is_apostrophe) {
        return wrapping.contains('.') && !rest.next().is_some_and(is_word);
    }
    "，。、；：！？「」『』（）【】《》—".contains(next)
        || (is_pictograph(next) && next > '\u{25FF}')
        || (inner.is_ascii_digit() && "$€£¥₹".contains(next))
}

/// Whether `before` ends in a label such as "IBAN:" with no space after it.
fn is_label(before: &str, first: char) -> bool {
    let label = before.strip_suffix(':').and_then(|rest| rest.rsplit(char::is_whitespace).next());
    first.is_alphanumeric()
        && label.is_some_and(|label| !label.is_empty() && label.chars().all(char::is_alphabetic))
}
