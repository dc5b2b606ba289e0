//! The memories that a hook gives the model.

use memvouch::{Class, Query, Result};

use super::run::HookRun;

const PREFERENCES_MAX: usize = 40;
const NEWEST_MAX: usize = 15;
const MEMORIES_MAX: usize = 6;
/// Below this a memory has nothing to do with the prompt.
const SIMILARITY_MIN: f32 = 0.2;

/// Claude Code's cap, which it counts in UTF-16 code units.
const CONTEXT_MAX: usize = 10_000;

const OPENING: &str = "<memory ";
const CLOSING: &str = "</memory>\n";

pub(super) fn for_start(run: &mut HookRun<'_>) -> Result<()> {
    give(run, &[newest(Some(Class::Preference), PREFERENCES_MAX), newest(None, NEWEST_MAX)])
}

pub(super) fn for_prompt(run: &mut HookRun<'_>, words: &str, with_profile: bool) -> Result<()> {
    let mut query = Query::new(words);
    (query.limit, query.min_similarity) = (Some(MEMORIES_MAX), Some(SIMILARITY_MIN));
    let profile = with_profile.then(|| newest(Some(Class::Preference), PREFERENCES_MAX));
    give(run, &Vec::from_iter([query].into_iter().chain(profile)))
}

fn newest(class: Option<Class>, limit: usize) -> Query {
    let mut query = Query::default();
    (query.class, query.limit) = (class, Some(limit));
    query
}

fn give(run: &mut HookRun<'_>, queries: &[Query]) -> Result<()> {
    let prompts: Option<Vec<String>> = run.with_session(|session| {
        queries.iter().map(|query| Ok(session.recall(query)?.prompt)).collect()
    })?;
    run.reply.context +=
        &fit(&prompts.unwrap_or_default(), CONTEXT_MAX - length(&run.reply.context));
    Ok(())
}

fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

/// Joins the prompts of recalls of memories, keeping each memory once, whole, and as long as it
/// fits in `room`. A memory's text is escaped, so it cannot hold the tags that this splits on.
fn fit(prompts: &[String], room: usize) -> String {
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
