//! What a model would be told, for any question.

use maud::{Markup, html};
use memvouch::{ContextQuery, Result};

use super::{choices::reminder, record::group, sharing::row};
use crate::{
    reply::{Page, Reply},
    view::{
        parts::{callout, empty, panel, panel_with, withheld},
        sections::MEMORY,
        text::text,
    },
    visit::Visit,
    words::{count, number},
};

pub fn question_box(question: &str) -> Markup {
    html! {
        form.filters action="/context" {
            label.grow {
                "If you asked your assistant"
                input name="question" value=(question) dir="auto" required
                    placeholder="Where should we eat tonight?";
            }
            button { "Show what it is told" }
        }
    }
}

pub fn page(visit: &Visit) -> Result<Reply> {
    let question = visit.get("question").unwrap_or_default();
    let mut query = ContextQuery::new(question);
    query.timezone = visit.clock.zone.iana_name().map(Into::into);
    let user = visit.user()?;
    let block = user.context(query)?;
    let size = html! { span.quiet { "About " (number(block.prompt.split_whitespace().count())) " words" } };
    let page = Page::new(MEMORY, "What your assistant is told")
        .lead("Asking here keeps nothing. The app that you use may ask for more, or for less.");
    Ok(page.body(html! {
        (reminder(visit, user.choices()?))
        (question_box(question))
        (withheld(block.withheld))
        @if block.prompt.is_empty() {
            (empty(MEMORY.icon, "Nothing", "It would answer without knowing anything about you."))
        } @else {
            (group(visit, "Always", &block.profile))
            @if block.omitted > 0 {
                (callout("warn", format!("There is no room for {} more.", count(block.omitted, "memory"))))
            }
            (group(visit, "For this question", &block.memories))
            (group(visit, "From past chats", &block.history))
            @if !block.shared.is_empty() {
                (panel("Shared with you", html! {
                    ul.records { @for record in &block.shared { (row(visit, record, &[])) } }
                }))
            }
            (panel_with("Word for word", size, html! {
                pre.padded { @for line in block.prompt.lines() { (text(line)) "\n" } }
            }))
        }
    }))
}
