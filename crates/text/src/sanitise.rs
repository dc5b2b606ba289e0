//! Removes, or shows, the characters that a reader cannot see.

use crate::chars::{is_han, is_invisible, is_pictograph};
use crate::terminal;

/// A text without control, bidirectional or invisible characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sanitised {
    /// The clean text, trimmed.
    pub text: String,
    /// Whether anything was removed, other than outer space, a byte order mark or the CR of a CRLF.
    pub changed: bool,
}

/// Strips terminal escape sequences, and control, bidirectional and invisible characters.
///
/// Keeps newlines, tabs, and the joiners and selectors that scripts and emoji need.
pub fn sanitise(raw: &str) -> Sanitised {
    let raw = terminal::collapse(raw);
    let raw = raw.trim_start_matches('\u{FEFF}').trim();
    let mut text = String::with_capacity(raw.len());
    let mut changed = false;
    walk(raw, |c, visible, rest| match c {
        '\n' | '\t' => text.push(c),
        '\r' if rest.starts_with('\n') => {}
        _ if visible => text.push(c),
        _ => {
            changed = true;
            // Dropping a line break would glue two words together.
            if c.is_whitespace() {
                text.push('\n');
            }
        }
    });
    if changed {
        text = text.trim().to_owned();
    }
    Sanitised { text, changed }
}

/// Shows control, bidirectional and invisible characters as escapes, such as `\n` and `\u{1b}`.
pub fn reveal(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    walk(
        text,
        |c, visible, _| if visible { shown.push(c) } else { shown.extend(c.escape_default()) },
    );
    shown
}

/// Calls `each` with every character, whether it shows or shapes the text, and what follows it.
pub(crate) fn walk(text: &str, mut each: impl FnMut(char, bool, &str)) {
    let mut before = ' ';
    let mut flag_end = 0;
    for (at, c) in text.char_indices() {
        let rest = &text[at + c.len_utf8()..];
        if c == '🏴' {
            flag_end = at + c.len_utf8() + flag_tags(rest);
        }
        let visible = if is_invisible(c) {
            at < flag_end || is_needed(before, c, rest.chars().next().unwrap_or(' '))
        } else {
            !c.is_control() && !matches!(c, '\u{2028}' | '\u{2029}')
        };
        if visible || c.is_whitespace() {
            before = c;
        }
        each(c, visible, rest);
    }
}

/// The length of the tags that make a black flag England's, Scotland's or Wales's.
fn flag_tags(rest: &str) -> usize {
    let spells = |name: &&str| {
        rest.chars().take(6).map(u32::from).eq(name.bytes().map(|b| 0xE0000 + u32::from(b)))
    };
    if ["gbeng\x7f", "gbsct\x7f", "gbwls\x7f"].iter().any(spells) { 6 * 4 } else { 0 }
}

fn is_needed(before: char, c: char, after: char) -> bool {
    let joins = |c: char| {
        matches!(c as u32, 0x620..=0xDFF | 0x1000..=0x109F | 0x1780..=0x18AF) && !is_invisible(c)
    };
    match c {
        '\u{200C}' => joins(before),
        '\u{200D}' => {
            joins(before)
                || ((is_pictograph(before) || before == '\u{FE0F}') && is_pictograph(after))
        }
        '\u{FE0E}' | '\u{FE0F}' => {
            is_pictograph(before)
                || (after == '\u{20E3}' && matches!(before, '0'..='9' | '#' | '*'))
        }
        '\u{FE00}'..='\u{FE02}' | '\u{E0100}'..='\u{E011F}' => is_han(before),
        '\u{180B}'..='\u{180F}' => matches!(before, '\u{1820}'..='\u{18AA}'),
        _ => false,
    }
}
