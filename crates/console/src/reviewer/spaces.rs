//! Every space of the tenant, with a way from all that it holds to what came of that.

use maud::{Markup, html};
use memvouch::{DocumentInfo, Filter, Listing, Record, Result, Space};

use crate::{
    reply::{Page, Reply},
    request::link,
    view::{
        records::{self, Reader},
        sections::{ALL_SPACES, TRACE},
        spaces::{Contents, contents, lead, listed},
    },
    visit::Visit,
};

impl Contents for Space {
    fn list(&self, filter: &Filter) -> Result<Listing> {
        self.list(filter)
    }

    fn documents(&self) -> Result<Vec<DocumentInfo>> {
        self.documents()
    }

    fn row(&self, visit: &Visit, record: &Record) -> Markup {
        records::row(&visit.clock, record, Reader::Reviewer, html! {})
    }

    fn trace_address(&self, document: &DocumentInfo) -> Option<String> {
        Some(link(TRACE.address, &[("source", &document.name)]))
    }
}

pub fn list(visit: &Visit) -> Result<Reply> {
    let page =
        Page::new(ALL_SPACES, ALL_SPACES.name).lead("Memory and documents that teams share.");
    let address = |space: &str| link("/all-spaces/space", &[("space", space)]);
    Ok(page.body(listed(visit, &visit.reviewer()?.spaces()?, address)?))
}

pub fn page(visit: &Visit) -> Result<Reply> {
    let space = visit.reviewer()?.space(&visit.require::<String>("space")?)?;
    let info = space.info()?;
    Ok(Page::new(ALL_SPACES, "Space").lead(lead(&info)).body(contents(visit, &info, &space)?))
}
