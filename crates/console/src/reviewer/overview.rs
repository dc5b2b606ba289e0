//! A tenant at a glance.

use maud::{Markup, html};
use memvouch::{
    Outcome, Result,
    overview::{Overview, Upstream, Writes},
};

use super::{alerts, integrity};
use crate::{
    reply::{Page, Reply},
    request::link,
    view::{
        chart::{Chart, Periods, strip},
        parts::{Tab, figures, panel, panel_with, tabs},
        sections::OVERVIEW,
        text::excerpt,
    },
    visit::Visit,
    words::{self, count, label, number},
};

const SOURCES_SHOWN: usize = 5;

pub fn page(visit: &Visit) -> Result<Reply> {
    let (reviewer, clock) = (visit.reviewer()?, &visit.clock);
    let (span, periods) = match visit.get("span") {
        Some("day") => ("day", Periods::hours(clock, 24)),
        Some("quarter") => ("quarter", Periods::days(clock, 90)),
        _ => ("month", Periods::days(clock, 30)),
    };
    let overview = reviewer.overview(&periods.starts)?;
    let spans = [("day", "24 hours"), ("month", "30 days"), ("quarter", "90 days")];
    let spans = tabs(visit, "span", span, spans.map(Tab::from));
    let chart =
        Chart { clock, periods: &periods, writes: &overview.periods, marked: None, link: None };
    let Overview { users, tally, origins, .. } = &overview;
    let lead = html! {
        "What is being written to the memory of " (count(*users, "user")) ", and what needs you."
    };
    Ok(Page::new(OVERVIEW, OVERVIEW.name).lead(lead).tools(integrity::state(&overview)).body(
        html! {
            (integrity::damaged(&overview.damaged_users))
            (figures(&[
                ("Memories", tally.memories),
                ("Agents' notes", tally.notes),
                ("Waiting for users", tally.pending),
                ("In quarantine", tally.quarantined),
            ]))
            (panel_with("Writes by outcome", spans, chart.draw()))
            .columns {
                (panel("Busiest sources", busiest(origins)))
            (alerts::at_a_glance(visit, &reviewer)?)
            }
        },
    ))
}

/// The untrusted sources that most writes came after, each with a link to its trace.
pub fn busiest(origins: &[(Upstream, Writes)]) -> Markup {
    let most = origins.first().map_or(0, |(_, writes)| writes.total());
    html! {
        @if origins.is_empty() {
            p.padded.quiet { "Nothing was written after untrusted text in this period." }
        }
        ul.rows { @for (origin, writes) in origins.iter().take(SOURCES_SHOWN) {
            li {
                .spread {
                    @if let Some(name) = &origin.name {
                        code.name.clipped { (excerpt(name, 160)) }
                        a.button.small href=(link("/trace", &[("source", name)])) { "Trace" }
                    } @else {
                        span { (label(words::channel(origin.channel))) ", unnamed" }
                    }
                }
                (strip(writes, most))
                p.quiet.small {
                    (label(origin.channel.as_str())) " · " (count(writes.total(), "write")) ", "
                    (number(writes.total() - writes.of(Outcome::Stored))) " held or rejected"
                }
            }
        } }
    }
}
