//! Forgetting one record or everything, after a preview.

use maud::{Markup, html};
use memvouch::{Error, Report, Result, Run};

use crate::{
    preview::{self, as_shown},
    reply::{Notice, Page, Reply},
    view::{
        paging::PAGE_SIZE,
        parts::{callout, panel},
        records::{self, Reader},
        sections::{DATA, MEMORY},
    },
    visit::Visit,
    words::count,
};

pub fn preview(visit: &Visit) -> Result<Reply> {
    let id = visit.id()?;
    let report = visit.user()?.forget(&[id], Run::Preview)?;
    let page = Page::new(MEMORY, "Forget this?").lead(
        "Its earlier versions and the notes that came from it go too. This cannot be undone.",
    );
    Ok(page.body(html! {
        (records::previewed(visit, &report.changes, Reader::User)?)
        (staying(&report))
        form.buttons method="post" {
            (preview::fields(visit, &report))
            button.primary.danger { "Forget " (count(report.changes.len(), "record")) }
            a.button href=(Reader::User.address(id)) { "Cancel" }
        }
    }))
}

pub fn run(visit: &Visit) -> Result<Reply> {
    let (user, ids) = (visit.user()?, [visit.id()?]);
    as_shown(visit, &user.forget(&ids, Run::Preview)?, || Ok(done(&user.forget(&ids, Run::Apply)?)))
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
        (staying(&report))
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
    let user = visit.user()?;
    as_shown(visit, &user.forget_all(Run::Preview)?, || Ok(done(&user.forget_all(Run::Apply)?)))
}

fn staying(report: &Report) -> Markup {
    html! {
        @if !report.kept.is_empty() {
            (panel("What stays, because a person vouched for it", html! {
                (records::touched(report.kept.iter().take(PAGE_SIZE), Reader::User))
                (records::and_more(report.kept.len()))
            }))
        }
    }
}

fn done(report: &Report) -> Reply {
    let lead = format!(
        "Erased {}. The agent cannot bring the words back, though you can say them again.",
        count(report.changes.len(), "record")
    );
    Page::new(MEMORY, "Forgotten").lead(lead).body(html! {
        @if let Some(remains) = &report.remains { (callout("info", remains)) }
        (staying(report))
        @if let Some(receipt) = &report.receipt {
            details.card {
                summary { "Signed receipt" }
                pre.padded { (serde_json::to_string_pretty(receipt).unwrap_or_default()) }
            }
        }
        p { a.button.primary href=(MEMORY.address) { "Back to my memory" } }
    })
}
