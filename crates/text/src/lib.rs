//! Memvouch's rules for words: capture, sanitise, screen and compare.
//!
//! Every function is pure: no I/O, no clock, and no text is kept between calls.

mod address;
mod canonical;
mod capture;
mod chars;
mod classify;
mod lexicon;
mod marks;
mod mood;
mod phrases;
mod prints;
mod sanitise;
mod screen;
mod sentences;
mod slot;
mod stance;
mod terminal;
mod terms;
mod token;
mod whole;

pub use canonical::canonical;
pub use capture::{Statement, Turn, capture};
pub use classify::{Embedded, Judgement, Kind, features, judge, knows_model};
pub use marks::{Marks, marks};
pub use prints::{Print, prints};
pub use sanitise::{Sanitised, reveal, sanitise};
pub use screen::{Finding, screen, screen_document, unmask};
pub use slot::{Slot, slot};
pub use stance::{Stance, stance};
pub use terms::{stem, terms, words};
pub use whole::appears_whole;
