//! What the user typed in past chats: to search, and to erase by turn, chat or period.

use jiff::civil::Date;
use maud::{Markup, html};
use memvouch::{Error, Record, Report, Result, Run, TurnFilter, TurnQuery};

use super::{choices::reminder, forget};
use crate::{
    reply::{Page, Reply},
    request::link,
    view::{
        icons,
        paging::{PAGE_SIZE, cursor_links},
        parts::{Tab, empty, panel_with, tabs, withheld},
        records,
        sections::CHATS,
    },
    visit::Visit,
};

/// The fields that choose turns. A search only ranks them, so it chooses none to erase.
const CHOOSING: [&str; 3] = ["chat", "from", "to"];

/// Both days count whole, in the viewer's zone.
fn chosen(visit: &Visit) -> Result<TurnFilter> {
    let refuse = |error: jiff::Error| Error::Invalid(error.to_string());
    let start = |day: Date| visit.clock.zone.to_timestamp(day.into());
    let end = |day: Date| start(day.tomorrow()?);
    let mut filter = TurnFilter::default();
    filter.chat = visit.parse("chat")?;
    filter.since = visit.parse("from")?.map(start).transpose().map_err(refuse)?;
    filter.until = visit.parse("to")?.map(end).transpose().map_err(refuse)?;
    Ok(filter)
}

fn with_choice(visit: &Visit, path: &str) -> String {
    link(path, &CHOOSING.map(|field| (field, visit.get(field).unwrap_or_default())))
}

pub fn list(visit: &Visit) -> Result<Reply> {
    let mut wanted = TurnQuery::default();
    (wanted.filter, wanted.limit) = (chosen(visit)?, Some(PAGE_SIZE));
    (wanted.query, wanted.cursor) = (visit.parse("q")?, visit.parse("cursor")?);
    let user = visit.user()?;
    let found = user.turns(&wanted)?;
    let is_chosen = wanted.filter != TurnFilter::default();
    let tools = html! { @if wanted.query.is_none() && !found.turns.is_empty() {
        a.button.danger href=(with_choice(visit, "/chats/forget")) {
            (if is_chosen { "Forget all of these…" } else { "Forget all past chats…" })
        }
    } };
    let page = Page::new(CHATS, CHATS.name).tools(tools).lead(
        "What you typed, which your assistant can look back on. Its replies, and what you pasted, \
         are not kept.",
    );
    Ok(page.body(html! {
        (reminder(visit, user.choices()?))
        (search(visit))
        @if is_chosen || wanted.query.is_some() {
            p { a href=(CHATS.address) { "Show every chat" } }
        }
        (withheld(found.withheld))
        @if found.turns.is_empty() {
            @if is_chosen || wanted.query.is_some() {
                (empty(icons::SEARCH, "Nothing matches", "Try other words, or other days."))
            } @else {
                (empty(CHATS.icon, "No past chats", "If your app keeps them, they appear here."))
            }
        }
        @for turns in found.turns.chunk_by(|one, other| one.session == other.session) {
            (chat(visit, turns))
        }
        (cursor_links(visit, found.next.as_deref()))
    }))
}

fn search(visit: &Visit) -> Markup {
    html! {
        form.filters role="search" action=(CHATS.address) {
            input type="hidden" name="chat" value=[visit.get("chat")];
            label.grow {
                "Search" input type="search" name="q" value=[visit.get("q")] data-key="/";
            }
            label { "From" input type="date" name="from" value=[visit.get("from")]; }
            label { "To" input type="date" name="to" value=[visit.get("to")]; }
            button { "Search" }
        }
    }
}

/// Turns of one chat that stand together in the list.
fn chat(visit: &Visit, turns: &[Record]) -> Markup {
    let id = turns[0].session.to_string();
    let tools = html! { .buttons {
        @if visit.get("chat").is_none() {
            a.button.small href=(link(CHATS.address, &[("chat", &id)])) { "Whole chat" }
        }
        a.button.small.danger href=(link("/chats/forget", &[("chat", &id)])) { "Forget this chat" }
    } };
    let rows = html! { ul.records { @for turn in turns {
        li.record id=(turn.id) {
            .about { (records::quote(turn)) p.facts { (visit.clock.exact(turn.said_at)) } }
            .buttons { (records::forget_button(turn)) }
        }
    } } };
    panel_with(visit.clock.format(turns[0].said_at, "%A %-d %B %Y"), tools, rows)
}

fn erase(visit: &Visit, run: Run) -> Result<Report> {
    match visit.get("keep") {
        Some(_) => visit.user()?.forget_turns_alone(&chosen(visit)?, run),
        None => visit.user()?.forget_turns(&chosen(visit)?, run),
    }
}

pub fn preview(visit: &Visit) -> Result<Reply> {
    let report = erase(visit, Run::Preview)?;
    let choices = [("", "With what is remembered from them"), ("memories", "The messages alone")];
    let page = Page::new(CHATS, "Forget these messages?").lead("This cannot be undone.");
    Ok(page.body(html! {
        (tabs(visit, "keep", visit.get("keep").unwrap_or_default(), choices.map(Tab::from)))
        (forget::question(visit, &report, CHATS.address)?)
    }))
}

pub fn forget(visit: &Visit) -> Result<Reply> {
    Ok(forget::done(erase(visit, Run::Apply)?))
}
