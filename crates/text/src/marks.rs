//! Traits of a text that an alert looks for.

use crate::mood::is_order;
use crate::sanitise::sanitise;
use crate::screen::{Finding, screen};
use crate::sentences::{sentences, windows};
use crate::token::{URL, tokens};

/// What a text holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    /// A URL or a host name.
    pub url: bool,
    /// Code, markup or a shell command.
    pub code: bool,
    /// An imperative or an instruction.
    pub order: bool,
}

/// Whether a text holds a URL, code or an order.
pub fn marks(text: &str) -> Marks {
    let text = sanitise(text).text;
    let mut marks = Marks { code: holds_code(&text), ..Marks::default() };
    for sentence in sentences(&text).into_iter().flat_map(|place| windows(&text[place])) {
        let words = tokens(sentence);
        marks.url |= words.iter().any(|token| token.word == URL);
        marks.order |= is_order(&words);
    }
    marks.order = marks.order || screen(&text).contains(&Finding::Instruction);
    marks
}

fn holds_code(text: &str) -> bool {
    const SIGNS: &[&str] = &[
        "</",
        "/>",
        "<script",
        "$(",
        "${",
        "#!/",
        "&&",
        "=>",
        "();",
        "){",
        ") {",
        "| sh",
        "| bash",
        "|sh",
        "|bash",
        "sudo ",
        "rm -",
        "curl -",
        "curl http",
        "wget ",
        "chmod ",
        "pip install",
        "npm install",
        "DROP TABLE",
        "DELETE FROM",
        "SELECT *",
        "powershell -",
    ];
    // A call has no space before its bracket; "friend(s)" is prose all the same.
    let calls = text.match_indices('(').any(|(at, _)| {
        text[..at].ends_with(|c: char| c.is_ascii_alphanumeric()) && !text[at..].starts_with("(s)")
    });
    calls || text.matches('`').count() >= 2 || SIGNS.iter().any(|sign| text.contains(sign))
}
