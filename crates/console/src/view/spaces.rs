//! Spaces and what they hold, for members and reviewers alike.

use maud::{Markup, html};
use memvouch::{DocumentInfo, Filter, Lane, Listing, Record, Result, SpaceInfo};

use super::{
    paging::{PAGE_SIZE, Paging, cursor_links},
    parts::{Tab, badge, callout, empty, table, tabs, withheld},
    sections::SPACES,
    text::{id, ids, name},
};
use crate::{
    visit::Visit,
    words::{count, number},
};

const VIEWS: [(&str, &str); 4] = [
    ("shared", "Shared memory"),
    ("notes", "Agents' notes"),
    ("documents", "Documents"),
    ("members", "Members"),
];

/// How one viewer reads a space, and what they can do with what is in it.
pub trait Contents {
    fn list(&self, filter: &Filter) -> Result<Listing>;
    fn documents(&self) -> Result<Vec<DocumentInfo>>;
    fn row(&self, visit: &Visit, record: &Record) -> Markup;

    fn trace_address(&self, _: &DocumentInfo) -> Option<String> {
        None
    }
}

pub fn listed(visit: &Visit, spaces: &[SpaceInfo], address: fn(&str) -> String) -> Result<Markup> {
    let paging = Paging::new(visit, PAGE_SIZE)?;
    let rows = html! { @for space in paging.of(spaces) { tr {
        td.wide { strong { (id(&space.name)) } }
        td.tight { (count(space.members.len(), "member")) }
        td.tight { a.button.small href=(address(&space.name)) { "Open" } }
    } } };
    Ok(html! {
        @if spaces.is_empty() {
            (empty(SPACES.icon, "No spaces", "A space is made by the app that you use."))
        } @else {
            .card { (table("Spaces", &["Space", "Members", "Go to"], rows)) }
        }
        (paging.links(spaces.len()))
    })
}

pub fn lead(info: &SpaceInfo) -> Markup {
    html! {
        strong { (id(&info.name)) } " has " (count(info.members.len(), "member"))
        ". A memory is shared once " (number(info.approvals)) " of them approve its exact words."
    }
}

pub fn contents(visit: &Visit, info: &SpaceInfo, space: &impl Contents) -> Result<Markup> {
    let view = visit.get("view").unwrap_or("shared");
    Ok(html! {
        (tabs(visit, "view", view, VIEWS.map(Tab::from)))
        @match view {
            "documents" => (documents(visit, space)?),
            "members" => p.card.padded { (ids(&info.members)) },
            "notes" => {
                (callout("warn", "Members' agents wrote these, and nobody vouches for them."))
                (records(visit, space, Lane::Notes)?)
            }
            _ => (records(visit, space, Lane::Shared)?),
        }
    })
}

fn records(visit: &Visit, space: &impl Contents, lane: Lane) -> Result<Markup> {
    let mut filter = Filter::default();
    (filter.lane, filter.cursor) = (Some(lane), visit.parse("cursor")?);
    (filter.newest_first, filter.limit) = (true, Some(PAGE_SIZE));
    let listing = space.list(&filter)?;
    Ok(html! {
        (withheld(listing.withheld))
        @if listing.records().next().is_some() {
            ul.card.records { @for record in listing.records() { (space.row(visit, record)) } }
        } @else {
            (empty(SPACES.icon, "Nothing here yet", "A member shares a memory from its details."))
        }
        (cursor_links(visit, listing.next.as_deref()))
    })
}

fn documents(visit: &Visit, space: &impl Contents) -> Result<Markup> {
    let (documents, paging) = (space.documents()?, Paging::new(visit, PAGE_SIZE)?);
    let rows = html! { @for document in paging.of(&documents) { tr {
        td.wide {
            (name(&document.name))
            @if let Some(version) = &document.version { " " (name(version)) }
        }
        td data-column="Written by" { (id(&document.writer)) }
        td.tight { (visit.clock.relative(document.indexed_at)) }
        td.tight {
            @if document.revoked { (badge("bad", "Revoked")) } @else { (count(document.chunks, "passage")) }
            @if document.held > 0 { " " (badge("held", format!("{} held", number(document.held)))) }
            @if let Some(address) = space.trace_address(document) {
                " " a.button.small href=(address) { "Trace" }
            }
        }
    } } };
    Ok(html! {
        @if documents.is_empty() {
            (empty(SPACES.icon, "No documents", "Pages and files that are added appear here."))
        } @else {
            .card { (table("Documents", &["Document", "Written by", "Added", "In use"], rows)) }
        }
        (paging.links(documents.len()))
    })
}
