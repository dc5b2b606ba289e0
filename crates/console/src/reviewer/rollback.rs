//! Rolling one user, or all, back to a moment, after a preview.

use maud::html;
use memvouch::{Report, Result, Run, Status, Timestamp};

use super::{integrity::damaged, timeline};
use crate::{
    preview,
    reply::{Notice, Page, Reply},
    view::{
        parts::{empty, figures},
        records::{self, Reader},
        sections::TIMELINE,
        text::owner,
    },
    visit::Visit,
    words::count,
};

/// Rolls back what the request names. Returns the moment, the report and the page to go on to.
fn roll_back(visit: &Visit, run: Run) -> Result<(Timestamp, Report, String)> {
    let (reviewer, user) = (visit.reviewer()?, visit.get("user"));
    let to = visit.moment(&visit.require::<String>("at")?)?;
    Ok(match visit.get("all") {
        Some(_) => (to, reviewer.rollback(to, run)?, TIMELINE.address.into()),
        None => (
            to,
            visit.under_review(user)?.rollback(to, run)?,
            timeline::address(user, &to.to_string()),
        ),
    })
}

fn is_live(status: Status) -> bool {
    matches!(status, Status::Active | Status::Pending)
}

pub fn preview(visit: &Visit) -> Result<Reply> {
    let (to, report, timeline) = roll_back(visit, Run::Preview)?;
    let moved = |test: fn(Status, Status) -> bool| {
        report.changes.iter().filter(|c| test(c.from, c.to)).count()
    };
    let lead = html! {
        "The memory of " strong { @match visit.get("all") {
            Some(_) => "every user",
            None => (owner(visit.get("user"))),
        } }
        ", back to " strong { (visit.clock.exact(to)) } ". Nothing has changed yet."
    };
    Ok(Page::new(TIMELINE, "Preview of a rollback").lead(lead).body(html! {
        (damaged(&report.damaged_users))
        @if report.changes.is_empty() {
            (empty(
                TIMELINE.icon,
                "Nothing would change",
                html! { a href=(timeline) { "Choose another moment" } },
            ))
        } @else {
            (figures(&[
                ("Taken out", moved(|from, to| from != to && !is_live(to))),
                ("Brought back", moved(|from, to| from != to && is_live(to))),
                ("Renewals undone", moved(|from, to| from == to)),
                ("Users", report.users.len()),
            ]))
            // The moment previewed, since "an hour ago" moves on.
            form.card.padded.stack method="post" action=(visit.with(&[("at", &to.to_string())])) {
                (preview::fields(visit, &report))
                p {
                    "A rollback never undoes a forget, a revoke, a quarantine or an expiry. It \
                    erases nothing, and can be undone."
                }
                .buttons {
                    button.primary.danger { "Roll back " (count(report.changes.len(), "record")) }
                    a.button href=(timeline) { "Cancel" }
                }
            }
            (records::previewed(visit, &report.changes, Reader::Reviewer)?)
        }
    }))
}

pub fn run(visit: &Visit) -> Result<Reply> {
    let (_, report, timeline) = roll_back(visit, Run::Apply)?;
    let done = format!("Rolled back {}.", count(report.changes.len(), "record"));
    let just_before = visit.with(&[("at", &visit.clock.now.to_string())]);
    Ok(Notice::done(done).undone_at(just_before).at(timeline))
}
