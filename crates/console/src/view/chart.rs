//! Writes by outcome, as stacked bars. Positions are percentages, so text keeps its size.

use jiff::{Span, Unit, ZonedDateTimeRound};
use maud::{Markup, html};
use memvouch::{Outcome, Timestamp, overview::Writes};

use crate::{
    clock::Clock,
    words::{self, number},
};

const TOP: f64 = 20.0;
const PLOT: f64 = 160.0;
const HEIGHT: f64 = TOP + PLOT + 26.0;
/// The share of the width left of the bars, for the scale.
const MARGIN: f64 = 6.0;
const LABELS: usize = 4;

/// Whole hours or days in the viewer's zone, the last of which is under way.
pub struct Periods {
    pub starts: Vec<Timestamp>,
    format: &'static str,
}

impl Periods {
    pub fn hours(clock: &Clock, count: i64) -> Self {
        Self::back(clock, count, Unit::Hour, |n| Span::new().hours(n), "%H:%M")
    }

    pub fn days(clock: &Clock, count: i64) -> Self {
        Self::back(clock, count, Unit::Day, |n| Span::new().days(n), "%-d %b")
    }

    fn back(
        clock: &Clock,
        count: i64,
        unit: Unit,
        span: fn(i64) -> Span,
        format: &'static str,
    ) -> Self {
        let now = clock.now.to_zoned_datetime(clock.zone.clone());
        let whole = ZonedDateTimeRound::new().smallest(unit).mode(jiff::RoundMode::Trunc);
        let latest = now.round(whole).unwrap_or(now);
        let starts = (0..count).rev().map(|back| latest.saturating_sub(span(back)).timestamp());
        Self { starts: starts.collect(), format }
    }
}

pub struct Chart<'a> {
    pub clock: &'a Clock,
    pub periods: &'a Periods,
    pub writes: &'a [Writes],
    /// A moment to mark.
    pub marked: Option<Timestamp>,
    /// Where the bar that starts at a moment leads.
    pub link: Option<&'a dyn Fn(Timestamp) -> String>,
}

impl Chart<'_> {
    pub fn draw(&self) -> Markup {
        let top = round_up(self.writes.iter().map(Writes::total).max().unwrap_or(0));
        let starts = &self.periods.starts;
        let every = starts.len().div_ceil(LABELS).max(1);
        let role = if self.link.is_some() { "group" } else { "img" };
        html! {
            figure.chart.padded {
                svg width="100%" height=(HEIGHT) role=(role) aria-label="Writes by outcome" {
                    @for step in [0, top / 2, top] {
                        @let y = TOP + PLOT - PLOT * step as f64 / top as f64;
                        line.rule x1="0" x2="100%" y1=(y) y2=(y) {}
                        text x="0" y=(y - 5.0) { (number(step)) }
                    }
                    @for (place, (start, writes)) in starts.iter().zip(self.writes).enumerate() {
                        @let when = self.clock.format(*start, self.periods.format);
                        @let bar = self.bar(place, &when, writes, top);
                        @if let Some(link) = self.link {
                            a href=(link(*start)) aria-label=(describe(&when, |o| writes.of(o))) { (bar) }
                        } @else {
                            g { (bar) }
                        }
                        @if place % every == every / 2 {
                            @let x = self.x(place as f64 + 0.5);
                            text x=(x) y=(HEIGHT - 6.0) text-anchor="middle" { (when) }
                        }
                    }
                    @if let Some(place) = self.marked.and_then(|at| self.place_of(at)) {
                        @let x = self.x(place);
                        line.marker x1=(x) x2=(x) y1="8" y2=(TOP + PLOT) {}
                        circle.marker cx=(x) cy="8" r="4" {}
                    }
                }
                figcaption { (legend(self.writes)) }
            }
        }
    }

    fn slot(&self) -> f64 {
        (100.0 - MARGIN) / self.writes.len() as f64
    }

    fn x(&self, place: f64) -> String {
        percent(MARGIN + place * self.slot())
    }

    fn place_of(&self, at: Timestamp) -> Option<f64> {
        let starts = &self.periods.starts;
        let period = starts.iter().rposition(|start| *start <= at)?;
        let length = starts.get(1)?.duration_since(starts[0]).as_secs_f64();
        Some(period as f64 + (at.duration_since(starts[period]).as_secs_f64() / length).min(1.0))
    }

    fn bar(&self, place: usize, when: &str, writes: &Writes, top: usize) -> Markup {
        let mut y = TOP + PLOT;
        let parts = Outcome::ALL.iter().filter(|outcome| writes.of(**outcome) > 0).map(|outcome| {
            // One refusal among thousands of writes must still show.
            let height = (PLOT * writes.of(*outcome) as f64 / top as f64).max(2.0).round();
            y -= height;
            (words::outcome(*outcome).1, y, height)
        });
        html! {
            title { (describe(when, |o| writes.of(o))) }
            rect.slot x=(self.x(place as f64)) y=(TOP) width=(percent(self.slot())) height=(PLOT) {}
            @for (tone, y, height) in parts {
                rect class={ "fill " (tone) } x=(self.x(place as f64 + 0.18)) y=(y)
                    width=(percent(self.slot() * 0.64)) height=(height) {}
            }
        }
    }
}

/// One bar across, as long as its share of `most`.
pub fn strip(writes: impl Fn(Outcome) -> usize, most: usize) -> Markup {
    let mut x = 0.0;
    let parts = Outcome::ALL.iter().map(|outcome| {
        let width = 100.0 * writes(*outcome) as f64 / most.max(1) as f64;
        x += width;
        (words::outcome(*outcome).1, x - width, width)
    });
    let described = describe("Writes", &writes);
    html! {
        svg.strip width="100%" height="8" role="img" aria-label=(described) {
            title { (described) }
            @for (tone, x, width) in parts {
                rect class={ "fill " (tone) } x=(percent(x)) width=(percent(width)) height="8" {}
            }
        }
    }
}

fn legend(writes: &[Writes]) -> Markup {
    html! {
        ul.legend { @for outcome in Outcome::ALL {
            @let (name, tone) = words::outcome(*outcome);
            li class=(tone) {
                (name) " " strong { (number(writes.iter().map(|w| w.of(*outcome)).sum())) }
            }
        } }
    }
}

fn describe(what: &str, writes: impl Fn(Outcome) -> usize) -> String {
    let each = Outcome::ALL.iter().map(|outcome| format!("{} {outcome}", writes(*outcome)));
    format!("{what}: {}", each.collect::<Vec<_>>().join(", "))
}

fn percent(share: f64) -> String {
    format!("{share:.2}%")
}

/// The least round number, with a whole half, that is no less than `most`.
fn round_up(most: usize) -> usize {
    let power = 10_usize.pow(most.max(1).ilog10());
    let mut round = [1, 2, 3, 4, 6, 8].into_iter().map(|lead| lead * power);
    round.find(|top| *top >= most && top % 2 == 0).unwrap_or(10 * power)
}
