//! Small parts that many pages share. A tone is `good`, `info`, `warn`, `held`, `bad` or `plain`.

use maud::{Markup, Render, html};

use super::icons::Icon;
use crate::{
    visit::Visit,
    words::{count, number},
};

pub fn badge(tone: &str, label: impl Render) -> Markup {
    html! { span class={ "badge " (tone) } { (label) } }
}

pub fn callout(tone: &str, message: impl Render) -> Markup {
    html! { p class={ "callout " (tone) } role=[(tone == "bad").then_some("alert")] { (message) } }
}

/// What stands in place of an empty list.
pub fn empty(icon: Icon, title: &str, hint: impl Render) -> Markup {
    html! { .card.empty { (icon) h2 { (title) } p { (hint) } } }
}

/// A card with a heading.
pub fn panel(title: impl Render, body: Markup) -> Markup {
    panel_with(title, html! {}, body)
}

pub fn panel_with(title: impl Render, tools: Markup, body: Markup) -> Markup {
    html! { section.card { header { h2 { (title) } (tools) } (body) } }
}

/// A table, whose rows become blocks on a narrow screen.
pub fn table(label: &str, columns: &[&str], rows: Markup) -> Markup {
    html! {
        .table { table aria-label=(label) {
            thead { tr { @for column in columns { th { (column) } } } }
            tbody { (rows) }
        } }
    }
}

/// A row of figures, each with its label.
pub fn figures(figures: &[(&str, usize)]) -> Markup {
    html! {
        dl.figures {
            @for (label, value) in figures { .card { dt { (label) } dd { (number(*value)) } } }
        }
    }
}

pub struct Tab<'a> {
    pub value: &'a str,
    pub label: &'a str,
    pub count: Option<usize>,
}

impl<'a> From<(&'a str, &'a str)> for Tab<'a> {
    fn from((value, label): (&'a str, &'a str)) -> Self {
        Self { value, label, count: None }
    }
}

/// Links that each give one field of the query another value.
pub fn tabs<'a>(
    visit: &Visit,
    field: &str,
    current: &str,
    tabs: impl IntoIterator<Item = Tab<'a>>,
) -> Markup {
    html! {
        ul.tabs { @for Tab { value, label, count } in tabs {
            @let is_current = (value == current).then_some("true");
            li { a href=(visit.with(&[(field, value)])) aria-current=[is_current] {
                (label) @if let Some(count) = count { " " span.count { (number(count)) } }
            } }
        } }
    }
}

/// A form that is one button, and returns to this page.
pub fn button(visit: &Visit, action: &str, class: &str, label: &str) -> Markup {
    html! {
        form method="post" action=(action) {
            (visit.form_fields()) button class=(class) { (label) }
        }
    }
}

/// A form's one text box. If the form is refused, what was typed here is handed back.
pub fn text_box(label: &str, text: &str) -> Markup {
    // Browsers drop one line break from the start of a text area.
    html! { label { (label) textarea name="text" rows="3" dir="auto" required { "\n" (text) } } }
}

pub fn withheld(records: usize) -> Markup {
    html! {
        @if records > 0 {
            (callout(
                "bad",
                format!("Left out, for failing verification: {}.", count(records, "record")),
            ))
        }
    }
}
