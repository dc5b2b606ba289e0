//! Memvouch's rules for words: capture, sanitise, screen and compare.
//!
//! Every function is pure: no I/O, no clock, and no text is kept between calls.

mod address;
mod canonical;
mod chars;
mod claim;
mod classify;
mod lapse;
mod lexicon;
mod marks;
mod mood;
mod phrases;
mod prints;
mod requests;
mod sanitise;
mod screen;
mod sentences;
mod slot;
mod speaker;
mod stance;
mod terminal;
mod terms;
mod token;
mod turn;
mod whole;

pub use canonical::canonical;
pub use claim::{Claim, Match, key_words, word_starts};
pub use classify::{Embedded, Judgement, Kind, features, judge, knows_model};
pub use lapse::{is_about_project, last_day};
pub use marks::{Marks, marks};
pub use prints::{Print, prints};
pub use sanitise::{Sanitised, reveal, sanitise};
pub use screen::{Finding, is_code, screen, screen_document, unmask};
pub use slot::{Slot, slot};
pub use stance::{Stance, stance};
pub use terms::{stem, terms, words};
pub use turn::{Act, Forget, OffRecord, Sentence, Turn, closing_question, read_turn};
pub use whole::appears_whole;
