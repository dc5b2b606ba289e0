//! Pairs of records that cannot both be right, for the user to settle.

use maud::{Markup, html};
use memvouch::{Basis, Class, Conflict, Record, Result, Status};

use crate::{
    reply::{Notice, Page, Reply},
    request::link,
    view::{
        paging::Paging,
        parts::{button, empty, panel_with},
        records::{self, Reader},
        sections::CONFLICTS,
    },
    visit::Visit,
};

const CONFLICTS_PER_PAGE: usize = 20;

pub fn list(visit: &Visit) -> Result<Reply> {
    let (conflicts, paging) = (visit.user()?.conflicts()?, Paging::new(visit, CONFLICTS_PER_PAGE)?);
    let page = Page::new(CONFLICTS, CONFLICTS.name)
        .lead("Records that seem unable to both be right. Neither gives way until you choose.");
    Ok(page.body(html! {
        @if conflicts.is_empty() {
            (empty(CONFLICTS.icon, "No conflicts", "Records that disagree appear here in pairs."))
        }
        @for conflict in paging.of(&conflicts) { (pair(visit, conflict)) }
        (paging.links(conflicts.len()))
    }))
}

fn pair(visit: &Visit, conflict: &Conflict) -> Markup {
    let Conflict { id, older, newer, .. } = conflict;
    let path = format!("/conflicts/{id}");
    let side = |record: &Record, other: &Record, label: &str| {
        let keep = link(&path, &[("keep", &record.id.to_string())]);
        html! {
            .padded.stack {
                (records::quote(record))
                (records::facts(&visit.clock, record, Reader::User))
                .buttons {
                    @if could_win(record, other) { (button(visit, &keep, "small", label)) }
                    a.button.small href=(Reader::User.address(record.id)) { "Details" }
                }
            }
        }
    };
    let title = match conflict.basis {
        Basis::Value => "Two values for one thing",
        Basis::Negation => "One denies the other",
        Basis::Change => "This may have changed",
        _ => "These seem to disagree",
    };
    let sides = html! {
        .pair { (side(older, newer, "Keep the older")) (side(newer, older, "Keep the newer")) }
    };
    panel_with(title, button(visit, &path, "small", "Leave both"), sides)
}

/// Whether to offer a record as the one to keep, so that no button leads only to a refusal.
fn could_win(record: &Record, other: &Record) -> bool {
    let is_outranked = other.status == Status::Active && other.trust.lane() < record.trust.lane();
    let is_staffs = other.class == Class::Policy || other.user.is_none();
    record.status == Status::Active && !is_outranked && !is_staffs
}

pub fn settle(visit: &Visit) -> Result<Reply> {
    visit.user()?.settle_conflict(visit.id()?, visit.parse("keep")?)?;
    Ok(Notice::done("Settled.").at(visit.back()))
}
