//! A tenant at a glance.

use maud::html;
use memvouch::{Result, overview::Overview};

use super::{alerts, integrity, sources};
use crate::{
    reply::{Page, Reply},
    view::{
        chart::Chart,
        parts::{figures, panel_with},
        sections::OVERVIEW,
    },
    visit::Visit,
    words::count,
};

pub fn page(visit: &Visit) -> Result<Reply> {
    let (reviewer, clock) = (visit.reviewer()?, &visit.clock);
    let (periods, spans) = sources::span(visit);
    let overview = reviewer.overview(&periods.starts)?;
    let chart =
        Chart { clock, periods: &periods, writes: &overview.periods, marked: None, link: None };
    let Overview { users, tally, origins, .. } = &overview;
    let lead = html! {
        "What is being written to the memory of " (count(*users, "user")) ", and what needs you."
    };
    let failed = reviewer.failed_check()?;
    let state = integrity::state(&overview, failed.as_ref());
    Ok(Page::new(OVERVIEW, OVERVIEW.name).lead(lead).tools(state).body(html! {
        @if let Some(failed) = &failed { (integrity::failure(visit, failed)) }
        (integrity::damaged(&overview.damaged_users))
        (figures(&[
            ("Memories", tally.memories),
            ("Agents' notes", tally.notes),
            ("Waiting for users", tally.pending),
            ("In quarantine", tally.quarantined),
        ]))
        (panel_with("Writes by outcome", spans, chart.draw()))
        .columns {
            (sources::at_a_glance(visit, origins))
            (alerts::at_a_glance(visit, &reviewer)?)
        }
    }))
}
