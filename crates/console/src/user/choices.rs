//! Pausing memory, and choosing what is remembered.

use maud::{Markup, html};
use memvouch::{Choices, Result, policy::CaptureMode};

use crate::{
    reply::{Notice, Reply},
    view::{
        parts::{button, panel},
        sections::DATA,
    },
    visit::Visit,
};

const MODES: [(CaptureMode, &str); 3] = [
    (CaptureMode::All, "What I say about myself, and my past chats"),
    (CaptureMode::Explicit, "Only what I ask it to remember"),
    (CaptureMode::Off, "Nothing new"),
];

/// Says that memory is off or limited, on the pages that would otherwise seem to have a fault.
pub fn reminder(visit: &Visit, choices: Choices) -> Markup {
    html! {
        @if choices.paused {
            .callout.warn.spread {
                p { "Memory is paused: your assistant neither sees nor adds to any of this." }
                (button(visit, "/data/resume", "small", "Resume"))
            }
        } @else if let Some((_, mode)) = MODES[1..].iter().find(|it| it.0 == choices.capture) {
            p.callout.info {
                "You have chosen " q { (mode) } ". " a href=(DATA.address) { "Change that" }
            }
        }
    }
}

pub fn panels(visit: &Visit, choices: Choices) -> Markup {
    html! { .columns {
        (panel("What to remember", html! {
            form.padded.stack method="post" action="/data/capture" {
                (visit.form_fields())
                @for (mode, label) in MODES {
                    label.choice {
                        input type="radio" name="mode" value=(mode) autocomplete="off"
                            checked[mode == choices.capture];
                        (label)
                    }
                }
                p.quiet { "What is remembered already stays in use. Your app may keep less." }
                .buttons { button { "Save" } }
            }
        }))
        (panel("Pause", html! { .padded.stack {
            p {
                "While memory is paused, your assistant recalls nothing about you. What you type \
                meanwhile is never remembered, and nothing is erased."
            }
            .buttons { @if choices.paused {
                (button(visit, "/data/resume", "primary", "Resume"))
            } @else {
                (button(visit, "/data/pause", "", "Pause memory"))
            } }
        } }))
    } }
}

pub fn pause(visit: &Visit) -> Result<Reply> {
    visit.user()?.pause()?;
    Ok(Notice::done("Memory is paused.").at(visit.back()))
}

pub fn resume(visit: &Visit) -> Result<Reply> {
    visit.user()?.resume()?;
    Ok(Notice::done("Memory is on again.").at(visit.back()))
}

pub fn capture(visit: &Visit) -> Result<Reply> {
    visit.user()?.set_capture(visit.require("mode")?)?;
    Ok(Notice::done("Saved.").at(visit.back()))
}
