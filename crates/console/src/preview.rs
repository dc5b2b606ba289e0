//! Carrying out what a preview showed, and nothing else.

use maud::{Markup, html};
use memvouch::{Error, Report, Result};

use crate::{
    reply::{Notice, Reply},
    visit::Visit,
};

/// The hidden fields of the form that carries out this preview.
pub fn fields(visit: &Visit, preview: &Report) -> Markup {
    html! {
        (visit.form_fields()) input type="hidden" name="shown" value=(preview.fingerprint());
    }
}

/// Holds `run` to the preview that its form showed. If that is out of date, shows it afresh.
pub fn carry_out(visit: &mut Visit, run: fn(&Visit) -> Result<Reply>) -> Result<Reply> {
    let shown = visit.sent.get("shown").unwrap_or_default();
    for bearer in [&mut visit.viewer.as_user, &mut visit.viewer.as_reviewer] {
        *bearer = bearer.as_previewed(shown);
    }
    match run(visit) {
        Err(Error::Conflict(_)) => Ok(Notice::stale().at(visit.address())),
        reply => reply,
    }
}
