//! Other products' memory files: every line number is real, and Markdown hides nothing.
#![no_main]

use memvouch_core::imports::{json, markdown};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let last_line = text.matches(['\n', '\r']).count() + 1;
    let records = json::read(text).ok().flatten().unwrap_or_default();
    for item in records.into_iter().chain(markdown::items(text)) {
        assert!(item.line.is_some_and(|line| (1..=last_line).contains(&line)));
    }

    let passages = markdown::outline(text).passages;
    let covered = passages.into_iter().flat_map(|(_, range)| text[range].chars());
    let shows = |c: &char| !c.is_whitespace();
    assert!(covered.filter(shows).eq(text.chars().filter(shows)));
});
