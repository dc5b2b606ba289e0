//! The tenant's users and its snapshots: where a timeline starts.

use maud::{Markup, html};
use memvouch::{Result, Snapshot, overview::Tally};

use super::timeline;
use crate::{
    reply::{Notice, Page, Reply},
    request::link,
    view::{
        paging::{PAGE_SIZE, Paging},
        parts::{badge, button, empty, panel, table},
        sections::TIMELINE,
        text::{name, owner},
    },
    visit::Visit,
    words::number,
};

const SNAPSHOTS_SHOWN: usize = 5;
const COUNTS: [&str; 4] = ["Memories", "Notes", "Waiting", "Quarantined"];

pub fn list(visit: &Visit) -> Result<Reply> {
    let (reviewer, paging) = (visit.reviewer()?, Paging::new(visit, PAGE_SIZE)?);
    let users = reviewer.tallies(visit.get("q").unwrap_or_default().trim(), &paging.window())?;
    let snapshots = reviewer.snapshots()?;
    let page = Page::new(TIMELINE, TIMELINE.name)
        .lead("See anyone's memory as it was at any moment, and roll it back.")
        .tools(html! { a.button href=(timeline::address(None, "")) { "Tenant-wide memory" } });
    Ok(page.body(html! {
        form.filters role="search" action=(TIMELINE.address) {
            label.grow {
                "Find a user" input type="search" name="q" value=[visit.get("q")] data-key="/";
            }
            button { "Search" }
        }
        @if users.items.is_empty() {
            (empty(
                TIMELINE.icon,
                "No users found",
                "A user appears here with their first session.",
            ))
        } @else {
            .card { (table("Users", &[&["User"], &COUNTS[..], &["Go to"]].concat(), html! {
                @for (user, tally) in &users.items { (row(visit, user, *tally)) }
            })) }
        }
        (paging.links(users.total))
        .columns {
            (panel("Snapshots", snapshot_form(visit, &snapshots)))
            (panel("Roll back every user", html! {
                form.padded.stack action="/timeline/rollback" {
                    input type="hidden" name="all" value="yes";
                    p.quiet { "This undoes what was written since, for the whole tenant at once." }
                    .filters { (timeline::moment_field("To", "", &snapshots)) button { "Preview" } }
                }
            }))
        }
    }))
}

fn row(visit: &Visit, user: &str, tally: Option<Tally>) -> Markup {
    html! {
        tr {
            td.wide { strong { (owner(Some(user))) } }
            @match tally {
                Some(Tally { memories, notes, pending, quarantined, .. }) => {
                    @let counts = [memories, notes, pending, quarantined];
                    @for (column, records) in COUNTS.iter().zip(counts) {
                        td data-column=(column) { (number(records)) }
                    }
                }
                None => td colspan="4" { (badge("bad", "Fails verification")) },
            }
            td.tight { .buttons {
                a.button.small href=(timeline::address(Some(user), "")) { "Timeline" }
                @if visit.console.door.owner().is_some() {
                    (button(
                        visit,
                        &link("/switch-user", &[("user", user)]),
                        "small",
                        "Act as this user",
                    ))
                }
            } }
        }
    }
}

fn snapshot_form(visit: &Visit, snapshots: &[Snapshot]) -> Markup {
    html! {
        form.padded.stack method="post" action="/timeline/snapshot" {
            (visit.form_fields())
            p.quiet { "Name this moment, to use wherever a time is asked for." }
            .filters {
                label.grow { "Name" input name="text" required; } button { "Take a snapshot" }
            }
            @for snapshot in snapshots.iter().rev().take(SNAPSHOTS_SHOWN) {
                p.spread { (name(&snapshot.name)) span.quiet { (visit.clock.exact(snapshot.at)) } }
            }
        }
    }
}

pub fn snapshot(visit: &Visit) -> Result<Reply> {
    visit.reviewer()?.snapshot(visit.typed().trim())?;
    Ok(Notice::done("Snapshot taken.").at(visit.back()))
}
