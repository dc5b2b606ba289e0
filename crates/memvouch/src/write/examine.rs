//! Sanitising and screening what is to be written.

use memvouch_core::{TEXT_CHARS_MAX, gate::Facts};
use memvouch_text::{sanitise, screen};

/// Sanitises a field in place, and adds to the facts what the screen finds in it.
pub(crate) fn examine(field: &mut String, chars_max: usize, facts: &mut Facts) {
    if field.chars().nth(chars_max).is_some() {
        facts.too_long = true;
        return;
    }
    facts.findings.extend(screen(field));
    let clean = sanitise(field);
    facts.sanitized |= clean.changed;
    *field = clean.text;
}

/// The facts that a record's text alone gives, and the text as it would be kept.
pub(crate) fn examine_text(raw: &str) -> (String, Facts) {
    let (mut text, mut facts) = (raw.to_owned(), Facts::default());
    examine(&mut text, TEXT_CHARS_MAX, &mut facts);
    (text, facts)
}
