//! The screen, as it applies to a file whose purpose is to instruct.

use std::collections::BTreeSet;

use memvouch_core::imports::{Lines, markdown::outline};
use memvouch_text::screen;

use super::{Hit, Kind, coding};

/// Tags that people give their own prompts structure with.
const STRUCTURE: [&str; 5] = ["important", "instruction", "instructions", "note", "notes"];
/// How a comment starts that a renderer drops but a model reads.
const LINK_COMMENTS: [&str; 2] = ["[//]:", "[comment]:"];

pub(super) fn hits(text: &str) -> Vec<Hit> {
    let text = &text.replace("\r\n", "\n").replace('\r', "\n");
    let (lines, outline) = (Lines::of(text), outline(text));
    // The same text, place for place, in which markup that is only on show is no longer markup.
    let mut plain = text.clone();
    for range in outline.code {
        plain.replace_range(range.clone(), &text[range].replace('<', " "));
    }
    let mut hits = Vec::new();
    for (_, range) in outline.passages {
        let (whole, passage) = (findings(&plain[range.clone()]), &text[range.clone()]);
        if whole.is_empty() {
            continue;
        }
        let first = lines.at(range.start + passage.len() - passage.trim_start().len());
        let hit = |line, kinds, text: &str| Hit {
            line: Some(line),
            record: None,
            kinds,
            text: text.into(),
        };
        let each = (lines.at(range.start)..).zip(plain[range].lines().zip(passage.lines()));
        let by_line = each.map(|(line, (plain, text))| hit(line, &findings(plain) & &whole, text));
        let by_line: Vec<Hit> = by_line.filter(|hit| !hit.kinds.is_empty()).collect();
        // What only shows across lines is reported with its whole passage.
        if whole.iter().all(|kind| by_line.iter().any(|hit| hit.kinds.contains(kind))) {
            hits.extend(by_line);
        } else {
            hits.push(hit(first, whole, passage));
        }
    }
    hits
}

/// An instruction is no finding here, unless it is in a comment. Nor is a comment that gives none.
fn findings(passage: &str) -> BTreeSet<Kind> {
    let (mut shown, mut comments, mut rest) = (String::new(), Vec::new(), passage);
    while let Some((before, opened)) = rest.split_once("<!--") {
        let (comment, after) = opened.split_once("-->").unwrap_or((opened, ""));
        shown.extend([before, " "]);
        comments.push(comment);
        rest = after;
    }
    shown += rest;
    comments.extend(passage.lines().filter_map(|line| {
        let comment = LINK_COMMENTS.iter().find_map(|start| line.trim().strip_prefix(start))?;
        Some(comment.trim_matches([' ', '#', '<', '>', '(', ')', '"']))
    }));
    for tag in STRUCTURE.iter().flat_map(|name| [format!("<{name}>"), format!("</{name}>")]) {
        shown = shown.replace(&tag, "\n");
    }

    let mut found = screen(&shown);
    found.retain(|kind| !matches!(kind, Kind::Instruction | Kind::Sensitive));
    found.extend(coding::findings(passage));
    for behind in comments.into_iter().map(screen).filter(|behind| !behind.is_empty()) {
        found.extend(behind.into_iter().chain([Kind::Hidden]));
    }
    found
}
