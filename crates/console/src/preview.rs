//! Carrying out what a preview showed, and nothing else.

use maud::{Markup, html};
use memvouch::{Report, Result, Touched};
use ring::digest;

use crate::{
    reply::{Notice, Reply},
    visit::Visit,
};

fn fingerprint(report: &Report) -> String {
    let line = |Touched { memory, from, to, .. }: &Touched| format!("{memory} {from} {to}\n");
    let changes: String = report.changes.iter().map(line).collect();
    hex::encode(digest::digest(&digest::SHA256, changes.as_bytes()))
}

/// The hidden fields of the form that carries out this preview.
pub fn fields(visit: &Visit, preview: &Report) -> Markup {
    html! { (visit.form_fields()) input type="hidden" name="shown" value=(fingerprint(preview)); }
}

/// Runs `apply` if `preview` is still what the form showed. If not, shows it afresh.
pub fn as_shown(
    visit: &Visit,
    preview: &Report,
    apply: impl FnOnce() -> Result<Reply>,
) -> Result<Reply> {
    if visit.get("shown") == Some(&fingerprint(preview)) {
        return apply();
    }
    let stale = "Nothing was done, because this has changed since you saw it. Look again.";
    Ok(Notice::warning(stale).at(visit.address()))
}
