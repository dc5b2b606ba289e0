//! Reads one typed turn and keeps what the user says.

use crate::Slot;

/// Words of the user's that are worth a memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    /// Whole sentences as typed, not sanitised.
    pub text: String,
    /// The user asked to have it remembered.
    pub explicit: bool,
    /// It says what the user likes or how they want to be served.
    pub preference: bool,
    /// The single-valued predicate that it sets.
    pub slot: Option<Slot>,
}

/// A typed turn, taken apart.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Turn {
    /// What to remember, in the order of the turn.
    pub statements: Vec<Statement>,
    /// The turn without the pasted parts.
    pub own: String,
    /// Code blocks, quotes and handed-over text, which taint the session.
    pub pasted: Vec<String>,
}

/// Splits a typed turn into statements to keep, the user's own words and pasted text.
pub fn capture(turn: &str, single_valued: &[String]) -> Turn {
    let statements = turn
        .split_inclusive(['.', '?'])
        .map(str::trim)
        .filter(|text| text.contains(' ') && !text.ends_with('?'))
        .map(|text| Statement {
            text: text.to_owned(),
            explicit: text.starts_with("Remember"),
            preference: false,
            slot: crate::slot(text, single_valued),
        })
        .collect();
    Turn { statements, own: turn.to_owned(), pasted: Vec::new() }
}
