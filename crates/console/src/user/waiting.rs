//! Pending records: the user confirms each exact text, or dismisses it.

use maud::{Markup, html};
use memvouch::{
    Confirmation, Error, Explanation, Filter, Reason, Record, Result, Status, User, overview::Group,
};

use super::sharing;
use crate::{
    bulk::{all_of, members, turned_down},
    reply::{Notice, Page, Reply},
    request::link,
    view::{
        details::related,
        held::Queue,
        paging::{PAGE_SIZE, cursor_links},
        parts::{button, empty, panel, withheld},
        records::{self, Reader},
        sections::{MEMORY, WAITING},
    },
    visit::Visit,
    words::{because, count, number, sentence, to_you},
};

pub fn list(visit: &Visit) -> Result<Reply> {
    let user = visit.user()?;
    let queue = Queue::read(visit, |held| user.pending_groups(held))?;
    let dismiss_all = |group: &Group| {
        let action = all_of("/waiting/dismiss", group);
        let label = format!("Dismiss all {}", number(group.records.total));
        html! { @if group.records.total > 1 { (button(visit, &action, "small", &label)) } }
    };
    let mut filter = Filter::status(Status::Quarantined);
    (filter.newest_first, filter.limit, filter.cursor) =
        (true, Some(PAGE_SIZE), visit.parse("cursor")?);
    let (held, offers) = (user.list(&filter)?, sharing::waiting(visit, &user)?);
    let page = Page::new(WAITING, WAITING.name).lead(
        "None of this is in use. Confirm only what you know to be true: a page or an email may \
         have put the words there.",
    );
    let refused = link(MEMORY.address, &[("status", Status::Rejected.as_str())]);
    let page = page.tools(html! { a.button href=(refused) { "What was turned down" } });
    Ok(page.body(html! {
        @if queue.is_empty() && offers.is_empty() {
            (empty(WAITING.icon, "Nothing is waiting", "When the agent wants something remembered \
                that only you can vouch for, it appears here."))
        }
        (queue.render(Reader::User, dismiss_all, |group| choices(visit, &user, group)))
        @for panel in &offers { (panel) }
        (withheld(held.withheld))
        @if held.records().next().is_some() {
            (panel("Held for a reviewer", html! { ul.records { @for record in held.records() {
                li.record {
                    .about {
                        (records::quote(record))
                        (records::brief_facts(&visit.clock, record))
                        dl.terms { dt { "Held because" } dd { (held_because(record)) } }
                    }
                    .buttons {
                        a.button.small href=(Reader::User.address(record.id)) { "Details" }
                        (records::forget_button(record))
                    }
                }
            } } }))
        }
        (cursor_links(visit, held.next.as_deref()))
    }))
}

pub fn asks_to_forget(record: &Record) -> bool {
    record.reasons.contains(&Reason::AsksToForget)
}

fn held_because(record: &Record) -> String {
    sentence(&to_you(&because(&record.reasons)))
}

/// Each tick box stands beside its whole text, and the form carries only what is ticked.
fn choices(visit: &Visit, user: &User, group: &Group) -> Markup {
    let (shown, form) = (&group.records.items, format!("confirm-{}", group.members.key));
    html! {
        ul.records { @for shown in shown {
            @let record = &shown.record;
            li.record id=(record.id) {
                @if group.records.items.len() > 1 && !asks_to_forget(record) {
                    label.choice {
                        input type="checkbox" name="shown" value=(as_shown(record)) form=(form)
                            autocomplete="off" aria-labelledby={ (record.id) "-text" };
                    }
                }
                .about {
                    div id={ (record.id) "-text" } {
                        div data-end {} (records::quote(record)) div data-end {}
                    }
                    (records::brief_facts(&visit.clock, record))
                    (terms(user, shown))
                }
                .buttons {
                    (buttons(visit, record))
                    @if !asks_to_forget(record) {
                        a.button.small href={ (Reader::User.address(record.id)) "#edit" } {
                            "Reword"
                        }
                    }
                }
            }
        } }
        @if shown.len() > 1 {
            footer { form.buttons id=(form) method="post" action="/waiting/confirm" {
                (visit.form_fields())
                button.small type="button" data-tick-seen hidden { "Tick those I have seen" }
                button.small { "Confirm ticked" }
            } }
        }
    }
}

/// A record's id with its digest, which binds its text and terms as they stand on the page.
fn as_shown(record: &Record) -> String {
    format!("{}.{}", record.id, record.digest.map(|digest| digest.to_string()).unwrap_or_default())
}

pub fn confirm_button(visit: &Visit, record: &Record) -> Markup {
    let (class, yes) =
        if asks_to_forget(record) { ("small danger", "Yes, forget") } else { ("small", "Confirm") };
    button(visit, &link("/waiting/confirm", &[("shown", &as_shown(record))]), class, yes)
}

pub fn buttons(visit: &Visit, record: &Record) -> Markup {
    let dismiss = link("/waiting/dismiss", &[("id", &record.id.to_string())]);
    html! { (confirm_button(visit, record)) (button(visit, &dismiss, "small", "Dismiss")) }
}

/// All that confirming would do, and what led to the record.
pub fn terms(user: &User, shown: &Explanation) -> Markup {
    let record = &shown.record;
    let others = |ids: &[_]| related(ids, |id| user.show(id), Reader::User);
    if asks_to_forget(record) {
        return html! { dl.terms {
            dt.stressed { "Would forget" } dd { (others(&record.replaces)) }
            dt { "If confirmed" } dd { "Out of use at once, and erased after a week" }
        } };
    }
    let mut contradicts = shown.contradicts.clone();
    contradicts.retain(|id| !record.replaces.contains(id));
    html! {
        dl.terms {
            @if !record.replaces.is_empty() {
                dt.stressed { "Would replace" } dd { (others(&record.replaces)) }
            }
            @if !contradicts.is_empty() {
                dt.stressed { "Contradicts" } dd { (others(&contradicts)) }
            }
            @if let Some(source) = &shown.copied_from {
                dt { "Repeats" } dd { (records::source(source)) }
            }
            @if shown.path.is_derived() {
                dt { "The agent had read" } dd { (records::had_read(shown)) }
            }
            // The line above says as much.
            @if record.reasons.iter().any(|reason| *reason != Reason::Tainted) {
                dt { "Held because" } dd { (held_because(record)) }
            }
            dt { "If confirmed" }
            dd {
                "A verified memory for you alone, kept "
                @match record.ttl_days {
                    Some(days) => { "for " (count(days as usize, "day")) }
                    None => "for good",
                }
            }
        }
    }
}

pub fn confirm(visit: &Visit) -> Result<Reply> {
    let user = visit.user()?;
    let confirmations = visit.all("shown").map(|shown| {
        let (id, digest) = shown.split_once('.').unwrap_or((shown, ""));
        let record = user.show(id.parse().map_err(Error::Invalid)?)?.record;
        let mut confirmation = Confirmation::of(&record);
        confirmation.digest = Some(digest.parse().map_err(Error::Invalid)?);
        Ok(confirmation)
    });
    let (mut confirmed, mut changed, mut forgot) = (0, 0, false);
    for confirmation in confirmations.collect::<Result<Vec<_>>>()? {
        match user.confirm(&confirmation) {
            Err(Error::Conflict(_)) => changed += 1,
            decision => {
                forgot |= decision?.reasons.contains(&Reason::AsksToForget);
                confirmed += 1;
            }
        }
    }
    let notice = match (confirmed, changed) {
        (0, 0) => Notice::warning("Nothing was ticked."),
        (1, 0) if forgot => Notice::done("Forgotten.").undone_at("/forgotten".into()),
        (_, 0) => Notice::done(format!("Confirmed {}.", count(confirmed, "memory"))),
        _ => Notice::warning(format!(
            "Confirmed {confirmed}. Left {changed} that had changed meanwhile: look again."
        )),
    };
    Ok(notice.at(visit.back()))
}

pub fn dismiss(visit: &Visit) -> Result<Reply> {
    let user = visit.user()?;
    let dismissed = match members(visit)? {
        Some(members) => user.reject_group(members),
        None => user.reject(visit.require("id")?).map(|_| 1),
    };
    turned_down(visit, "Dismissed", dismissed)
}
