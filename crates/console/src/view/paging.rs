//! Long lists, a page at a time.

use std::ops::Range;

use maud::{Markup, html};
use memvouch::Result;

use crate::{visit::Visit, words::number};

pub const PAGE_SIZE: usize = 50;

/// The page of a list that a request asks for.
pub struct Paging<'a> {
    visit: &'a Visit,
    number: usize,
    size: usize,
}

impl<'a> Paging<'a> {
    pub fn new(visit: &'a Visit, size: usize) -> Result<Self> {
        let number = visit.parse::<u32>("page")?.unwrap_or(1).max(1) as usize;
        Ok(Self { visit, number, size })
    }

    pub fn window(&self) -> Range<usize> {
        (self.number - 1).saturating_mul(self.size)..self.number.saturating_mul(self.size)
    }

    /// This page's part of a whole list.
    pub fn of<'l, T>(&self, list: &'l [T]) -> impl Iterator<Item = &'l T> + use<'l, T> {
        list.iter().skip(self.window().start).take(self.size)
    }

    /// Links to the pages on either side, if there are any.
    pub fn links(&self, total: usize) -> Markup {
        let last = total.div_ceil(self.size).max(1);
        let to = |page: usize| self.visit.with(&[("page", &page.to_string())]);
        html! {
            @if last > 1 || self.number > 1 {
                .pages {
                    @if self.number > 1 {
                        a.button rel="prev" href=(to((self.number - 1).min(last))) { "Previous" }
                    }
                    @if self.number <= last {
                        span.quiet { "Page " (number(self.number)) " of " (number(last)) }
                    }
                    @if self.number < last {
                        a.button rel="next" href=(to(self.number + 1)) { "Next" }
                    }
                }
            }
        }
    }
}

/// Links for a list that the engine pages by cursor, newest first.
pub fn cursor_links(visit: &Visit, next: Option<&str>) -> Markup {
    html! {
        @if next.is_some() || visit.get("cursor").is_some() {
            .pages {
                @if visit.get("cursor").is_some() { a.button href=(visit.with(&[])) { "Newest" } }
                @if let Some(next) = next {
                    a.button rel="next" href=(visit.with(&[("cursor", next)])) { "Older" }
                }
            }
        }
    }
}
