//! Lists of the user's memories and the agent's notes.

use maud::{Markup, html};
use memvouch::{Class, Filter, Lane, Query, Record, Result, Status, User, overview::EXPIRING_DAYS};

use super::{
    choices::reminder,
    context::question_box,
    record::{group, rows, written},
};
use crate::{
    reply::{Page, Reply},
    request::link,
    view::{
        icons,
        paging::{PAGE_SIZE, Paging, cursor_links},
        parts::{Tab, callout, empty, tabs, text_box, withheld},
        sections::{EXPIRING, MEMORY},
    },
    visit::Visit,
    words::{self, label, number},
};

pub fn remember(visit: &Visit) -> Result<Reply> {
    let user = visit.user()?;
    Ok(written(&user, &user.remember(&visit.typed())?, None)?.at(MEMORY.address))
}

pub fn list(visit: &Visit) -> Result<Reply> {
    let user = visit.user()?;
    let lane = visit.parse("lane")?.unwrap_or(Lane::Memories);
    let mut filter = Filter::status(visit.parse("status")?.unwrap_or_default());
    filter.lane = Some(lane);
    filter.class = visit.parse("class")?;
    filter.contains = visit.get("q").map(|sought| sought.trim().to_owned());
    filter.cursor = visit.parse("cursor")?;
    (filter.newest_first, filter.limit) = (true, Some(PAGE_SIZE));
    let (listing, tally) = (user.list(&filter)?, user.tally()?);
    let mut rest = Vec::from_iter(listing.records().cloned());

    let is_narrowed =
        filter.status != Status::Active || filter.class.is_some() || filter.contains.is_some();
    let mut first = match (&filter.contains, lane) {
        (Some(sought), _) if filter.status == Status::Active => {
            ranked(&user, lane, sought, &filter)?
        }
        (_, Lane::Memories) if !is_narrowed => user.profile()?,
        _ => Vec::new(),
    };
    first.truncate(PAGE_SIZE);
    rest.retain(|record| first.iter().all(|other| other.id != record.id));
    first.retain(|_| filter.cursor.is_none());
    let tab = |lane: Lane, label, count: usize| Tab {
        value: lane.as_str(),
        label,
        count: (!is_narrowed).then_some(count),
    };
    let lanes = [
        tab(Lane::Memories, "Memories", tally.memories),
        tab(Lane::Notes, "The agent's notes", tally.notes),
    ];
    let forgotten = user.restorable(&(0..0))?.total;
    let page = Page::new(MEMORY, MEMORY.name).tools(html! { @if forgotten > 0 {
        a.button href="/forgotten" { "Recently forgotten " span.count { (number(forgotten)) } }
    } });
    Ok(page.lead("What your assistant remembers about you, and who vouches for it.").body(html! {
        (reminder(visit, user.choices()?))
        .card.padded { (question_box("")) }
        (tabs(visit, "lane", lane.as_str(), lanes))
        @match lane {
            Lane::Memories => (new_memory(visit)),
            Lane::History | Lane::Shared | Lane::Documents => {}
            Lane::Notes => (callout("warn", "The agent wrote these, and nobody vouches for them. \
                They are handed back only as quoted notes, and they expire by themselves.")),
        }
        (search(visit, lane, &filter))
        (withheld(listing.withheld))
        @if !is_narrowed && !first.is_empty() {
            (group(visit, "Always in mind", &first))
            (group(visit, "Recalled when it matters", &rest))
        } @else if !first.is_empty() || !rest.is_empty() {
            .card { (rows(visit, first.iter().chain(&rest))) }
        } @else if is_narrowed {
            (empty(icons::SEARCH, "Nothing matches", html! {
                a href=(link(MEMORY.address, &[("lane", lane.as_str())])) { "Clear the search" }
            }))
        } @else if lane == Lane::Memories {
            (empty(
                MEMORY.icon,
                "No memories yet",
                "What you tell your assistant about yourself appears here.",
            ))
        } @else {
            (empty(
                MEMORY.icon,
                "No notes",
                "What the agent writes down while it works appears here.",
            ))
        }
        (cursor_links(visit, listing.next.as_deref()))
    }))
}

/// What bears on a search, best first. Texts that merely contain its letters are listed after.
fn ranked(user: &User, lane: Lane, sought: &str, filter: &Filter) -> Result<Vec<Record>> {
    let mut query = Query::new(sought);
    (query.class, query.limit) = (filter.class, filter.limit);
    user.search(lane, query)
}

fn new_memory(visit: &Visit) -> Markup {
    html! {
        details.card {
            summary { "Add a memory" }
            form.stack.padded method="post" action=(MEMORY.address) {
                (visit.form_fields())
                (text_box("In your own words. It is kept for good.", ""))
                .buttons { button.primary { "Remember" } }
            }
        }
    }
}

fn search(visit: &Visit, lane: Lane, filter: &Filter) -> Markup {
    html! {
        form.filters role="search" action=(MEMORY.address) {
            input type="hidden" name="lane" value=(lane);
            label.grow {
                "Search" input type="search" name="q" value=[visit.get("q")] data-key="/";
            }
            label { "Kind" select name="class" {
                option value="" { "Any" }
                @for class in Class::ALL {
                    option value=(class) selected[filter.class == Some(*class)] {
                        (label(class.as_str()))
                    }
                }
            } }
            label { "Status" select name="status" {
                @for status in Status::ALL {
                    option value=(status) selected[filter.status == *status] {
                        (words::status(*status).0)
                    }
                }
            } }
            button { "Search" }
        }
    }
}

pub fn expiring(visit: &Visit) -> Result<Reply> {
    let paging = Paging::new(visit, PAGE_SIZE)?;
    let expiring = visit.user()?.expiring(&paging.window())?;
    let lead = format!(
        "Memories that run out within {EXPIRING_DAYS} days, or that you have not mentioned for a \
         year. Keep those that are still true."
    );
    Ok(Page::new(EXPIRING, EXPIRING.name).lead(lead).body(html! {
        @if expiring.items.is_empty() {
            (empty(
                EXPIRING.icon,
                "Nothing needs a second look",
                "Saying something again renews it too.",
            ))
        } @else {
            .card { (rows(visit, &expiring.items)) }
        }
        (paging.links(expiring.total))
    }))
}
