//! The user's records as a whole: their history, and taking them away.

use std::collections::BTreeMap;

use maud::html;
use memvouch::Result;

use super::{choices, receipts};
use crate::{
    reply::{Page, Reply},
    view::{
        paging::{PAGE_SIZE, Paging},
        parts::{empty, figures, panel},
        records::{self, Reader},
        sections::{DATA, HISTORY},
    },
    visit::Visit,
};

pub fn history(visit: &Visit) -> Result<Reply> {
    let paging = Paging::new(visit, PAGE_SIZE)?;
    let changes = visit.user()?.changes(&paging.window())?;
    let page = Page::new(HISTORY, HISTORY.name)
        .lead("Every change to your memory, newest first. Forgotten text is gone from here too.");
    Ok(page.body(html! {
        @if changes.items.is_empty() {
            (empty(
                HISTORY.icon,
                "Nothing has happened yet",
                "Each write, confirmation and edit appears here.",
            ))
        } @else {
            .card { (records::changes(&visit.clock, &changes.items, Reader::User, |_| html! {})) }
        }
        (paging.links(changes.total))
    }))
}

pub fn page(visit: &Visit) -> Result<Reply> {
    let user = visit.user()?;
    let tally = user.tally()?;
    let page = Page::new(DATA, DATA.name)
        .lead("It is your memory: limit it, pause it, copy it or erase it.");
    Ok(page.body(html! {
        (figures(&[
            ("Memories", tally.memories),
            ("The agent's notes", tally.notes),
            ("Waiting for you", tally.pending),
            ("With a reviewer", tally.quarantined),
        ]))
        (choices::panels(visit, user.choices()?))
        .columns {
            (panel("Export", html! { .padded.stack {
                p {
                    "One JSON file of every record, with its sources and history."
                }
                p { a.button href="/data/export" { (DATA.icon) "Download" } }
            } }))
            (panel("Erase", html! { .padded.stack {
                p {
                    "Erase every record about you, with a receipt. You see what goes first."
                }
                p { a.button.danger href="/data/erase" { "Forget everything…" } }
            } }))
        }
        (receipts::list(visit)?)
    }))
}

pub fn export(visit: &Visit) -> Result<Reply> {
    let export = BTreeMap::from([("records", visit.user()?.export()?)]);
    let body = serde_json::to_string_pretty(&export).expect("records are plain data");
    let (name, media_type) = ("memory.json".into(), "application/json");
    Ok(Reply::Download { name, media_type, body })
}
