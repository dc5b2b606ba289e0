//! What hosts put around a typed turn: time stamps, placeholders and tagged blocks.

use std::ops::Range;

/// Memvouch's own blocks. Any tag with `-` or `_` in its name counts as a host's too.
const ECHOES: &[&str] =
    &["memories", "notes", "memory", "profile", "history", "shared", "documents", "memvouch"];
const PLACEHOLDERS: &[&str] = &["pasted", "image", "attachment", "attached", "file", "media"];
const BLOCKS_MAX: usize = 16;
const STAMP_BYTES_MAX: usize = 120;

/// The turn between the blocks that a host put before and after it, and those blocks.
pub(super) fn without_blocks(mut turn: &str) -> (&str, Vec<&str>) {
    let mut blocks = Vec::new();
    turn = turn.trim();
    while blocks.len() < BLOCKS_MAX
        && let Some(block) = leading_block(turn).or_else(|| trailing_block(turn))
    {
        blocks.push(&turn[block.clone()]);
        turn = if block.start == 0 { &turn[block.end..] } else { &turn[..block.start] }.trim();
    }
    (turn, blocks)
}

fn host_tag(text: &str) -> Option<&str> {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '_'))?;
    let name = &text[..end];
    (text[end..].starts_with(['>', ' ']) && is_host_tag(name)).then_some(name)
}

pub(super) fn is_host_tag(name: &str) -> bool {
    ECHOES.contains(&name) || name.contains(['-', '_'])
}

/// The block's text may hold a closing tag of its own, so it runs to the last.
fn leading_block(turn: &str) -> Option<Range<usize>> {
    let close = format!("</{}>", host_tag(turn.strip_prefix('<')?)?);
    Some(0..turn.rfind(&close)? + close.len())
}

fn trailing_block(turn: &str) -> Option<Range<usize>> {
    let name = host_tag(&turn[turn.strip_suffix('>')?.rfind("</")? + 2..])?;
    Some(turn.find(&format!("<{name}"))?..turn.len())
}

/// The turn without a gateway's time stamp at the start of a line, and without "[Image #1]".
pub(super) fn without_stamps(turn: &str) -> String {
    let mut lines: Vec<&str> = turn.split('\n').collect();
    // Stamps on several lines mark a transcript or a log, which is a paste.
    if lines.iter().filter(|line| stamp(line).is_some()).count() == 1 {
        for line in &mut lines {
            *line =
                stamp(line).map_or(*line, |end| line[end..].trim_start_matches([' ', ':', '-']));
        }
    }
    let turn = lines.join("\n");
    let mut parts = turn.split('[');
    let mut kept = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once(']').filter(|(inner, _)| is_placeholder(inner)) {
            Some((_, after)) => kept.extend(["\n", after]),
            None => kept.extend(["[", part]),
        }
    }
    kept
}

fn is_placeholder(inner: &str) -> bool {
    let first = inner.split([' ', ':', '#']).next().unwrap_or(inner);
    inner.len() <= STAMP_BYTES_MAX
        && PLACEHOLDERS.iter().any(|word| word.eq_ignore_ascii_case(first))
}

/// The length of the date or time that opens a line: in brackets, or in ISO form with both.
pub(super) fn stamp(line: &str) -> Option<usize> {
    let joins_digits = |text: &str, marks: &[u8]| {
        let fits = |run: &[u8]| run[0].is_ascii_digit() && run[2].is_ascii_digit();
        text.as_bytes().windows(3).any(|run| fits(run) && marks.contains(&run[1]))
    };
    let head = &line[..line.floor_char_boundary(STAMP_BYTES_MAX)];
    if head.starts_with(['[', '(']) {
        let end = head.find([']', ')'])? + 1;
        return joins_digits(&head[..end], b":-/").then_some(end);
    }
    let end = head.find(|c: char| !c.is_ascii_digit() && !"-:.+TZ ".contains(c))?;
    let end = head[..end].rfind(' ')?;
    (joins_digits(&head[..end], b"-") && joins_digits(&head[..end], b":")).then_some(end)
}
