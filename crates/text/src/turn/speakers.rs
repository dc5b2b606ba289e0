//! Other people's words inside a turn: quoted sentences, and lines under a speaker's name.

use std::ops::Range;

use super::wrappers::stamp;
use crate::speaker::{SPEAKS, has_speaker};
use crate::token::tokens;

const QUOTES: [(char, char); 7] =
    [('"', '"'), ('\'', '\''), ('‘', '’'), ('“', '”'), ('„', '“'), ('«', '»'), ('「', '」')];

/// Quotations that are sentences of their own, or in which someone says "I".
pub(super) fn quoted(turn: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut from = 0;
    while let Some((at, open, close)) = turn[from..].char_indices().find_map(|(at, c)| {
        QUOTES.iter().find(|pair| pair.0 == c).map(|&(open, close)| (from + at, open, close))
    }) {
        from = at + open.len_utf8();
        // Inside a word it is an apostrophe.
        let apart = |length: &usize| {
            !turn[from + length + close.len_utf8()..]
                .starts_with(|c: char| c.is_ascii_alphanumeric())
        };
        let mut closings =
            turn[from..].match_indices(close).map(|(length, _)| length).filter(apart);
        let inside = turn[..at].ends_with(|c: char| c.is_ascii_alphanumeric());
        let Some(length) = closings.next().filter(|_| !inside) else { continue };
        let (inner, end) = (&turn[from..from + length], from + length + close.len_utf8());
        let (before, after) = (turn[..at].trim_end_matches(' '), turn[end..].trim_start());
        let words = tokens(inner);
        let opens = before.is_empty() || before.ends_with(['.', '!', '?', '\n', ':', '。']);
        let closes = inner.ends_with(['.', '!', '?', ',', '。']);
        // A title has its capitals: "I Know Why the Caged Bird Sings".
        let lower = words.iter().filter(|word| inner[word.start..].starts_with(char::is_lowercase));
        let prose = lower.count() * 2 >= words.len().saturating_sub(1).max(2);
        let alone = before.is_empty() && after.is_empty();
        if !alone && words.len() >= 3 && (opens && closes || prose && SPEAKS.within(&words)) {
            spans.push(at..end);
        }
        from = end;
    }
    spans
}

/// A transcript, from its first line to the end of the turn.
pub(super) fn transcript(turn: &str) -> Option<Range<usize>> {
    let mut at = 0;
    let lines = turn.split_inclusive('\n').map(|line| {
        at += line.len();
        (at - line.len(), line)
    });
    let spoken: Vec<usize> = lines
        .filter(|(_, line)| has_speaker(line) || stamp(line).is_some())
        .map(|(start, _)| start)
        .collect();
    // One name at the very start may be a heading, or the user's own.
    spoken.first().filter(|first| **first > 0 || spoken.len() > 1).map(|first| *first..turn.len())
}
