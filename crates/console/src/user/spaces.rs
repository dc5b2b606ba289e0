//! The user's spaces, with what waits for approval in each.

use maud::{Markup, html};
use memvouch::{DocumentInfo, Filter, Listing, Member, Record, Result, Status};

use super::sharing::{address, member, offered, row};
use crate::{
    reply::{Page, Reply},
    view::{
        parts::panel,
        sections::SPACES,
        spaces::{Contents, contents, lead, listed},
    },
    visit::Visit,
};

impl Contents for Member {
    fn list(&self, filter: &Filter) -> Result<Listing> {
        self.list(filter)
    }

    fn documents(&self) -> Result<Vec<DocumentInfo>> {
        self.documents()
    }

    fn row(&self, visit: &Visit, record: &Record) -> Markup {
        row(visit, record, &[])
    }
}

pub fn list(visit: &Visit) -> Result<Reply> {
    let page =
        Page::new(SPACES, SPACES.name).lead("Memory and documents that you share with a team.");
    Ok(page.body(listed(visit, &visit.user()?.spaces()?, address)?))
}

pub fn page(visit: &Visit) -> Result<Reply> {
    let member = member(visit)?;
    let (info, mine) = (member.info()?, member.waiting()?);
    let mut offers = member.list(&Filter::status(Status::Pending))?.memories;
    offers.retain(|offer| mine.iter().all(|waiting| waiting.id != offer.id));
    Ok(Page::new(SPACES, "Space").lead(lead(&info)).body(html! {
        @for (title, offers) in [("Waiting for your approval", &mine), ("Waiting for others", &offers)] {
            @if !offers.is_empty() { (panel(title, offered(visit, &member, offers)?)) }
        }
        (contents(visit, &info, &member)?)
    }))
}
