//! The untrusted sources that writes came after, by domain, and by how much of it was held.

use std::{cmp::Reverse, collections::BTreeMap};

use maud::{Markup, html};
use memvouch::{
    Outcome, Result,
    overview::{Upstream, Writes},
};

use super::integrity::damaged;
use crate::{
    reply::{Page, Reply},
    request::link,
    sites::domain,
    view::{
        chart::{Periods, strip},
        paging::Paging,
        parts::{Tab, empty, panel_with, tabs},
        sections::{OVERVIEW, TRACE},
        text::excerpt,
    },
    visit::Visit,
    words::{self, count, label, number},
};

const AT_A_GLANCE: usize = 5;
const SITES_PER_PAGE: usize = 20;
const NAMES_PER_SITE: usize = 10;

/// The sources of one domain, or one source that has none.
struct Site<'a> {
    domain: Option<String>,
    origins: Vec<&'a (Upstream, Writes)>,
    writes: Counts,
}

/// Writes by outcome, in the order of [`Outcome::ALL`].
type Counts = [usize; Outcome::ALL.len()];

fn sum(origins: &[&(Upstream, Writes)]) -> Counts {
    std::array::from_fn(|at| origins.iter().map(|(_, writes)| writes.of(Outcome::ALL[at])).sum())
}

fn total(writes: &Counts) -> usize {
    writes.iter().sum()
}

fn held(writes: &Counts) -> usize {
    total(writes) - writes[Outcome::Stored as usize]
}

/// Busy harmless sources must not hide the one that plants text.
fn rank(writes: &Counts) -> Reverse<(usize, usize)> {
    Reverse((held(writes), total(writes)))
}

fn sites(origins: &[(Upstream, Writes)]) -> Vec<Site<'_>> {
    let mut grouped: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for source @ (origin, _) in origins {
        let key = origin.name.as_deref().and_then(domain).ok_or(origin);
        grouped.entry(key).or_default().push(source);
    }
    let mut sites = Vec::new();
    for (domain, mut origins) in grouped {
        origins.sort_by_key(|source| rank(&sum(&[source])));
        let writes = sum(&origins);
        sites.push(Site { domain: domain.ok(), origins, writes });
    }
    sites.sort_by_key(|site| rank(&site.writes));
    sites
}

/// The periods that a request asks for, and the tabs that ask for others.
pub fn span(visit: &Visit) -> (Periods, Markup) {
    let (span, periods) = match visit.get("span") {
        Some("day") => ("day", Periods::hours(&visit.clock, 24)),
        Some("quarter") => ("quarter", Periods::days(&visit.clock, 90)),
        _ => ("month", Periods::days(&visit.clock, 30)),
    };
    let spans = [("day", "24 hours"), ("month", "30 days"), ("quarter", "90 days")];
    (periods, tabs(visit, "span", span, spans.map(Tab::from)))
}

/// The first few, with a link to all.
pub fn at_a_glance(visit: &Visit, origins: &[(Upstream, Writes)]) -> Markup {
    let sites = sites(origins);
    let all = link("/sources", &[("span", visit.get("span").unwrap_or_default())]);
    let all = html! { @if !sites.is_empty() { a href=(all) { "See all " (number(sites.len())) } } };
    let shown = &sites[..sites.len().min(AT_A_GLANCE)];
    let body = html! {
        @if sites.is_empty() { p.padded.quiet { (NOTHING) } }
        ul.rows { @for site in shown { li { (site.row(most(shown))) } } }
    };
    panel_with("Sources with the most held", all, body)
}

const NOTHING: &str = "Nothing was written after untrusted text in this period.";

fn most(sites: &[Site<'_>]) -> usize {
    sites.iter().map(|site| total(&site.writes)).max().unwrap_or(0)
}

pub fn list(visit: &Visit) -> Result<Reply> {
    let ((periods, spans), paging) = (span(visit), Paging::new(visit, SITES_PER_PAGE)?);
    let overview = visit.reviewer()?.overview(&periods.starts)?;
    let sites = sites(&overview.origins);
    let page = Page::new(OVERVIEW, "Sources")
        .lead("What agents had last read when they wrote. The most held or rejected comes first.");
    Ok(page.body(html! {
        (damaged(&overview.damaged_users))
        (spans)
        @if sites.is_empty() { (empty(TRACE.icon, "No sources", NOTHING)) } @else {
            ul.card.rows { @for site in paging.of(&sites) {
                li { (site.row(most(&sites))) @if site.origins.len() > 1 { (site.members()) } }
            } }
        }
        (paging.links(sites.len()))
    }))
}

impl Site<'_> {
    fn row(&self, most: usize) -> Markup {
        let first = &self.origins[0].0;
        let (name, what) = match self.origins.len() {
            1 => (&first.name, label(first.channel.as_str())),
            many => (&self.domain, count(many, "source")),
        };
        html! {
            .spread { @match name {
                Some(name) => (traceable(name)),
                None => span { (label(words::channel(first.channel))) ", unnamed" },
            } }
            (strip(|outcome| self.writes[outcome as usize], most))
            p.quiet.small { (what) " · " (tally(&self.writes)) }
        }
    }

    fn members(&self) -> Markup {
        let more = self.origins.len().saturating_sub(NAMES_PER_SITE);
        html! {
            ul.members {
                @for source in self.origins.iter().take(NAMES_PER_SITE) {
                    li {
                        .spread { (traceable(source.0.name.as_deref().unwrap_or_default())) }
                        p.quiet.small { (tally(&sum(&[source]))) }
                    }
                }
                @if more > 0 { li.quiet { "And " (number(more)) " more, which its trace has" } }
            }
        }
    }
}

fn traceable(name: &str) -> Markup {
    html! {
        code.name.clipped { (excerpt(name, 160)) }
        a.button.small href=(link(TRACE.address, &[("source", name)])) { "Trace" }
    }
}

fn tally(writes: &Counts) -> String {
    format!("{}, {} held or rejected", count(total(writes), "write"), number(held(writes)))
}
