//! Whether the tenant's logs and rows are as they were signed.

use maud::{Markup, html};
use memvouch::{FailedCheck, Fault, FaultKind, Result, Verification, overview::Overview};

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

/// What the last full check, or reading the logs, has found. It links to the full check.
pub fn state(overview: &Overview, failed: Option<&FailedCheck>) -> Markup {
    let (tone, state) = match (failed, overview.damaged_users.len(), overview.withheld) {
        (Some(failed), ..) => ("bad", format!("Integrity: {}", count(failed.total, "fault"))),
        (None, 0, 0) => ("good", "Integrity: no damage seen".into()),
        (None, 0, records) => ("bad", format!("Integrity: {} withheld", count(records, "record"))),
        (None, logs, _) => ("bad", format!("Integrity: {} damaged", count(logs, "log"))),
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

/// Says that the last full check failed, until one passes.
pub fn failure(visit: &Visit, failed: &FailedCheck) -> Markup {
    let message = html! {
        "The full check failed " (visit.clock.relative(failed.at)) ", with "
        (count(failed.total, "fault")) ". " a href=(INTEGRITY.address) { "See what to do" }
    };
    callout("bad", message)
}

fn frame(visit: &Visit, body: Markup) -> Reply {
    let page = Page::new(INTEGRITY, INTEGRITY.name).lead(
        "Every event has an HMAC under a key that the database does not hold, and every text is \
         checked against its event before it is used.",
    );
    page.tools(button(visit, INTEGRITY.address, "primary", "Run a full check")).body(body)
}

pub fn page(visit: &Visit) -> Result<Reply> {
    let hint = "A full check reads every signature, text and index entry afresh. Writers carry on \
                meanwhile.";
    let body = match visit.reviewer()?.failed_check()? {
        Some(FailedCheck { at, faults, total, .. }) => {
            fault_list(visit.clock.exact(at), &faults, total)
        }
        None => empty(INTEGRITY.icon, "Check the whole tenant", hint),
    };
    Ok(frame(visit, body))
}

pub fn verify(visit: &Visit) -> Result<Reply> {
    let Verification { ok, logs, events, records, logs_without_checkpoint, faults, .. } =
        visit.reviewer()?.verify()?;
    let body = html! {
        @if ok {
            (callout("good", "Everything verifies."))
        } @else {
            (fault_list(visit.clock.exact(visit.clock.now), &faults, faults.len()))
        }
        @if logs_without_checkpoint > 0 {
            (callout("warn", format!(
                "This server has no checkpoint for {}, so a cut there would go unseen.",
                count(logs_without_checkpoint, "log")
            )))
        }
        (figures(&[("Logs", logs), ("Events", events as usize), ("Records", records)]))
    };
    Ok(frame(visit, body))
}

fn fault_list(when: Markup, faults: &[Fault], total: usize) -> Markup {
    let rows = html! { @for fault in faults.iter().take(PAGE_SIZE) { tr {
        td { (owner(fault.user.as_deref())) }
        td.wide { (text(&fault.detail)) }
        td.wide { (remedy(fault.kind)) }
    } } };
    html! {
        (callout("bad", html! {
            strong { "The full check failed" } " on " (when) ", with " (count(total, "fault"))
            ". Nothing that fails is served. Find out who could write to the database, repair it \
            as below, and check again."
        }))
        (panel("Faults", html! {
            (table("Faults", &["User", "What is wrong", "Remedy"], rows)) (and_more(total))
        }))
    }
}

fn remedy(kind: FaultKind) -> Markup {
    let run = |command: &str| html! { code { "memvouch " (command) } };
    html! { @match kind {
        FaultKind::Checkpoint => "Delete that checkpoint's file.",
        FaultKind::Zombie => { "Run " (run("sweep")) "." }
        FaultKind::Altered | FaultKind::Missing => {
            "For a text, " (run("restore")) " or " (run("forget")) "; for a vector, "
            (run("reindex")) "; for an index entry, " (run("sweep")) "."
        }
        _ => { "Put back a backup with " (run("restore")) "." }
    } }
}
