//! Sharing a memory with a space, approving what others offer, and withdrawing.

use maud::{Markup, html};
use memvouch::{
    Confirmation, Error, Filter, Lane, Member, Outcome, Record, Result, Run, Status, User,
};

use crate::{
    preview,
    reply::{Notice, Page, Reply},
    request::link,
    view::{
        paging::PAGE_SIZE,
        parts::{badge, button, panel},
        records::{self, EXCERPT_CHARS, and_more},
        sections::SPACES,
        text::{id, ids, words_of},
    },
    visit::Visit,
    words::{because, number, to_you},
};

pub fn address(space: &str) -> String {
    link("/space", &[("space", space)])
}

pub fn member(visit: &Visit) -> Result<Member> {
    visit.user()?.space(&visit.require::<String>("space")?)
}

fn action(record: &Record, verb: &str, fields: &[(&str, &str)]) -> String {
    let space = [("space", record.space.as_deref().unwrap_or_default())];
    link(&format!("/shared/{}/{verb}", record.id), &[&space, fields].concat())
}

/// The form on a memory's page, for a user who has a space.
pub fn form(visit: &Visit, user: &User, record: &Record) -> Result<Markup> {
    let can_be_shared = record.lane == Lane::Memories && record.status == Status::Active;
    let spaces = if can_be_shared { user.spaces()? } else { Vec::new() };
    Ok(html! { @if !spaces.is_empty() {
        (panel("Share it", html! {
            form.padded.filters method="post" action={ "/share/" (record.id) } {
                (visit.form_fields())
                label.grow { "Every member will see these words" select name="space" {
                    @for space in &spaces { option value=(space.name) { (memvouch::reveal(&space.name)) } }
                } }
                button { "Share" }
            }
        }))
    } })
}

/// A record of a space: its words, who stands behind it, and what the viewer can do.
pub fn row(visit: &Visit, record: &Record, in_use: &[Record]) -> Markup {
    let me = visit.viewer.as_user.user_id().unwrap_or_default();
    let (sharing, is_pending) = (record.sharing.as_ref(), record.status == Status::Pending);
    let needs_me = is_pending && sharing.is_some_and(|it| it.approved_by.iter().all(|by| by != me));
    let replaced = in_use.iter().filter(|old| is_pending && record.replaces.contains(&old.id));
    let digest = record.digest.map(|digest| digest.to_string()).unwrap_or_default();
    html! { li.record id=(record.id) {
        .about {
            (records::quote(record))
            ul.facts {
                li {
                    @if is_pending { (records::status(record.status)) " " }
                    @if record.possibly_outdated { (badge("held", "Possibly outdated")) " " }
                    @if let Some(sharing) = sharing {
                        "From " (id(&sharing.by))
                        @if !sharing.approved_by.contains(&sharing.by) { "'s agent" } " "
                    }
                    (visit.clock.relative(record.created_at))
                }
                @if let Some(sharing) = sharing.filter(|it| !it.approved_by.is_empty()) {
                    li { "Approved by " (ids(&sharing.approved_by)) }
                }
                @if let Some(sharing) = sharing.filter(|_| is_pending) {
                    li { "Needs " (number(sharing.approvals)) " in all" }
                }
            }
            @for old in replaced { dl.terms {
                dt.stressed { "Would replace" } dd { q { (words_of(&old.text, EXCERPT_CHARS)) } }
            } }
        }
        .buttons {
            @if needs_me {
                (button(visit, &action(record, "approve", &[("digest", &digest)]), "small", "Approve"))
                (button(visit, &action(record, "reject", &[]), "small", "Turn down"))
            }
            @if sharing.is_some_and(|it| it.by == me) {
                a.button.small.danger href=(action(record, "withdraw", &[])) { "Withdraw" }
            }
        }
    } }
}

/// What waits for the user's approval, in each of their spaces that has any.
pub fn waiting(visit: &Visit, user: &User) -> Result<Vec<Markup>> {
    let mut panels = Vec::new();
    for space in user.spaces()? {
        let member = user.space(&space.name)?;
        let offers = member.waiting()?;
        if !offers.is_empty() {
            let title = html! { "Offered to " a href=(address(&space.name)) { (id(&space.name)) } };
            panels.push(panel(title, offered(visit, &member, &offers)?));
        }
    }
    Ok(panels)
}

/// The first page of some offers, each with what it would replace.
pub fn offered(visit: &Visit, member: &Member, offers: &[Record]) -> Result<Markup> {
    let replacing = offers.iter().any(|offer| !offer.replaces.is_empty());
    let in_use = if replacing { member.list(&Filter::default())?.memories } else { Vec::new() };
    Ok(html! {
        ul.records { @for offer in offers.iter().take(PAGE_SIZE) { (row(visit, offer, &in_use)) } }
        (and_more(offers.len()))
    })
}

pub fn share(visit: &Visit) -> Result<Reply> {
    let decision = member(visit)?.share(visit.id()?, None)?;
    let why = to_you(&because(&decision.reasons));
    let notice = match decision.outcome {
        Outcome::Stored => Notice::done("Shared."),
        Outcome::Pending => Notice::done("Offered. It is in use once enough members approve."),
        Outcome::Quarantined => Notice::warning(format!("That waits for a reviewer: {why}.")),
        Outcome::Rejected => return Err(Error::Invalid(format!("not shared: {why}"))),
    };
    Ok(notice.at(address(&visit.require::<String>("space")?)))
}

pub fn approve(visit: &Visit) -> Result<Reply> {
    let (member, id) = (member(visit)?, visit.id()?);
    let Some(offer) = member.waiting()?.into_iter().find(|offer| offer.id == id) else {
        return Ok(Notice::stale().at(visit.back()));
    };
    let mut confirmation = Confirmation::of(&offer);
    confirmation.digest = Some(visit.require("digest")?);
    let notice = match member.confirm(&confirmation).map(|decision| decision.outcome) {
        Err(Error::Conflict(_)) => Notice::stale(),
        Ok(Outcome::Stored) => Notice::done("Approved. It is in use now."),
        outcome => outcome.map(|_| Notice::done("Approved. It waits for other members."))?,
    };
    Ok(notice.at(visit.back()))
}

pub fn reject(visit: &Visit) -> Result<Reply> {
    let notice = match member(visit)?.reject(visit.id()?) {
        Err(Error::Conflict(_)) => Notice::stale(),
        decision => decision.map(|_| Notice::done("Turned down, for everyone."))?,
    };
    Ok(notice.at(visit.back()))
}

pub fn preview(visit: &Visit) -> Result<Reply> {
    let report = member(visit)?.withdraw(visit.id()?, Run::Preview)?;
    let page = Page::new(SPACES, "Withdraw this?")
        .lead("It is erased from the space, for everyone. Your own memory of it stays.");
    Ok(page.body(html! {
        (records::previewed(visit, &report.changes, records::Reader::User)?)
        form.buttons method="post" {
            (preview::fields(visit, &report))
            button.primary.danger { "Withdraw" }
            a.button href=(address(visit.get("space").unwrap_or_default())) { "Cancel" }
        }
    }))
}

pub fn withdraw(visit: &Visit) -> Result<Reply> {
    member(visit)?.withdraw(visit.id()?, Run::Apply)?;
    Ok(Notice::done("Withdrawn.").at(address(visit.get("space").unwrap_or_default())))
}
