//! Lines under a speaker's name.

use crate::lexicon::OPENER;
use crate::phrases::phrases;
use crate::token::tokens;

phrases! {
    pub(crate) SPEAKS = "i|my|we|our|me|you|your";
    /// Headings that people put before their own words.
    HEADING = "^ note|update|context|background|edit|reminder|question|remember|goal|problem|rule|preference|again $";
}

/// Whether a line opens like "Tom: I moved".
pub(crate) fn has_speaker(line: &str) -> bool {
    let Some((name, said)) = line.split_once(": ") else { return false };
    let words = tokens(name);
    (1..=2).contains(&words.len())
        && words.iter().all(|word| name[word.start..].starts_with(char::is_uppercase))
        && !OPENER.skip(&words).is_empty()
        && !HEADING.starts(&words)
        && SPEAKS.within(&tokens(said))
}
