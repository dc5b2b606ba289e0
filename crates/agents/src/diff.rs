//! Differences between texts, for a person to read.

use std::time::Duration;

use memvouch::reveal;
use similar::TextDiff;

/// After this long the diff is still right, but may be longer than it need be.
const SEARCH_TIME_MAX: Duration = Duration::from_secs(2);

/// The hunks of a unified diff, with invisible characters spelled out.
pub(crate) fn unified(before: &str, after: &str, context: usize) -> String {
    let diff = TextDiff::configure().timeout(SEARCH_TIME_MAX).diff_lines(before, after);
    let mut shown = Vec::new();
    for hunk in diff.unified_diff().context_radius(context).iter_hunks() {
        shown.push(hunk.header().to_string());
        for change in hunk.iter_changes() {
            let line = change.value().trim_end_matches(['\r', '\n']);
            shown.push(format!("{}{}", change.tag(), reveal(line)));
        }
    }
    shown.join("\n")
}

/// The lines of `after` that `before` lacks.
pub(crate) fn added(before: &str, after: &str) -> String {
    let diff = TextDiff::configure().timeout(SEARCH_TIME_MAX).diff_lines(before, after);
    let inserted = diff.iter_all_changes().filter(|c| c.tag() == similar::ChangeTag::Insert);
    inserted.map(|change| change.value()).collect()
}

/// The start of a text, marked if there is more.
pub(crate) fn cut(text: &str, chars_max: usize) -> String {
    match text.char_indices().nth(chars_max) {
        Some((end, _)) => format!("{} [cut short]", &text[..end]),
        None => text.to_owned(),
    }
}
