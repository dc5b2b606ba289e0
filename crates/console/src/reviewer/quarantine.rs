//! Quarantined records by source, to release or reject.

use maud::{Markup, html};
use memvouch::{
    Audience, Explanation, Outcome, Record, RecordId, Result, Reviewer, overview::Group,
};

use super::integrity::damaged;
use crate::{
    bulk::{all_of, members, turned_down},
    reply::{Notice, Page, Reply},
    request::link,
    view::{
        details::related,
        held::Queue,
        parts::{button, empty},
        records::{self, Reader},
        sections::QUARANTINE,
        text::holder,
    },
    visit::Visit,
    words::{number, sentence},
};

pub fn list(visit: &Visit) -> Result<Reply> {
    let reviewer = visit.reviewer()?;
    let queue = Queue::read(visit, |held| reviewer.quarantine_groups(held))?;
    let page = Page::new(QUARANTINE, QUARANTINE.name)
        .lead("None of this is in use. What you release may still wait for its user.");
    let left_out = damaged(queue.damaged_users());
    if queue.is_empty() {
        let title = match queue.damaged_users() {
            [] => "Quarantine is empty",
            _ => "Nothing in the logs that can be read",
        };
        let hint = "Writes that claim privilege, speak for others or hide text are held here.";
        return Ok(page.body(html! { (left_out) (empty(QUARANTINE.icon, title, hint)) }));
    }

    let tools = |group: &Group| {
        let reject_all = all_of("/quarantine/reject", group);
        html! {
            @if let Some(name) = &group.origin.name {
                a.button.small href=(link("/trace", &[("source", name)])) { "Trace" }
            }
            @if group.records.total > 1 {
                (button(
                    visit,
                    &reject_all,
                    "small danger",
                    &format!("Reject all {}", number(group.records.total)),
                ))
            }
        }
    };
    let shown = queue.groups().iter().flat_map(|group| &group.records.items);
    let ids: Vec<RecordId> = shown.map(|item| item.record.id).collect();
    let rows = |group: &Group| {
        html! {
            ul.records { @for item in &group.records.items {
                // The page comes back with the focus on the next record.
                @let next = ids.iter().skip_while(|id| **id != item.record.id).nth(1);
                @let anchor = next.map(|next| format!("#{next}")).unwrap_or_default();
                (row(visit, &reviewer, item, &format!("{}{anchor}", visit.address())))
            } }
        }
    };
    let keys = html! {
        p.keys { kbd { "j" } kbd { "k" } " move " kbd { "r" } " release " kbd { "x" } " reject" }
    };
    Ok(page.tools(keys).body(html! { (left_out) (queue.render(Reader::Reviewer, tools, rows)) }))
}

fn row(visit: &Visit, reviewer: &Reviewer, shown: &Explanation, back: &str) -> Markup {
    let record = &shown.record;
    html! {
        li.record id=(record.id) tabindex="-1" data-item {
            .about {
                (records::quote(record))
                (records::brief_facts(&visit.clock, record))
                dl.terms {
                    dt { "For" } dd { (holder(record.space.as_deref(), record.user.as_deref())) }
                    dt { "Held because" }
                    dd { ul {
                        @for reason in &record.reasons {
                            li { (sentence(reason.explain())) " " code.quiet { (reason) } }
                        }
                        // Such as a compromised key, which is no reason of the gate's.
                        @if shown.history.len() > 1 {
                            li { (shown.why.last().map_or("", String::as_str)) }
                        }
                    } }
                    @if !shown.contradicts.is_empty() {
                        dt.stressed { "Contradicts" }
                        dd { (related(&shown.contradicts, |id| reviewer.show(id), Reader::Reviewer)) }
                    }
                    @if shown.path.is_derived() {
                        dt { "The agent had read" } dd { (records::had_read(shown)) }
                    }
                    @if record.space.is_some() {
                        dt.stressed { "If released" } dd { "In use for every member of the space" }
                    } @else if record.audience == Audience::Tenant {
                        dt.stressed { "If released" }
                        dd { "A verified memory for every user of the tenant" }
                    }
                }
            }
            .buttons {
                (buttons(visit, record, back))
                a.button.small href=(Reader::Reviewer.address(record.id)) { "Details" }
            }
        }
    }
}

pub fn buttons(visit: &Visit, record: &Record, back: &str) -> Markup {
    let action = |path| link(path, &[("id", &record.id.to_string())]);
    html! {
        form method="post" action=(action("/quarantine/release")) {
            (visit.form_fields_to(back))
            @match (&record.space, record.audience) {
                // One stray key must not give every user a memory.
                (Some(_), _) => button.small data-key="r" data-focus-only { "Release to the space" },
                (None, Audience::Tenant) => button.small data-key="r" data-focus-only {
                    "Release to everyone"
                },
                (None, Audience::User) => button.small data-key="r" { "Release" },
            }
        }
        form method="post" action=(action("/quarantine/reject")) {
            (visit.form_fields_to(back))
            button.small.danger data-key="x" { "Reject" }
        }
    }
}

pub fn release(visit: &Visit) -> Result<Reply> {
    let decision = visit.reviewer()?.release(visit.require("id")?)?;
    let message = match decision.outcome {
        Outcome::Stored => "Released. It is in use now.",
        Outcome::Pending => "Released. It waits for its user to confirm it.",
        Outcome::Quarantined | Outcome::Rejected => {
            "Released, and the gate still keeps it out of use."
        }
    };
    Ok(Notice::done(message).at(visit.back()))
}

pub fn reject(visit: &Visit) -> Result<Reply> {
    let reviewer = visit.reviewer()?;
    let rejected = match members(visit)? {
        Some(members) => reviewer.reject_group(members),
        None => reviewer.reject(visit.require("id")?).map(|_| 1),
    };
    turned_down(visit, "Rejected", rejected)
}
