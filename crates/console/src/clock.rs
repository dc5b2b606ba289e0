//! Times in plain words, in the viewer's zone.

use jiff::civil::{DateTime, Time};
use maud::{Markup, html};
use memvouch::{TimeZone, Timestamp};

use crate::words::count;

const JUST_NOW: &str = "just now";

pub struct Clock {
    pub now: Timestamp,
    pub zone: TimeZone,
}

impl Clock {
    pub fn format(&self, at: Timestamp, format: &str) -> String {
        at.to_zoned_datetime(self.zone.clone()).strftime(format).to_string()
    }

    /// Such as "1 Mar 2026, 14:05 CET".
    pub fn spell(&self, at: Timestamp) -> String {
        self.format(at, "%-d %b %Y, %H:%M %Z")
    }

    /// A time as the pages print it. The zone's name settles an hour that the clocks repeat.
    pub fn read(&self, printed: &str) -> Option<Timestamp> {
        let printed = printed.trim();
        if printed == JUST_NOW {
            return Some(self.now);
        }
        if let Ok(time) = Time::strptime("%H:%M", printed) {
            let today = self.now.to_zoned_datetime(self.zone.clone()).date();
            let days = [today, today.yesterday().ok()?].into_iter();
            let at = days.filter_map(|day| self.zone.to_timestamp(day.to_datetime(time)).ok());
            return at.filter(|at| *at <= self.now).max();
        }
        let civil = DateTime::strptime("%d %b %Y, %H:%M", printed.rsplit_once(' ')?.0).ok()?;
        let at = self.zone.to_ambiguous_timestamp(civil);
        [at.earlier(), at.later()].into_iter().flatten().find(|at| self.spell(*at) == printed)
    }

    pub fn exact(&self, at: Timestamp) -> Markup {
        html! { time datetime=(at) { (self.spell(at)) } }
    }

    /// Such as "3 days ago" or "in 2 months".
    pub fn relative(&self, at: Timestamp) -> Markup {
        let seconds = at.duration_since(self.now).as_secs();
        html! {
            time datetime=(at) title=(self.spell(at)) {
                @match seconds {
                    -59..=0 => (JUST_NOW),
                    ..0 => { (span(seconds.unsigned_abs())) " ago" }
                    _ => { "in " (span(seconds.unsigned_abs())) }
                }
            }
        }
    }
}

/// A length of time to the nearest of the largest unit that suits it.
fn span(seconds: u64) -> String {
    const DAY: u64 = 86_400;
    let (unit, name) = match seconds {
        ..3_570 => (60, "minute"),
        3_570..84_600 => (3_600, "hour"),
        _ if seconds < 60 * DAY => (DAY, "day"),
        _ if seconds < 700 * DAY => (2_629_746, "month"),
        _ => (31_556_952, "year"),
    };
    count(((seconds + unit / 2) / unit).max(1) as usize, name)
}
