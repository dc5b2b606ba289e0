//! Rolling one user, or all, back to a moment, after a preview.

use maud::html;
use memvouch::{Report, Result, Run, Status, Timestamp};

use super::{
    integrity::damaged,
    timeline::{self, named_user},
};
use crate::{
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
    let (reviewer, user) = (visit.reviewer()?, named_user(visit));
    let to = reviewer.moment(&visit.require::<String>("at")?, &visit.clock.zone)?;
    Ok(match visit.get("all") {
        Some(_) => (to, reviewer.rollback(to, run)?, TIMELINE.address.into()),
        None => (
            to,
            visit.under_review(user)?.rollback(to, run)?,
            timeline::address(user, &to.to_string()),
        ),
    })
}

pub fn preview(visit: &Visit) -> Result<Reply> {
    let (to, report, timeline) = roll_back(visit, Run::Preview)?;
    let moved = |test: fn(Status, Status) -> bool| {
        report.changes.iter().filter(|c| test(c.from, c.to)).count()
    };
    let lead = html! {
        @match (visit.get("all"), named_user(visit)) {
            (Some(_), _) => { "The memory of " strong { "every user" } }
            (None, Some(user)) => { "The memory of " strong { (owner(Some(user))) } }
            (None, None) => "Tenant-wide memory",
        }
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
                ("Disabled", moved(|_, to| to == Status::Disabled)),
                ("Brought back", moved(|from, to| from != to && to != Status::Disabled)),
                ("Renewals undone", moved(|from, to| from == to)),
                ("Users", report.users.len()),
            ]))
            // The moment previewed, since "an hour ago" moves on.
            form.card.padded.stack method="post" action=(visit.with(&[("at", &to.to_string())])) {
                (visit.form_fields())
                p {
                    "A rollback never undoes a forget, a revoke, a quarantine or an expiry. It \
                    erases nothing, so rolling back to just before it undoes it."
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
    Ok(Notice::done(format!("Rolled back {}.", count(report.changes.len(), "record"))).at(timeline))
}
