//! The user's spaces: their members, what is shared there, and their documents.

use maud::{Markup, html};
use memvouch::{DocumentInfo, Filter, Lane, Member, Result, Status};

use super::sharing::{address, member, offered, row};
use crate::{
    reply::{Page, Reply},
    view::{
        paging::{PAGE_SIZE, Paging, cursor_links},
        parts::{Tab, badge, callout, empty, panel, table, tabs, withheld},
        sections::SPACES,
        text::{id, ids, name},
    },
    visit::Visit,
    words::{count, number},
};

pub fn list(visit: &Visit) -> Result<Reply> {
    let (spaces, paging) = (visit.user()?.spaces()?, Paging::new(visit, PAGE_SIZE)?);
    let page =
        Page::new(SPACES, SPACES.name).lead("Memory and documents that you share with a team.");
    let rows = html! { @for space in paging.of(&spaces) { tr {
        td.wide { strong { (id(&space.name)) } }
        td.tight { (count(space.members.len(), "member")) }
        td.tight { a.button.small href=(address(&space.name)) { "Open" } }
    } } };
    Ok(page.body(html! {
        @if spaces.is_empty() {
            (empty(SPACES.icon, "No spaces", "Those that you are added to appear here."))
        } @else {
            .card { (table("Spaces", &["Space", "Members", "Go to"], rows)) }
        }
        (paging.links(spaces.len()))
    }))
}

pub fn page(visit: &Visit) -> Result<Reply> {
    let (member, view) = (member(visit)?, visit.get("view").unwrap_or("shared"));
    let info = member.info()?;
    let mut offers = member.list(&Filter::status(Status::Pending))?.memories;
    let mine = member.waiting()?;
    offers.retain(|offer| mine.iter().all(|waiting| waiting.id != offer.id));
    let views = [
        ("shared", "Shared memory"),
        ("notes", "Agents' notes"),
        ("documents", "Documents"),
        ("members", "Members"),
    ];
    let lead = html! {
        strong { (id(&info.name)) } " has " (count(info.members.len(), "member"))
        ". A memory is shared once " (number(info.approvals)) " of them approve its exact words."
    };
    Ok(Page::new(SPACES, "Space").lead(lead).body(html! {
        @for (title, offers) in [("Waiting for your approval", &mine), ("Waiting for others", &offers)] {
            @if !offers.is_empty() { (panel(title, offered(visit, &member, offers)?)) }
        }
        (tabs(visit, "view", view, views.map(Tab::from)))
        @match view {
            "documents" => (documents(visit, &member.documents()?)?),
            "members" => p.card.padded { (ids(&info.members)) },
            "notes" => {
                (callout("warn", "Members' agents wrote these, and nobody vouches for them."))
                (records(visit, &member, Lane::Notes)?)
            }
            _ => (records(visit, &member, Lane::Shared)?),
        }
    }))
}

fn records(visit: &Visit, member: &Member, lane: Lane) -> Result<Markup> {
    let mut filter = Filter::default();
    (filter.lane, filter.cursor) = (Some(lane), visit.parse("cursor")?);
    (filter.newest_first, filter.limit) = (true, Some(PAGE_SIZE));
    let listing = member.list(&filter)?;
    Ok(html! {
        (withheld(listing.withheld))
        @if listing.records().next().is_some() {
            ul.card.records { @for record in listing.records() { (row(visit, record, &[])) } }
        } @else {
            (empty(SPACES.icon, "Nothing here yet", "To share a memory, open its details."))
        }
        (cursor_links(visit, listing.next.as_deref()))
    })
}

fn documents(visit: &Visit, documents: &[DocumentInfo]) -> Result<Markup> {
    let paging = Paging::new(visit, PAGE_SIZE)?;
    let rows = html! { @for document in paging.of(documents) { tr {
        td.wide {
            (name(&document.name))
            @if let Some(version) = &document.version { " " (name(version)) }
        }
        td data-column="Written by" { (id(&document.writer)) }
        td.tight { (visit.clock.relative(document.indexed_at)) }
        td.tight {
            @if document.revoked { (badge("bad", "Revoked")) } @else { (count(document.chunks, "passage")) }
            @if document.held > 0 { " " (badge("held", format!("{} held", number(document.held)))) }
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
