//! The parts of one record's page that users and reviewers share.

use maud::{Markup, html};
use memvouch::{Explanation, RecordId, Result};

use super::{
    parts::panel,
    records::{self, EXCERPT_CHARS, Reader},
    text::{name, text, words_of},
};
use crate::{clock::Clock, words::label};

/// How many related records a page quotes.
const RELATED_MAX: usize = 5;

/// The record, with why it stands as it does.
pub fn summary(clock: &Clock, shown: &Explanation, reader: Reader, buttons: Markup) -> Markup {
    html! {
        section.card.padded.stack.featured {
            (records::quote(&shown.record))
            (records::facts(clock, &shown.record, reader))
            p.quiet { (reader.hears(&shown.why.join(" "))) }
            .buttons { (buttons) }
        }
    }
}

/// The texts of other records. One that is out of the viewer's reach is named by its id.
pub fn related(
    ids: &[RecordId],
    show: impl Fn(RecordId) -> Result<Explanation>,
    reader: Reader,
) -> Markup {
    html! {
        ul {
            @for id in ids.iter().take(RELATED_MAX) {
                li { @match show(*id) {
                    Ok(other) => {
                        q { (words_of(&other.record.text, EXCERPT_CHARS)) } " "
                        a href=(reader.address(*id)) { "Details" }
                    }
                    Err(_) => code { (id) },
                } }
            }
            @if ids.len() > RELATED_MAX { li.quiet { "And " (ids.len() - RELATED_MAX) " more" } }
        }
    }
}

/// Where the record came from, and all else that is kept with it.
pub fn provenance(
    clock: &Clock,
    shown: &Explanation,
    show: impl Fn(RecordId) -> Result<Explanation>,
    reader: Reader,
) -> Markup {
    let record = &shown.record;
    let records = [
        ("Recalled", &shown.recalled),
        ("Replaces", &record.replaces),
        ("Contradicts", &shown.contradicts),
    ];
    let texts = [
        ("Agent", &record.agent),
        ("Model", &record.model),
        ("Task", &record.task),
        ("Subject", &record.subject),
        ("Predicate", &record.predicate),
        ("Value", &record.value),
    ];
    panel(
        "Where it came from",
        html! {
            dl.terms.padded {
                dt { (if shown.path.is_derived() { "The agent had read" } else { "Sources" }) }
                dd { ul {
                    @if record.more_sources { li.quiet { "Older sources, which are not listed" } }
                    @for source in &record.sources {
                        li {
                            (records::source(source)) " "
                            span.quiet { (clock.relative(source.observed_at)) }
                            @if let Some(version) = &source.version { " " (name(version)) }
                        }
                    }
                    @if record.sources.is_empty() { li.quiet { "Nothing" } }
                } }
                @if let Some(source) = &shown.copied_from {
                    dt { "Repeats" } dd { (records::source(source)) }
                }
                @for (term, ids) in records.iter().filter(|(_, ids)| !ids.is_empty()) {
                    dt { (term) } dd { (related(ids, &show, reader)) }
                }
                @for (term, value) in texts {
                    @if let Some(value) = value { dt { (term) } dd { (text(value)) } }
                }
                @for (field, value) in &record.fields.0 {
                    dt { (text(&label(field))) }
                    dd { (text(&value.as_str().map_or_else(|| value.to_string(), str::to_owned))) }
                }
                dt { "Written" } dd { (clock.exact(record.created_at)) }
                dt { "Id" } dd { code { (record.id) } }
            }
        },
    )
}
