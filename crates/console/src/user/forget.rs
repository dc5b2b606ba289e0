//! Forgetting one record or everything, after a preview.

use maud::{Markup, html};
use memvouch::{Error, Report, Result, Run};

use super::receipts;
use crate::{
    preview,
    reply::{Notice, Page, Reply},
    view::{
        paging::{PAGE_SIZE, Paging},
        parts::{empty, panel},
        records::{self, Reader},
        sections::{DATA, MEMORY},
    },
    visit::Visit,
    words::count,
};

/// What the user asked in a chat to have forgotten, while they can still have it back.
pub fn recent(visit: &Visit) -> Result<Reply> {
    let paging = Paging::new(visit, PAGE_SIZE)?;
    let spared = visit.user()?.restorable(&paging.window())?;
    let page = Page::new(MEMORY, "Recently forgotten")
        .lead("You asked your assistant to forget these. They are out of use, and soon erased.");
    Ok(page.body(html! {
        @if spared.items.is_empty() {
            (empty(MEMORY.icon, "Nothing to restore", "What has been erased cannot come back."))
        } @else {
            ul.card.records { @for record in &spared.items {
                li.record {
                    .about {
                        (records::quote(record))
                        @if let Some(end) = record.expires_at {
                            p.facts { "Erased " (visit.clock.relative(end)) }
                        }
                    }
                    .buttons {
                        (records::restore_button(visit, record, "Restore"))
                        a.button.small.danger href={ (Reader::User.address(record.id)) "/forget" } {
                            "Erase now"
                        }
                    }
                }
            } }
        }
        (paging.links(spared.total))
    }))
}

pub fn preview(visit: &Visit) -> Result<Reply> {
    let id = visit.id()?;
    let report = visit.user()?.forget(&[id], Run::Preview)?;
    let page = Page::new(MEMORY, "Forget this?").lead(
        "Its earlier versions, the messages in which you said it, and the notes that repeat it go \
         too. This cannot be undone.",
    );
    Ok(page.body(question(visit, &report, &Reader::User.address(id))?))
}

/// What a forget would erase and leave, with the button that runs it.
pub fn question(visit: &Visit, report: &Report, back: &str) -> Result<Markup> {
    Ok(html! {
        (records::previewed(visit, &report.changes, Reader::User)?)
        (staying(visit, report))
        form.buttons method="post" {
            (preview::fields(visit, report))
            @if report.changes.is_empty() {
                p { "There is nothing left to erase." }
            } @else {
                button.primary.danger { "Forget " (count(report.changes.len(), "record")) }
            }
            a.button href=(back) { "Cancel" }
        }
    })
}

pub fn run(visit: &Visit) -> Result<Reply> {
    Ok(done(visit.user()?.forget(&[visit.id()?], Run::Apply)?))
}

pub fn preview_all(visit: &Visit) -> Result<Reply> {
    let report = match visit.user()?.forget_all(Run::Preview) {
        Err(Error::NotFound(_)) => {
            return Ok(Notice::done("Nothing is kept about you.").at(DATA.address));
        }
        report => report?,
    };
    let page = Page::new(DATA, "Forget everything?")
        .lead("Every record goes, with its sources, tasks and queries. This cannot be undone.");
    Ok(page.body(html! {
        (records::previewed(visit, &report.changes, Reader::User)?)
        (staying(visit, &report))
        form.stack method="post" {
            (preview::fields(visit, &report))
            label.choice {
                input type="checkbox" required; "I understand that this cannot be undone"
            }
            .buttons {
                button.primary.danger { "Forget everything" }
                a.button href=(DATA.address) { "Cancel" }
            }
        }
    }))
}

pub fn run_all(visit: &Visit) -> Result<Reply> {
    Ok(done(visit.user()?.forget_all(Run::Apply)?))
}

fn staying(visit: &Visit, report: &Report) -> Markup {
    html! {
        @if !report.kept.is_empty() {
            (panel("What stays, being confirmed or about something else", html! {
                (records::touched(visit, report.kept.iter().take(PAGE_SIZE), Reader::User))
                (records::and_more(report.kept.len()))
            }))
        }
    }
}

/// The receipt has a page of its own, so that reloading it erases nothing more.
pub fn done(report: Report) -> Reply {
    let erased = report.bodies_erased > 0 || !report.changes.is_empty();
    match report.receipt.filter(|_| erased) {
        Some(receipt) => {
            Reply::Redirect(receipts::address(&receipt), report.remains.map(Notice::done))
        }
        None => Notice::done("There was nothing left to erase.").at(DATA.address),
    }
}
