//! Other people's text: escaped, never a link, and with nothing in it left unseen.

use maud::{Markup, html};
use memvouch::reveal;

/// All of a text. Hidden characters are marked, and its direction cannot leak to its neighbours.
pub fn text(raw: &str) -> Markup {
    html! { bdi { (marked(raw)) } }
}

fn marked(raw: &str) -> Markup {
    let revealed = reveal(raw);
    let (mut rest, mut shown) = (revealed.as_str(), Vec::new());
    let (mut plain_from, mut after_break) = (0, false);
    for (at, c) in raw.char_indices() {
        // `reveal` gives either the character or its escape.
        if let Some(after) = rest.strip_prefix(c) {
            (rest, after_break) = (after, after_break && c.is_whitespace());
            continue;
        }
        rest = rest.get(c.escape_default().len()..).unwrap_or_default();
        shown.push(html! { (raw[plain_from..at]) (hidden(c, after_break)) });
        (plain_from, after_break) = (at + c.len_utf8(), after_break || c == '\n');
    }
    html! { @for part in shown { (part) } (raw[plain_from..]) }
}

/// A run of line breaks takes one line, or it could push the rest of a text out of sight.
fn hidden(c: char, after_break: bool) -> Markup {
    html! {
        @match c {
            '\n' => { span.break { "↵" } @if !after_break { br; } }
            ' ' => span.break title="A space" { "␣" },
            '\t' => span.break { "⇥" },
            _ => mark title="A hidden character" { (format!("U+{:04X}", u32::from(c))) },
        }
    }
}

/// The start of a text, for where a person is not deciding on it.
pub fn excerpt(raw: &str, chars: usize) -> Markup {
    match raw.char_indices().nth(chars) {
        Some((end, _)) => html! { bdi { (marked(&raw[..end])) "…" } },
        None => text(raw),
    }
}

/// A record's words, which may be gone.
pub fn words_of(raw: &str, chars: usize) -> Markup {
    html! { @if raw.is_empty() { em.quiet { "Text not kept" } } @else { (excerpt(raw, chars)) } }
}

/// A URL, path, tool or id that someone else chose.
pub fn name(raw: &str) -> Markup {
    html! { code.name { (excerpt(raw, 160)) } }
}

/// The whole id of a user or a tenant, with every space marked, so that no two look alike.
pub fn id(raw: &str) -> Markup {
    html! { bdi { @for part in raw.split_inclusive(char::is_whitespace) {
        (marked(part.trim_end()))
        @for space in part.chars().filter(|c| c.is_whitespace()) { (hidden(space, false)) }
    } } }
}

/// Several, with commas between.
pub fn ids(all: &[String]) -> Markup {
    html! { @for (place, each) in all.iter().enumerate() { @if place > 0 { ", " } (id(each)) } }
}

/// A record's user. Tenant-wide memory has none, and must not look like a user's name.
pub fn owner(user: Option<&str>) -> Markup {
    html! { @match user { Some(user) => (id(user)), None => em { "all of the tenant" } } }
}

/// Whose a record is: a space's, a user's or the tenant's.
pub fn holder(space: Option<&str>, user: Option<&str>) -> Markup {
    html! { @match space { Some(space) => { em { "the space" } " " (id(space)) }, None => (owner(user)) } }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_hidden_characters_and_leaves_their_spelling_alone() {
        assert_eq!(
            text("a\u{202e}<b>\\u{202e}👩‍👧").0,
            "<bdi>a<mark title=\"A hidden character\">U+202E</mark>&lt;b&gt;\\u{202e}👩‍👧</bdi>"
        );
    }

    #[test]
    fn blank_lines_cannot_push_text_away() {
        assert_eq!(text("a\n \n\n\nb\nc").0.matches("<br>").count(), 2);
    }
}
