//! Whether the tenant's logs and rows are as they were signed.

use maud::{Markup, html};
use memvouch::{Result, Verification, overview::Overview};

use crate::{
    reply::{Page, Reply},
    view::{
        paging::PAGE_SIZE,
        parts::{button, callout, empty, figures, panel, table},
        records::and_more,
        sections::INTEGRITY,
        text::{owner, text},
    },
    visit::Visit,
    words::count,
};

/// What reading the logs has found so far, as a link to the full check.
pub fn state(overview: &Overview) -> Markup {
    let (tone, state) = match (overview.damaged_users.len(), overview.withheld) {
        (0, 0) => ("good", "Integrity: no damage seen".into()),
        (0, records) => ("bad", format!("Integrity: {} withheld", count(records, "record"))),
        (logs, _) => ("bad", format!("Integrity: {} damaged", count(logs, "log"))),
    };
    html! { a class={ "pill " (tone) } href=(INTEGRITY.address) { (INTEGRITY.icon) (state) } }
}

/// Warns that a page leaves these users out.
pub fn damaged(users: &[String]) -> Markup {
    let message = html! {
        "Left out, because their logs fail verification: "
        @for user in users.iter().take(PAGE_SIZE) {
            strong { (owner(Some(user.as_str()).filter(|user| !user.is_empty()))) } ". "
        }
        a href=(INTEGRITY.address) { "Run a full check" }
    };
    html! { @if !users.is_empty() { (callout("bad", message)) } }
}

fn frame(visit: &Visit, body: Markup) -> Reply {
    let page = Page::new(INTEGRITY, INTEGRITY.name).lead(
        "Every event is signed with a key that the database does not hold, and every text is \
            checked against its event before it is used.",
    );
    page.tools(button(visit, INTEGRITY.address, "primary", "Run a full check")).body(body)
}

pub fn page(visit: &Visit) -> Result<Reply> {
    visit.reviewer()?;
    Ok(frame(
        visit,
        empty(
            INTEGRITY.icon,
            "Check the whole tenant",
            "A full check reads every \
        signature, text and index entry afresh. Writers carry on meanwhile.",
        ),
    ))
}

pub fn verify(visit: &Visit) -> Result<Reply> {
    let Verification { ok, logs, events, records, logs_without_checkpoint, faults, .. } =
        visit.reviewer()?.verify()?;
    Ok(frame(
        visit,
        html! {
            @if ok { (callout("good", "Everything verifies.")) }
            @if logs_without_checkpoint > 0 {
                (callout("warn", format!(
                    "This server has no checkpoint for {}, so a cut there would go unseen.",
                    count(logs_without_checkpoint, "log")
                )))
            }
            (figures(&[
                ("Logs", logs),
                ("Events", events as usize),
                ("Records", records),
                ("Faults", faults.len()),
            ]))
            @if !ok {
                (panel("Faults", html! {
                    (table("Faults", &["User", "What is wrong"], html! {
                        @for fault in faults.iter().take(PAGE_SIZE) {
                            tr {
                                td { (owner(fault.user.as_deref())) }
                                td.wide { (text(&fault.detail)) }
                            }
                        }
                    }))
                    (and_more(faults.len()))
                }))
            }
        },
    ))
}
