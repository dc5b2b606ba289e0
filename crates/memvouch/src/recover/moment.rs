//! Times as people type them.

use jiff::{
    Span, Timestamp,
    civil::{Date, DateTime, Time, Weekday},
    tz::TimeZone,
};

use crate::error::{Error, Result};

const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const WORDED_DATES: [&str; 4] = ["%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y"];
const CLOCK_TIMES: [&str; 4] = ["%H:%M:%S%.f", "%H:%M", "%I:%M%p", "%I:%M:%S%p"];

/// Reads `2026-03-01T09:00:00Z`, `2026-03-01 09:00`, `1 March 2026 9am`, `25/12/2026`,
/// `yesterday`, `last Tuesday 14:00`, `3 days ago` or `now`.
///
/// A day alone means its start, and a weekday its last occurrence before today. A time with no
/// offset is read in `zone`. `01/02/2026` is refused, since it could be either of two days.
pub fn parse_moment(text: &str, now: Timestamp, zone: &TimeZone) -> Result<Timestamp> {
    let text = text.trim();
    let refuse = |cause: String| {
        Error::Invalid(format!("{:?} {cause}", text.chars().take(60).collect::<String>()))
    };
    if let Ok(exact) = text.parse() {
        return Ok(exact);
    }
    let lower = text.to_lowercase().replace(',', " ");
    let (lower, zone) = match lower.strip_suffix("utc").or(lower.strip_suffix("gmt")) {
        Some(rest) => (rest.trim(), &TimeZone::UTC),
        None => (lower.trim(), zone),
    };
    let here = now.to_zoned_datetime(zone.clone());
    if lower == "now" {
        return Ok(now);
    }
    if let Some(span) = lower.ends_with(" ago").then(|| ago(lower)).flatten() {
        return here
            .checked_add(span)
            .map(|then| then.timestamp())
            .map_err(|_| refuse("is too long ago".into()));
    }

    let civil = match text.parse::<DateTime>() {
        Ok(civil) => civil,
        Err(_) => {
            let (day, time) = split_time(lower);
            date(&day, here.date()).map_err(refuse)?.to_datetime(time)
        }
    };
    let at = zone.to_ambiguous_timestamp(civil).unambiguous();
    at.map_err(|_| {
        refuse(
            "falls in a change of the clocks, or out of range: add an offset, as in +01:00".into(),
        )
    })
}

fn ago(text: &str) -> Option<Span> {
    let counted =
        text.strip_prefix("a ").or(text.strip_prefix("an ")).map(|unit| format!("1 {unit}"));
    counted.as_deref().unwrap_or(text).parse().ok()
}

/// The words of the day, and the time of day that follows them, or midnight.
fn split_time(text: &str) -> (Vec<String>, Time) {
    let joined = text.replace(" am", "am").replace(" pm", "pm");
    let mut words: Vec<String> = joined
        .split_whitespace()
        .filter(|w| !["at", "on", "of", "the"].contains(w))
        .map(Into::into)
        .collect();
    let time = words.last().and_then(|word| {
        let whole_hour =
            word.strip_suffix("am").or(word.strip_suffix("pm")).filter(|hour| !hour.contains(':'));
        let word = match (word.as_str(), whole_hour) {
            ("noon", _) => "12:00".to_owned(),
            (_, Some(hour)) => format!("{hour}:00{}", &word[hour.len()..]),
            _ => word.clone(),
        };
        CLOCK_TIMES.iter().find_map(|format| Time::strptime(format, &word).ok())
    });
    words.truncate(words.len() - usize::from(time.is_some()));
    (words, time.unwrap_or(Time::midnight()))
}

fn date(words: &[String], today: Date) -> std::result::Result<Date, String> {
    let unknown = || {
        "is not a time or a snapshot: try 2026-03-01, \"1 March 2026 14:00\" or \"2 days ago\""
            .to_owned()
    };
    let weekday = |word: &str| {
        let place = WEEKDAYS.iter().position(|day| word.len() >= 3 && day.starts_with(word))?;
        Weekday::from_monday_zero_offset(place as i8).ok()
    };
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    match words[..] {
        ["today"] => Ok(today),
        ["yesterday"] => today.yesterday().map_err(|_| unknown()),
        ["last", day] | [day] if weekday(day).is_some() => {
            weekday(day).and_then(|day| today.nth_weekday(-1, day).ok()).ok_or_else(unknown)
        }
        [digits] if !digits.contains(char::is_alphabetic) => {
            numeric_date(digits).ok_or_else(unknown)?
        }
        _ => {
            let dated =
                words.iter().skip(usize::from(words.first().is_some_and(|w| weekday(w).is_some())));
            let plain =
                dated.flat_map(|word| word.split('-')).map(|word| match word.chars().next() {
                    Some('0'..='9') => word.trim_end_matches(['s', 't', 'n', 'd', 'r', 'h', '.']),
                    _ => word.trim_end_matches('.'),
                });
            let plain = plain.collect::<Vec<_>>().join(" ");
            let read = |text: &str| {
                WORDED_DATES
                    .iter()
                    .find_map(|f| Date::strptime(f, text).ok())
                    .filter(|d| d.year() >= 1000)
            };
            // With no year, it is the last time that the day came round.
            let recent = || {
                (0..=4)
                    .filter_map(|back| read(&format!("{plain} {}", today.year() - back)))
                    .find(|d| *d <= today)
            };
            read(&plain).or_else(recent).ok_or_else(unknown)
        }
    }
}

fn numeric_date(text: &str) -> Option<std::result::Result<Date, String>> {
    let parts: Vec<&str> = text.split(['-', '/', '.']).collect();
    let [first, second, third] = parts[..] else { return None };
    let day = |year: &str, month: &str, day: &str| {
        Date::new(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?).ok()
    };
    if first.len() == 4 {
        return day(first, second, third).map(Ok);
    }
    if third.len() != 4 {
        return Some(Err("is ambiguous: write the year in full, as in 2026-03-01".to_owned()));
    }
    match (day(third, second, first), day(third, first, second)) {
        (Some(one), Some(other)) if one != other => {
            Some(Err(format!("is ambiguous: write {one} or {other}")))
        }
        (one, other) => one.or(other).map(Ok),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String> {
        let friday = "2026-12-25T15:00:00Z".parse().unwrap();
        let zone = TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap();
        parse_moment(text, friday, &zone).map(|at| at.to_string())
    }

    #[test]
    fn reads_times_as_people_type_them() {
        for (typed, meant) in [
            ("2026-03-01T09:00:00+02:00", "2026-03-01T07:00:00Z"),
            ("2026-03-01", "2026-02-28T23:00:00Z"),
            ("2026-03-01 09:30", "2026-03-01T08:30:00Z"),
            ("2026/3/1 9:30 UTC", "2026-03-01T09:30:00Z"),
            ("1st of March 2026 at 2 pm", "2026-03-01T13:00:00Z"),
            ("Sun, Mar 1, 2026 2:15pm", "2026-03-01T13:15:00Z"),
            ("01-Mar-2026", "2026-02-28T23:00:00Z"),
            ("26 December", "2025-12-25T23:00:00Z"),
            ("24.12.2026 noon", "2026-12-24T11:00:00Z"),
            ("12/24/2026", "2026-12-23T23:00:00Z"),
            ("Tuesday", "2026-12-21T23:00:00Z"),
            ("last fri 14:00", "2026-12-18T13:00:00Z"),
            ("yesterday 6pm", "2026-12-24T17:00:00Z"),
            ("3 days ago", "2026-12-22T15:00:00Z"),
            ("an hour ago", "2026-12-25T14:00:00Z"),
        ] {
            assert_eq!(read(typed).unwrap(), meant, "{typed}");
        }
    }

    #[test]
    fn refuses_to_guess() {
        for (typed, cause) in [
            ("01/02/2026", "write 2026-02-01 or 2026-01-02"),
            ("1/2/26", "year in full"),
            ("2026-10-25 02:30", "change of the clocks"),
            ("31 February 2026", "not a time"),
            ("soon", "not a time"),
            ("", "not a time"),
        ] {
            assert!(read(typed).unwrap_err().to_string().contains(cause), "{typed}");
        }
    }
}
