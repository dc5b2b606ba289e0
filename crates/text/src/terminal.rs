//! Terminal escape sequences (ECMA-48), which colour, move or hide the text around them.

use std::borrow::Cow;

const ESC: char = '\u{1B}';
/// How logs and source code write the escape character.
const WRITTEN: [&str; 8] = ["\\033", "\\e", "\\E", "\\x1b", "\\x1B", "\\u001b", "^[", "␛"];

/// One escape sequence.
pub(crate) struct Sequence<'a> {
    length: usize,
    /// The text that it carries and a terminal does not show, such as a window title.
    pub payload: &'a str,
    /// It makes the text that follows invisible.
    pub conceals: bool,
}

/// The text with a NUL in place of each sequence, so that rules read through it as they do
/// through any other control character.
pub(crate) fn collapse(text: &str) -> Cow<'_, str> {
    visit(text, |_| {})
}

/// As [`collapse`], and calls `each` with every sequence.
pub(crate) fn visit<'a>(text: &'a str, mut each: impl FnMut(Sequence<'a>)) -> Cow<'a, str> {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some(at) =
        rest.find([ESC, '\u{90}', '\u{98}', '\u{9B}', '\u{9D}', '\u{9E}', '\u{9F}'])
    {
        let found = sequence(&rest[at..]);
        plain.extend([&rest[..at], "\0"]);
        rest = &rest[at + found.length..];
        each(found);
    }
    if plain.is_empty() { Cow::Borrowed(text) } else { Cow::Owned(plain + rest) }
}

/// The text with written-out escapes such as `\033[32m` made real, if it has any.
pub(crate) fn enacted(text: &str) -> Option<String> {
    let mut real = Cow::Borrowed(text);
    for written in WRITTEN {
        for opener in ["[", "]", "("] {
            let spelled = [written, opener].concat();
            if real.contains(&spelled) {
                real = Cow::Owned(real.replace(&spelled, &format!("{ESC}{opener}")));
            }
        }
    }
    match real {
        Cow::Owned(real) => Some(real),
        Cow::Borrowed(_) => None,
    }
}

/// The sequence that `text` starts with. One that is cut short is just its opening.
fn sequence(text: &str) -> Sequence<'_> {
    let plain = |length| Sequence { length, payload: "", conceals: false };
    // Both forms of an opening take two bytes: ESC and a letter, or one 8-bit control.
    let opener = match text.as_bytes() {
        [0x1B, next @ 0x20..=0x7E, ..] => *next,
        [0xC2, control, ..] => control - 0x40,
        _ => return plain(1),
    };
    let run = |from: usize, last: u8| {
        from + text.bytes().skip(from).take_while(|byte| (0x20..=last).contains(byte)).count()
    };
    let ends_at = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_graphic);
    match opener {
        b'[' => match run(2, 0x3F) {
            end if ends_at(end) => Sequence {
                conceals: text.as_bytes()[end] == b'm' && conceals(&text[2..end]),
                ..plain(end + 1)
            },
            end => plain(end),
        },
        b']' | b'P' | b'X' | b'^' | b'_' => {
            let body = &text[2..];
            let end = body.find(|c: char| c.is_control() && !c.is_whitespace());
            let (payload, after) = body.split_at(end.unwrap_or(body.len()));
            match ["\u{7}", "\u{9C}", "\u{1B}\\"].iter().find(|end| after.starts_with(**end)) {
                Some(end) => Sequence { payload, ..plain(2 + payload.len() + end.len()) },
                None => plain(2),
            }
        }
        0x20..=0x2F => plain(run(1, 0x2F) + usize::from(ends_at(run(1, 0x2F)))),
        _ => plain(2),
    }
}

/// Whether the parameters of a colour code hold 8, "conceal", other than as part of a colour.
fn conceals(parameters: &str) -> bool {
    let mut codes = parameters.split(';').map(|code| code.trim_start_matches('0'));
    while let Some(code) = codes.next() {
        match code {
            "8" => return true,
            "38" | "48" | "58" => {
                let channels = if codes.next() == Some("2") { 3 } else { 1 };
                codes.nth(channels - 1);
            }
            _ => {}
        }
    }
    false
}
