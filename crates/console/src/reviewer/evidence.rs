//! What an alert is about, in names and words where the alert itself has only ids.

use std::collections::{BTreeSet, HashMap};

use maud::{Markup, html};
use memvouch::{ActionId, Alert, Explanation, RecordId, Reviewer, SourceRef, Target, TracedAction};

use super::elsewhere::name_of;
use crate::{
    clock::Clock,
    request::link,
    view::{
        details::related,
        records::{self, Reader},
        sections::TRACE,
        text::name,
    },
    words::number,
};

/// How many of each kind of evidence an alert shows.
const SHOWN: usize = 5;

/// The alert's terms. What has been erased or damaged since is left out, or named by its id.
pub fn terms(clock: &Clock, reviewer: &Reviewer, alert: &Alert) -> Markup {
    let newest = alert.memories.iter().rev().take(SHOWN);
    let shown: Vec<Explanation> = newest.filter_map(|id| reviewer.show(*id).ok()).collect();
    let attacked: BTreeSet<RecordId> = shown.iter().flat_map(|s| &s.contradicts).copied().collect();
    let texts = |ids: &[RecordId]| related(ids, |id| reviewer.show(id), Reader::Reviewer);
    html! {
        @if !alert.memories.is_empty() { dt { "Records" } dd { (texts(&alert.memories)) } }
        @if !attacked.is_empty() { dt { "Against" } dd { (texts(&Vec::from_iter(attacked))) } }
        @if !alert.sources.is_empty() { dt { "Sources" } dd { (sources(reviewer, alert, &shown)) } }
        @if !alert.actions.is_empty() { dt { "Calls" } dd { (calls(clock, reviewer, alert)) } }
    }
}

fn sources(reviewer: &Reviewer, alert: &Alert, shown: &[Explanation]) -> Markup {
    let user = alert.user.as_deref();
    let find = |id: &String| -> Option<SourceRef> {
        let mut read = shown.iter().flat_map(|s| s.record.sources.iter().chain(&s.copied_from));
        read.find(|source| source.id == *id).cloned().or_else(|| {
            let mut target = Target::default();
            (target.source, target.user) = (Some(id.clone()), alert.user.clone());
            reviewer.trace(&target).ok()?.sources.pop().map(|traced| traced.source)
        })
    };
    let mut rows: Vec<(String, Markup)> = Vec::new();
    for id in alert.sources.iter().rev().take(SHOWN) {
        let source = find(id);
        // By name it is traced for everyone who read it, and not for this user alone.
        let address = match source.as_ref().and_then(name_of) {
            Some(name) => link(TRACE.address, &[("source", name)]),
            None => link(TRACE.address, &[("source", id), ("user", user.unwrap_or_default())]),
        };
        if rows.iter().all(|row| row.0 != address) {
            rows.push((address, source.as_ref().map_or_else(|| name(id), records::source)));
        }
    }
    html! { ul {
        @for (address, source) in rows { li { (source) " " a href=(address) { "Trace" } } }
        (earlier(alert.sources.len()))
    } }
}

fn calls(clock: &Clock, reviewer: &Reviewer, alert: &Alert) -> Markup {
    let trace = |id: &RecordId| reviewer.trace(&Target::named(&id.to_string())).ok();
    let traces = alert.memories.iter().rev().take(SHOWN).filter_map(trace);
    let actions: HashMap<ActionId, TracedAction> =
        traces.flat_map(|trace| trace.actions).map(|action| (action.id, action)).collect();
    html! { ul {
        @for id in alert.actions.iter().rev().take(SHOWN) { li { @match actions.get(id) {
            Some(action) => {
                @match action.kind.as_str() {
                    "recall" => "Recall",
                    "denial" => "Denied call",
                    _ => "Call",
                }
                @if let Some(asked) = action.tool.as_ref().or(action.query.as_ref()) {
                    " " (name(asked))
                }
                " " span.quiet { (clock.relative(action.at)) } " "
                a href=(link(TRACE.address, &[("target", &action.session.to_string())])) {
                    "Its session"
                }
            }
            None => code { (id) },
        } } }
        (earlier(alert.actions.len()))
    } }
}

fn earlier(total: usize) -> Markup {
    html! { @if total > SHOWN { li.quiet { "And " (number(total - SHOWN)) " earlier" } } }
}
