//! One of the user's records: its story, and changing it.

use axum::http::StatusCode;
use maud::{Markup, html};
use memvouch::{Class, Decision, Error, Lane, Outcome, Record, RecordId, Result, Status};

use super::waiting;
use crate::{
    reply::{Notice, Page, Reply},
    view::{
        details,
        parts::{button, callout, panel},
        records::{self, Reader},
        sections::MEMORY,
    },
    visit::Visit,
    words::{because, sentence},
};

/// Typed text that was not kept, handed back with the reason.
pub struct Draft {
    text: String,
    problem: String,
}

impl Draft {
    /// A text box that holds the draft, or else `text`.
    pub fn field(draft: Option<&Self>, label: &str, text: &str) -> Markup {
        html! {
            @if let Some(draft) = draft { (callout("bad", &draft.problem)) }
            label {
                (label)
                textarea name="text" rows="3" dir="auto" required autofocus[draft.is_some()] {
                    (draft.map_or(text, |draft| &draft.text))
                }
            }
        }
    }
}

/// What to say about the user's own write, and its record; or the text to hand back.
pub fn written(
    decision: Result<Decision>,
    text: String,
) -> Result<std::result::Result<(Notice, RecordId), Draft>> {
    let Decision { outcome, reasons, memory, .. } = match decision {
        Err(error @ (Error::Invalid(_) | Error::Busy | Error::Model(_) | Error::Storage(_))) => {
            return Ok(Err(Draft { text, problem: sentence(&error.to_string()) }));
        }
        decision => decision?,
    };
    let why = because(&reasons);
    let notice = match outcome {
        Outcome::Stored => Notice::done("Saved, and kept for good."),
        Outcome::Pending => Notice::warning(format!("That waits for you to confirm it: {why}.")),
        Outcome::Quarantined => Notice::warning(format!("That waits for a reviewer: {why}.")),
        Outcome::Rejected => return Ok(Err(Draft { text, problem: format!("Not saved: {why}.") })),
    };
    Ok(Ok((notice, memory.id)))
}

fn can_be_edited(record: &Record) -> bool {
    matches!(record.status, Status::Active | Status::Pending | Status::Expired)
        && record.class != Class::Policy
}

/// Notes have no such button: one click must not turn the agent's words into the user's own.
pub fn keep_button(visit: &Visit, record: &Record) -> Markup {
    let runs_out = record.expires_at.is_some() && record.status != Status::Pending;
    html! {
        @if runs_out && can_be_edited(record) && record.trust.lane() == Lane::Memories {
            (button(visit, &format!("/memory/{}/keep", record.id), "small", "Keep for good"))
        }
    }
}

pub fn show(visit: &Visit) -> Result<Reply> {
    show_with(visit, None)
}

pub fn edit(visit: &Visit) -> Result<Reply> {
    let text = visit.typed("text");
    match written(visit.user()?.edit(visit.id()?, &text), text)? {
        Ok((notice, id)) => Ok(notice.at(Reader::User.address(id))),
        Err(draft) => show_with(visit, Some(draft)),
    }
}

pub fn keep(visit: &Visit) -> Result<Reply> {
    let (user, id) = (visit.user()?, visit.id()?);
    let text = user.show(id)?.record.text;
    Ok(match written(user.edit(id, &text), text)? {
        Ok((notice, _)) => notice.at(visit.back()),
        Err(draft) => Notice::warning(draft.problem).at(visit.back()),
    })
}

fn show_with(visit: &Visit, draft: Option<Draft>) -> Result<Reply> {
    let (user, id, clock) = (visit.user()?, visit.id()?, &visit.clock);
    let (shown, history) = (user.show(id)?, user.history(Some(id))?);
    let (record, address) = (&shown.record, Reader::User.address(id));
    let (title, edit_label) = match record.trust.lane() {
        Lane::Memories | Lane::History => {
            ("Memory", "Saving makes a new version, which is kept for good.")
        }
        Lane::Notes => (
            "The agent's note",
            "Saving makes this a memory in your own name. Save only what you know to be true.",
        ),
    };
    let status = if draft.is_some() { StatusCode::UNPROCESSABLE_ENTITY } else { StatusCode::OK };
    Ok(Page::new(MEMORY, title).status(status).body(html! {
        (details::summary(clock, &shown, Reader::User, html! {
            (keep_button(visit, record))
            @if record.status != Status::Erased {
                a.button.small.danger href={ (address) "/forget" } { "Forget" }
            }
        }))
        @if record.status == Status::Pending {
            (panel("Waiting for you", html! {
                .padded.stack {
                    (waiting::terms(&user, &shown)) .buttons { (waiting::buttons(visit, record)) }
                }
            }))
        }
        @if can_be_edited(record) {
            (panel("Edit", html! {
                form #edit.stack.padded method="post" action=(address) {
                    (visit.form_fields())
                    (Draft::field(draft.as_ref(), edit_label, &record.text))
                    .buttons { button.primary { "Save" } }
                }
            }))
        }
        (details::provenance(clock, &shown, |id| user.show(id), Reader::User))
        (panel(
            "History",
            records::changes(clock, history.iter().rev(), Reader::User, |_| html! {}),
        ))
    }))
}
