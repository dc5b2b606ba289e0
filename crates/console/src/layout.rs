//! The frame around every page.

use maud::{DOCTYPE, Markup, html};
use memvouch::{Bearer, Reviewer, User};

use crate::{
    assets,
    reply::{Notice, Page},
    view::{
        icons,
        parts::callout,
        records::{EXCERPT_CHARS, restore_button},
        sections::*,
        text::{id, words_of},
    },
    visit::Visit,
};

/// The menu is on every page, so it counts no further than this.
const COUNT_MAX: usize = 99;

fn document(title: &str, body: Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                // Phones would otherwise make links of numbers and addresses in memory text.
                meta name="format-detection" content="telephone=no, address=no, email=no, date=no";
                title { (title) " · Memvouch" }
                link rel="icon" href=(assets::address("icon.svg"));
                link rel="stylesheet" href=(assets::address("console.css"));
                script defer src=(assets::address("console.js")) {}
            }
            body { (body) }
        }
    }
}

fn brand() -> Markup {
    html! { a.brand href="/" { (icons::SHIELD) "Memvouch" } }
}

/// A page for someone who is not signed in.
pub fn plain(title: &str, body: Markup) -> Markup {
    document(title, html! { main.door { (brand()) .card.padded.stack { h1 { (title) } (body) } } })
}

pub fn refusal(cause: &str) -> Markup {
    plain("That did not work", callout("bad", cause))
}

pub fn page(visit: &Visit, page: &Page, notice: Option<&Notice>) -> Markup {
    let above = page.section.filter(|section| section.name != page.title);
    document(
        page.title,
        html! {
            a.skip href="#content" { "Skip to content" }
            .frame {
                header.side {
                    (brand())
                    button.menu-button popovertarget="menu" { (icons::MENU) "Menu" }
                    nav #menu popover aria-label="Main" {
                        (menu(visit, page.section)) (account(visit))
                    }
                }
                main #content tabindex="-1" {
                    @if let Some(notice) = notice { (tell(visit, notice)) }
                    .heading {
                        div {
                            @if let Some(section) = above {
                                a.above href=(section.address) { (section.name) }
                            }
                            h1 { (page.title) }
                            @if let Some(lead) = &page.lead { p.lead { (lead) } }
                        }
                        @if let Some(tools) = &page.tools { .buttons { (tools) } }
                    }
                    (page.body)
                }
            }
        },
    )
}

fn tell(visit: &Visit, notice: &Notice) -> Markup {
    let replaced = notice.replaced.iter().filter_map(|id| visit.user().ok()?.show(*id).ok());
    html! {
        .notice.warn[notice.is_warning].good[!notice.is_warning] role="status" {
            p { (notice.message) }
            @if let Some(undo) = &notice.undo { a.button.small href=(undo) { "Undo" } }
            @for old in replaced {
                .spread {
                    p { "It replaces " q { (words_of(&old.record.text, EXCERPT_CHARS)) } }
                    (restore_button(visit, &old.record, "Undo"))
                }
            }
        }
    }
}

fn menu(visit: &Visit, current: Option<Section>) -> Markup {
    let entries = |heading: &str, entries: &[(Section, usize)]| {
        html! {
            div {
                p.menu-heading { (heading) }
                ul { @for (section, waiting) in entries {
                    @let is_current = current.is_some_and(|c| c.address == section.address);
                    li { a href=(section.address) aria-current=[is_current.then_some("page")] {
                        (section.icon) (section.name)
                        @if *waiting > 0 { " " span.count { (brief(*waiting)) } }
                    } }
                } }
            }
        }
    };
    // A count that cannot be read is left out: the page itself says what is wrong.
    html! {
        @if let Ok(user) = visit.user() {
            (entries("Memory", &own_sections(&user)))
        }
        @if let Ok(reviewer) = visit.reviewer() {
            (entries("Review", &review_sections(visit, &reviewer)))
        }
    }
}

/// Each with how much waits there. Spaces are shown only to those who have one.
fn own_sections(user: &User) -> Vec<(Section, usize)> {
    let (tally, spaces) = (user.tally().unwrap_or_default(), user.spaces().unwrap_or_default());
    let offers = spaces.iter().filter_map(|space| user.space(&space.name).ok()?.waiting().ok());
    let mut sections = vec![
        (MEMORY, 0),
        (CHATS, 0),
        (WAITING, tally.pending + offers.flatten().count()),
        (CONFLICTS, user.conflict_count().unwrap_or(0)),
        (EXPIRING, tally.expiring),
    ];
    sections.extend(spaces.first().map(|_| (SPACES, 0)));
    sections.extend([(HISTORY, 0), (DATA, 0)]);
    sections
}

fn review_sections(visit: &Visit, reviewer: &Reviewer) -> Vec<(Section, usize)> {
    // A server looks for alerts in the background. On a local store nothing else does.
    let alerts = match visit.console.door.owner() {
        Some(_) => reviewer.alerts(None).map(|alerts| alerts.len()),
        None => reviewer.alert_count(),
    };
    let mut sections = vec![
        (OVERVIEW, 0),
        (QUARANTINE, reviewer.quarantine_size(COUNT_MAX + 1).unwrap_or(0)),
        (ALERTS, alerts.unwrap_or(0)),
        (TRACE, 0),
        (INCIDENTS, 0),
        (TIMELINE, 0),
    ];
    sections.extend(reviewer.spaces().unwrap_or_default().first().map(|_| (ALL_SPACES, 0)));
    sections.push((INTEGRITY, 0));
    sections
}

fn brief(count: usize) -> String {
    if count > COUNT_MAX { format!("{COUNT_MAX}+") } else { count.to_string() }
}

/// Who a bearer is, as a person would say it.
pub fn who(bearer: &Bearer) -> Markup {
    html! { @match bearer.user_id() {
        Some(user) => strong { (id(user)) },
        None => { "a reviewer of " strong { (id(bearer.tenant())) } }
    } }
}

fn account(visit: &Visit) -> Markup {
    html! {
        .account {
            p { span.quiet { "Signed in as " } (who(&visit.viewer.as_user)) }
            form.buttons method="post" action="/sign-out" {
                @if visit.console.door.owner().is_some() {
                    a.button.small href=(TIMELINE.address) { "Switch user" }
                }
                button.small { "Sign out" }
            }
        }
    }
}
