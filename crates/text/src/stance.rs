//! What a text affirms or denies.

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
    let (mut gist, mut negated) = (Vec::new(), false);
    crate::terms(text, |term| match term {
        "not" | "never" => negated = !negated,
        "do" | "doe" | "the" | "i" | "user" => {}
        _ => gist.push(term.to_owned()),
    });
    (!gist.is_empty()).then(|| Stance { gist: gist.join(" "), negated })
}
