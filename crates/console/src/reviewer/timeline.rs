//! One user's memory as of any moment, and how it differs from now.

use axum::http::StatusCode;
use jiff::SignedDuration;
use maud::{Markup, html};
use memvouch::{Error, Filter, Record, Result, Snapshot, Timestamp, Transition, User};

use crate::{
    reply::{Page, Reply},
    request::link,
    view::{
        chart::{Chart, Periods},
        paging::{PAGE_SIZE, Paging, cursor_links},
        parts::{Tab, callout, empty, panel_with, tabs, withheld},
        records::{self, Reader},
        sections::TIMELINE,
        text::owner,
    },
    visit::Visit,
    words::sentence,
};

const MOMENT_DEFAULT: &str = "1 day ago";

/// The timeline of a user or, with none, of tenant-wide memory.
pub fn address(user: Option<&str>, at: &str) -> String {
    link("/timeline/user", &[("user", user.unwrap_or_default()), ("at", at)])
}

pub fn moment_field(label: &str, value: &str, snapshots: &[Snapshot]) -> Markup {
    html! {
        label.grow {
            (label)
            input name="at" value=(value) list="snapshots" required autocomplete="off"
                placeholder="yesterday 14:00, 3 days ago, or a snapshot";
        }
        datalist #snapshots {
            @for snapshot in snapshots.iter().rev().take(PAGE_SIZE) {
                option value=(snapshot.name) {}
            }
        }
    }
}

pub fn page(visit: &Visit) -> Result<Reply> {
    let (reviewer, named, clock) = (visit.reviewer()?, visit.get("user"), &visit.clock);
    let (user, typed) = (visit.under_review(named)?, visit.get("at").unwrap_or(MOMENT_DEFAULT));
    let form = html! {
        form.filters action="/timeline/user" {
            input type="hidden" name="user" value=[named];
            (moment_field("As of", typed, &reviewer.snapshots()?))
            button { "Show" }
        }
    };
    let whose = html! { "The memory of " strong { (owner(named)) } };
    let page = Page::new(TIMELINE, "Memory as it was").lead(&whose);
    let at = match visit.moment(typed) {
        Err(Error::Invalid(cause)) => {
            let body = html! { (form) (callout("bad", sentence(&cause))) };
            return Ok(page.status(StatusCode::BAD_REQUEST).body(body));
        }
        at => at?,
    };

    let periods = Periods::days(clock, 30);
    let to_day = |start: Timestamp| visit.with(&[("at", &clock.format(start, "%Y-%m-%d"))]);
    let writes = user.writes(&periods.starts)?;
    let chart =
        Chart { clock, periods: &periods, writes: &writes, marked: Some(at), link: Some(&to_day) };
    let rollback =
        link("/timeline/rollback", &[("user", named.unwrap_or_default()), ("at", &at.to_string())]);
    let tools = html! { a.button.primary href=(rollback) { "Preview a rollback to then" } };
    Ok(page
        .lead(
            html! { (whose) ", as of " strong { (clock.exact(at)) } ", " (clock.relative(at)) "." },
        )
        .tools(tools)
        .body(html! {
            (form)
            (panel_with(
                "Writes of the last 30 days",
                html! { p.quiet { "Choose a day to go to its start." } },
                chart.draw(),
            ))
            (lists(visit, &user, at)?)
        }))
}

fn lists(visit: &Visit, user: &User, at: Timestamp) -> Result<Markup> {
    let (paging, view) = (Paging::new(visit, PAGE_SIZE)?, visit.get("view").unwrap_or("then"));
    let [added, removed, changed] = user.diff_since(at, &paging.window())?;
    let differences = [
        ("added", "Added since", added),
        ("removed", "Gone since", removed),
        ("changed", "Renewed since", changed),
    ];
    let list = match differences.iter().find(|(value, ..)| *value == view) {
        Some((.., page)) => html! { (rows(visit, page.items.iter())) (paging.links(page.total)) },
        None if view == "log" => log(visit, user, &paging)?,
        None => as_of(visit, user, at)?,
    };

    let counted = differences.iter().map(|(value, label, page)| Tab {
        value,
        label,
        count: Some(page.total),
    });
    let views = [Tab::from(("then", "In use then"))]
        .into_iter()
        .chain(counted)
        .chain([Tab::from(("log", "Every change"))]);
    Ok(html! { (tabs(visit, "view", view, views)) (list) })
}

fn as_of(visit: &Visit, user: &User, at: Timestamp) -> Result<Markup> {
    let mut filter = Filter::default();
    (filter.as_of, filter.cursor) = (Some(at), visit.parse("cursor")?);
    (filter.newest_first, filter.limit) = (true, Some(PAGE_SIZE));
    let listing = user.list(&filter)?;
    Ok(html! {
        (withheld(listing.withheld))
        (rows(visit, listing.records()))
        (cursor_links(visit, listing.next.as_deref()))
    })
}

fn log(visit: &Visit, user: &User, paging: &Paging<'_>) -> Result<Markup> {
    let changes = user.changes(&paging.window())?;
    let just_before = |change: &Transition| {
        let before = change.at - SignedDuration::from_nanos(1);
        html! {
            a.button.small href=(address(visit.get("user"), &before.to_string())) { "Just before" }
        }
    };
    Ok(html! {
        @if changes.items.is_empty() {
            (nothing())
        } @else {
            .card {
                (records::changes(&visit.clock, &changes.items, Reader::Reviewer, just_before))
            }
        }
        (paging.links(changes.total))
    })
}

fn rows<'a>(visit: &Visit, records: impl Iterator<Item = &'a Record>) -> Markup {
    let row = |record| records::row(&visit.clock, record, Reader::Reviewer, html! {});
    let rows: Vec<Markup> = records.map(row).collect();
    html! {
        @if rows.is_empty() { (nothing()) } @else { ul.card.records { @for row in rows { (row) } } }
    }
}

fn nothing() -> Markup {
    empty(TIMELINE.icon, "Nothing here", "Try another moment. Forgotten text is never shown.")
}
