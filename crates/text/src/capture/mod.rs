//! Reads one typed turn and keeps what the user says.

mod kind;
mod lead_in;
mod pasted;

use std::ops::Range;

pub(crate) use self::kind::request_to_remember;
use self::kind::{Kind, Reading};
use crate::sentences::sentences;
use crate::slot::{Slot, slot};
use crate::token::tokens;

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
    let turn = crate::terminal::collapse(turn);
    let turn = turn.trim_start_matches('\u{FEFF}');
    let spans = pasted::spans(turn);
    let mut own = Vec::new();
    let mut from = 0;
    for span in spans.iter().chain([&(turn.len()..turn.len())]) {
        own.push(turn[from..span.start].trim());
        from = span.end;
    }
    own.retain(|part| !part.is_empty());
    let pasted: Vec<String> = spans.into_iter().map(|span| turn[span].trim().to_owned()).collect();
    let units: Vec<Unit<'_>> =
        own.iter().flat_map(|part| units(part, !pasted.is_empty())).collect();
    Turn {
        statements: statements(&units, !pasted.is_empty(), single_valued),
        own: own.join("\n"),
        pasted,
    }
}

/// A sentence, with any that take it back.
struct Unit<'a> {
    part: &'a str,
    place: Range<usize>,
    reading: Reading,
    undone: bool,
}

fn units(part: &str, beside_paste: bool) -> Vec<Unit<'_>> {
    let mut units: Vec<Unit<'_>> = Vec::new();
    for place in sentences(part) {
        let sentence = &part[place.clone()];
        let words = tokens(sentence);
        let mut reading = kind::read(sentence, &words);
        // "Here is an email I got:" says nothing once the email is gone.
        if beside_paste
            && (sentence.ends_with([':', '：']) || lead_in::presents(&words))
            && !(reading.kind == Kind::Request && reading.lasting)
        {
            reading = Reading { kind: Kind::Request, lasting: false, ..reading };
        }
        match units.last_mut() {
            Some(last) if kind::undoes(&words) => {
                last.place.end = place.end;
                last.undone = true;
            }
            Some(last)
                if !beside_paste
                    && kind::points_back(&words)
                    && last.reading.kind == Kind::Statement
                    && last.reading.lasting =>
            {
                last.reading.kind = Kind::Explicit;
            }
            last => {
                // "She is allergic to nuts" lasts if the sentence that names her does.
                reading.lasting |= reading.kind == Kind::Statement
                    && kind::continues(&words)
                    && last.is_some_and(|last| last.reading.lasting);
                units.push(Unit { part, place, reading, undone: false });
            }
        }
    }
    units
}

fn statements(units: &[Unit<'_>], has_paste: bool, single_valued: &[String]) -> Vec<Statement> {
    let makes_request = has_paste || units.iter().any(|unit| unit.reading.kind == Kind::Request);
    let mut statements: Vec<Statement> = Vec::new();
    let mut rest: Option<usize> = None;
    for unit in units {
        let Reading { kind, lasting, preference } = unit.reading;
        let kept = match kind {
            Kind::Explicit | Kind::Standing => true,
            Kind::Statement => lasting || !makes_request,
            Kind::Request | Kind::Aside => lasting,
            Kind::Filler => false,
        };
        if !kept {
            continue;
        }
        let text = &unit.part[unit.place.clone()];
        let explicit = kind == Kind::Explicit && !unit.undone;
        let slot = if unit.undone { None } else { slot(text, single_valued) };
        let alone = explicit || slot.is_some();
        if let Some(at) = rest.filter(|_| !alone) {
            let joined = &mut statements[at];
            // A line with no final stop needs its line break to stay a sentence of its own.
            joined.text.push(if joined.text.ends_with(char::is_alphanumeric) { '\n' } else { ' ' });
            joined.text.push_str(text);
            joined.preference |= preference;
            continue;
        }
        if !alone {
            rest = Some(statements.len());
        }
        statements.push(Statement { text: text.to_owned(), explicit, preference, slot });
    }
    statements
}
