//! One of the user's records: its story, and changing it.

use maud::{Markup, html};
use memvouch::{
    Cause, Class, Decision, Error, Explanation, Lane, Outcome, Reason, Record, RecordId, Result,
    Status, User, overview::UNSAID_DAYS,
};

use super::{sharing, waiting};
use crate::{
    reply::{Notice, Page, Reply},
    view::{
        details,
        parts::{button, panel, text_box},
        records::{self, Reader},
        sections::MEMORY,
    },
    visit::Visit,
    words::{because, to_you},
};

/// How many replaced records a notice quotes. The new record's page has them all.
const REPLACED_MAX: usize = 3;

/// What the user's own write took out of use, besides the record that they were correcting.
fn replaced(user: &User, new: &Record, corrected: Option<RecordId>) -> Vec<RecordId> {
    let others = new.replaces.iter().rev().filter(|id| Some(**id) != corrected);
    let shown = others.filter_map(|id| user.show(*id).ok());
    let gone = shown.filter(|old| can_be_restored(old) && old.record.text != new.text);
    gone.map(|old| old.record.id).take(REPLACED_MAX).collect()
}

/// What to say about the user's own write. A refusal is an error, which hands the text back.
pub fn written(user: &User, decision: &Decision, corrected: Option<RecordId>) -> Result<Notice> {
    let why = to_you(&because(&decision.reasons));
    Ok(match decision.outcome {
        // What a repeated memory replaces, it replaced long ago.
        Outcome::Stored if decision.reasons.contains(&Reason::Duplicate) => {
            Notice::done("That was remembered already, and is kept for good.")
        }
        Outcome::Stored => Notice {
            replaced: replaced(user, &decision.memory, corrected),
            ..Notice::done("Saved, and kept for good.")
        },
        Outcome::Pending => Notice::warning(format!("That waits for you to confirm it: {why}.")),
        Outcome::Quarantined => Notice::warning(format!("That waits for a reviewer: {why}.")),
        Outcome::Rejected => return Err(Error::Invalid(format!("not saved: {why}"))),
    })
}

fn can_be_edited(record: &Record) -> bool {
    matches!(record.status, Status::Active | Status::Pending | Status::Expired)
        && record.class != Class::Policy
        && record.lane != Lane::History
        && !waiting::asks_to_forget(record)
}

fn can_be_restored(shown: &Explanation) -> bool {
    let was_in_use = shown.history.iter().any(|step| step.status == Status::Active);
    was_in_use
        && match (shown.record.status, shown.history.last().map(|step| step.cause)) {
            (Status::Superseded, _) => shown.record.lane == Lane::Memories,
            (status, cause) => status == Status::Disabled && cause == Some(Cause::AskedToForget),
        }
}

/// Notes have no such button: one click must not turn the agent's words into the user's own.
fn keep_button(visit: &Visit, record: &Record) -> Markup {
    let runs_out = record.expires_at.is_some();
    let is_old =
        visit.clock.now.duration_since(record.said_at).as_hours() / 24 >= UNSAID_DAYS.into();
    let is_own = record.lane == Lane::Memories && record.status != Status::Pending;
    html! {
        @if (runs_out || is_old) && is_own && can_be_edited(record) {
            @let label = if runs_out { "Keep for good" } else { "Still true" };
            (button(visit, &format!("/memory/{}/keep", record.id), "small", label))
        }
    }
}

/// Records in a list, each with what its user can do to it.
pub fn rows<'a>(visit: &Visit, records: impl IntoIterator<Item = &'a Record>) -> Markup {
    html! {
        ul.records { @for record in records {
            (records::row(&visit.clock, record, Reader::User, html! {
                (keep_button(visit, record))
                @if can_be_edited(record) {
                    a.button.small href={ (Reader::User.address(record.id)) "#edit" } { "Correct" }
                }
                (records::forget_button(record))
            }))
        } }
    }
}

/// The same under a heading, unless there are none.
pub fn group(visit: &Visit, title: &str, records: &[Record]) -> Markup {
    html! { @if !records.is_empty() { (panel(title, rows(visit, records))) } }
}

pub fn edit(visit: &Visit) -> Result<Reply> {
    let (user, id) = (visit.user()?, visit.id()?);
    let decision = match user.edit(id, &visit.typed()) {
        Err(Error::Conflict(_)) => {
            let cause = "what you were correcting has been replaced or forgotten meanwhile";
            return Err(Error::Conflict(cause.into()));
        }
        decision => decision?,
    };
    Ok(written(&user, &decision, Some(id))?.at(Reader::User.address(decision.memory.id)))
}

pub fn keep(visit: &Visit) -> Result<Reply> {
    let (user, id) = (visit.user()?, visit.id()?);
    let decision = user.edit(id, &user.show(id)?.record.text)?;
    Ok(written(&user, &decision, Some(id))?.at(visit.back()))
}

pub fn restore(visit: &Visit) -> Result<Reply> {
    let (user, id) = (visit.user()?, visit.id()?);
    let before = user.show(id)?.record.replaces;
    let mut back = match user.reinstate(id) {
        Err(Error::Conflict(_)) => return Ok(Notice::stale().at(visit.back())),
        decision => decision?.memory,
    };
    back.replaces.retain(|other| !before.contains(other));
    let replaced = replaced(&user, &back, None);
    Ok(Notice { replaced, ..Notice::done("That is back in use.") }.at(visit.back()))
}

pub fn show(visit: &Visit) -> Result<Reply> {
    let (user, id, clock) = (visit.user()?, visit.id()?, &visit.clock);
    let (shown, history) = (user.show(id)?, user.history(Some(id))?);
    let (record, address) = (&shown.record, Reader::User.address(id));
    let (title, edit_label) = match record.lane {
        Lane::Memories | Lane::Shared => {
            ("Memory", "Saving makes a new version, which is kept for good.")
        }
        Lane::History => ("From a past chat", ""),
        Lane::Notes | Lane::Documents => (
            "The agent's note",
            "Saving makes this a memory in your own name. Save only what you know to be true.",
        ),
    };
    let buttons = html! {
        @if can_be_restored(&shown) { (records::restore_button(visit, record, "Restore")) }
        (keep_button(visit, record))
        (records::forget_button(record))
    };
    Ok(Page::new(MEMORY, title).body(html! {
        (details::summary(clock, &shown, Reader::User, buttons))
        @if record.status == Status::Pending {
            (panel("Waiting for you", html! {
                .padded.stack {
                    (waiting::terms(&user, &shown)) .buttons { (waiting::buttons(visit, record)) }
                }
            }))
        }
        @if record.status == Status::Active && record.digest.is_some() {
            (panel("Make it a memory", html! {
                .padded.stack {
                    (waiting::terms(&user, &shown)) .buttons { (waiting::confirm_button(visit, record)) }
                }
            }))
        }
        @if can_be_edited(record) {
            (panel("Correct it", html! {
                form #edit.stack.padded method="post" action=(address) {
                    (visit.form_fields())
                    (text_box(edit_label, &record.text))
                    .buttons { button.primary { "Save" } }
                }
            }))
        }
        (sharing::form(visit, &user, record)?)
        (details::provenance(clock, &shown, |id| user.show(id), Reader::User))
        (panel(
            "Changes",
            records::changes(clock, history.iter().rev(), Reader::User, |_| html! {}),
        ))
    }))
}
