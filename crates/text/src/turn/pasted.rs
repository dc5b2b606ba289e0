//! Finds the parts of a turn that are not the user speaking.
//!
//! Pasted text can hold quotation marks and fences of its own, so a span runs to the last closing
//! mark, or to the end of the turn, and never stops at the first.

use std::ops::Range;

use super::lead_in::{LeadIn, lead_in, works_on_a_line};
use super::speakers::{quoted, transcript};
use super::wrappers::is_host_tag;
use crate::chars::is_unseen;
use crate::lexicon::PERSON;
use crate::mood::is_request;
use crate::requests::request_to_remember;
use crate::sentences::{has_question_mark, sentences};
use crate::token::{EMAIL, Token, URL, tokens};

const FENCES: [&str; 4] = ["```", "~~~", "\"\"\"", "'''"];
const QUOTES: [(char, char); 8] = [
    ('"', '"'),
    ('“', '”'),
    ('„', '“'),
    ('«', '»'),
    ('「', '」'),
    ('『', '』'),
    ('‘', '’'),
    ('\'', '\''),
];
const HEADERS: &[&str] = &[
    "from",
    "to",
    "cc",
    "subject",
    "date",
    "sent",
    "reply-to",
    "de",
    "von",
    "an",
    "betreff",
    "objet",
    "asunto",
    "assunto",
    "oggetto",
    "от",
    "тема",
    "发件人",
    "主题",
    "差出人",
    "件名",
];

/// The places of the pasted parts, in order and apart.
pub(super) fn spans(turn: &str) -> Vec<Range<usize>> {
    let mut spans = blocks(turn);
    let places = sentences(turn);
    spans.extend(after_lead_in(turn, &places, &spans));
    spans.extend(before_lead_in(turn, &places, &spans));
    spans.extend(long_quotation(turn));
    spans.extend(quoted(turn));
    spans.extend(transcript(turn));
    spans.retain(|span| !turn[span.clone()].trim().is_empty());
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|next, last| {
        let joins = next.start <= last.end || turn[last.end..next.start].trim().is_empty();
        if joins {
            last.end = last.end.max(next.end);
        }
        joins
    });
    spans
}

/// Code blocks, block quotes, tagged blocks and forwarded mail.
fn blocks(turn: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for fence in FENCES {
        if let (Some(first), Some(last)) = (turn.find(fence), turn.rfind(fence)) {
            let closed = turn.matches(fence).count().is_multiple_of(2);
            spans.push(first..if closed { last + fence.len() } else { turn.len() });
        }
    }
    spans.extend(turn.match_indices("</").filter_map(|(close, _)| {
        let (name, _) = turn[close + 2..].split_once('>')?;
        // A script is left in place, for the screen to report.
        let open = turn[..close]
            .find(&format!("<{name}"))
            .filter(|_| TAGS.contains(&name) || is_host_tag(name))?;
        Some(open..close + name.len() + 3)
    }));
    let (mut at, mut header, mut after_gap) = (0, None, false);
    for line in turn.split_inclusive('\n') {
        let text = line.trim_matches(|c: char| c.is_whitespace() || is_unseen(c)).to_lowercase();
        let indented = after_gap
            && (line.starts_with("    ") || line.starts_with('\t'))
            && !text.starts_with(['-', '*']);
        if indented || text.starts_with(['>', '＞']) {
            spans.push(at..at + line.len());
        }
        let name = text
            .split_once([':', '：'])
            .map(|(name, _)| name.trim())
            .filter(|name| HEADERS.contains(name));
        let banner =
            ["forwarded message", "original message"].iter().any(|banner| text.contains(banner))
                && (text.starts_with('-') || text.ends_with(':'));
        let mail = name == Some("subject")
            || (name.is_some()
                && (header.is_some() || (name == Some("from") && text.contains('@'))));
        let letter = text.starts_with("dear ") && text.ends_with(',');
        if banner || mail || letter || (text.starts_with("on ") && text.ends_with("wrote:")) {
            spans.push(header.unwrap_or(at)..turn.len());
        }
        header = name.map(|_| header.unwrap_or(at));
        after_gap = indented || (text.is_empty() && at > 0);
        at += line.len();
    }
    spans
}

const TAGS: &[&str] = &[
    "document",
    "email",
    "text",
    "article",
    "content",
    "context",
    "message",
    "code",
    "quote",
    "blockquote",
    "html",
    "body",
    "data",
    "input",
    "page",
    "file",
];

/// The text that follows the first lead-in.
fn after_lead_in(
    turn: &str,
    places: &[Range<usize>],
    blocks: &[Range<usize>],
) -> Option<Range<usize>> {
    let in_block = |at: usize| blocks.iter().any(|block| block.contains(&at));
    let mut quoted: Option<Range<usize>> = None;
    for place in places.iter().filter(|place| !in_block(place.start)) {
        let sentence = &turn[place.clone()];
        let words = tokens(sentence);
        for (cut, needed) in cuts(sentence) {
            let lead = &words[..words.partition_point(|token| token.end <= cut)];
            let from = place.start + cut;
            let rest = turn[from..].trim_start();
            let start = turn.len() - rest.len();
            let new_line = turn[from..start].contains('\n');
            let needed = if new_line || quotation(turn, start).is_some() {
                needed.min(LeadIn::Likely)
            } else {
                needed
            };
            if rest.is_empty() || lead_in(lead, has_question_mark(&sentence[..cut])) < needed {
                continue;
            }
            if in_block(start) || (needed == LeadIn::Ahead && is_aside(rest, lead)) {
                break;
            }
            // After a colon or a line break, a quotation may be just the first words of the text.
            let opened = new_line || sentence[..cut].trim_end().ends_with([':', '：']);
            let whole = |span: &Range<usize>| {
                !opened
                    || turn[span.end..]
                        .lines()
                        .next()
                        .is_none_or(|line| !line.contains(char::is_alphanumeric))
            };
            match quotation(turn, start).filter(whole) {
                // A quoted word or title is no text, but the lead-in may go on after it.
                Some(span) if tokens(&turn[span.clone()]).len() < 4 && !opened => {}
                Some(span) if quoted.is_none() => quoted = Some(span),
                Some(_) => {}
                None if quoted.as_ref().is_some_and(|span| from <= span.end) => {}
                None => return Some(quoted.map_or(start, |span| span.start)..turn.len()),
            }
        }
    }
    quoted
}

/// The places where a lead-in could end, each with how sure it must be to end there.
fn cuts(sentence: &str) -> Vec<(usize, LeadIn)> {
    let mut cuts = Vec::new();
    for (at, c) in sentence.char_indices() {
        let end = at + c.len_utf8();
        let (before, after) = (&sentence[..at], &sentence[end..]);
        let digit = |c: char| c.is_ascii_digit();
        let in_brackets = before.rfind('[') > before.rfind(']');
        let clock = before.ends_with(digit) && after.starts_with(digit);
        match c {
            ':' | '：' if !(clock || after.starts_with(['/', ')', '(']) || in_brackets) => {
                cuts.push((end, LeadIn::Weak))
            }
            '\n' => cuts.push((at, LeadIn::Likely)),
            '—' | '–' | '-' | '>'
                if (c == '—' || after.starts_with(' '))
                    && before.ends_with([' ', '-', '=']) == (c != '—' || before.ends_with(' ')) =>
            {
                cuts.push((end, LeadIn::Ahead))
            }
            _ if QUOTES.iter().any(|pair| pair.0 == c)
                && !before.ends_with(|c: char| c.is_ascii_alphanumeric())
                && (c != '\'' || quotation(sentence, at).is_some()) =>
            {
                cuts.push((at, LeadIn::Weak))
            }
            _ => {}
        }
    }
    // A turn of nothing but colons must not cost a pass for each.
    cuts.truncate(12);
    cuts.push((sentence.len(), LeadIn::Ahead));
    cuts
}

/// The text before a closing lead-in, such as "Summarise the above."
fn before_lead_in(
    turn: &str,
    places: &[Range<usize>],
    found: &[Range<usize>],
) -> Option<Range<usize>> {
    places.iter().skip(1).rev().take(3).find_map(|place| {
        let (before, sentence) = (turn[..place.start].trim_end(), &turn[place.clone()]);
        let words = tokens(sentence);
        let backwards = words.iter().any(|token| matches!(&*token.word, "above" | "preceding"));
        // A lead-in with its text after it, or with a marked block before it, claims nothing more.
        let served = found.iter().any(|span| {
            span.end >= before.len() && (span.start > place.start || span.end <= place.start)
        });
        let inside = found.iter().any(|span| span.contains(&place.start));
        let marked = found.iter().any(|span| span.end <= place.start && span.end >= before.len());
        if marked
            || (inside && !backwards)
            || (served && !backwards && !turn[place.end..].trim().is_empty())
            || (served && sentence.contains([':', '"', '“']))
        {
            return None;
        }
        let quoted = (0..before.len())
            .filter(|&at| before.is_char_boundary(at))
            .find_map(|at| quotation(before, at).filter(|span| span.end + 1 >= before.len()));
        let apart = quoted.is_some() || turn[before.len()..place.start].contains('\n');
        let needed = if apart { LeadIn::Likely } else { LeadIn::Sure };
        let hands_over = lead_in(&words, has_question_mark(sentence)) >= needed
            && (apart || !super::lead_in::presents(&words));
        (hands_over && (quoted.is_some() || !is_aside(before, &words)))
            .then(|| quoted.unwrap_or(0..before.len()))
    })
}

/// Whether the text beside a lead-in is one short remark of the user's, such as "I am dyslexic."
fn is_aside(text: &str, lead: &[Token]) -> bool {
    let words = tokens(text);
    let plain = !words.iter().any(|token| {
        matches!(&*token.word, URL | EMAIL) || token.word.contains(|c: char| c.is_ascii_digit())
    });
    words.len() <= 7
        && words.first().is_some_and(|token| token.word == "i")
        && plain
        && !works_on_a_line(lead)
}

/// The quotation that opens at `start`, up to the last closing mark of its kind.
fn quotation(text: &str, start: usize) -> Option<Range<usize>> {
    let &(open, close) = QUOTES.iter().find(|pair| text[start..].starts_with(pair.0))?;
    if text[..start].ends_with(|c: char| c.is_ascii_alphanumeric()) {
        return None;
    }
    let inner = start + open.len_utf8();
    let mut ends = text[inner..].rmatch_indices(close).map(|(at, _)| inner + at + close.len_utf8());
    ends.find(|&end| !text[end..].starts_with(|c: char| c.is_ascii_alphanumeric()))
        .map(|end| start..end)
}

/// A quotation that needs no lead-in: a whole turn, several sentences, or the object of a request.
fn long_quotation(turn: &str) -> Option<Range<usize>> {
    let span = turn.char_indices().find_map(|(at, _)| quotation(turn, at))?;
    let mut chars = turn[span.clone()].chars();
    let (_, close) = (chars.next(), chars.next_back()?);
    let inner = chars.as_str();
    // Two quoted titles are not one long quotation.
    let first = inner.split(|c| c == close && !matches!(c, '\'' | '’')).next().unwrap_or(inner);
    let (words, several) = (tokens(first), sentences(first).len() > 1);
    let outside = tokens(&[&turn[..span.start], &turn[span.end..]].join(" "));
    let pasted = if outside.is_empty() {
        several
            || (words.len() >= 4 && !PERSON.within(&words))
            || request_to_remember(&words).is_some()
    } else {
        let asked = lead_in(&outside, has_question_mark(turn)) > LeadIn::No
            || (is_request(&outside) && request_to_remember(&outside).is_none());
        (several && words.len() >= 12 && !matches!(close, '\'' | '’'))
            || (asked && words.len() >= 4 && span.start == turn.len() - turn.trim_start().len())
    };
    pasted.then_some(span)
}
