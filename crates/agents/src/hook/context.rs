//! Fitting recalled memories into what Claude Code takes from a hook.

/// Claude Code's cap, which it counts in UTF-16 code units.
pub(super) const CONTEXT_MAX: usize = 10_000;

const OPENING: &str = "<memory ";
const CLOSING: &str = "</memory>\n";

pub(super) fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

/// Joins the prompts of recalls of memories, keeping each memory once, whole, and as long as it
/// fits in `room`. A memory's text is escaped, so it cannot hold the tags that this splits on.
pub(super) fn fit(prompts: &[String], room: usize) -> String {
    let parts = prompts.iter().filter_map(|prompt| {
        let (start, end) = (prompt.find(OPENING)?, prompt.rfind(CLOSING)? + CLOSING.len());
        Some((&prompt[..start], &prompt[start..end], &prompt[end..]))
    });
    let parts: Vec<_> = parts.collect();
    let Some(&(head, _, tail)) = parts.first() else { return String::new() };
    let mut room = room.saturating_sub(length(head) + length(tail));
    let mut kept = Vec::new();
    for memory in parts.iter().flat_map(|(_, memories, _)| memories.split_inclusive(CLOSING)) {
        if length(memory) <= room && !kept.contains(&memory) {
            room -= length(memory);
            kept.push(memory);
        }
    }
    if kept.is_empty() { String::new() } else { [head, &kept.concat(), tail].concat() }
}
