//! Held records by origin: the frame that the user's and the reviewer's queues share.

use maud::{Markup, html};
use memvouch::{
    Result,
    overview::{Group, Groups, Held},
};

use super::{
    paging::{PAGE_SIZE, Paging},
    parts::withheld,
    records::{self, Reader},
};
use crate::{
    visit::Visit,
    words::{count, number},
};

const GROUPS_PER_PAGE: usize = 10;
/// So that a flood from one source does not bury the others.
const RECORDS_PER_GROUP: usize = 5;

/// A page of a queue: the first few records of several origins, or a full page of one's.
pub struct Queue<'a> {
    visit: &'a Visit,
    paging: Paging<'a>,
    is_narrowed: bool,
    groups: Groups,
}

impl<'a> Queue<'a> {
    pub fn read(visit: &'a Visit, list: impl Fn(&Held) -> Result<Groups>) -> Result<Self> {
        if let Some(key) = visit.parse("source")? {
            let paging = Paging::new(visit, PAGE_SIZE)?;
            let groups = list(&Held { only: Some(key), groups: 0..1, records: paging.window() })?;
            // Once a group is dealt with, its page shows the others.
            if groups.page.total > 0 {
                return Ok(Self { visit, paging, is_narrowed: true, groups });
            }
        }
        let paging = Paging::new(visit, GROUPS_PER_PAGE)?;
        let held = Held { only: None, groups: paging.window(), records: 0..RECORDS_PER_GROUP };
        Ok(Self { visit, paging, is_narrowed: false, groups: list(&held)? })
    }

    pub fn groups(&self) -> &[Group] {
        &self.groups.page.items
    }

    pub fn is_empty(&self) -> bool {
        self.groups.page.total == 0
    }

    pub fn damaged_users(&self) -> &[String] {
        &self.groups.damaged_users
    }

    pub fn render(
        &self,
        reader: Reader,
        tools: impl Fn(&Group) -> Markup,
        body: impl Fn(&Group) -> Markup,
    ) -> Markup {
        let total = match self.groups() {
            [group] if self.is_narrowed => group.records.total,
            _ => self.groups.page.total,
        };
        html! {
            (withheld(self.groups.withheld))
            @if self.is_narrowed {
                p { a href=(self.visit.with(&[("source", "")])) { "Show every source" } }
            }
            @for group in self.groups() {
                section.card {
                    header {
                        div {
                            h2 { (records::origin(&group.origin, reader)) }
                            p.quiet { (count(group.records.total, "record")) }
                        }
                        .buttons { (tools(group)) }
                    }
                    (body(group))
                    @if !self.is_narrowed && group.records.total > RECORDS_PER_GROUP {
                        footer { a href=(self.visit.with(&[("source", &group.members.key.to_string())])) {
                            "Show all " (number(group.records.total)) " from this source"
                        } }
                    }
                }
            }
            (self.paging.links(total))
        }
    }
}
