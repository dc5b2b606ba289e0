//! What a user chooses about their own memory.

use memvouch::{CaptureMode, Choices, Result};

use crate::{
    call::Call,
    operation::{Operation, get, post},
    whose::{DECIDERS, Owner, READERS, about_user},
};

pub(super) fn operations() -> Vec<Operation> {
    vec![
        get("/v1/choices", READERS, show).named("getChoices", "See whether a user's memory is on"),
        post("/v1/choices", DECIDERS, choose)
            .named("choose", "Pause or resume a user's memory, or set what is captured"),
    ]
}

fn show(call: &Call<'_>, owner: Owner) -> Result<Choices> {
    owner.whose().to_read(call)?.choices()
}

about_user! {
    /// Choices to change, in every role. One that is left out stays as it is.
    struct NewChoices {
        /// Whether their sessions neither keep nor recall anything of theirs.
        paused: Option<bool>,
        /// Which of their turns are captured.
        capture: Option<CaptureMode>,
    }
}

fn choose(call: &Call<'_>, new: NewChoices) -> Result<Choices> {
    new.whose().to_change(call)?.choose(new.paused, new.capture)
}
